//! Numbers for lists, so that equal lists are stored once and compared at a glance.

use std::hash::{BuildHasher, Hash};
use std::ops::Range;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

/// Lists of `T`, numbered in order of first appearance. A hash only finds a list: it is always
/// compared in full.
pub(super) struct Lists<T> {
    items: Vec<T>,
    /// Where each list starts, and where the last one ends.
    starts: Vec<usize>,
    /// Each list's number, and its hash so that the table can grow without reading the lists.
    table: HashTable<(u32, u32)>,
}

/// The number of the empty list.
pub(super) const EMPTY: u32 = 0;

impl<T: Copy + Eq + Hash> Default for Lists<T> {
    fn default() -> Self {
        Self { items: Vec::new(), starts: vec![0, 0], table: HashTable::new() }
    }
}

impl<T: Copy + Eq + Hash> Lists<T> {
    pub fn intern(&mut self, list: &[T]) -> u32 {
        if list.is_empty() {
            return EMPTY;
        }
        let hash = FxBuildHasher.hash_one(list) as u32;
        let spread = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        if let Some(&(known, _)) =
            self.table.find(spread(hash), |&(id, other)| other == hash && self.get(id) == list)
        {
            return known;
        }
        let id = u32::try_from(self.len()).expect("memory runs out long before numbers do");
        self.items.extend_from_slice(list);
        self.starts.push(self.items.len());
        self.table.insert_unique(spread(hash), (id, hash), |&(_, hash)| spread(hash));
        id
    }

    /// How many lists there are, the empty one included.
    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    pub fn get(&self, id: u32) -> &[T] {
        &self.items[self.range(id)]
    }

    /// Places for [`item`](Self::item), which stay good while more lists are added.
    #[inline]
    pub fn range(&self, id: u32) -> Range<usize> {
        self.starts[id as usize]..self.starts[id as usize + 1]
    }

    #[inline]
    pub fn item(&self, place: usize) -> T {
        self.items[place]
    }
}
