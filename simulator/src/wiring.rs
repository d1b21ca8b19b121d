//! Where each port leads, in the form that sending needs.

use std::num::NonZeroU32;

use election_core::{End, Network, Port};
use rustc_hash::FxHashMap;

/// An [`End`] in eight bytes, with a spare value so that an `Option` around it is free.
#[derive(Clone, Copy)]
pub(crate) struct Address {
    node_plus_one: NonZeroU32,
    port: Port,
}

impl Address {
    fn new(End { node, port }: End) -> Self {
        Self { node_plus_one: NonZeroU32::MIN.saturating_add(node as u32), port }
    }

    #[inline(always)]
    pub(crate) fn end(self) -> End {
        End { node: self.node_plus_one.get() as usize - 1, port: self.port }
    }
}

/// One direction of a link.
#[derive(Clone, Copy)]
pub(crate) struct Wire {
    pub(crate) to: Address,
    /// On a FIFO link, when the latest message arrives. No later one may come sooner.
    pub(crate) busy_until: u64,
}

impl Wire {
    fn new(network: &dyn Network, from: End) -> Self {
        Self { to: Address::new(network.peer(from)), busy_until: 0 }
    }
}

/// A node's part of the table of wires.
#[derive(Clone, Copy, Default)]
pub(crate) struct Span {
    pub(crate) first: u32,
    pub(crate) len: u32,
}

/// Puts the wires that leave `node` at the end of `table`.
pub(crate) fn tabulate(network: &dyn Network, node: usize, table: &mut Vec<Wire>) -> Span {
    let (first, len) = (table.len() as u32, network.out_degree(node));
    table.extend(Port::all(len).map(|port| Wire::new(network, End { node, port })));
    Span { first, len: len as u32 }
}

/// One run's wires: a table of them all or, where most would never be used, a cache of those in use.
pub(crate) struct Wiring<'a> {
    pub(crate) network: &'a dyn Network,
    pub(crate) table: &'a mut [Wire],
    cache: FxHashMap<End, Wire>,
    /// The size at which the cache next sheds its idle wires.
    cache_limit: usize,
}

const SMALLEST_CACHE: usize = 1 << 10;

impl<'a> Wiring<'a> {
    pub(crate) fn new(network: &'a dyn Network, table: &'a mut [Wire]) -> Self {
        Self { network, table, cache: FxHashMap::default(), cache_limit: SMALLEST_CACHE }
    }

    /// The wire that leaves `from`, whose node has `span`, if there is one.
    #[inline(always)]
    pub(crate) fn wire(&mut self, from: End, span: Span, now: u64) -> Option<&mut Wire> {
        if from.port.0 < span.len {
            Some(&mut self.table[(span.first + from.port.0) as usize])
        } else {
            self.cached(from, now)
        }
    }

    #[cold]
    fn cached(&mut self, from: End, now: u64) -> Option<&mut Wire> {
        if self.cache.len() >= self.cache_limit {
            self.cache.retain(|_, wire| wire.busy_until > now);
            self.cache_limit = SMALLEST_CACHE.max(2 * self.cache.len());
            self.cache.shrink_to(self.cache_limit);
        }
        (from.port.index() < self.network.out_degree(from.node))
            .then(|| self.cache.entry(from).or_insert_with(|| Wire::new(self.network, from)))
    }
}
