//! The ids that the front ends give to entities.

use core::cmp::Ordering;
use core::fmt;
use core::hash::{Hash, Hasher};

use crate::{Field, Keyword, Size};

/// A user's 64-bit id, in an order that puts the one to be elected first. It can be compared, and
/// prints as the id. So each protocol is compiled once, and elects the minimum or the maximum.
#[derive(Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
// Twelve bytes, so that a stage number fits beside it in sixteen.
#[repr(C, packed(4))]
pub struct Key {
    // First, so that the rank is aligned when it follows the tag of an enum.
    elect: Elect,
    rank: u64,
}

impl Key {
    /// The id or, to elect the maximum, its complement. An election of the ranks takes the same course
    /// as one of the keys and is a little faster, but its messages do not print the user's ids.
    pub fn rank(self) -> u64 {
        self.rank
    }
}

/// Which end of the order of ids wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
#[repr(u32)]
pub enum Elect {
    /// The smallest.
    #[default]
    Min,
    /// The largest.
    Max,
}

impl Elect {
    /// The key for `id`.
    pub fn key(self, id: u64) -> Key {
        Key { rank: if self == Self::Max { !id } else { id }, elect: self }
    }
}

impl Keyword for Elect {
    const ALL: &'static [Self] = &[Self::Min, Self::Max];

    fn keyword(self) -> &'static str {
        match self {
            Self::Min => "min",
            Self::Max => "max",
        }
    }
}

impl From<Key> for u64 {
    fn from(Key { rank, elect }: Key) -> Self {
        elect.key(rank).rank
    }
}

impl From<u32> for Key {
    fn from(id: u32) -> Self {
        Elect::Min.key(id.into())
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", u64::from(*self))
    }
}

impl Field for Key {
    fn field_size(&self) -> Size {
        Size::ID
    }
}

// All the keys of an election have the same `elect`, so only their ranks are compared.

impl PartialEq for Key {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.rank == other.rank
    }
}

impl Eq for Key {}

impl Ord for Key {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        { self.rank }.cmp(&{ other.rank })
    }
}

impl PartialOrd for Key {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Key {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.rank);
    }
}
