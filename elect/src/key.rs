//! The ids that the command line gives to entities.

use std::fmt;

use election_core::{Field, Size};
use serde::{Deserialize, Serialize};

/// A user's 64-bit id, placed so that the one to be elected sorts first.
///
/// Electing the maximum inverts the bits, so each protocol is compiled once for both orders. The
/// `-` formatting flag, which derived `Debug` passes down to fields, undoes that in print.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Key(u64);

impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", if f.sign_minus() { !self.0 } else { self.0 })
    }
}

impl Field for Key {
    fn field_size(&self) -> Size {
        Size::ID
    }
}

impl From<u32> for Key {
    fn from(id: u32) -> Self {
        Self(id.into())
    }
}

/// Which end of the order wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Elect {
    Min,
    Max,
}

impl Elect {
    pub(crate) fn key(self, id: u64) -> Key {
        Key(if self == Self::Max { !id } else { id })
    }

    pub(crate) fn id(self, Key(bits): Key) -> u64 {
        self.key(bits).0
    }

    /// `text`, with the keys in it written as the user's ids.
    pub(crate) fn show(self, text: impl fmt::Display) -> String {
        if self == Self::Max { format!("{text:-}") } else { text.to_string() }
    }
}
