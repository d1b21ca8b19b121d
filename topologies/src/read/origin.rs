//! What is known about the file that a network came from.

use super::{Cause, Format};

/// How a network's file was read.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Origin {
    /// The format or layout that it was read in.
    pub format: Format,
    /// If the network has no weights, the links' attributes that could be weights: those that are
    /// a number on every link, and not the same on all.
    pub possible_weights: Vec<String>,
}

impl Origin {
    /// Fails if a protocol that uses weights would miss some that the file may hold.
    pub fn ensure_weights_are_chosen(&self) -> Result<(), Cause> {
        if self.possible_weights.is_empty() {
            return Ok(());
        }
        Err(Cause::UnchosenWeight(self.possible_weights.clone()))
    }
}
