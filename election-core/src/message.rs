//! What nodes send each other, and what that costs.

use core::{fmt::Debug, hash::Hash, ops::Add};

/// A protocol's message. Its `Debug` form is what a run's steps show.
pub trait Message: Clone + Eq + Hash + Debug {
    /// Names for the kinds of message that decide the election.
    const KINDS: &'static [&'static str];

    /// The heading that this message is counted under.
    fn kind(&self) -> Kind;

    /// The size of its fields. The driver adds the bits that tell the kinds apart.
    fn size(&self) -> Size;
}

/// The heading that a message is counted under.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// It helps to decide the election. The number is an index into [`Message::KINDS`].
    Election(usize),
    /// It announces the result.
    Notification,
}

/// An amount of information. Ids are counted apart, as their width is the user's to choose.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Size {
    /// How many ids.
    pub ids: u64,
    /// How many bits besides.
    pub bits: u64,
}

impl Size {
    /// A bare signal.
    pub const NOTHING: Self = Self::bits(0);
    /// One id.
    pub const ID: Self = Self { ids: 1, bits: 0 };

    /// So many bits.
    pub const fn bits(bits: u64) -> Self {
        Self { ids: 0, bits }
    }

    /// A counter, such as a stage, written in binary with no leading zeros.
    #[inline]
    pub fn number(value: impl Into<u64>) -> Self {
        Self::bits(u64::from((value.into() | 1).ilog2() + 1))
    }

    /// The least room that holds either.
    #[inline]
    pub fn max(self, other: Self) -> Self {
        Self { ids: self.ids.max(other.ids), bits: self.bits.max(other.bits) }
    }

    /// The whole in bits, if an id takes `id_bits`.
    pub fn in_bits(self, id_bits: u64) -> u64 {
        self.ids * id_bits + self.bits
    }
}

impl Add for Size {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self { ids: self.ids + other.ids, bits: self.bits + other.bits }
    }
}
