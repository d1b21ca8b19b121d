//! A node's links in order of length, and which of them may still lead out of its city.

use alloc::{boxed::Box, vec::Vec};
use core::fmt;

use election_core::{Weight, prelude::*};

/// What links are compared by. No two links between different pairs of nodes have the same.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Length<I> {
    /// The link's weight, if links have weights.
    pub weight: Option<Weight>,
    /// The smaller and the larger id at its ends, unless weights are known to be distinct.
    pub ends: Option<(I, I)>,
}

impl<I: fmt::Debug> Field for Length<I> {
    #[inline]
    fn field_size(&self) -> Size {
        let weight = self.weight.map_or(Size::NOTHING, |_| Size::bits(64));
        weight + Size::ids(if self.ends.is_some() { 2 } else { 0 })
    }
}

/// Prints as `2.5` for a weight, `(1, 4)` for the ends, or `2.5 (1, 4)`.
impl<I: fmt::Debug> fmt::Debug for Length<I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.weight.iter().try_for_each(|weight| weight.fmt(f))?;
        if self.weight.is_some() && self.ends.is_some() {
            f.write_str(" ")?;
        }
        self.ends.iter().try_for_each(|ends| write!(f, "{ends:?}"))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Roads<I> {
    by_port: Box<[Road<I>]>,
    /// Ports from the longest link down to the shortest that is open.
    queue: Vec<Port>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Road<I> {
    length: Length<I>,
    /// Whether it may lead outside: it is not known as a tree link or an internal one.
    open: bool,
}

/// One line even in the pretty form, as a node may have thousands.
impl<I: fmt::Debug> fmt::Debug for Road<I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Road {{ length: {:?}, open: {} }}", self.length, self.open)
    }
}

impl<I: Id> Roads<I> {
    pub(super) fn new(weights: impl Iterator<Item = Option<Weight>>) -> Self {
        let road = |weight| Road { length: Length { weight, ends: None }, open: true };
        Self { by_port: weights.map(road).collect(), queue: Vec::new() }
    }

    pub(super) fn degree(&self) -> usize {
        self.by_port.len()
    }

    pub(super) fn length(&self, port: Port) -> &Length<I> {
        &self.by_port[port.index()].length
    }

    pub(super) fn set_ends(&mut self, port: Port, own: I, neighbour: I) {
        let road = &mut self.by_port[port.index()];
        road.open = own != neighbour; // the loop of a ring of one leads nowhere
        road.length.ends = Some(if own < neighbour { (own, neighbour) } else { (neighbour, own) });
    }

    /// Puts the links in order, once their lengths are known.
    pub(super) fn sort(&mut self) {
        let mut queue: Vec<_> = Port::all(self.degree()).collect();
        queue.sort_unstable_by(|&a, &b| (self.length(b), b).cmp(&(self.length(a), a)));
        self.queue = queue;
        self.skip_closed();
    }

    pub(super) fn is_open(&self, port: Port) -> bool {
        self.by_port[port.index()].open
    }

    pub(super) fn shortest_open(&self) -> Option<Port> {
        self.queue.last().copied()
    }

    /// Notes that `port` leads to the node's own city, which it then does for good.
    pub(super) fn close(&mut self, port: Port) {
        self.by_port[port.index()].open = false;
        self.skip_closed();
    }

    fn skip_closed(&mut self) {
        while self.queue.pop_if(|port| !self.by_port[port.index()].open).is_some() {}
    }
}
