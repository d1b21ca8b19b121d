//! What CompleteElect's nodes say to each other.

use core::cmp::{Ordering, Reverse};

use election_core::prelude::*;

/// How strong a candidate is. A higher stage is greater and, within a stage, a smaller id.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Field)]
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
#[derive(Clone, Debug, PartialEq, Eq, Hash, Message)]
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
    #[kind("notify")]
    Terminate(I),
}
