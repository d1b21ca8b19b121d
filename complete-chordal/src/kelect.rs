//! **Kelect**: Stages on the ring of a complete graph, with one link across each run of losers.
//!
//! When each port is labelled with its distance round a ring, a message that counts how far it has
//! come tells a node which link leads straight to the sender. So each stage runs on a ring of only
//! the candidates of the stage before. The rules are in [`bypass`](crate::bypass).
//!
//! - **Restrictions.** A complete graph in which port d - 1 leads d places clockwise. Distinct ids.
//!   Links may reorder.
//! - **Winner.** The smallest id; in the minimum-initiator form, the smallest initiator.
//! - **Cost.** Twice the size of its ring for each stage, and n - 1 for the announcement: for k
//!   candidates, at most 3n + 4k - 2 popcount(k) - 3, which is under 7n. The worst ids reach that.
//!   The schedule does not change the count. A lone node sends nothing.
//! - **Origin.** Section 6.3 of Santoro's chapter, which credits Loui, Matsushita and West with the
//!   first linear protocol for this labelling, and nobody with this one.
//! - **Departures.** Messages carry their direction, since both gaps can be one link, and their
//!   stage, since a chord can overtake a relayed message even on FIFO links. Equation 39 holds; the
//!   bound of 8n - 12 before it is a slip for 9n - 12, and is false for n from 2 to 5.
//!
//! ```
//! use election_complete_chordal::{Kelect, simulator::simulate, topologies::Topology};
//!
//! let network: Topology = "complete:4".parse()?;
//! let report = simulate::<Kelect<_>>(&network, ["ant", "cat", "bee", "dog"])?;
//! assert_eq!(report.leader, Some("ant"));
//! assert_eq!(report.messages.election(), 2 * (4 + 4 + 2)); // the last stage bypasses two nodes
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use election_core::prelude::*;
use election_ring_protocols::Stages;

use crate::bypass::{Bypass, Direction, Routes, described, most_messages};

/// A node that runs Kelect.
pub type Kelect<I> = Bypass<I, Direct>;

impl<I: Id> Kelect<I> {
    /// A sleeping node with a port to each of `degree` others, in clockwise order.
    pub fn new(id: I, degree: usize, candidates: Candidates) -> Self {
        Self::with_routes(id, Direct { degree: degree as u32 }, candidates)
    }
}

/// The routes of a complete graph: every node is one hop away.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Direct {
    degree: u32,
}

impl Routes for Direct {
    const DESCRIPTION: Description = Description {
        summary: "Stages on the ring of a complete graph, with chords past the defeated",
        origin: "Santoro's chapter",
        bound: Bound::at_most("3n + 4k - 2 popcount(k) - 3", |facts| most_messages(facts, |r| r)),
        worst_ids: Stages::<u64>::DESCRIPTION.worst_ids,
        ..described("kelect", Restrictions::on(Class::Complete))
    };

    fn of<I>(local: &Local<'_, I>) -> Self {
        Self { degree: local.degree() as u32 }
    }

    fn hop(&self, direction: Direction, distance: u32) -> (Port, u32) {
        (direction.port(Port(distance - 1), self.degree), distance)
    }

    fn announcements(&self) -> impl Iterator<Item = (Port, u32)> {
        (0..self.degree).map(|port| (Port(port), 0))
    }
}
