//! What U_k, A_k, B_k and the known-size election have in common: each receipt causes at most one
//! send, and the winner's label makes a last lap, after which all have halted.
//!
//! A protocol implements [`Rules`], and [`Homonym`] makes an entity of that.

use core::{fmt, hash::Hash, num::NonZeroU32};

use election_core::prelude::*;
pub use election_ring_protocols::ring::Signal;

use crate::knowledge::told;

/// A node's state and rules until the leader is known.
///
/// `known` is the value of the description's first parameter: k or n.
pub trait Rules<I>: Clone + Eq + Hash + fmt::Debug {
    /// The messages that decide the election.
    type Message: Message;

    /// The protocol's names, restrictions and bound.
    const DESCRIPTION: Description;

    /// The first state of the node with this `label`, and the first message that it sends.
    fn start(label: &I) -> (Self, Self::Message);

    /// Handles a message.
    fn receive(&mut self, label: &I, known: u32, message: Self::Message) -> Reply<Self::Message>;

    /// The size of its variables, besides the node's label and mode.
    fn memory(&self, known: u32) -> Size;
}

/// What a node does about a message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reply<M> {
    /// It sends this to its successor.
    Send(M),
    /// It sends nothing.
    Discard,
    /// It is the leader.
    Win,
    /// It has no rule for this message, which never comes while the restrictions hold.
    Unexpected(M),
}

/// The entity that follows the rules `R`, and then announces or learns the winner.
///
/// A node that gets a message for which it has no rule halts with no role: some restriction does
/// not hold. But a broken restriction can also go unnoticed.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Homonym<I, R: Rules<I>> {
    label: I,
    known: u32,
    state: State<R, R::Message, I>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, StateName)]
enum State<R, M, I> {
    Asleep,
    Electing(R),
    /// It leads, and waits for its announcement to come back.
    Announcing,
    Leader,
    Follower(I),
    AssumptionBrokenBy(M),
}

/// A node's mode: asleep, announcing, leader, follower, or one of up to four of the protocol's own.
const MODE: Size = Size::bits(3);

impl<I: Id, R: Rules<I>> Homonym<I, R> {
    /// A sleeping node, which sends on [`Port::RIGHT`]. `known` is k, or n for
    /// [`KnownSize`](crate::KnownSize), and must be the same at every node.
    pub fn new(label: I, known: NonZeroU32) -> Self {
        Self { label, known: known.get(), state: State::Asleep }
    }
}

impl<I: Id, R: Rules<I>> Entity for Homonym<I, R> {
    type Id = I;
    type Message = Signal<R::Message, I>;

    /// Every node stands: one that only relayed could leave the others' labels symmetric.
    fn wake(&mut self, _: Wake, cx: &mut impl Context<Self::Message>) {
        let (rules, message) = R::start(&self.label);
        self.state = State::Electing(rules);
        cx.send(Port::RIGHT, Signal::Election(message));
    }

    #[inline(always)]
    fn receive(&mut self, _: Port, signal: Self::Message, cx: &mut impl Context<Self::Message>) {
        match (&mut self.state, signal) {
            (State::Electing(rules), Signal::Election(message)) => {
                match rules.receive(&self.label, self.known, message) {
                    Reply::Send(message) => cx.send(Port::RIGHT, Signal::Election(message)),
                    Reply::Discard => {}
                    Reply::Win => {
                        self.state = State::Announcing;
                        cx.send(Port::RIGHT, Signal::Notify(self.label.clone()));
                    }
                    Reply::Unexpected(message) => self.state = State::AssumptionBrokenBy(message),
                }
            }
            // The announcement makes one lap, and each node halts as it passes.
            (State::Electing(_), Signal::Notify(leader)) => {
                self.state = State::Follower(leader.clone());
                cx.send(Port::RIGHT, Signal::Notify(leader));
            }
            // Messages that were under way when the leader won end here.
            (State::Announcing, Signal::Election(_)) => {}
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
            State::Asleep | State::Electing(_) | State::AssumptionBrokenBy(_) => None,
        }
    }

    #[inline]
    fn is_halted(&self) -> bool {
        matches!(self.state, State::Leader | State::Follower(_) | State::AssumptionBrokenBy(_))
    }

    #[inline]
    fn memory(&self) -> Option<Size> {
        let variables = match &self.state {
            State::Electing(rules) => rules.memory(self.known),
            State::Follower(_) => Size::ID,
            State::Asleep | State::Announcing | State::Leader | State::AssumptionBrokenBy(_) => {
                Size::NOTHING
            }
        };
        Some(Size::ID + MODE + variables)
    }

    fn state_name(&self) -> Option<&'static str> {
        Some(self.state.state_name())
    }
}

impl<I: Id, R: Rules<I>> Protocol for Homonym<I, R> {
    const DESCRIPTION: Description = R::DESCRIPTION;

    fn create(local: Local<'_, I>) -> Self {
        let known = told(&local, &R::DESCRIPTION.parameters[0]);
        Self::new(local.id, known)
    }
}
