//! Where each port leads, in the form that sending needs.

use std::iter::repeat_n;
use std::num::NonZeroU32;

use election_core::{End, Network, Port};

use crate::prefetch::{Region, prefetch};
use crate::sparse_links::SparseLinks;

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
#[repr(align(16))]
pub(crate) struct Wire {
    pub(crate) to: Address,
    /// On a FIFO link, when the latest message arrives. No later one may come sooner.
    pub(crate) busy_until: u64,
}

impl Default for Wire {
    fn default() -> Self {
        Self { to: Address::new(End { node: 0, port: Port(0) }), busy_until: 0 }
    }
}

/// A node's part of the table of wires.
#[derive(Clone, Copy, Default)]
pub(crate) struct Span {
    pub(crate) first: u32,
    pub(crate) len: u32,
}

/// A network's wires, kept from run to run: a table of them all or, where most would never be
/// used, a note of those that are busy.
pub(crate) struct Wires<'a> {
    network: &'a dyn Network,
    table: Option<Vec<Wire>>,
    /// If degrees are nearly even, as in a mesh, the room that each node gets in the table, and
    /// else 0. Its wires can then be prefetched without a look at the node.
    stride: usize,
    busy: SparseLinks,
}

impl<'a> Wires<'a> {
    pub(crate) fn new(network: &'a dyn Network, tabulated: bool) -> Self {
        let nodes = if tabulated { network.nodes() } else { 0 };
        let degrees = (0..nodes).map(|node| network.out_degree(node));
        let (wires, most) = degrees.fold((0, 0), |(sum, most), it| (sum + it, it.max(most)));
        let stride = if most * nodes < wires + nodes { most } else { 0 };
        let table = tabulated.then(|| Vec::with_capacity(wires.max(stride * nodes)));
        Self { network, table, stride, busy: SparseLinks::default() }
    }

    /// Puts the wires that leave `node` at the end of the table, if there is one.
    pub(crate) fn add(&mut self, node: usize) -> Span {
        let Self { network, table: Some(table), stride, .. } = self else { return Span::default() };
        let (first, len) = (table.len() as u32, network.out_degree(node));
        let wire =
            |port| Wire { to: Address::new(network.peer(End { node, port })), busy_until: 0 };
        table.extend(Port::all(len).map(wire));
        table.extend(repeat_n(Wire::default(), stride.saturating_sub(len)));
        Span { first, len: len as u32 }
    }

    /// Forgets the last run.
    pub(crate) fn reset(&mut self) {
        self.table.iter_mut().flatten().for_each(|wire| wire.busy_until = 0);
    }

    /// Borrows the wires for one run. If it `queues`, a message may have to wait for an earlier one.
    pub(crate) fn lend(&mut self, queues: bool) -> Wiring<'_> {
        let Self { network, table, busy, .. } = self;
        busy.reset(if queues && table.is_none() { network.nodes() } else { 0 });
        Wiring { network: *network, table: table.as_deref_mut().unwrap_or_default(), busy }
    }
}

/// One run's [`Wires`].
pub(crate) struct Wiring<'r> {
    pub(crate) network: &'r dyn Network,
    table: &'r mut [Wire],
    busy: &'r mut SparseLinks,
}

impl Wiring<'_> {
    /// The wire that leaves `from`, whose node has `span`, if there is one.
    #[inline(always)]
    pub(crate) fn wire(&mut self, from: End, span: Span, now: u64) -> Option<&mut Wire> {
        if from.port.0 < span.len {
            Some(&mut self.table[(span.first + from.port.0) as usize])
        } else {
            self.computed(from, now)
        }
    }

    #[cold]
    fn computed(&mut self, from: End, now: u64) -> Option<&mut Wire> {
        let to = Address::new(self.network.destination(from)?);
        let wire = self.busy.wire(from, now);
        wire.to = to;
        Some(wire)
    }

    /// Prefetches the wires on which a node with `span` is likeliest to answer a message `to` it: that of
    /// port 0, and that of the arrival port, or of port 1 if the two are the same.
    #[inline(always)]
    pub(crate) fn prefetch(&self, to: End, span: Span) {
        if self.table.is_empty() {
            prefetch(&self.busy.recent, to.node);
        } else {
            prefetch(self.table, span.first as usize);
            prefetch(self.table, span.first as usize + to.port.index().max(1));
        }
    }

    /// Where each node's wires lie: exactly if degrees are nearly even.
    pub(crate) fn region(&self) -> Region {
        if self.table.is_empty() {
            Region::of(&self.busy.recent, usize::from(!self.busy.recent.is_empty()))
        } else {
            Region::of(self.table, self.table.len() / self.network.nodes())
        }
    }
}
