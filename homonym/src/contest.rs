//! What U_k, A_k, B_k and the known-size election have in common: each receipt causes at most one
//! send, and the winner's label makes a last lap, after which all have halted.
//!
//! A protocol is a [`Contest`], and [`Homonym`] makes an entity of it.

use core::{fmt, hash::Hash, num::NonZeroU32};

use election_core::prelude::*;
pub use election_ring_protocols::ring::Signal;

use crate::knowledge::told;

/// A node's state and rules until the leader is known.
///
/// `known` is the value of the description's first parameter: k or n.
pub trait Contest<I>: Clone + Eq + Hash + fmt::Debug {
    /// The messages that decide the election.
    type Ballot: Message;

    /// The protocol's names, restrictions and bound.
    const DESCRIPTION: Description;

    /// The first state of the node with this `label`, and the first message that it sends.
    fn start(label: &I) -> (Self, Self::Ballot);

    /// Handles a ballot.
    fn receive(&mut self, label: &I, known: u32, ballot: Self::Ballot) -> Reply<Self::Ballot>;

    /// The size of its variables, besides the node's label and mode.
    fn memory(&self, known: u32) -> Size;
}

/// What a node does about a ballot.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reply<B> {
    /// It sends this to its successor.
    Send(B),
    /// It sends nothing.
    Discard,
    /// It is the leader.
    Win,
    /// It has no rule for this ballot, which never comes while the restrictions hold.
    Unexpected(B),
}

/// The entity that plays the contest `C`, and then announces or learns the winner.
///
/// A node that gets a message for which it has no rule halts with no role: some restriction does
/// not hold. The converse fails, for a broken restriction often goes unnoticed.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Homonym<I, C: Contest<I>> {
    label: I,
    known: u32,
    state: State<C, C::Ballot, I>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum State<C, B, I> {
    Asleep,
    Playing(C),
    /// It leads, and waits for its announcement to come back.
    Announcing,
    Leader,
    Follower(I),
    AssumptionBrokenBy(B),
}

/// A node's mode: asleep, announcing, leader, follower, or one of up to four ways of playing.
const MODE: Size = Size::bits(3);

impl<I: Id, C: Contest<I>> Homonym<I, C> {
    /// A sleeping node, which sends on [`Port::RIGHT`]. `known` is k, or n for
    /// [`KnownSize`](crate::KnownSize), and must be the same at every node.
    pub fn new(label: I, known: NonZeroU32) -> Self {
        Self { label, known: known.get(), state: State::Asleep }
    }
}

impl<I: Id, C: Contest<I>> Entity for Homonym<I, C> {
    type Id = I;
    type Message = Signal<C::Ballot, I>;

    /// Every node stands: one that only relayed could leave the others' labels symmetric.
    fn wake(&mut self, _: Wake, cx: &mut impl Context<Self::Message>) {
        let (contest, ballot) = C::start(&self.label);
        self.state = State::Playing(contest);
        cx.send(Port::RIGHT, Signal::Ballot(ballot));
    }

    #[inline(always)]
    fn receive(&mut self, _: Port, signal: Self::Message, cx: &mut impl Context<Self::Message>) {
        match (&mut self.state, signal) {
            (State::Playing(contest), Signal::Ballot(ballot)) => {
                match contest.receive(&self.label, self.known, ballot) {
                    Reply::Send(ballot) => cx.send(Port::RIGHT, Signal::Ballot(ballot)),
                    Reply::Discard => {}
                    Reply::Win => {
                        self.state = State::Announcing;
                        cx.send(Port::RIGHT, Signal::Notify(self.label.clone()));
                    }
                    Reply::Unexpected(ballot) => self.state = State::AssumptionBrokenBy(ballot),
                }
            }
            (State::Playing(_), Signal::Notify(leader)) => {
                self.state = State::Follower(leader.clone());
                cx.send(Port::RIGHT, Signal::Notify(leader));
            }
            // Ballots that were under way when the leader won end here.
            (State::Announcing, Signal::Ballot(_)) => {}
            (State::Announcing, Signal::Notify(_)) => self.state = State::Leader,
            (
                State::Asleep | State::Leader | State::Follower(_) | State::AssumptionBrokenBy(_),
                _,
            ) => unreachable!("drivers deliver only to nodes that are awake and have not halted"),
        }
    }

    #[inline]
    fn role(&self) -> Option<Role<&I>> {
        match &self.state {
            State::Announcing | State::Leader => Some(Role::Leader),
            State::Follower(leader) => Some(Role::Follower(leader)),
            State::Asleep | State::Playing(_) | State::AssumptionBrokenBy(_) => None,
        }
    }

    #[inline]
    fn is_halted(&self) -> bool {
        matches!(self.state, State::Leader | State::Follower(_) | State::AssumptionBrokenBy(_))
    }

    #[inline]
    fn memory(&self) -> Option<Size> {
        let variables = match &self.state {
            State::Playing(contest) => contest.memory(self.known),
            State::Follower(_) => Size::ID,
            State::Asleep | State::Announcing | State::Leader | State::AssumptionBrokenBy(_) => {
                Size::NOTHING
            }
        };
        Some(Size::ID + MODE + variables)
    }
}

impl<I: Id, C: Contest<I>> Protocol for Homonym<I, C> {
    const DESCRIPTION: Description = C::DESCRIPTION;

    fn create(local: Local<'_, I>) -> Self {
        let known = told(&local, &C::DESCRIPTION.parameters[0]);
        Self::new(local.id, known)
    }
}
