//! **Unoriented hypercube**: candidates claim ever larger regions with waves that need no labels.
//!
//! A node h hops from a wave's origin has h neighbours that are nearer. Once it has a copy from
//! each, it knows that its other ports lead outwards. That lets a [wave] cover a subcube or a ball
//! exactly, whatever the port numbers. The election has three parts:
//!
//! 1. The [near] stages thin the candidates out. Regions grow by 7/4 a stage, up to a quarter of
//!    the cube, and a candidate advances by having its region to itself or by winning a duel.
//! 2. In the [last] stage, regions are so shaped that any two meet. The larger id takes over.
//! 3. The [announcement] covers the cube with disjoint waves, in O(n) messages.
//!
//! - **Restrictions.** A hypercube with any port numbering. Distinct ids. Links may reorder.
//! - **Winner.** One of the initiators. The schedule decides which.
//! - **Cost.** The proven bound is O(n log n): each of O(log n) near stages costs O(n). It is
//!   loose: 400n at 12 dimensions, five times Mega-Merger's. Runs there take about 16n if everyone
//!   starts, which is under half of Mega-Merger's, and 4.2n if one node does.
//! - **Origin.** These rules are our own. Lemma 5.2 of Santoro's chapter states, without rules,
//!   that O(n log log n) messages suffice. It credits Dobrev and Ruzicka, whom we have not read.
//! - **Departures.** It does not reach the lemma's bound. That takes further stages between the
//!   first part and the second, which would save messages only from about a million dimensions up.
//!
//! ```
//! use election_hypercube::{UnorientedHypercube, simulator::simulate, topologies::Topology};
//!
//! let cube = "hypercube:8".parse::<Topology>()?.shuffle_ports(7);
//! let report = simulate::<UnorientedHypercube<_>>(&cube, Vec::from_iter(0..256))?;
//! assert!(report.leader.is_some());
//! assert!(report.messages.total() < 20 * 256);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod announcement;
pub mod last;
pub mod near;
mod plan;
pub mod route;
pub mod wave;

use election_core::prelude::*;

use announcement::Announcer;
use last::Last;
use near::Near;

/// A node of an unoriented hypercube.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct UnorientedHypercube<I> {
    me: Me<I>,
    state: State<I>,
    announcer: Announcer<I>,
}

/// What a node knows from the start.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Me<I> {
    id: I,
    dimensions: u8,
}

impl<I> Me<I> {
    fn ports(&self) -> impl Iterator<Item = Port> + Clone + use<I> {
        Port::all(self.dimensions.into())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, StateName)]
enum State<I> {
    Electing { near: Near<I>, last: Last<I> },
    Follower(I),
    Leader,
}

/// Whether an event has taken this node, as a candidate, through the stage that it was in.
#[derive(Clone, Copy, PartialEq, Eq)]
#[must_use]
enum Candidacy {
    Passed,
    NotYet,
}

/// The messages of an unoriented hypercube.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Message)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Signal<I> {
    /// A message of the near stages.
    Near(#[nested] near::Signal<I>),
    /// A message of the last stage.
    Last(#[nested] last::Signal<I>),
    /// A message of the announcement.
    #[kind("notify")]
    Announce(announcement::Signal<I>),
}

impl<I: Id> UnorientedHypercube<I> {
    /// A sleeping node of a cube of at most 32 `dimensions`, with its ports in any order.
    pub fn new(id: I, dimensions: usize) -> Self {
        Self {
            me: Me { id, dimensions: dimensions.min(32) as u8 },
            state: State::Electing { near: Near::new(), last: Last::new() },
            announcer: Announcer::new(),
        }
    }

    fn after_near(&mut self, candidacy: Candidacy, cx: &mut impl Context<Signal<I>>) {
        if let (Candidacy::Passed, State::Electing { last, .. }) = (candidacy, &mut self.state) {
            let candidacy = last.stand(&self.me, &mut cx.wrapping(Signal::Last));
            self.after_last(candidacy, cx);
        }
    }

    fn after_last(&mut self, candidacy: Candidacy, cx: &mut impl Context<Signal<I>>) {
        if candidacy == Candidacy::Passed {
            self.state = State::Leader;
            announcement::start(&self.me, &mut cx.wrapping(Signal::Announce));
        }
    }
}

impl<I: Id> Entity for UnorientedHypercube<I> {
    type Id = I;
    type Message = Signal<I>;

    fn wake(&mut self, cause: Wake, cx: &mut impl Context<Signal<I>>) {
        if let (Wake::Spontaneous, State::Electing { near, .. }) = (cause, &mut self.state) {
            let candidacy = near.enter(&self.me, 1, Port(0), &mut cx.wrapping(Signal::Near));
            self.after_near(candidacy, cx);
        }
    }

    fn receive(&mut self, port: Port, signal: Signal<I>, cx: &mut impl Context<Signal<I>>) {
        match (&mut self.state, signal) {
            // Part 1: a candidate that passes every near stage enters the last one.
            (State::Electing { near, .. }, Signal::Near(signal)) => {
                let candidacy =
                    near.receive(&self.me, port, signal, &mut cx.wrapping(Signal::Near));
                self.after_near(candidacy, cx);
            }
            // Part 2: a finalist that passes the last stage is the leader.
            (State::Electing { last, .. }, Signal::Last(signal)) => {
                let candidacy =
                    last.receive(&self.me, port, signal, &mut cx.wrapping(Signal::Last));
                self.after_last(candidacy, cx);
            }
            // The election is over. The leader answers no `Kill`, so no other finalist can win.
            (State::Follower(_) | State::Leader, Signal::Near(_) | Signal::Last(_)) => {}
            // Part 3: it learns the leader, and helps to carry the announcement.
            (state, Signal::Announce(signal)) => {
                if let (State::Electing { .. }, Some(leader)) = (&state, signal.leader()) {
                    *state = State::Follower(leader.clone());
                }
                let cx = &mut cx.wrapping(Signal::Announce);
                self.announcer.receive(self.me.dimensions, port, signal, cx);
            }
        }
    }

    fn role(&self) -> Option<Role<&I>> {
        match &self.state {
            State::Electing { .. } => None,
            State::Follower(leader) => Some(Role::Follower(leader)),
            State::Leader => Some(Role::Leader),
        }
    }

    fn accepts(&self, _: Port, signal: &Signal<I>) -> bool {
        match (&self.state, signal) {
            (State::Electing { near, .. }, Signal::Near(signal)) => near.accepts(signal),
            (State::Electing { last, .. }, Signal::Last(signal)) => last.accepts(signal),
            (State::Follower(_) | State::Leader, _) | (_, Signal::Announce(_)) => true,
        }
    }

    fn phase(&self) -> Option<u64> {
        Some(match &self.state {
            State::Electing { near, last } => {
                2 * u64::from(near.busy_in().unwrap_or(0)) + u64::from(last.is_ousting())
            }
            State::Follower(_) | State::Leader => 0,
        })
    }

    /// A node that knows the leader may still be needed to carry the announcement to others.
    fn is_halted(&self) -> bool {
        false
    }

    fn state_name(&self) -> Option<&'static str> {
        Some(self.state.state_name())
    }
}

impl<I: Id> Protocol for UnorientedHypercube<I> {
    const DESCRIPTION: Description = Description {
        family: "hypercube",
        summary: "Candidates claim ever larger regions, with waves that need no port labels",
        origin: "This project",
        restrictions: Restrictions::on(Class::Hypercube),
        forms: &[Candidates::Initiators],
        winner: Winner::Other("an initiator; the schedule decides which"),
        bound: Bound::at_most("a sum over the stages, of order n log n", |facts| {
            plan::most_messages(facts.nodes.ilog2() as u8, facts.candidates)
        }),
        ..Description::named("unoriented-hypercube")
    };

    fn create(local: Local<'_, I>) -> Self {
        let dimensions = local.degree();
        Self::new(local.id, dimensions)
    }
}
