//! What Mega-Merger's nodes say to each other.

use election_core::prelude::*;

use super::Length;

/// Mega-Merger's messages.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Message)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Signal<I> {
    /// The sender's id, to tell links of equal weight apart.
    Hello(I),
    /// This link is the shortest way out of the sender's city: let us merge.
    Merge {
        /// That city's level.
        level: u8,
        /// The sender's id.
        id: I,
    },
    /// The receiver is in a new city, and the sender is its parent.
    Update {
        /// The city's level.
        level: u8,
        /// The city's name.
        name: Length<I>,
        /// Whether the receiver is to join the search for a way out.
        search: bool,
    },
    /// A probe: does this link lead out of the sender's city?
    Outside {
        /// That city's level.
        level: u8,
        /// That city's name.
        name: Length<I>,
    },
    /// It does not.
    Internal,
    /// It does.
    External,
    /// The result of a search, on its way to the downtown.
    Report {
        /// The level of the search.
        level: u8,
        /// The shortest way out from the sender's subtree, if there is one.
        #[size(Size::bits(1) + shortest.field_size())]
        shortest: Option<Length<I>>,
    },
    /// The way out that the receiver reported is the shortest: ask to merge there.
    Order,
    /// The leader's id.
    Notify(I),
}
