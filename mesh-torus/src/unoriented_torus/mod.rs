//! **Unoriented torus**: [MarkBoundary](crate::mark_boundary) without a compass.
//!
//! Each node first learns the ids within two hops, which show which of its ports are opposite. That
//! is enough to go straight. To turn the same way at every corner, a marking carries a *handrail*:
//! the id of the sender's neighbour on the turning side.
//!
//! A 4 x 4 torus is the 4-cube, in which no two ports are opposite. Every node notices, and two
//! more rounds of passing on the least id reach across the whole network.
//!
//! - **Restrictions.** A torus with any port numbering, square or not, of unknown size. Distinct
//!   ids. Links may reorder.
//! - **Winner.** One of the initiators, as the schedule decides. On 4 x 4, the smallest id of all.
//! - **Cost.** Exactly 16n messages more than the marking takes. On 4 x 4, exactly 384 in all.
//! - **Origin.** Mans; section 4.2.2 of Santoro's chapter.
//! - **Departures.** Those of MarkBoundary. The source attaches the handrail once, but a node sees
//!   only two hops, so every hop rewrites it. Its test for opposite ports fails on a side of 4.
//!
//! ```
//! use election_mesh_torus::{UnorientedTorus, simulator::simulate, topologies::Topology};
//!
//! let torus = "torus:4x7".parse::<Topology>()?.shuffle_ports(7);
//! let report = simulate::<UnorientedTorus<_>>(&torus, Vec::from_iter(0..28))?;
//! assert!(report.leader.is_some());
//! assert_eq!(report.messages.by_kind().next(), Some(("survey", 16 * 28)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod compass;

use election_core::prelude::*;

use crate::grid::{sides, spread};
use crate::mark_boundary::{self, MarkBoundary, NORTH, most_messages};
use compass::{Compass, Neighbourhood};

/// A node of an unoriented torus.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct UnorientedTorus<I> {
    id: I,
    state: State<I>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, StateName)]
enum State<I> {
    /// Waiting for the 16 ids within two hops. An initiator puts off its start until then.
    Surveying {
        survey: Neighbourhood<I>,
        initiator: bool,
    },
    Marking {
        compass: Compass<I>,
        marker: MarkBoundary<I>,
    },
    /// On 4 x 4: `least` is the least id within `radius` hops, and of the `heard` messages since.
    Spreading {
        least: I,
        radius: u8,
        heard: u8,
    },
}

/// The most hops between two nodes of a 4 x 4 torus.
const DIAMETER: u8 = 4;

/// The messages of an unoriented torus.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Message)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[kind("survey", "least")]
pub enum Signal<I> {
    /// The sender's id. One bit tells it from a `Far`.
    #[kind("survey")]
    Near(#[size(Size::ID + Size::bits(1))] I),
    /// The id of one of the sender's other neighbours.
    #[kind("survey")]
    Far(#[size(Size::ID + Size::bits(1))] I),
    /// One of MarkBoundary's messages.
    Marking {
        /// That message.
        #[nested]
        signal: mark_boundary::Signal<I>,
        /// With a `Mark`, the id of the sender's neighbour on the turning side.
        #[size(Size::ids(handrail.is_some().into()))]
        handrail: Option<I>,
    },
    /// On 4 x 4, the least id near the sender.
    Least {
        /// That id.
        id: I,
        /// How near: within 2 hops, then 3.
        #[size(Size::bits(1))]
        radius: u8,
    },
}

impl<I: Id> UnorientedTorus<I> {
    /// A sleeping node with ports 0 to 3, in any order.
    pub fn new(id: I) -> Self {
        Self { id, state: State::Surveying { survey: Neighbourhood::new(), initiator: false } }
    }

    /// Starts the election proper, if all 16 ids have come.
    fn finish_survey(&mut self, cx: &mut impl Context<Signal<I>>) {
        let State::Surveying { survey, initiator } = &self.state else { return };
        if !survey.is_complete() {
            return;
        }
        let Some(compass) = survey.compass() else {
            let least = survey.ids().fold(&self.id, Ord::min).clone();
            self.state = start_round(least, 2, cx);
            return;
        };
        let mut marker = MarkBoundary::new(self.id.clone());
        if *initiator {
            marker.wake(Wake::Spontaneous, &mut compass.guide(NORTH, None, cx));
        }
        self.state = State::Marking { compass, marker };
    }
}

/// On 4 x 4, passes on the `least` id within `radius` hops, unless that takes in every node.
fn start_round<I: Id>(least: I, radius: u8, cx: &mut impl Context<Signal<I>>) -> State<I> {
    if radius < DIAMETER {
        spread(Signal::Least { id: least.clone(), radius }, 4, &[], cx);
    }
    State::Spreading { least, radius, heard: 0 }
}

impl<I: Id> Entity for UnorientedTorus<I> {
    type Id = I;
    type Message = Signal<I>;

    fn wake(&mut self, cause: Wake, cx: &mut impl Context<Signal<I>>) {
        self.state = State::Surveying {
            survey: Neighbourhood::new(),
            initiator: cause == Wake::Spontaneous,
        };
        spread(Signal::Near(self.id.clone()), 4, &[], cx);
    }

    #[inline]
    fn receive(&mut self, port: Port, signal: Signal<I>, cx: &mut impl Context<Signal<I>>) {
        match (&mut self.state, signal) {
            // First the node collects the ids within two hops.
            (State::Surveying { survey, .. }, Signal::Near(id)) => survey.note_near(port, id, cx),
            (State::Surveying { survey, .. }, Signal::Far(id)) => {
                survey.note_far(port, id);
                self.finish_survey(cx);
            }
            // Then it follows MarkBoundary's rules, with the compass turning ports into directions.
            (State::Marking { compass, marker }, Signal::Marking { signal, handrail }) => {
                let mut guide = compass.guide(port, handrail, cx);
                marker.handle(guide.back, guide.turn, signal, &mut guide);
            }
            // On 4 x 4, each round takes the least id from all four neighbours.
            (State::Spreading { least, radius, heard }, Signal::Least { id, .. }) => {
                (*least, *heard) = (id.min(least.clone()), *heard + 1);
                if *heard == 4 {
                    self.state = start_round(least.clone(), *radius + 1, cx);
                }
            }
            (state, signal) => unreachable!("no rule for {signal:?} in {state:?}"),
        }
    }

    fn role(&self) -> Option<Role<&I>> {
        match &self.state {
            State::Marking { marker, .. } => marker.role(),
            State::Spreading { least, radius: DIAMETER, .. } => {
                Some(if *least == self.id { Role::Leader } else { Role::Follower(least) })
            }
            State::Surveying { .. } | State::Spreading { .. } => None,
        }
    }

    /// Everything else waits for the survey, and each round for the one before. Like the
    /// survey, a round reads the ports in order.
    fn accepts(&self, port: Port, signal: &Signal<I>) -> bool {
        match (&self.state, signal) {
            (_, Signal::Near(_)) | (State::Marking { .. }, Signal::Marking { .. }) => true,
            (State::Surveying { survey, .. }, Signal::Far(_)) => survey.reading() == Some(port),
            (State::Spreading { radius, heard, .. }, Signal::Least { radius: round, .. }) => {
                radius == round && port.0 == u32::from(*heard)
            }
            (_, Signal::Far(_) | Signal::Marking { .. } | Signal::Least { .. }) => false,
        }
    }

    fn phase(&self) -> Option<u64> {
        Some(match &self.state {
            State::Surveying { survey, .. } => {
                survey.reading().map_or(0, |port| 8 + u64::from(port.0))
            }
            State::Marking { .. } => 1,
            State::Spreading { radius, heard, .. } => (8 * radius + heard).into(),
        })
    }

    fn state_name(&self) -> Option<&'static str> {
        Some(self.state.state_name())
    }
}

impl<I: Id> Protocol for UnorientedTorus<I> {
    const DESCRIPTION: Description = Description {
        name: "unoriented-torus",
        summary: "MarkBoundary, steered by the ids within two hops instead of a compass",
        origin: "Mans",
        restrictions: Restrictions::on(Class::Torus),
        winner: Winner::Other("an initiator, as the schedule decides; on 4 x 4, the smallest id"),
        bound: Bound::at_most("16n + that of mark-boundary; 384 on 4 x 4", |facts| {
            let election = if sides(facts) == (4, 4) { 2 * 4 * 16 } else { most_messages(facts) };
            16 * facts.nodes + election
        }),
        ..MarkBoundary::<I>::DESCRIPTION
    };

    fn create(local: Local<'_, I>) -> Self {
        Self::new(local.id)
    }
}
