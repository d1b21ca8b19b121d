//! What nodes send each other, and what that costs.

use core::fmt::{self, Debug};
use core::{hash::Hash, iter::Sum, num::NonZeroU32, ops::Add};

pub(crate) const MOST_KINDS: usize = 23;

/// A protocol's message. Its `Debug` form is what a run's steps show.
///
/// It is usually derived. A struct, or each variant of an enum, is then a kind with its own name in
/// lower case, and the kind `notify` is the announcement. A message's size is the sum of its fields':
/// one id if the field's type is a type parameter, and otherwise what its [`Field`] says.
///
/// ```
/// use election_core::prelude::*;
///
/// #[derive(Clone, Debug, PartialEq, Eq, Hash, Message)]
/// enum Signal<I> {
///     Probe { id: I, hops: u32 },
///     Reply(bool),
///     Notify(I),
/// }
///
/// assert_eq!(Signal::<char>::KINDS, ["probe", "reply"]);
/// assert_eq!(Signal::Probe { id: 'a', hops: 5 }.size(), Size::ID + Size::bits(3));
/// ```
///
/// | Attribute | Goes on | Meaning |
/// |---|---|---|
/// | `#[kind("name")]` | A struct or a variant | Its kind. Variants may share one |
/// | `#[kind("first", "second")]` | An enum | These kinds are listed first. The rest follow in the variants' order |
/// | `#[size(expression)]` | A field | Its [`Size`]. The expression sees references to the fields, by name or as `_0`, `_1` and so on |
/// | `#[nested]` | A field | It is an inner protocol's message, and keeps its own kind and size |
///
/// The derived code uses the name `election_core`. If that crate is not a direct dependency, import
/// the [prelude](crate::prelude), which has it.
pub trait Message: Clone + Eq + Hash + Debug {
    /// Names for the kinds of message that decide the election.
    const KINDS: &'static [&'static str];

    /// The heading that this message is counted under.
    fn kind(&self) -> Kind;

    /// The size of its fields. The driver adds the bits that tell the kinds apart.
    fn size(&self) -> Size;

    /// Writes a short form, to label the message in a picture. Derived, it is the variant's name and
    /// its values, as in `Probe('a',5)`.
    fn brief(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.fmt(f)
    }
}

/// A part of a message that knows its size.
///
/// An unsigned integer is a [counter](Size::number), a `bool` takes one bit, and `None` takes nothing.
/// Derived, it sums the fields as a [`Message`] does, and an enum adds the bits that tell its variants
/// apart.
#[diagnostic::on_unimplemented(
    message = "the size of a `{Self}` in a message is not known",
    note = "write it on the field, as in `#[size(Size::ID)]` or `#[size(Size::bits(8))]`, or derive `Field` for the type"
)]
pub trait Field: Debug {
    /// What it adds to a message's [size](Message::size).
    fn field_size(&self) -> Size;

    /// What it adds to a message's [short form](Message::brief). Derived for a struct with named
    /// fields, it is their values.
    fn field_brief(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.fmt(f)
    }
}

macro_rules! counters {
    ($($counter:ty),*) => {$(
        impl Field for $counter {
            #[inline]
            fn field_size(&self) -> Size {
                Size::number(*self as u64)
            }
        }
    )*};
}

counters!(bool, u8, u16, u32, u64, usize);

impl Field for NonZeroU32 {
    #[inline]
    fn field_size(&self) -> Size {
        self.get().field_size()
    }
}

impl<T: Field> Field for Option<T> {
    #[inline]
    fn field_size(&self) -> Size {
        self.as_ref().map_or(Size::NOTHING, T::field_size)
    }
}

/// The heading that a message is counted under.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// It helps to decide the election. The number is an index into [`Message::KINDS`].
    Election(usize),
    /// It announces the result.
    Notification,
}

impl Kind {
    /// The same kind in an outer protocol, which lists so many `others` before the inner one's.
    #[inline]
    #[must_use]
    pub fn after(self, others: usize) -> Self {
        match self {
            Self::Election(index) => Self::Election(others + index),
            Self::Notification => Self::Notification,
        }
    }
}

/// Lists of kinds joined at compile time, for the derive macro.
#[doc(hidden)]
pub struct Kinds {
    names: [&'static str; MOST_KINDS],
    count: usize,
}

impl Kinds {
    pub const fn join(mut lists: &[&[&'static str]]) -> Self {
        let (mut names, mut count) = ([""; MOST_KINDS], 0);
        while let [list, rest @ ..] = lists {
            assert!(
                count + list.len() <= MOST_KINDS,
                "a protocol may have at most 23 kinds of message"
            );
            names.split_at_mut(count).1.split_at_mut(list.len()).0.copy_from_slice(list);
            (lists, count) = (rest, count + list.len());
        }
        Self { names, count }
    }

    pub const fn names(&self) -> &[&'static str] {
        self.names.split_at(self.count).0
    }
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
    pub const ID: Self = Self::ids(1);

    /// So many ids.
    pub const fn ids(ids: u64) -> Self {
        Self { ids, bits: 0 }
    }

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

impl Sum for Size {
    #[inline]
    fn sum<I: Iterator<Item = Self>>(sizes: I) -> Self {
        sizes.fold(Self::NOTHING, Add::add)
    }
}

impl Add for Size {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self { ids: self.ids + other.ids, bits: self.bits + other.bits }
    }
}
