//! What Mega-Merger's nodes say to each other.

use election_core::{Id, Kind, Message, Size};

use super::Length;

/// Mega-Merger's messages.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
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
        shortest: Option<Length<I>>,
    },
    /// The way out that the receiver reported is the shortest: ask to merge there.
    Order,
    /// The leader's id.
    Notify(I),
}

impl<I: Id> Message for Signal<I> {
    const KINDS: &'static [&'static str] =
        &["hello", "merge", "update", "outside", "internal", "external", "report", "order"];

    fn kind(&self) -> Kind {
        match self {
            Self::Hello(_) => Kind::Election(0),
            Self::Merge { .. } => Kind::Election(1),
            Self::Update { .. } => Kind::Election(2),
            Self::Outside { .. } => Kind::Election(3),
            Self::Internal => Kind::Election(4),
            Self::External => Kind::Election(5),
            Self::Report { .. } => Kind::Election(6),
            Self::Order => Kind::Election(7),
            Self::Notify(_) => Kind::Notification,
        }
    }

    fn size(&self) -> Size {
        match self {
            Self::Hello(_) | Self::Notify(_) => Size::ID,
            Self::Merge { level, .. } => Size::number(*level) + Size::ID,
            Self::Update { level, name, .. } => Size::number(*level) + name.size() + Size::bits(1),
            Self::Outside { level, name } => Size::number(*level) + name.size(),
            Self::Internal | Self::External | Self::Order => Size::NOTHING,
            Self::Report { level, shortest } => {
                let length = shortest.as_ref().map_or(Size::NOTHING, Length::size);
                Size::number(*level) + Size::bits(1) + length
            }
        }
    }
}
