//! How the values in results are written, where that is not as their types would have it.

use std::fmt::Display;

use serde::{Serialize, Serializer};

/// The largest whole number that JavaScript reads exactly, and tells from its neighbours.
pub const LARGEST_EXACT: u64 = (1 << 53) - 1;

pub(crate) fn in_words<S: Serializer>(value: &impl Display, out: S) -> Result<S::Ok, S::Error> {
    out.collect_str(value)
}

/// Pairs as an object, in their order.
pub(crate) fn object<S: Serializer>(
    pairs: &[(&str, impl Serialize)],
    out: S,
) -> Result<S::Ok, S::Error> {
    out.collect_map(pairs.iter().map(|(name, value)| (name, value)))
}
