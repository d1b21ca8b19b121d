//! Tables that number values (hash consing), and one that remembers results. A hash only finds a
//! value, which is then compared in full.

use std::hash::{BuildHasher, Hash};
use std::ops::{Index, Range};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::index::{Idx, IndexVec};

/// Finds the number of a value. It keeps each hash, so that it can grow without reading the values.
#[derive(Default)]
struct Numbers<I>(HashTable<(I, u32)>);

impl<I: Idx> Numbers<I> {
    /// The number for which `holds_it` is true. If there is none, `value` gets the number `next`.
    #[inline]
    fn of(&mut self, value: impl Hash, holds_it: impl Fn(I) -> bool, next: usize) -> Option<I> {
        let hash = FxBuildHasher.hash_one(value) as u32;
        let spread = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        let known = self.0.find(spread(hash), |&(index, other)| other == hash && holds_it(index));
        if let Some(&(index, _)) = known {
            return Some(index);
        }
        assert!(u32::try_from(next).is_ok(), "memory runs out long before numbers do");
        self.0.insert_unique(spread(hash), (I::new(next), hash), |&(_, hash)| spread(hash));
        None
    }
}

/// Values, numbered in order of first appearance.
pub(super) struct Interner<I, T> {
    values: IndexVec<I, T>,
    numbers: Numbers<I>,
}

impl<I: Idx, T: Eq + Hash> Interner<I, T> {
    pub fn new() -> Self {
        Self { values: IndexVec::default(), numbers: Numbers::default() }
    }

    pub fn intern(&mut self, value: T) -> I {
        let next = self.values.len();
        self.numbers.of(&value, |index| self.values[index] == value, next).unwrap_or_else(|| {
            self.values.push(value);
            I::new(next)
        })
    }
}

impl<I: Idx, T> Index<I> for Interner<I, T> {
    type Output = T;

    fn index(&self, index: I) -> &T {
        &self.values[index]
    }
}

/// Lists, numbered in order of first appearance and stored end to end. The empty list is number 0.
pub(super) struct Lists<I, T> {
    pub items: Vec<T>,
    /// Where each list starts, and where the last one ends.
    starts: Vec<usize>,
    numbers: Numbers<I>,
}

impl<I: Idx, T> Default for Lists<I, T> {
    fn default() -> Self {
        Self { items: Vec::new(), starts: vec![0, 0], numbers: Numbers::default() }
    }
}

impl<I: Idx, T: Copy + Eq + Hash> Lists<I, T> {
    /// The number of `list`. If it is new, roughly what it takes to store is added to `bytes`.
    pub fn intern(&mut self, list: &[T], bytes: &mut usize) -> I {
        if list.is_empty() {
            return I::default();
        }
        let (next, Self { items, starts, numbers }) = (self.len(), self);
        let holds_it = |index: I| items[starts[index.place()]..starts[index.place() + 1]] == *list;
        numbers.of(list, holds_it, next).unwrap_or_else(|| {
            *bytes += size_of_val(list) + 24;
            items.extend_from_slice(list);
            starts.push(items.len());
            I::new(next)
        })
    }

    /// How many lists there are, the empty one included.
    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn get(&self, list: I) -> &[T] {
        &self.items[self.range(list)]
    }

    /// Where a list lies in `items`. Unlike a slice, this can be held while more lists are added.
    pub fn range(&self, list: I) -> Range<usize> {
        self.starts[list.place()]..self.starts[list.place() + 1]
    }
}

/// The results of applying operations `O` to operands `I`. Each operand has a short sorted row, and
/// operands made at the same time lie together, which suits the processor's cache better than hashing.
#[derive(Default)]
pub(super) struct Memo<O, I>(IndexVec<I, SmallVec<[(O, I); 2]>>);

impl<O: Idx, I: Idx> Memo<O, I> {
    #[inline]
    pub fn get(&self, operation: O, operand: I) -> Option<I> {
        let row = self.0.get(operand)?;
        row.binary_search_by_key(&operation, |entry| entry.0).ok().map(|place| row[place].1)
    }

    /// Adds a result that is not known yet.
    pub fn insert(&mut self, operation: O, operand: I, result: I) {
        let row = self.0.entry(operand);
        row.insert(row.partition_point(|entry| entry.0 < operation), (operation, result));
    }

    /// Each operation, operand and result.
    pub fn iter(&self) -> impl Iterator<Item = (O, I, I)> {
        self.0.indices().flat_map(|from| self.0[from].iter().map(move |&(by, to)| (by, from, to)))
    }
}
