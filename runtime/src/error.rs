//! Why a node could not start, or an election could not finish.

use std::{fmt, io, net::SocketAddr};

use election_core::panics::Panic;
use serde::{Deserialize, Serialize};

/// Why a node has no role to report.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The [`Config`](crate::Config) cannot be used, for this reason.
    #[error("{0}")]
    Config(String),
    /// The node cannot listen at its address.
    #[error("cannot listen on {0}: {1}")]
    Listen(SocketAddr, io::Error),
    /// The election was cut short before this node had a final role.
    #[error(transparent)]
    Fault(#[from] Fault),
}

/// What cut an election short. The node that meets it tells all that it can reach.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fault {
    /// The name of the node that met it.
    pub node: String,
    /// What that node met.
    pub cause: Cause,
}

/// The kinds of [`Fault`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Cause {
    /// One of the node's links cannot carry the election any further.
    Link {
        /// The name of the node at the far end.
        neighbour: String,
        /// Where that node should be listening.
        address: String,
        /// What is wrong, in words.
        trouble: String,
    },
    /// Time ran out, and no node that could be asked had a link down.
    Timeout,
    /// The node was [stopped](crate::Node::stop).
    Stopped,
    /// The entity panicked, or sent a message that no link can carry.
    Panicked(Panic),
    /// The entity went back on a role that should have been final.
    DecisionChanged,
}

impl Cause {
    /// Whether the protocol is to blame, and not the network.
    pub fn is_protocol_failure(&self) -> bool {
        matches!(self, Self::Panicked(_) | Self::DecisionChanged)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let node = &self.node;
        match &self.cause {
            Cause::Link { neighbour, address, trouble } => {
                write!(f, "the link from {node} to {neighbour} at {address} failed: {trouble}")
            }
            Cause::Timeout => write!(f, "time ran out at {node}, though no link was down"),
            Cause::Stopped => write!(f, "{node} was stopped"),
            Cause::Panicked(Panic { message, location }) => {
                write!(f, "the protocol panicked at {node}: {message}")?;
                location.iter().try_for_each(|location| write!(f, " ({location})"))
            }
            Cause::DecisionChanged => write!(f, "{node} decided and then changed role"),
        }
    }
}

impl std::error::Error for Fault {}
