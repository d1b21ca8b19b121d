//! Why an election is not held.

use alloc::{string::String, vec::Vec};
use core::{fmt, ops::RangeInclusive};

use crate::verdict::Abridged;
use crate::{Candidates, Class, End, Shape};

/// Why [`Election::new`](crate::Election::new) refused.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Refusal {
    /// The network has no nodes.
    Empty,
    /// The link at this end does not lead to another node and back, or doubles another.
    Miswired(End),
    /// There is not one id for each node.
    IdCount {
        /// How many ids were given.
        ids: usize,
        /// How many nodes there are.
        nodes: usize,
    },
    /// The protocol has no parameter of this name.
    UnknownParameter {
        /// The name given.
        name: String,
        /// The names that it has.
        known: Vec<&'static str>,
    },
    /// A parameter has a value that the protocol cannot work with.
    ParameterRange {
        /// The parameter.
        name: &'static str,
        /// The value given.
        value: u64,
        /// The values allowed on this network.
        allowed: RangeInclusive<u64>,
    },
    /// The protocol lacks the form that was asked for.
    Form {
        /// The protocol's name.
        protocol: &'static str,
        /// The one form that it has.
        only: Candidates,
    },
    /// A restriction is not met. [`Settings::force`](crate::Settings::force) overrides this alone.
    Restriction {
        /// The protocol's name.
        protocol: &'static str,
        /// What it lacks.
        unmet: Unmet,
    },
}

/// A restriction that is not met. It prints as words that follow the protocol's name.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unmet {
    /// The network is in several parts.
    Disconnected {
        /// Their sizes, largest first.
        sizes: Vec<usize>,
    },
    /// The network is of another class.
    Shape {
        /// What the protocol is for.
        needs: Class,
        /// What it was given.
        found: Shape,
    },
    /// The ports lack the labels of this class.
    Orientation(Class),
    /// The links are unordered.
    Fifo,
    /// These two nodes have the same id.
    RepeatedId(usize, usize),
    /// The protocol's own [`Condition`](crate::Condition) fails, for this reason.
    Condition(String),
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => write!(f, "the network has no nodes"),
            Self::Miswired(End { node, port }) => {
                write!(
                    f,
                    "{port:?} of node {node} must lead to a neighbour of its own, and that port back to it"
                )
            }
            Self::IdCount { ids, nodes } => {
                let how = if ids < nodes { "few" } else { "many" };
                write!(f, "too {how} ids: {ids} for {nodes} nodes; give one for each node")
            }
            Self::UnknownParameter { name, known } if known.is_empty() => {
                write!(f, "unknown parameter `{name}`: this protocol takes none")
            }
            Self::UnknownParameter { name, known } => {
                write!(f, "unknown parameter `{name}`: this protocol takes {}", Abridged(known))
            }
            Self::ParameterRange { name, value, allowed } => {
                write!(
                    f,
                    "{name}={value} is out of range: choose from {} to {}",
                    allowed.start(),
                    allowed.end()
                )
            }
            Self::Form { protocol, only: Candidates::Initiators } => {
                write!(f, "{protocol} has one form, in which only the initiators are candidates")
            }
            Self::Form { protocol, .. } => {
                write!(f, "{protocol} has one form, in which all nodes are candidates")
            }
            Self::Restriction { protocol, unmet } => write!(f, "{protocol} {unmet}"),
        }
    }
}

impl fmt::Display for Unmet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Disconnected { sizes } => write!(
                f,
                "needs a connected network, and this one is disconnected: {} parts, of sizes {}",
                sizes.len(),
                Abridged(sizes)
            ),
            Self::Shape { needs, found } => {
                write!(f, "needs a {needs}, such as {}, and this is a {found}", needs.example())
            }
            Self::Orientation(class) => {
                write!(
                    f,
                    "needs an oriented {class}, and these ports do not say which way they lead"
                )
            }
            Self::Fifo => write!(f, "needs FIFO links, and these are unordered"),
            Self::RepeatedId(first, second) => {
                write!(f, "needs distinct ids, and nodes {first} and {second} have the same one")
            }
            Self::Condition(reason) => f.write_str(reason),
        }
    }
}

impl core::error::Error for Refusal {}
