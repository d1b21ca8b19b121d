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
    /// A node that is to crash is not in the network.
    #[error("node {node} cannot crash: the nodes are numbered from 0 to {}", nodes - 1)]
    NoSuchVictim {
        /// The node named.
        node: usize,
        /// How many nodes there are.
        nodes: usize,
    },
    /// A step of a typed schedule cannot be taken.
    #[error("step {step} of the schedule, `{scripted}`, cannot be taken: {reason}")]
    Prefix {
        /// Which step, counted from 1.
        step: u64,
        /// The step.
        scripted: crate::ScriptedStep,
        /// What stands in its way.
        reason: election_core::Disabled,
    },
    /// This text is no step of a typed schedule.
    #[error(
        "`{0}` is no step: write `wake 3`, `1>2` for the oldest message from node 1 to node 2, \
         or `1>2#2` for the second oldest, with commas between"
    )]
    BadStep(String),
    /// This text is no probability.
    #[error("`{0}` is no probability: give a number from 0 to 1, such as 0.05")]
    BadChance(String),
    /// This text is no node and time.
    #[error(
        "`{0}` is no node and time: write 3@50 for node 3 at time 50; times go up to 4294967295"
    )]
    BadStart(String),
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
