//! Why a network or its ids could not be made.

use crate::{MAX_NODES, TooLarge, spec};

/// Why a network or its ids could not be made. Each message names the cause and the way out.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No generated shape has this name.
    #[error("there is no shape called {name:?}; {}", spec::suggestion(*.nearest))]
    UnknownShape {
        /// The name as given.
        name: String,
        /// The shape that was probably meant.
        nearest: Option<&'static str>,
    },
    /// The sizes after a shape's name cannot be understood.
    #[error("cannot understand {text:?}: {cause}; write {form}, as in {example}")]
    Malformed {
        /// The network as given.
        text: String,
        /// What is wrong with it.
        cause: String,
        /// The right form.
        form: &'static str,
        /// An example of that form.
        example: &'static str,
    },
    /// No network of this shape has these sizes.
    #[error("there is no {network}: {rule}")]
    Impossible {
        /// The network asked for.
        network: String,
        /// What the sizes must be.
        rule: String,
    },
    /// More than 2^32 - 2 nodes.
    #[error("a network can have at most {MAX_NODES} nodes; choose a smaller one")]
    TooManyNodes,
    /// No nodes.
    #[error("a network needs at least one node")]
    Empty,
    /// Not enough memory.
    #[error(transparent)]
    TooLarge(#[from] TooLarge),
    /// A link leads to a node that does not exist.
    #[error("a link leads to node {node}, but the {nodes} nodes are numbered from 0")]
    NoSuchNode {
        /// The link's end.
        node: usize,
        /// How many nodes there are.
        nodes: usize,
    },
    /// A node is linked to itself.
    #[error("node {0} is linked to itself; leave that link out")]
    Loop(usize),
    /// Two nodes are linked more than once.
    #[error("nodes {0} and {1} are linked more than once; keep one link")]
    ParallelLinks(usize, usize),
    /// A link's weight is infinite or not a number, or only some links have one.
    #[error("at the link from {0} to {1}: either every link has a finite weight, or none has one")]
    Weight(usize, usize),
    /// A [`Snapshot`](crate::Snapshot) is damaged: this field does not fit the rest.
    #[error("the saved network is damaged: its {0} do not fit together")]
    Snapshot(&'static str),
    /// Something in a list of ids is not an id.
    #[error(
        "{0:?} is not an id; give random, ascending, descending, worst, \
         repeated:K, asymmetric:K, unique:K, lower-bound:K, \
         or whole numbers from 0 to {max} such as 3,1,2",
        max = u64::MAX
    )]
    NotAnId(String),
    /// Repeated labels of this kind were asked for without a valid k.
    #[error("write {0}:K, as in {0}:3, where K is at least 1: the most copies of one label")]
    NoMultiplicity(&'static str),
    /// The worst ids were asked for, but the protocol does not know them.
    #[error(
        "no worst order of ids is known for this protocol; \
         use random, ascending, descending or a list"
    )]
    NoWorstIds,
}
