//! What CompleteElect's nodes say to each other.

use core::cmp::{Ordering, Reverse};

use election_core::{Id, Kind, Message, Size};

/// How strong a candidate is. A higher stage is greater and, within a stage, a smaller id.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Rank<I> {
    /// How many nodes it has won, itself included.
    pub stage: u32,
    /// Its id.
    pub id: I,
}

impl<I: Ord> Ord for Rank<I> {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.stage, Reverse(&self.id)).cmp(&(other.stage, Reverse(&other.id)))
    }
}

impl<I: Ord> PartialOrd for Rank<I> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// CompleteElect's messages.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Signal<I> {
    /// This candidate wants to own the receiver.
    Capture(Rank<I>),
    /// It does now.
    Accept,
    /// It is beaten.
    Reject,
    /// To an owner: this candidate wants the sender.
    Warning(Rank<I>),
    /// The owner gives way.
    Yes,
    /// The owner is stronger.
    No,
    /// The leader's id.
    Terminate(I),
}

impl<I: Id> Message for Signal<I> {
    const KINDS: &'static [&'static str] = &["capture", "accept", "reject", "warning", "yes", "no"];

    fn kind(&self) -> Kind {
        match self {
            Self::Capture(_) => Kind::Election(0),
            Self::Accept => Kind::Election(1),
            Self::Reject => Kind::Election(2),
            Self::Warning(_) => Kind::Election(3),
            Self::Yes => Kind::Election(4),
            Self::No => Kind::Election(5),
            Self::Terminate(_) => Kind::Notification,
        }
    }

    fn size(&self) -> Size {
        match self {
            Self::Capture(rank) | Self::Warning(rank) => Size::ID + Size::number(rank.stage),
            Self::Accept | Self::Reject | Self::Yes | Self::No => Size::NOTHING,
            Self::Terminate(_) => Size::ID,
        }
    }
}
