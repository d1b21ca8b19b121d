//! **Itai-Rodeh**: anonymous nodes draw numbers, and those that tie for the largest draw again.
//!
//! Each active node draws a number and sends it round. A larger number retires a node, and a
//! smaller one ends there. A token knows that it is home by having made n hops. If it met an equal
//! number on the way it is no longer clean, and its owner draws again; otherwise its owner is the
//! leader. Without the clean bit, a node that gets its own number early discards it and draws again
//! at once.
//!
//! - **Restrictions.** A directed or oriented FIFO ring. Nodes know n exactly, and draw from at
//!   least two numbers. Ids are ignored.
//! - **Guarantee.** There are never two leaders. With probability 1, whatever the schedule, there
//!   is one and every node halts. Followers do not learn who leads.
//! - **Cost.** No worst case. With a `range` of n, about n ln n + 3n messages on average, and a
//!   little less without the clean bit. With the bit, a range of 2 costs about n².
//! - **Origin.** Itai and Rodeh, in Fokkink and Pang's two finite-state forms: their algorithm A
//!   is `clean-bit=1`, and B is `clean-bit=0`. The rules are reconstructed, not taken from a text.
//! - **Departures.** An announcement makes a last lap, so that the followers halt.
//!
//! ```
//! use election_homonym::{ItaiRodeh, simulator::simulate, topologies::Topology};
//!
//! let ring: Topology = "directed-ring:6".parse()?;
//! let report = simulate::<ItaiRodeh<_>>(&ring, [(); 6])?;
//! assert!(report.verdict.leader().is_some());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use alloc::string::String;
use core::{cmp::Ordering, marker::PhantomData, num::NonZeroU32};

use election_core::prelude::*;

use crate::knowledge::{N, RING, described, positive, told, true_size};

const RANGE: Parameter = Parameter {
    name: "range",
    about: "how many numbers a node draws from; by default n, and at least 2",
    default: |facts| facts.nodes.max(2),
    allowed: positive,
};

const CLEAN_BIT: Parameter = Parameter {
    name: "clean-bit",
    about: "1 (the default) to mark a token that meets its equal, 0 to discard it",
    default: |_| 1,
    allowed: |_| 0..=1,
};

/// A node that runs Itai-Rodeh. It has no id, so `I` can be any type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ItaiRodeh<I = ()> {
    n: u32,
    range: NonZeroU32,
    clean_bit: bool,
    state: State,
    id: PhantomData<I>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, StateName)]
enum State {
    Asleep,
    Active {
        drawn: u32,
    },
    Passive,
    /// It leads, and waits for its announcement to come back.
    Announcing,
    Leader,
    Follower,
}

/// A message of Itai-Rodeh.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Message)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Signal {
    /// An active node's number, on its way round.
    Token {
        /// The number.
        drawn: u32,
        /// How many links it has crossed, from 1 to n.
        hops: u32,
        /// Whether it has met no equal number, in the form that has this bit.
        clean: Option<bool>,
    },
    /// There is a leader.
    #[kind("notify")]
    Elected,
}

impl<I> ItaiRodeh<I> {
    /// A sleeping node on a ring of `n`, which sends on [`Port::RIGHT`] and draws numbers below
    /// `range`. All nodes need the same arguments, and independent random sources.
    pub fn new(n: NonZeroU32, range: NonZeroU32, clean_bit: bool) -> Self {
        Self { n: n.get(), range, clean_bit, state: State::Asleep, id: PhantomData }
    }

    fn draw(&mut self, cx: &mut impl Context<Signal>) {
        let drawn = cx.choose(self.range);
        self.state = State::Active { drawn };
        let clean = self.clean_bit.then_some(true);
        cx.send(Port::RIGHT, Signal::Token { drawn, hops: 1, clean });
    }
}

impl<I: Id> Entity for ItaiRodeh<I> {
    type Id = I;
    type Message = Signal;

    fn wake(&mut self, _: Wake, cx: &mut impl Context<Signal>) {
        self.draw(cx);
    }

    #[inline]
    fn receive(&mut self, _: Port, signal: Signal, cx: &mut impl Context<Signal>) {
        match (self.state, signal) {
            // Its own token is home. It draws again if the token met an equal number, and else leads.
            (State::Active { .. }, Signal::Token { hops, clean, .. }) if hops >= self.n => {
                if clean == Some(false) {
                    self.draw(cx);
                } else {
                    self.state = State::Announcing;
                    cx.send(Port::RIGHT, Signal::Elected);
                }
            }
            (State::Active { drawn: own }, Signal::Token { drawn, hops, clean }) => {
                let onward = |clean| Signal::Token { drawn, hops: hops + 1, clean };
                match drawn.cmp(&own) {
                    // A tie: algorithm A marks the token, and B discards it and draws again.
                    Ordering::Equal if self.clean_bit => cx.send(Port::RIGHT, onward(Some(false))),
                    Ordering::Equal => self.draw(cx),
                    // A larger number retires the node, and goes on.
                    Ordering::Greater => {
                        self.state = State::Passive;
                        cx.send(Port::RIGHT, onward(clean));
                    }
                    // A smaller number ends here.
                    Ordering::Less => {}
                }
            }
            // A passive node relays, and counts the hop.
            (State::Passive, Signal::Token { drawn, hops, clean }) if hops < self.n => {
                cx.send(Port::RIGHT, Signal::Token { drawn, hops: hops + 1, clean });
            }
            // Only a broken restriction lets a token outlive its owner's candidacy or the election.
            (State::Passive | State::Announcing, Signal::Token { .. }) => {}
            // The announcement makes one lap, and each node halts as it passes.
            (State::Active { .. } | State::Passive, Signal::Elected) => {
                self.state = State::Follower;
                cx.send(Port::RIGHT, Signal::Elected);
            }
            (State::Announcing, Signal::Elected) => self.state = State::Leader,
            (State::Asleep | State::Leader | State::Follower, _) => {
                unreachable!("drivers deliver only to nodes that are awake and have not halted")
            }
        }
    }

    #[inline]
    fn role(&self) -> Option<Role<&I>> {
        match self.state {
            State::Announcing | State::Leader => Some(Role::Leader),
            State::Follower => Some(Role::BlindFollower),
            State::Asleep | State::Active { .. } | State::Passive => None,
        }
    }

    #[inline]
    fn is_halted(&self) -> bool {
        matches!(self.state, State::Leader | State::Follower)
    }

    /// Three bits for one of six states, and the number drawn.
    #[inline]
    fn memory(&self) -> Option<Size> {
        Some(Size::bits(3) + Size::number(self.range.get() - 1))
    }

    fn state_name(&self) -> Option<&'static str> {
        Some(self.state.state_name())
    }
}

impl<I: Id> Protocol for ItaiRodeh<I> {
    const DESCRIPTION: Description = Description {
        summary: "Anonymous nodes draw numbers until one is largest; ends with probability 1",
        origin: "Itai and Rodeh, in Fokkink and Pang's forms; rules reconstructed",
        restrictions: RING.provided("known size", can_end),
        parameters: &[N, RANGE, CLEAN_BIT],
        winner: Winner::Other("a random node, and never two"),
        names_leader: false,
        bound: Bound::unlimited("about n ln n + 3n on average, with range=n"),
        ..described("itai-rodeh")
    };

    fn create(local: Local<'_, I>) -> Self {
        Self::new(told(&local, &N), told(&local, &RANGE), local.parameter(CLEAN_BIT.name) == 1)
    }
}

fn can_end(facts: &InstanceInfo<'_>) -> Result<(), String> {
    if facts.parameter(RANGE.name) < 2 {
        return Err(
            "needs two numbers to draw from, or every draw ties: set range=2 or more".into()
        );
    }
    true_size(facts)
}
