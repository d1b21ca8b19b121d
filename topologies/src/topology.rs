//! The one type of network that this crate hands out.

use std::{borrow::Cow, sync::Arc};

use election_core::{
    End, Network, Port, PortLabel, Shape, Weight, component_sizes, each_component,
};
use rand::Rng;

use crate::nodes::{Nodes, Position};
use crate::recognise::recognise;
use crate::{Ids, Stream, numbering::Numbering, seed, table::Table, wiring::Wiring};

/// A network, generated or read from a file. Cloning it is cheap.
///
/// A regular shape computes its ports, so `complete:1000000` takes no more memory than `ring:3`.
#[derive(Clone, Debug)]
pub struct Topology {
    nodes: usize,
    links: u64,
    shape: Shape,
    pub(crate) wiring: Wiring,
    /// The ports' numbers, if they are not the wiring's. Then they carry no labels.
    pub(crate) numbering: Option<Numbering>,
    /// What the file says of the nodes, if there was one.
    pub(crate) described: Option<Arc<Nodes>>,
    #[cfg(feature = "files")]
    pub(crate) origin: Option<Arc<crate::Origin>>,
    /// The sizes of the connected parts, unless the network is connected by design.
    parts: Option<Arc<[usize]>>,
}

/// A link, seen from outside the network.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Link {
    /// The lower-numbered node or, on a directed ring, the sender.
    pub from: usize,
    /// The other node.
    pub to: usize,
    /// Its weight, if the network has weights.
    pub weight: Option<Weight>,
}

impl Topology {
    pub(crate) fn new(nodes: usize, links: u64, shape: Shape, wiring: Wiring) -> Self {
        Self {
            nodes,
            links,
            shape,
            wiring,
            numbering: None,
            described: None,
            #[cfg(feature = "files")]
            origin: None,
            parts: None,
        }
    }

    /// A simple graph, of whatever shape it turns out to be.
    pub(crate) fn from_table(mut table: Table, described: Option<Nodes>) -> Self {
        let (nodes, links, parts) = (table.nodes(), table.links(), component_sizes(&table));
        let shape = recognise(&mut table, parts.len() == 1);
        let network = Self::new(nodes, links, shape, Wiring::Table(Arc::new(table)));
        Self { described: described.map(Arc::new), parts: Some(parts.into()), ..network }
    }

    /// This ring of listed links, turned over if need be so that `neighbour` is right of node 0.
    pub(crate) fn with_right_of_first(self, neighbour: usize) -> Self {
        let next = |node, port| self.peer(End { node, port }).node;
        match &self.wiring {
            Wiring::Table(table)
                if self.shape == Shape::Ring && next(0, Port::LEFT) == neighbour =>
            {
                let mut turned = Table::clone(table);
                turned.renumber_ports(|from, to| Port(u32::from(next(from, Port::LEFT) != to)));
                Self { wiring: Wiring::Table(Arc::new(turned)), ..self }
            }
            _ => self,
        }
    }

    /// Whether this is a ring whose "right" only arrows can tell: it leads from node 0 to the
    /// higher-numbered of its neighbours.
    #[cfg(feature = "files")]
    pub(crate) fn is_turned_ring(&self) -> bool {
        let next = |port| self.peer(End { node: 0, port }).node;
        self.shape == Shape::Ring
            && self.numbering.is_none()
            && next(Port::RIGHT) > next(Port::LEFT)
    }

    /// How the network's file was read, if it had one.
    #[cfg(feature = "files")]
    pub fn origin(&self) -> Option<&crate::Origin> {
        self.origin.as_deref()
    }

    /// The same network with each node's ports in a random order and without labels.
    /// It takes no memory. A directed ring has one way out of each node, and stays as it is.
    #[must_use]
    pub fn shuffle_ports(&self, seed: u64) -> Self {
        let key = seed::rng(seed, Stream::Ports).next_u64();
        let numbering = (self.shape != Shape::DirectedRing).then_some(Numbering::Shuffled(key));
        Self { numbering, ..self.clone() }
    }

    /// The same network with its ports in another order and without labels: `own[node][port]` is the
    /// number that `port` has when nothing is shuffled. `None` if that is no order of each node's
    /// ports, or this is a directed ring.
    pub fn renumber_ports(&self, own: Vec<Vec<Port>>) -> Option<Self> {
        let is_order = |(node, ports): (usize, &Vec<Port>)| {
            let mut sorted = ports.clone();
            sorted.sort_unstable();
            sorted.into_iter().eq(Port::all(self.degree(node)))
        };
        let fits = own.len() == self.nodes && own.iter().enumerate().all(is_order);
        (fits && self.shape != Shape::DirectedRing)
            .then(|| Self { numbering: Some(Numbering::listed(own)), ..self.clone() })
    }

    /// What to call `node`: its label in the file, else its key there, else its number.
    pub fn name(&self, node: usize) -> Cow<'_, str> {
        let label = self.described.as_ref().and_then(|nodes| nodes.label(node));
        label.map_or_else(|| self.key(node), Cow::from)
    }

    /// What the file's links call `node`, else its number. Unlike names, keys are all different.
    pub fn key(&self, node: usize) -> Cow<'_, str> {
        self.described.as_ref().map_or_else(|| node.to_string().into(), |n| n.key(node).into())
    }

    /// Where the file places `node`.
    pub fn position(&self, node: usize) -> Option<Position> {
        self.described.as_ref()?.position(node)
    }

    /// Whether the links have weights.
    pub fn is_weighted(&self) -> bool {
        matches!(&self.wiring, Wiring::Table(table) if table.is_weighted())
    }

    /// The largest connected part, or the first of several as large. Its nodes keep their order,
    /// names and positions, and its shape is recognised afresh.
    #[must_use]
    pub fn largest_component(&self) -> Self {
        let Wiring::Table(table) = &self.wiring else { return self.clone() };
        if self.parts.as_ref().is_none_or(|parts| parts.len() == 1) {
            return self.clone();
        }
        let mut kept = Vec::new();
        each_component(&**table, |part| {
            if part.len() > kept.len() {
                kept = part.to_vec();
            }
        });
        kept.sort_unstable();
        let mut renumbered = vec![None; self.nodes];
        kept.iter().zip(0..).for_each(|(&old, new)| renumbered[old] = Some(new));
        let links = self
            .each_link()
            .filter_map(|link| Some(([renumbered[link.from]?, renumbered[link.to]?], link.weight)));
        let described = self.described.as_ref().map(|nodes| nodes.select(&kept));
        let numbering =
            self.numbering.clone().filter(|numbering| matches!(numbering, Numbering::Shuffled(_)));
        Self {
            numbering,
            #[cfg(feature = "files")]
            origin: self.origin.clone(),
            ..Self::from_table(Table::new(kept.len(), links), described)
        }
    }

    /// The ids to use when none are asked for. A generated network gets random ones. A file gets
    /// its nodes' keys if all are distinct whole numbers, and else ascending ids.
    pub fn default_ids(&self) -> Ids {
        let Some(nodes) = &self.described else { return Ids::Random };
        nodes.keys_as_ids().map_or(Ids::Ascending, Ids::List)
    }

    /// Every link once, node by node.
    pub fn each_link(&self) -> impl Iterator<Item = Link> + Clone {
        let ends = (0..self.nodes)
            .flat_map(|node| Port::all(self.out_degree(node)).map(move |port| End { node, port }));
        ends.filter_map(|end| {
            let far = self.peer(end);
            (end < far || self.shape == Shape::DirectedRing).then(|| Link {
                from: end.node,
                to: far.node,
                weight: self.weight(end),
            })
        })
    }

    #[inline]
    fn unshuffled(&self, end: End) -> End {
        self.numbering.as_ref().map_or(end, |numbering| numbering.undo(end, self.degree(end.node)))
    }

    /// Out of line, to keep the oriented case small.
    #[inline(never)]
    fn renumbered_peer(&self, numbering: &Numbering, end: End) -> End {
        let far = self.wiring.peer(self.nodes, self.unshuffled(end));
        numbering.apply(far, self.degree(far.node))
    }
}

impl Network for Topology {
    #[inline]
    fn nodes(&self) -> usize {
        self.nodes
    }

    #[inline]
    fn degree(&self, node: usize) -> usize {
        self.wiring.degree(self.nodes, node)
    }

    #[inline]
    fn peer(&self, end: End) -> End {
        match &self.numbering {
            None => self.wiring.peer(self.nodes, end),
            Some(numbering) => self.renumbered_peer(numbering, end),
        }
    }

    #[inline]
    fn links(&self) -> u64 {
        self.links
    }

    #[inline]
    fn shape(&self) -> Shape {
        self.shape
    }

    fn known_parts(&self) -> Option<&[usize]> {
        Some(self.parts.as_deref().unwrap_or(std::slice::from_ref(&self.nodes)))
    }

    fn label(&self, end: End) -> Option<PortLabel> {
        let port = end.port;
        Some(match (&self.wiring, self.shape) {
            _ if self.numbering.is_some() => return None,
            (_, Shape::Ring | Shape::DirectedRing) => {
                [PortLabel::Right, PortLabel::Left][port.index()]
            }
            (_, Shape::Complete) => PortLabel::Distance(port.0 + 1),
            (Wiring::Chordal(chords), _) => PortLabel::Distance(chords.distances[port.index()]),
            (Wiring::Grid(grid), _) => grid.label(end),
            (Wiring::Hypercube, _) => PortLabel::Dimension(port.0 + 1),
            _ => return None,
        })
    }

    fn chords(&self) -> &[u32] {
        if let Wiring::Chordal(chords) = &self.wiring { &chords.lengths } else { &[] }
    }

    fn weight(&self, end: End) -> Option<Weight> {
        let Wiring::Table(table) = &self.wiring else { return None };
        table.weight(self.unshuffled(end))
    }
}
