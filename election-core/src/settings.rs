//! The choices that a user makes about an election.

use alloc::{collections::BTreeMap, string::String};
use core::iter::Take;

use crate::Wake;

/// A choice among a few values, each with the name that commands and files use for it.
pub trait Keyword: Copy + 'static {
    /// Every value.
    const ALL: &'static [Self];

    /// This value's name.
    fn keyword(self) -> &'static str;

    /// The value with this name, in upper or lower case.
    fn from_keyword(word: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|value| value.keyword().eq_ignore_ascii_case(word))
    }
}

/// Whether a link keeps its messages in order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
pub enum Links {
    /// Messages arrive in the order they were sent.
    #[default]
    Fifo,
    /// Any message may overtake another.
    Unordered,
}

impl Links {
    /// The order of delivery. Given the messages at one port that the node would take, oldest first,
    /// it keeps those that may come next. So a message may pass any that the node defers.
    pub fn deliverable<T: Iterator>(self, acceptable: T) -> Take<T> {
        acceptable.take(if self == Self::Fifo { 1 } else { usize::MAX })
    }
}

impl Keyword for Links {
    const ALL: &'static [Self] = &[Self::Fifo, Self::Unordered];

    fn keyword(self) -> &'static str {
        match self {
            Self::Fifo => "fifo",
            Self::Unordered => "unordered",
        }
    }
}

/// Who stands for election.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
pub enum Candidates {
    /// As is usual for the protocol: all, unless it has only the other form.
    #[default]
    #[cfg_attr(feature = "serde", serde(skip))]
    Usual,
    /// Every node, however it woke.
    All,
    /// Only those that woke by themselves: the minimum-initiator form of a protocol.
    Initiators,
}

impl Candidates {
    /// Whether a node that wakes for this reason stands.
    #[inline]
    pub fn include(self, cause: Wake) -> bool {
        self != Self::Initiators || cause == Wake::Spontaneous
    }
}

impl Keyword for Candidates {
    const ALL: &'static [Self] = &[Self::All, Self::Initiators];

    fn keyword(self) -> &'static str {
        match self {
            Self::Usual => "usual",
            Self::All => "all",
            Self::Initiators => "initiators",
        }
    }
}

/// Values for a protocol's [`Parameter`](crate::Parameter)s, by name.
pub type Parameters = BTreeMap<String, u64>;

/// How an election is held, apart from its network and ids.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Settings {
    /// Whether links keep order.
    pub links: Links,
    /// Who stands. A form that the protocol lacks is refused.
    pub candidates: Candidates,
    /// The protocol's own settings. Those left out are worked out from the network.
    pub parameters: Parameters,
    /// Go ahead although a restriction is not met, to see what breaks.
    pub force: bool,
}
