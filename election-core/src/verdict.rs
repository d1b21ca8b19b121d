//! How a run ended.

use alloc::vec::Vec;
use core::{fmt, slice};

use crate::panics::Panic;
use crate::{End, Port};

/// How a run ended. Nodes are given by number.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub enum Verdict {
    /// This node is the leader, and the protocol kept all its promises.
    Elected(usize),
    /// Every node found that no election is possible, as the protocol allows.
    Impossible,
    /// Several nodes drew the highest rank, and lead. That is no election, but it is the bad luck
    /// that [`EventualUnlessTied`](crate::Promise::EventualUnlessTied) allows.
    Tied,
    /// The protocol broke a promise.
    Failed(Failure),
    /// A limit ran out first. This is never a pass.
    Incomplete(Limit),
}

impl Verdict {
    /// The node that was elected.
    pub fn leader(&self) -> Option<usize> {
        if let Self::Elected(node) = self { Some(*node) } else { None }
    }

    /// Whether the protocol did all that it promises.
    pub fn is_success(&self) -> bool {
        matches!(self, Self::Elected(_) | Self::Impossible | Self::Tied)
    }
}

/// A limit that ran out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Limit {
    /// So many messages.
    Messages(u64),
    /// So many bytes.
    Memory(u64),
    /// The work was not begun, as an estimate says that it needs more bytes than are allowed.
    Estimate {
        /// The estimate.
        needed: u64,
        /// The limit.
        allowed: u64,
    },
    /// The machine has no room for the work to grow beyond so many bytes.
    FreeMemory(u64),
    /// So many coin flips in one handler, when every outcome is to be tried.
    Flips(usize),
    /// So much time.
    Time(core::time::Duration),
}

/// A promise that a protocol broke.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Failure {
    /// These nodes all lead.
    SeveralLeaders(Vec<usize>),
    /// Traffic stopped before these nodes had decided.
    Undecided(Vec<usize>),
    /// Every node decided, and none leads.
    NoLeader,
    /// Some nodes do not follow the leader.
    Disagreement {
        /// The leader.
        leader: usize,
        /// The nodes that name another, or none.
        nodes: Vec<usize>,
    },
    /// The protocol promises the smallest candidate, and elected another node.
    WrongWinner {
        /// The leader.
        leader: usize,
        /// The smallest candidate.
        expected: usize,
    },
    /// The parent links from these nodes do not lead to the leader.
    BrokenTree(Vec<usize>),
    /// These nodes went back on a role.
    DecisionChanged(Vec<usize>),
    /// More messages were sent than the bound allows.
    OverBound {
        /// How many were sent.
        sent: u64,
        /// How many were allowed.
        bound: u64,
    },
    /// A node sent on a port that it lacks, or against the direction of a link.
    NoSuchLink(End),
    /// A handler panicked.
    Panic {
        /// Where.
        node: usize,
        /// What it said.
        panic: Panic,
    },
    /// A node changed its mind about a message at this port, though its phase stayed the same.
    BrokenPhase(End),
    /// The node that everyone follows has crashed.
    LeaderCrashed(usize),
    /// Some schedule goes on for ever.
    Livelock,
    /// Every run ends in a [tie](Verdict::Tied), which is allowed only as bad luck.
    AlwaysTied,
    /// The same steps, taken again, led elsewhere.
    Nondeterministic,
}

impl Failure {
    /// The nodes to look at.
    pub fn nodes(&self) -> &[usize] {
        match self {
            Self::SeveralLeaders(nodes)
            | Self::Undecided(nodes)
            | Self::Disagreement { nodes, .. }
            | Self::BrokenTree(nodes)
            | Self::DecisionChanged(nodes) => nodes,
            Self::WrongWinner { leader: node, .. }
            | Self::NoSuchLink(End { node, .. })
            | Self::BrokenPhase(End { node, .. })
            | Self::LeaderCrashed(node)
            | Self::Panic { node, .. } => slice::from_ref(node),
            Self::NoLeader
            | Self::OverBound { .. }
            | Self::Livelock
            | Self::AlwaysTied
            | Self::Nondeterministic => &[],
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Elected(node) => write!(f, "node {node} was elected"),
            Self::Impossible => write!(f, "every node found that no election is possible"),
            Self::Tied => write!(f, "the highest rank was drawn more than once, so several lead"),
            Self::Failed(failure) => failure.fmt(f),
            Self::Incomplete(limit) => limit.fmt(f),
        }
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Messages(count) => write!(f, "the budget of {count} messages ran out"),
            Self::Memory(bytes) => {
                write!(f, "the memory limit of {} MB ran out", bytes / 1_000_000)
            }
            Self::Estimate { needed, allowed } => {
                let [needed, allowed] = [needed.div_ceil(1_000_000), allowed / 1_000_000];
                write!(f, "it would take about {needed} MB to begin, and the limit is {allowed} MB")
            }
            Self::FreeMemory(bytes) => {
                write!(f, "there is too little free memory to go on from {} MB", bytes / 1_000_000)
            }
            Self::Flips(count) => {
                write!(f, "a handler can flip more than {count} coins, too many to try all")
            }
            Self::Time(time) => write!(f, "the time limit of {} s ran out", time.as_secs_f64()),
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let nodes = Nodes(self.nodes());
        match self {
            Self::SeveralLeaders(all) => write!(f, "there are {} leaders: {nodes}", all.len()),
            Self::Undecided(_) => write!(f, "traffic stopped with {nodes} stuck, undecided"),
            Self::NoLeader => write!(f, "every node decided, and there is no leader"),
            Self::Disagreement { leader, .. } => {
                write!(f, "node {leader} leads, but is not followed by {nodes}")
            }
            Self::WrongWinner { expected, .. } => {
                write!(f, "{nodes} leads, but the smallest candidate is node {expected}")
            }
            Self::BrokenTree(_) => {
                write!(f, "the parent links from {nodes} do not end at the leader")
            }
            Self::DecisionChanged(_) => write!(f, "{nodes} decided and then changed role"),
            Self::OverBound { sent, bound } => {
                write!(f, "{sent} messages were sent, above the bound of {bound}")
            }
            Self::NoSuchLink(End { port: Port(port), .. }) => {
                write!(f, "{nodes} sent on port {port}, where it has no outgoing link")
            }
            Self::Panic { panic, .. } => write!(f, "{nodes} panicked: {}", panic.message),
            Self::BrokenPhase(End { port, .. }) => {
                write!(
                    f,
                    "{nodes} changed whether it accepts a message on {port:?} without changing its phase"
                )
            }
            Self::Nondeterministic => write!(
                f,
                "a run does not repeat: handlers must depend on nothing but their input and the state that `Eq` compares"
            ),
            Self::LeaderCrashed(_) => write!(f, "everyone follows {nodes}, which has crashed"),
            Self::AlwaysTied => write!(f, "no run elects: the highest rank is always tied"),
            Self::Livelock => write!(f, "a run can go on for ever"),
        }
    }
}

impl core::error::Error for Failure {}

struct Nodes<'a>(&'a [usize]);

impl fmt::Display for Nodes<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", if self.0.len() == 1 { "node" } else { "nodes" }, Abridged(self.0))
    }
}

/// Prints a list's first ten items, and how many are left.
pub(crate) struct Abridged<'a, T>(pub &'a [T]);

impl<T: fmt::Display> fmt::Display for Abridged<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (shown, rest) = self.0.split_at(self.0.len().min(10));
        for (place, item) in shown.iter().enumerate() {
            write!(f, "{}{item}", if place == 0 { "" } else { ", " })?;
        }
        if rest.is_empty() { Ok(()) } else { write!(f, " and {} more", rest.len()) }
    }
}
