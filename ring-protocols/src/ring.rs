//! What the ring protocols have in common: waking, relaying, and the lap that announces the winner.
//!
//! A protocol is a [`Contest`]: the rules for a node that is still in play. [`OnRing`] makes an
//! entity of it.

use core::{fmt, hash::Hash};

use election_core::{
    Candidates, Class, Context, Description, Entity, Id, Kind, Local, Message, Port, Protocol,
    Restrictions, Role, Size, Wake,
};

/// The state and rules of a node that still has a part in deciding the election.
pub trait Contest<I>: Clone + Eq + Hash + fmt::Debug {
    /// The messages that decide the election.
    type Ballot: Message;

    /// The protocol's names, restrictions and bound.
    const DESCRIPTION: Description;

    /// Enters the node `id` as a candidate.
    fn stand(id: &I, cx: &mut impl Context<Self::Ballot>) -> Self;

    /// The state of a node that wakes and does not stand. By default it only relays.
    fn abstain() -> Option<Self> {
        None
    }

    /// Handles a ballot at the node `id`.
    fn receive(
        &mut self,
        id: &I,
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
#[derive(Clone, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Signal<B, I> {
    /// Part of the contest.
    Ballot(B),
    /// The leader's id, on its one lap.
    Notify(I),
}

/// The entity that plays the contest `C`, and then announces or learns the winner.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct OnRing<I, C> {
    id: I,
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

impl<I: Id, C: Contest<I>> OnRing<I, C> {
    /// A sleeping node. Its two ports are [`Port::RIGHT`] and [`Port::LEFT`].
    pub fn new(id: I, candidates: Candidates) -> Self {
        Self { id, state: State::Asleep(candidates) }
    }
}

impl<I: Id, C: Contest<I>> Entity for OnRing<I, C> {
    type Id = I;
    type Message = Signal<C::Ballot, I>;

    #[inline]
    fn wake(&mut self, cause: Wake, cx: &mut impl Context<Self::Message>) {
        self.state = if matches!(self.state, State::Asleep(candidates) if candidates.include(cause))
        {
            State::Playing(C::stand(&self.id, &mut cx.wrapping(Signal::Ballot)))
        } else {
            C::abstain().map_or(State::Relaying, State::Playing)
        };
    }

    #[inline(always)]
    fn receive(&mut self, port: Port, signal: Self::Message, cx: &mut impl Context<Self::Message>) {
        match (&mut self.state, signal) {
            (State::Playing(contest), Signal::Ballot(ballot)) => {
                let outcome =
                    contest.receive(&self.id, port, ballot, &mut cx.wrapping(Signal::Ballot));
                match outcome {
                    Outcome::Open => {}
                    Outcome::Defeated => self.state = State::Relaying,
                    Outcome::Won => {
                        self.state = State::Leader;
                        cx.send(Port::RIGHT, Signal::Notify(self.id.clone()));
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

impl<I: Id, C: Contest<I>> Protocol for OnRing<I, C> {
    const DESCRIPTION: Description = C::DESCRIPTION;

    #[inline]
    fn create(local: Local<'_, I>) -> Self {
        Self::new(local.id, local.candidates)
    }
}

/// The start of a ring protocol's description.
pub(crate) const fn described(name: &'static str, class: Class) -> Description {
    Description {
        family: "ring",
        restrictions: Restrictions::on(class),
        uses_every_link: false,
        ..Description::named(name)
    }
}

impl<B: Message, I: Id> Message for Signal<B, I> {
    const KINDS: &'static [&'static str] = B::KINDS;

    #[inline]
    fn kind(&self) -> Kind {
        match self {
            Self::Ballot(ballot) => ballot.kind(),
            Self::Notify(_) => Kind::Notification,
        }
    }

    #[inline]
    fn size(&self) -> Size {
        match self {
            Self::Ballot(ballot) => ballot.size(),
            Self::Notify(_) => Size::ID,
        }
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
