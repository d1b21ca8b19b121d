//! An election, as far as it does not depend on the protocol's types.

use election_core::{Election, Links, Protocol};
use election_simulator::{Error, Initiators};

/// Whether a node wakes by itself.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Start {
    /// At any time, or never.
    May,
    /// Before it takes any message.
    Must,
    Never,
}

pub(super) struct Rules {
    pub links: Links,
    /// By node.
    pub starts: Vec<Start>,
    /// Whether the verdict depends on who woke by itself.
    pub marks_initiators: bool,
    /// The bound with everyone initiating.
    pub bound: Option<u64>,
}

impl Rules {
    pub fn new<P: Protocol>(
        election: &Election<'_, P>,
        initiators: Option<&[usize]>,
    ) -> Result<Self, Error> {
        let nodes = election.ids().len();
        let bound = election.bound(nodes);
        Ok(Self {
            links: election.links(),
            starts: starts(nodes, initiators)?,
            marks_initiators: election.elects_smallest_initiator() || election.bound(1) != bound,
            bound,
        })
    }
}

fn starts(nodes: usize, initiators: Option<&[usize]>) -> Result<Vec<Start>, Error> {
    let Some(initiators) = initiators else { return Ok(vec![Start::May; nodes]) };
    let mut starts = vec![Start::Never; nodes];
    for start in Initiators::nodes(initiators.iter().copied()).starts(nodes, 0)? {
        starts[start.node] = Start::Must;
    }
    Ok(starts)
}
