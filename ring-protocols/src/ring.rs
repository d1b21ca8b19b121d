//! What the ring protocols have in common: waking, relaying, and the lap that announces the winner.
//!
//! A protocol is a [`Contest`]: the rules for a node that is still in play. [`OnRing`] makes an
//! entity of it.

use core::{fmt, hash::Hash};

use election_core::prelude::*;

/// The state and rules of a node that still has a part in deciding the election.
///
/// A node knows itself as an `N`: its id, unless the protocol has parameters.
pub trait Contest<I, N = I>: Clone + Eq + Hash + fmt::Debug {
    /// The messages that decide the election.
    type Ballot: Message;

    /// The protocol's names, restrictions and bound.
    const DESCRIPTION: Description;

    /// Enters `node` as a candidate.
    fn stand(node: &N, cx: &mut impl Context<Self::Ballot>) -> Self;

    /// The state of a node that wakes and does not stand. By default it only relays.
    fn abstain() -> Option<Self> {
        None
    }

    /// Handles a ballot at `node`.
    fn receive(
        &mut self,
        node: &N,
        port: Port,
        ballot: Self::Ballot,
        cx: &mut impl Context<Self::Ballot>,
    ) -> Outcome;

    /// As [`Entity::accepts`].
    fn accepts(&self, _port: Port, _ballot: &Self::Ballot) -> bool {
        true
    }

    /// As [`Entity::phase`], and below `u64::MAX`.
    fn phase(&self) -> Option<u64> {
        None
    }
}

/// What a node knows from the start.
pub trait Knowledge<I>: Clone + Eq + Hash + fmt::Debug {
    /// Picks it out of what the model offers.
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

/// Where a ballot leaves the node that handled it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// Still in play.
    Open,
    /// Out of play: it relays every ballot from now on, those it has put aside included.
    Defeated,
    /// It is the leader.
    Won,
}

/// A message on the ring.
#[derive(Clone, PartialEq, Eq, Hash, Message)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Signal<B, I> {
    /// Part of the contest.
    Ballot(#[nested] B),
    /// The leader's id, on its one lap.
    Notify(I),
}

/// The entity that plays the contest `C`, and then announces or learns the winner.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct OnRing<I, C, N = I> {
    node: N,
    state: State<C, I>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum State<C, I> {
    Asleep(Candidates),
    Playing(C),
    Relaying,
    Leader,
    Follower(I),
}

impl<I: Id, C: Contest<I, N>, N: Knowledge<I>> OnRing<I, C, N> {
    /// A sleeping node. Its two ports are [`Port::RIGHT`] and [`Port::LEFT`].
    ///
    /// A protocol with one form uses that, whatever `candidates` says.
    pub fn new(node: N, candidates: Candidates) -> Self {
        let candidates = if let [only] = C::DESCRIPTION.forms { *only } else { candidates };
        Self { node, state: State::Asleep(candidates) }
    }
}

impl<I: Id, C: Contest<I, N>, N: Knowledge<I>> Entity for OnRing<I, C, N> {
    type Id = I;
    type Message = Signal<C::Ballot, I>;

    #[inline]
    fn wake(&mut self, cause: Wake, cx: &mut impl Context<Self::Message>) {
        self.state = if matches!(self.state, State::Asleep(candidates) if candidates.include(cause))
        {
            State::Playing(C::stand(&self.node, &mut cx.wrapping(Signal::Ballot)))
        } else {
            C::abstain().map_or(State::Relaying, State::Playing)
        };
    }

    #[inline(always)]
    fn receive(&mut self, port: Port, signal: Self::Message, cx: &mut impl Context<Self::Message>) {
        match (&mut self.state, signal) {
            (State::Playing(contest), Signal::Ballot(ballot)) => {
                let outcome =
                    contest.receive(&self.node, port, ballot, &mut cx.wrapping(Signal::Ballot));
                match outcome {
                    Outcome::Open => {}
                    Outcome::Defeated => self.state = State::Relaying,
                    Outcome::Won => {
                        self.state = State::Leader;
                        cx.send(Port::RIGHT, Signal::Notify(self.node.id().clone()));
                    }
                }
            }
            (State::Relaying, Signal::Ballot(ballot)) => {
                cx.send(port.opposite(), Signal::Ballot(ballot))
            }
            (State::Playing(_) | State::Relaying, Signal::Notify(leader)) => {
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
            State::Asleep(_) | State::Playing(_) | State::Relaying => None,
        }
    }

    #[inline]
    fn accepts(&self, port: Port, signal: &Self::Message) -> bool {
        match (&self.state, signal) {
            (State::Playing(contest), Signal::Ballot(ballot)) => contest.accepts(port, ballot),
            _ => true,
        }
    }

    #[inline]
    fn phase(&self) -> Option<u64> {
        if let State::Playing(contest) = &self.state { contest.phase() } else { Some(u64::MAX) }
    }
}

impl<I: Id, C: Contest<I, N>, N: Knowledge<I>> Protocol for OnRing<I, C, N> {
    const DESCRIPTION: Description = C::DESCRIPTION;

    #[inline]
    fn create(local: Local<'_, I>) -> Self {
        let candidates = local.candidates;
        Self::new(N::of(local), candidates)
    }
}

/// Sends `ballot` to the right, and then to the left.
#[inline(always)]
pub(crate) fn send_both_ways<B: Clone>(ballot: B, cx: &mut impl Context<B>) {
    cx.send(Port::RIGHT, ballot.clone());
    cx.send(Port::LEFT, ballot);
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
        if let State::Playing(contest) = &self.state { contest.fmt(f) } else { self.state.fmt(f) }
    }
}

impl<B: fmt::Debug, I: fmt::Debug> fmt::Debug for Signal<B, I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ballot(ballot) => ballot.fmt(f),
            Self::Notify(leader) => f.debug_tuple("Notify").field(leader).finish(),
        }
    }
}
