//! Stages on a ring that shrinks: the rules of [`Kelect`](crate::Kelect) and
//! [`ChordalElect`](crate::ChordalElect), which differ only in their [`Routes`].
//!
//! The candidates of one stage are the ring of the next. A node's *gaps* are the distances to its
//! two neighbours on that ring.
//!
//! 1. A candidate sends its id across both gaps, and each message adds up how far it goes.
//! 2. It waits for the two messages of its own stage. If they bring its own id, it is the leader.
//! 3. Otherwise their distances are its new gaps. If its id beats both, it enters the next stage.
//! 4. If not, it relays that stage's two messages across its gaps, and is bypassed from then on.

use core::fmt::{self, Debug};
use core::{cmp::Ordering, hash::Hash, iter};

use election_core::prelude::*;

/// How a node reaches the others.
pub trait Routes: Clone + Eq + Hash + Debug {
    /// The protocol's names, restrictions and bound.
    const DESCRIPTION: Description;

    /// The routes of the node that knows this.
    fn of<I>(local: &Local<'_, I>) -> Self;

    /// The first hop towards the node `distance` places away: its port, and how many places it covers.
    fn hop(&self, direction: Direction, distance: u32) -> (Port, u32);

    /// The ports on which a leader announces itself, and for each, how many more nodes are to hear
    /// of it from there, clockwise round the ring.
    fn announcements(&self) -> impl Iterator<Item = (Port, u32)>;
}

/// A way round the ring.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Field)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Direction {
    /// The way that labels count.
    Clockwise,
    /// The other way.
    Anticlockwise,
}

impl Direction {
    fn reversed(self) -> Self {
        match self {
            Self::Clockwise => Self::Anticlockwise,
            Self::Anticlockwise => Self::Clockwise,
        }
    }

    /// The port that leads as far in this direction as `clockwise` does clockwise.
    pub(crate) fn port(self, clockwise: Port, degree: u32) -> Port {
        match self {
            Self::Anticlockwise if clockwise.0 < degree => Port(degree - 1 - clockwise.0),
            // A run that is forced onto another network can ask for a port that the node lacks.
            Self::Clockwise | Self::Anticlockwise => clockwise,
        }
    }
}

/// A candidate's id, on its way to the next candidate.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Field)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Election<I> {
    /// The candidate.
    pub id: I,
    /// Its stage, from 1.
    pub stage: u8,
    /// Which way it goes. The port does not say, when both gaps end at one node.
    pub direction: Direction,
    /// How many places it has come from the candidate.
    pub travelled: u32,
    /// How many places are left of the gap that it is crossing. Always 0 in Kelect.
    pub to_go: u32,
}

/// The messages of Kelect and of the chordal ring protocol.
#[derive(Clone, PartialEq, Eq, Hash, Message)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Signal<I> {
    /// Part of a stage.
    Election(Election<I>),
    /// The announcement.
    Notify {
        /// The leader's id.
        leader: I,
        /// How many more nodes are to hear of it. Always 0 in Kelect.
        to_go: u32,
    },
}

/// The entity that follows these rules along the routes `R`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Bypass<I, R> {
    id: I,
    state: State<I>,
    /// By direction.
    gaps: [u32; 2],
    routes: R,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, StateName)]
enum State<I> {
    Asleep(Candidates),
    Candidate {
        stage: u8,
        /// How the first id of this stage compared with its own.
        first: Option<Ordering>,
    },
    Defeated,
    Leader,
    Follower(I),
}

impl<I: Id, R: Routes> Bypass<I, R> {
    pub(crate) fn with_routes(id: I, routes: R, candidates: Candidates) -> Self {
        let candidates = R::DESCRIPTION.expect_form(candidates);
        Self { id, state: State::Asleep(candidates), gaps: [1, 1], routes }
    }

    /// Rule 1: the node sends its id across both gaps.
    fn enter(&mut self, stage: u8, cx: &mut impl Context<Signal<I>>) {
        self.state = State::Candidate { stage, first: None };
        for direction in [Direction::Clockwise, Direction::Anticlockwise] {
            let id = self.id.clone();
            self.cross_gap(Election { id, stage, direction, travelled: 0, to_go: 0 }, cx);
        }
    }

    fn cross_gap(&self, election: Election<I>, cx: &mut impl Context<Signal<I>>) {
        self.forward(Election { to_go: self.gaps[election.direction as usize], ..election }, cx);
    }

    fn forward(&self, mut election: Election<I>, cx: &mut impl Context<Signal<I>>) {
        let (port, places) = self.routes.hop(election.direction, election.to_go);
        election.travelled += places;
        election.to_go -= places;
        cx.send(port, Signal::Election(election));
    }

    fn win(&mut self, cx: &mut impl Context<Signal<I>>) {
        self.state = State::Leader;
        for (port, to_go) in self.routes.announcements() {
            cx.send(port, Signal::Notify { leader: self.id.clone(), to_go });
        }
    }
}

impl<I: Id, R: Routes> Entity for Bypass<I, R> {
    type Id = I;
    type Message = Signal<I>;

    /// A node that does not stand relays stage 1.
    fn wake(&mut self, cause: Wake, cx: &mut impl Context<Signal<I>>) {
        if self.routes.announcements().next().is_none() {
            self.win(cx); // it is alone
        } else if matches!(self.state, State::Asleep(candidates) if candidates.include(cause)) {
            self.enter(1, cx);
        } else {
            self.state = State::Defeated;
        }
    }

    #[inline]
    fn receive(&mut self, _: Port, signal: Signal<I>, cx: &mut impl Context<Signal<I>>) {
        match (&mut self.state, signal) {
            // The message is in the middle of a gap, and only passes through this node.
            (_, Signal::Election(passing)) if passing.to_go > 0 => self.forward(passing, cx),
            // Rules 2 and 3: it takes the new gap, and decides once it has both ids.
            (State::Candidate { stage, first }, Signal::Election(rival)) => {
                self.gaps[rival.direction.reversed() as usize] = rival.travelled;
                let (stage, latest) = (*stage, rival.id.cmp(&self.id));
                let Some(first) = first.replace(latest) else { return };
                match first.min(latest) {
                    Ordering::Equal => self.win(cx),
                    Ordering::Greater => self.enter(stage + 1, cx),
                    Ordering::Less => self.state = State::Defeated,
                }
            }
            // Rule 4: a defeated node relays the next stage across its gaps.
            (State::Defeated, Signal::Election(election)) => self.cross_gap(election, cx),
            // It follows, and on a chordal ring tells the next node.
            (_, Signal::Notify { leader, to_go }) => {
                self.state = State::Follower(leader.clone());
                if let Some(to_go) = to_go.checked_sub(1) {
                    let (next, _) = self.routes.hop(Direction::Clockwise, 1);
                    cx.send(next, Signal::Notify { leader, to_go });
                }
            }
            (state, signal) => unreachable!("no rule for {signal:?} in {state:?}"),
        }
    }

    fn role(&self) -> Option<Role<&I>> {
        match &self.state {
            State::Follower(leader) => Some(Role::Follower(leader)),
            State::Leader => Some(Role::Leader),
            State::Asleep(_) | State::Candidate { .. } | State::Defeated => None,
        }
    }

    /// A chord can bring the next stage's message before a relayed one of this stage.
    fn accepts(&self, _: Port, signal: &Signal<I>) -> bool {
        !matches!(
            (&self.state, signal),
            (State::Candidate { stage, .. }, Signal::Election(rival))
                if rival.to_go == 0 && rival.stage != *stage
        )
    }

    fn phase(&self) -> Option<u64> {
        Some(if let State::Candidate { stage, .. } = self.state { stage.into() } else { 0 })
    }

    fn state_name(&self) -> Option<&'static str> {
        Some(self.state.state_name())
    }
}

impl<I: Id, R: Routes> Protocol for Bypass<I, R> {
    const DESCRIPTION: Description = R::DESCRIPTION;

    fn create(local: Local<'_, I>) -> Self {
        let routes = R::of(&local);
        Self::with_routes(local.id, routes, local.candidates)
    }
}

/// The start of a description of these rules.
pub(crate) const fn described(name: &'static str, restrictions: Restrictions) -> Description {
    Description {
        forms: &[Candidates::All, Candidates::Initiators],
        winner: Winner::Smallest,
        ..crate::family::described(name, restrictions.oriented())
    }
}

/// The most messages, if crossing every gap of a ring of r nodes takes at most `hops(r)`. Each stage
/// does so in both directions, on rings of at most n, k, ⌊k/2⌋, ⌊k/4⌋, ... and at least 2 nodes.
pub(crate) fn most_messages(facts: &InstanceInfo<'_>, hops: impl Fn(u64) -> u64) -> u64 {
    let later = iter::successors(Some(facts.candidates), |size| Some(size / 2));
    let rings = iter::once(facts.nodes).chain(later).take_while(|&size| size >= 2);
    2 * rings.map(hops).sum::<u64>() + facts.nodes - 1
}

/// Leaves `to_go` out where it is 0.
impl<I: Debug> Debug for Signal<I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut fields, to_go) = match self {
            Self::Election(Election { id, stage, direction, travelled, to_go }) => {
                let mut fields = f.debug_struct("Election");
                fields.field("id", id).field("stage", stage).field("direction", direction);
                fields.field("travelled", travelled);
                (fields, to_go)
            }
            Self::Notify { leader, to_go } => {
                let mut fields = f.debug_struct("Notify");
                fields.field("leader", leader);
                (fields, to_go)
            }
        };
        if *to_go > 0 {
            fields.field("to_go", to_go);
        }
        fields.finish()
    }
}
