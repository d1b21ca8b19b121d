//! **HyperElect**: a knockout tournament, with one round for each dimension.
//!
//! At the start of stage i, each subcube of i - 1 dimensions has one *duellist* left. It sends a
//! match across dimension i, where defeated nodes pass it to the duellist of that side: each knows
//! a shortest path to whoever beat it. A path is a bit mask of the dimensions to cross.
//!
//! - **Restrictions.** A hypercube whose ports are numbered by dimension. Distinct ids. Links may
//!   reorder.
//! - **Winner.** The smallest id.
//! - **Cost.** At most 7n - d² - 3d - 7 messages in d dimensions, and about 4.5n with random ids.
//!   The ids fix the count: neither the schedule nor the initiators change it.
//! - **Origin.** Robbins and Robbins, Flocchini and Mans, and Tel, independently; section 5.1 and
//!   Figures 41 and 42 of Santoro's chapter.
//! - **Departures.** The figures hang if the announcement overtakes a match; here a duellist keeps
//!   the announcement until it is defeated, and a follower goes on forwarding matches. A loser
//!   keeps the path that the winning match took. The figures keep the wrong one, and break their
//!   bound.
//!
//! ```
//! use election_hypercube::{HyperElect, simulator::simulate, topologies::Topology};
//!
//! let cube: Topology = "hypercube:3".parse()?;
//! let report = simulate::<HyperElect<_>>(&cube, [1, 2, 4, 3, 7, 6, 5, 8])?;
//! assert_eq!(report.leader, Some(1));
//! assert_eq!(report.messages.total(), 7 * 8 - 9 - 9 - 7); // these ids reach the bound
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use election_core::prelude::*;

/// A node that runs HyperElect.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct HyperElect<I> {
    id: I,
    dimensions: u32,
    state: State<I>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, StateName)]
enum State<I> {
    Duellist {
        stage: u32,
    },
    /// `victor` is the path to the node that beat it. With a `leader`, it is a follower.
    Defeated {
        victor: u32,
        leader: Option<I>,
    },
    Leader,
}

/// HyperElect's messages.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Message)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Signal<I> {
    /// A duellist's challenge. In its paths, bit i - 1 stands for dimension i, up to its stage.
    Match {
        /// The duellist.
        id: I,
        /// Its stage, from 1.
        stage: u32,
        /// The path from the receiver back to the duellist.
        #[size(Size::bits((*stage).into()))]
        source: u32,
        /// The path from the receiver on to the next node that may be the opponent.
        #[size(Size::bits((*stage).into()))]
        dest: u32,
    },
    /// The leader's id.
    Notify(I),
}

impl<I: Id> HyperElect<I> {
    /// A sleeping node of a cube of at most 32 `dimensions`. Port i must cross dimension i + 1.
    pub fn new(id: I, dimensions: usize) -> Self {
        Self { id, dimensions: dimensions as u32, state: State::Duellist { stage: 1 } }
    }

    /// Enters the stage after the last one that it `won`, or takes the lead if there is none.
    fn advance(&mut self, won: u32, cx: &mut impl Context<Signal<I>>) {
        if won == self.dimensions {
            self.notify(&self.id, 0, cx);
            self.state = State::Leader;
        } else {
            let (id, stage) = (self.id.clone(), won + 1);
            cx.send(Port(won), Signal::Match { id, stage, source: 1 << won, dest: 0 });
            self.state = State::Duellist { stage };
        }
    }

    /// Announces the `leader` on the ports from `lowest` up, so that each node hears once.
    fn notify(&self, leader: &I, lowest: u32, cx: &mut impl Context<Signal<I>>) {
        for port in lowest..self.dimensions {
            cx.send(Port(port), Signal::Notify(leader.clone()));
        }
    }
}

impl<I: Id> Entity for HyperElect<I> {
    type Id = I;
    type Message = Signal<I>;

    fn wake(&mut self, _: Wake, cx: &mut impl Context<Signal<I>>) {
        self.advance(0, cx);
    }

    #[inline]
    fn receive(&mut self, port: Port, signal: Signal<I>, cx: &mut impl Context<Signal<I>>) {
        match (&self.state, signal) {
            // DUELLIST (Figure 42): it wins the match, and enters the next stage.
            (&State::Duellist { stage }, Signal::Match { id, .. }) if self.id < id => {
                self.advance(stage, cx);
            }
            // DUELLIST (Figure 42): it loses, and remembers the path to the winner.
            (State::Duellist { .. }, Signal::Match { source, .. }) => {
                self.state = State::Defeated { victor: source, leader: None };
            }
            // DEFEATED (Figure 41): it sends the match one hop along its path, or on to its victor.
            (&State::Defeated { victor, .. }, Signal::Match { id, stage, source, dest }) => {
                let dest = if dest == 0 { victor } else { dest };
                let next = dest.trailing_zeros();
                let (source, dest) = (source ^ 1 << next, dest ^ 1 << next);
                cx.send(Port(next), Signal::Match { id, stage, source, dest });
            }
            // DEFEATED (Figure 41): it passes the announcement to higher dimensions, and follows.
            (&State::Defeated { victor, leader: None }, Signal::Notify(leader)) => {
                self.notify(&leader, port.0 + 1, cx);
                self.state = State::Defeated { victor, leader: Some(leader) };
            }
            (state, signal) => unreachable!("no rule for {signal:?} in {state:?}"),
        }
    }

    fn role(&self) -> Option<Role<&I>> {
        match &self.state {
            State::Duellist { .. } => None,
            State::Defeated { leader, .. } => leader.as_ref().map(Role::Follower),
            State::Leader => Some(Role::Leader),
        }
    }

    /// A duellist takes nothing but the match of its own stage.
    fn accepts(&self, _: Port, signal: &Signal<I>) -> bool {
        match (&self.state, signal) {
            (State::Duellist { stage }, Signal::Match { stage: theirs, .. }) => stage == theirs,
            (State::Duellist { .. }, Signal::Notify(_)) => false,
            (State::Defeated { .. } | State::Leader, _) => true,
        }
    }

    fn phase(&self) -> Option<u64> {
        Some(match self.state {
            State::Duellist { stage } => stage.into(),
            State::Defeated { .. } | State::Leader => 0,
        })
    }

    /// A follower cannot tell whether a slow match has yet to pass through it.
    fn is_halted(&self) -> bool {
        matches!(self.state, State::Leader)
    }

    fn state_name(&self) -> Option<&'static str> {
        Some(self.state.state_name())
    }
}

impl<I: Id> Protocol for HyperElect<I> {
    const DESCRIPTION: Description = Description {
        family: "hypercube",
        summary: "A knockout tournament, with one round for each dimension",
        origin: "Robbins and Robbins; Flocchini and Mans; Tel",
        restrictions: Restrictions::on(Class::Hypercube).oriented(),
        winner: Winner::Smallest,
        uses_every_link: false,
        bound: Bound::at_most("7n - d^2 - 3d - 7, d = log2 n", |facts| {
            let d = u64::from(facts.nodes.ilog2());
            7 * facts.nodes - d * d - 3 * d - 7
        }),
        ..Description::named("hyper-elect")
    };

    fn create(local: Local<'_, I>) -> Self {
        let dimensions = local.degree();
        Self::new(local.id, dimensions)
    }
}
