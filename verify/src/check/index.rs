//! The checker numbers everything that it meets. Each kind of number has its own type, so that one
//! cannot be used for another.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut, Index, IndexMut};

/// A place in a table. The default is the first.
pub(super) trait Idx: Copy + Default + Ord + 'static {
    fn new(place: usize) -> Self;
    fn place(self) -> usize;
}

macro_rules! indices {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(super) struct $name(pub u32);

        impl Idx for $name {
            fn new(place: usize) -> Self {
                Self(place as u32)
            }

            fn place(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

indices! {
    /// A node's place in the variable order, counted from the bottom of the diagram.
    Level,
    /// One node with one value of its entity's variables.
    EntityIdx,
    MessageIdx,
    /// All that the verdict needs to know of how some nodes ended, but for their counts of messages.
    SummaryIdx,
    /// A list of the messages that one step sends to one node.
    BatchIdx,
    /// A list of the messages that wait for one node.
    InboxIdx,
    /// A local state.
    LocalIdx,
    /// A local transition.
    TransitionIdx,
    EventIdx,
    EventSetIdx,
    /// A vertex of the diagram, among those of its level.
    Vertex,
    /// A state of the whole network, in the explicit search.
    StateIdx,
}

/// A vector that only an `I` can index.
pub(super) struct IndexVec<I, T>(Vec<T>, PhantomData<I>);

impl<I: Idx, T: Clone + Default> IndexVec<I, T> {
    pub fn filled(value: T, length: usize) -> Self {
        Self(vec![value; length], PhantomData)
    }

    pub fn get(&self, index: I) -> Option<&T> {
        self.0.get(index.place())
    }

    /// The item at `index`. If the vector is too short, it is first padded with defaults.
    #[inline]
    pub fn entry(&mut self, index: I) -> &mut T {
        if self.len() <= index.place() {
            self.resize_with(index.place() + 1, T::default);
        }
        &mut self[index]
    }
}

impl<I: Idx, T> IndexVec<I, T> {
    pub fn indices(&self) -> impl DoubleEndedIterator<Item = I> + use<I, T> {
        (0..self.len()).map(I::new)
    }
}

impl<I, T> Default for IndexVec<I, T> {
    fn default() -> Self {
        Self(Vec::new(), PhantomData)
    }
}

impl<I: Idx, T> Index<I> for IndexVec<I, T> {
    type Output = T;

    fn index(&self, index: I) -> &T {
        &self.0[index.place()]
    }
}

impl<I: Idx, T> IndexMut<I> for IndexVec<I, T> {
    fn index_mut(&mut self, index: I) -> &mut T {
        &mut self.0[index.place()]
    }
}

impl<I, T> Deref for IndexVec<I, T> {
    type Target = Vec<T>;

    fn deref(&self) -> &Vec<T> {
        &self.0
    }
}

impl<I, T> DerefMut for IndexVec<I, T> {
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.0
    }
}
