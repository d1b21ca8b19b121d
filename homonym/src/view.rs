//! Reading the ring one label at a time.

use alloc::{vec, vec::Vec};

use election_core::prelude::*;

/// The next label of the receiver's view.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Message)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Label<I>(pub I);

/// A node's own label and those that it has read upstream. Adding one takes amortised O(1) time.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct View<I> {
    labels: Vec<I>,
    /// For each prefix, the length of its longest proper prefix that is also its suffix.
    borders: Vec<usize>,
    /// Where the smallest label is.
    smallest: usize,
    /// Whether the first period is the smallest of its rotations. Once false, it stays so.
    is_lyndon: bool,
}

impl<I: Id> View<I> {
    pub(crate) fn new(label: I) -> Self {
        Self { labels: vec![label], borders: vec![0], smallest: 0, is_lyndon: true }
    }

    pub(crate) fn labels(&self) -> &[I] {
        &self.labels
    }

    /// The shortest period of the labels as a string.
    pub(crate) fn period(&self) -> usize {
        self.labels.len() - self.borders[self.labels.len() - 1]
    }

    /// One step of Knuth-Morris-Pratt for the period, and of Duval's algorithm for the rotations.
    pub(crate) fn push(&mut self, x: I) {
        let mut border = self.labels.len() - self.period();
        self.is_lyndon &= x >= self.labels[border];
        while border > 0 && x != self.labels[border] {
            border = self.borders[border - 1];
        }
        self.borders.push(border + usize::from(x == self.labels[border]));
        if x < self.labels[self.smallest] {
            self.smallest = self.labels.len();
        }
        self.labels.push(x);
    }

    /// The node's role if the first period is the whole ring. A follower can name the leader, as the
    /// Lyndon process always has the ring's smallest label.
    pub(crate) fn role(&self) -> Role<&I> {
        if self.is_lyndon { Role::Leader } else { Role::Follower(&self.labels[self.smallest]) }
    }

    /// Its size: each label with its entry in `borders`, and then `smallest` and `is_lyndon`.
    pub(crate) fn memory(&self) -> Size {
        let length = self.labels.len() as u64;
        Size { ids: length, bits: (length + 1) * Size::number(length).bits + 1 }
    }
}
