//! Stage numbers, and the message of most protocols that have them.

use core::{fmt, num::NonZeroU32};

use election_core::prelude::*;

/// The number of a stage or step, from 1.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Field)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Stage(NonZeroU32);

impl Stage {
    /// Stage 1.
    pub const FIRST: Self = Self(NonZeroU32::MIN);

    /// The stage after this one.
    #[inline]
    #[must_use]
    pub fn next(self) -> Self {
        Self(self.0.saturating_add(1))
    }

    /// Whether its number is odd.
    #[inline]
    pub fn is_odd(self) -> bool {
        self.0.get() % 2 == 1
    }
}

impl From<Stage> for u64 {
    #[inline]
    fn from(stage: Stage) -> Self {
        stage.0.get().into()
    }
}

impl fmt::Debug for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// An id on its way to the next candidate.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Message)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Election<I> {
    /// The id. On a one-way ring it need not be its sender's own.
    pub id: I,
    /// The stage that it competes in.
    pub stage: Stage,
}
