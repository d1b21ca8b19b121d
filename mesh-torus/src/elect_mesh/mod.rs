//! **ElectMesh**: the four corners hold a ring election along the edge of the mesh.
//!
//! A node with two ports is a *corner*, one with three a *border*, and one with four *interior*.
//! A wake-up floods the mesh. The corners then run two stages of Stages round the outer ring, and
//! the borders relay. The announcement crosses the mesh as a wave, which takes under 2n messages.
//!
//! A *ladder*, a mesh with a side of 2, has no interior, so a border cannot tell the ring from its
//! rung by where messages come from. Nodes that are told `ladder=1` find the rungs by comparing
//! their neighbours' neighbours, and flood the announcement.
//!
//! - **Restrictions.** An a x b mesh with a, b ≥ 2 and any port numbering. Distinct ids. Links may
//!   reorder. Nodes know whether the mesh is a ladder, but not its size.
//! - **Winner.** The corner with the smallest id.
//! - **Cost.** Exactly 5n + k + 6(a + b) - 22 messages if k nodes start by themselves. A 2 x b
//!   ladder takes exactly 24b - 19, whoever starts.
//! - **Origin.** Section 4.1.1 of Santoro's chapter. The wave and the ladder's rules are our own.
//! - **Departures.** Equation 32 counts one stage of the two, and holds only because the wave is
//!   cheaper than it assumes. Interior nodes do not reply to a border. As printed, the protocol
//!   fails on ladders and on a single row.
//!
//! ```
//! use election_mesh_torus::{ElectMesh, simulator::simulate, topologies::Topology};
//!
//! let mesh = "mesh:4x5".parse::<Topology>()?.shuffle_ports(7);
//! let report = simulate::<ElectMesh<_>>(&mesh, Vec::from_iter((1..=20).rev()))?;
//! assert_eq!(report.leader, Some(1));
//! assert_eq!(report.messages.total(), 5 * 20 + 20 + 6 * (4 + 5) - 22);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod ladder;
mod outer_ring;

use alloc::{format, string::String};

use election_core::prelude::*;

use crate::grid::{FAMILY, sides, spread};
use ladder::RungSearch;
pub use outer_ring::Stage;
use outer_ring::{Border, Corner};

/// A node that runs ElectMesh.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ElectMesh<I> {
    id: I,
    degree: usize,
    ladder: bool,
    state: State<I>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, StateName)]
enum State<I> {
    /// On a ladder, finding the outer ring.
    Surveying(RungSearch<I>),
    Corner(Corner<I>),
    Border(Border),
    /// Done with the outer ring, and waiting to hear who won. `inward` leads to the interior.
    Waiting {
        inward: Option<Port>,
    },
    /// Waiting for two copies of the announcement.
    Interior {
        first: Option<Port>,
    },
    Follower(I),
    Leader,
}

/// ElectMesh's messages.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Message)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Signal<I> {
    /// Somebody has started.
    Wake,
    /// The same on a ladder.
    #[kind("wake")]
    Hello {
        /// The sender.
        id: I,
        /// Whether it is a border, rather than a corner.
        border: bool,
    },
    /// On a ladder, the sender's one or two neighbours apart from the receiver.
    Neighbours(I, #[size(Size::ids(_1.is_some().into()))] Option<I>),
    /// A corner's id, on its way round the outer ring.
    Elect(Stage, I),
    /// The leader's id.
    Notify(I),
}

impl<I: Id> ElectMesh<I> {
    /// A sleeping node with `degree` ports. All nodes must be told whether the mesh is a `ladder`.
    pub fn new(id: I, degree: usize, ladder: bool) -> Self {
        let state = match degree {
            _ if ladder => State::Surveying(RungSearch::new(degree)),
            2 => State::Corner(Corner::new()),
            3 => State::Border(Border::new(None)),
            _ => State::Interior { first: None },
        };
        Self { id, degree, ladder, state }
    }

    /// A corner has seen every id of the second stage, and the least is the `winner`.
    fn conclude(&mut self, winner: I, cx: &mut impl Context<Signal<I>>) {
        self.state = if winner == self.id {
            spread(Signal::Notify(winner), self.degree, &[], cx);
            State::Leader
        } else if self.ladder {
            State::Waiting { inward: None }
        } else {
            State::Follower(winner) // the wave passes through no corner
        };
    }

    /// Accepts the `leader`, and tells the neighbours that are not `behind`.
    fn follow(&mut self, leader: I, behind: &[Port], cx: &mut impl Context<Signal<I>>) {
        spread(Signal::Notify(leader.clone()), self.degree, behind, cx);
        self.state = State::Follower(leader);
    }
}

impl<I: Id> Entity for ElectMesh<I> {
    type Id = I;
    type Message = Signal<I>;

    fn wake(&mut self, cause: Wake, cx: &mut impl Context<Signal<I>>) {
        let hello = || Signal::Hello { id: self.id.clone(), border: self.degree == 3 };
        match cause {
            _ if self.ladder => spread(hello(), self.degree, &[], cx),
            Wake::Spontaneous => spread(Signal::Wake, self.degree, &[], cx),
            Wake::By(port) => spread(Signal::Wake, self.degree, &[port], cx),
        }
        if let State::Corner(corner) = &self.state {
            corner.stand(&self.id, cx);
        }
    }

    #[inline]
    fn receive(&mut self, port: Port, signal: Signal<I>, cx: &mut impl Context<Signal<I>>) {
        match (&mut self.state, signal) {
            (_, Signal::Wake) => {} // the driver has already woken the node
            // On a ladder, a node first finds its rung, and so its place on the outer ring.
            (State::Surveying(survey), signal) => {
                survey.receive(port, signal, cx);
                if survey.is_complete() {
                    self.state = match survey.rung() {
                        Some(rung) => State::Border(Border::new(Some(rung))),
                        None => State::Corner(Corner::new()),
                    };
                }
                if let State::Corner(corner) = &self.state {
                    corner.stand(&self.id, cx);
                }
            }
            // A corner runs the two stages, after which it knows the winner.
            (State::Corner(corner), Signal::Elect(_, rival)) => {
                if let Some(winner) = corner.receive(&self.id, port, rival, cx) {
                    self.conclude(winner, cx);
                }
            }
            // A border relays the ids round the outer ring.
            (State::Border(border), elect @ Signal::Elect(..)) => {
                border.relay(port, elect, cx);
                if border.is_done() {
                    self.state =
                        State::Waiting { inward: border.inward().filter(|_| !self.ladder) };
                }
            }
            // The announcement ends at a border that it reaches from the interior, and else goes on.
            (State::Waiting { inward }, Signal::Notify(leader)) if *inward == Some(port) => {
                self.state = State::Follower(leader);
            }
            (State::Waiting { .. }, Signal::Notify(leader)) => self.follow(leader, &[port], cx),
            // A border that had not yet found the ring sent this id inwards, and it is dropped. A
            // waiting node gets one only if a ladder is forced to run with `ladder=0`.
            (State::Interior { .. } | State::Waiting { .. }, Signal::Elect(..)) => {}
            // An interior node passes the announcement on once it has come from two sides.
            (State::Interior { first }, Signal::Notify(leader)) => {
                if let Some(first) = first.replace(port) {
                    self.follow(leader, &[first, port], cx);
                }
            }
            (state, signal) => unreachable!("no rule for {signal:?} in {state:?}"),
        }
    }

    fn role(&self) -> Option<Role<&I>> {
        match &self.state {
            State::Leader => Some(Role::Leader),
            State::Follower(leader) => Some(Role::Follower(leader)),
            State::Surveying(_)
            | State::Corner(_)
            | State::Border(_)
            | State::Waiting { .. }
            | State::Interior { .. } => None,
        }
    }

    /// The survey comes first, then each stage in turn, and the announcement last.
    fn accepts(&self, _: Port, signal: &Signal<I>) -> bool {
        match (&self.state, signal) {
            (State::Surveying(_), Signal::Elect(..) | Signal::Notify(_)) => false,
            (State::Corner(corner), Signal::Elect(stage, _)) => *stage == corner.stage(),
            (State::Corner(_) | State::Border(_), Signal::Notify(_)) => false,
            _ => true,
        }
    }

    fn phase(&self) -> Option<u64> {
        Some(match &self.state {
            State::Surveying(_) => 0,
            State::Corner(corner) => corner.stage() as u64,
            State::Border(_) => 3,
            State::Waiting { .. } | State::Interior { .. } | State::Follower(_) | State::Leader => {
                4
            }
        })
    }

    fn state_name(&self) -> Option<&'static str> {
        Some(self.state.state_name())
    }
}

const LADDER: Parameter = Parameter {
    name: "ladder",
    about: "1 if the mesh has a side of 2, else 0",
    default: |facts| (sides(facts).0 == 2).into(),
    allowed: |_| 0..=1,
};

impl<I: Id> Protocol for ElectMesh<I> {
    const DESCRIPTION: Description = Description {
        family: FAMILY,
        summary: "The four corners hold a ring election along the edge of the mesh",
        origin: "Santoro's chapter",
        restrictions: Restrictions::on(Class::Mesh).provided("sides of at least 2", has_outer_ring),
        parameters: &[LADDER],
        winner: Winner::Other("the corner with the smallest id"),
        bound: Bound::at_most("5n + 6(a+b) - 22 + initiators; 12n - 19 on a ladder", |facts| {
            let (a, b) = sides(facts);
            match facts.parameter(LADDER.name) {
                0 => 5 * facts.nodes + facts.initiators + 6 * (a + b) - 22,
                _ => 12 * facts.nodes - 19,
            }
        }),
        ..Description::named("elect-mesh")
    };

    fn create(local: Local<'_, I>) -> Self {
        let (degree, ladder) = (local.degree(), local.parameter(LADDER.name) == 1);
        Self::new(local.id, degree, ladder)
    }
}

/// There must be an outer ring, and the nodes must be told the truth about how to find it.
/// A 2 x 2 mesh is all ring, so either way works.
fn has_outer_ring(facts: &InstanceInfo<'_>) -> Result<(), String> {
    match (sides(facts), facts.parameter(LADDER.name)) {
        ((1, _), _) => Err("needs both sides to be at least 2: a single row or column is a tree, \
                            so use tree-min or tree-root"
            .into()),
        ((2, b @ 3..), 0) => Err(format!("needs ladder=1 on a mesh with sides of 2 and {b}")),
        ((a @ 3.., b), 1) => Err(format!("needs ladder=0 on a mesh with sides of {a} and {b}")),
        _ => Ok(()),
    }
}
