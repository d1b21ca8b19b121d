//! What the ring protocols have in common: waking, relaying, and the lap that announces the winner.
//!
//! Most of the chapter's figures share their rules for ASLEEP, DEFEATED, FOLLOWER and LEADER, so
//! [`OnRing`] has those once. A protocol is a [`Contest`]: its other states, and their rules.

use core::{fmt, hash::Hash};

use election_core::prelude::*;

/// The state and rules of a node that still has a part in deciding the election.
///
/// `N` is what a node knows from the start: its id, and the protocol's parameters if it has any.
pub trait Contest<I, N = I>: Clone + Eq + Hash + fmt::Debug {
    /// The messages that decide the election.
    type Message: Message;

    /// The protocol's names, restrictions and bound.
    const DESCRIPTION: Description;

    /// The figures' INITIALIZE: `node` becomes a candidate, and sends its first messages.
    fn stand(node: &N, cx: &mut impl Context<Self::Message>) -> Self;

    /// The state of a node that wakes and does not stand. With `None`, it is defeated at once.
    fn abstain() -> Option<Self> {
        None
    }

    /// Handles a message at `node`.
    fn receive(
        &mut self,
        node: &N,
        port: Port,
        message: Self::Message,
        cx: &mut impl Context<Self::Message>,
    ) -> NextState;

    /// As [`Entity::accepts`].
    fn accepts(&self, _port: Port, _message: &Self::Message) -> bool {
        true
    }

    /// As [`Entity::phase`], and below `u64::MAX`.
    fn phase(&self) -> Option<u64> {
        None
    }

    /// As [`Entity::state_name`].
    fn state_name(&self) -> Option<&'static str> {
        None
    }
}

/// What a node knows from the start.
pub trait Knowledge<I>: Clone + Eq + Hash + fmt::Debug {
    /// Takes what the protocol needs from all that the node may know.
    fn of(local: Local<'_, I>) -> Self;

    /// The node's id.
    fn id(&self) -> &I;
}

impl<I: Id> Knowledge<I> for I {
    #[inline]
    fn of(local: Local<'_, I>) -> I {
        local.id
    }

    #[inline]
    fn id(&self) -> &I {
        self
    }
}

/// What a node becomes once it has handled a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NextState {
    /// It stays in the contest.
    Same,
    /// It relays every message from now on, including those that it had not yet accepted.
    Defeated,
    /// It is the leader.
    Leader,
}

/// A message on the ring.
#[derive(Clone, PartialEq, Eq, Hash, Message)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Signal<M, I> {
    /// Part of the contest.
    Election(#[nested] M),
    /// The leader's id, on its one lap.
    Notify(I),
}

/// The entity that runs the contest `C`, and then announces or learns the winner.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct OnRing<I, C, N = I> {
    node: N,
    state: State<C, I>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, StateName)]
enum State<C, I> {
    Asleep(Candidates),
    /// In one of the protocol's own states.
    Active(C),
    Defeated,
    Leader,
    Follower(I),
}

impl<I: Id, C: Contest<I, N>, N: Knowledge<I>> OnRing<I, C, N> {
    /// A sleeping node. Its two ports are [`Port::RIGHT`] and [`Port::LEFT`].
    ///
    /// # Panics
    /// If the protocol lacks this form of `candidates`. [`Description::form`] tells beforehand.
    #[track_caller]
    pub fn new(node: N, candidates: Candidates) -> Self {
        Self { node, state: State::Asleep(C::DESCRIPTION.expect_form(candidates)) }
    }
}

impl<I: Id, C: Contest<I, N>, N: Knowledge<I>> Entity for OnRing<I, C, N> {
    type Id = I;
    type Message = Signal<C::Message, I>;

    /// ASLEEP: an initiator stands. So does a node that a message wakes, unless only initiators may.
    #[inline]
    fn wake(&mut self, cause: Wake, cx: &mut impl Context<Self::Message>) {
        self.state = if matches!(self.state, State::Asleep(candidates) if candidates.include(cause))
        {
            State::Active(C::stand(&self.node, &mut cx.wrapping(Signal::Election)))
        } else {
            C::abstain().map_or(State::Defeated, State::Active)
        };
    }

    #[inline(always)]
    fn receive(&mut self, port: Port, signal: Self::Message, cx: &mut impl Context<Self::Message>) {
        match (&mut self.state, signal) {
            (State::Active(contest), Signal::Election(message)) => {
                let next =
                    contest.receive(&self.node, port, message, &mut cx.wrapping(Signal::Election));
                match next {
                    NextState::Same => {}
                    NextState::Defeated => self.state = State::Defeated,
                    // NOTIFY: the winner starts the announcement.
                    NextState::Leader => {
                        self.state = State::Leader;
                        cx.send(Port::RIGHT, Signal::Notify(self.node.id().clone()));
                    }
                }
            }
            // DEFEATED: it relays everything.
            (State::Defeated, Signal::Election(message)) => {
                cx.send(port.opposite(), Signal::Election(message))
            }
            // Receiving Notify: it passes the announcement on, and follows.
            (State::Active(_) | State::Defeated, Signal::Notify(leader)) => {
                self.state = State::Follower(leader.clone());
                cx.send(port.opposite(), Signal::Notify(leader));
            }
            (State::Asleep(_) | State::Leader | State::Follower(_), _) => {
                unreachable!("drivers deliver only to nodes that are awake and have not halted")
            }
        }
    }

    #[inline]
    fn role(&self) -> Option<Role<&I>> {
        match &self.state {
            State::Leader => Some(Role::Leader),
            State::Follower(leader) => Some(Role::Follower(leader)),
            State::Asleep(_) | State::Active(_) | State::Defeated => None,
        }
    }

    #[inline]
    fn accepts(&self, port: Port, signal: &Self::Message) -> bool {
        match (&self.state, signal) {
            (State::Active(contest), Signal::Election(message)) => contest.accepts(port, message),
            _ => true,
        }
    }

    #[inline]
    fn phase(&self) -> Option<u64> {
        if let State::Active(contest) = &self.state { contest.phase() } else { Some(u64::MAX) }
    }

    fn state_name(&self) -> Option<&'static str> {
        match &self.state {
            State::Active(contest) => contest.state_name(),
            shared => Some(shared.state_name()),
        }
    }
}

impl<I: Id, C: Contest<I, N>, N: Knowledge<I>> Protocol for OnRing<I, C, N> {
    const DESCRIPTION: Description = C::DESCRIPTION;

    #[inline]
    fn create(local: Local<'_, I>) -> Self {
        Self { state: State::Asleep(local.candidates), node: N::of(local) }
    }
}

/// Sends `message` to the right, and then to the left.
#[inline(always)]
pub(crate) fn send_both_ways<M: Clone>(message: M, cx: &mut impl Context<M>) {
    cx.send(Port::RIGHT, message.clone());
    cx.send(Port::LEFT, message);
}

/// Any ring at all.
pub(crate) const ANY: Restrictions = Restrictions::on(Class::Ring);
/// A ring of two-way links, oriented or not.
pub(crate) const TWO_WAY: Restrictions = Restrictions::on(Class::TwoWayRing);
/// A directed ring, or an oriented one used as such.
pub(crate) const ONE_WAY: Restrictions = ANY.oriented();
/// The plain form and the minimum-initiator form.
pub(crate) const BOTH_FORMS: &[Candidates] = &[Candidates::All, Candidates::Initiators];

/// The start of a ring protocol's description.
pub(crate) const fn described(name: &'static str, restrictions: Restrictions) -> Description {
    Description { family: "ring", restrictions, uses_every_link: false, ..Description::named(name) }
}

/// Shows the state alone: whoever prints a node names it and its id.
impl<I: fmt::Debug, C: fmt::Debug, N> fmt::Debug for OnRing<I, C, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let State::Active(contest) = &self.state { contest.fmt(f) } else { self.state.fmt(f) }
    }
}

impl<M: fmt::Debug, I: fmt::Debug> fmt::Debug for Signal<M, I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Election(message) => message.fmt(f),
            Self::Notify(leader) => f.debug_tuple("Notify").field(leader).finish(),
        }
    }
}
