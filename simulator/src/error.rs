//! Why a run does not start.

use election_core::Refusal;
use election_topologies::memory::TooLarge;

/// Why a run does not start.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The protocol, the network and the ids do not fit together.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// The run would not fit in memory.
    #[error(transparent)]
    TooLarge(#[from] TooLarge),
    /// An initiator is not in the network.
    #[error("node {node} cannot initiate: the nodes are numbered from 0 to {}", nodes - 1)]
    NoSuchInitiator {
        /// The node named.
        node: usize,
        /// How many nodes there are.
        nodes: usize,
    },
    /// The list of initiators is empty.
    #[error("an election needs at least one initiator")]
    NoInitiator,
    /// This text names no initiators.
    #[error(
        "`{0}` names no initiator: use all, random, staggered, or nodes such as 0,3@50 \
         (node 3 wakes at time 50; times go up to 4294967295)"
    )]
    BadInitiators(String),
}
