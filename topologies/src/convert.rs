//! Networks from a program's own links, and to and from petgraph.

use election_core::{Network, Weight, miswired};
use petgraph::graph::{Graph, IndexType, NodeIndex, UnGraph};

use crate::{
    Error, Topology,
    generate::node_count,
    memory,
    table::{Pair, Table},
};

impl Topology {
    /// A network of these two-way links, with no loops and no link twice. It may be disconnected.
    ///
    /// Rings, trees and complete graphs are recognised, and rings and complete graphs are oriented.
    /// In any other network a node's ports follow the order of `links`.
    pub fn from_links(
        nodes: usize,
        links: impl IntoIterator<Item = (usize, usize)>,
    ) -> Result<Self, Error> {
        Self::checked(nodes, links.into_iter().map(|(a, b)| (a, b, None)))
    }

    /// [`from_links`](Self::from_links), with a finite weight on each link.
    pub fn from_weighted_links(
        nodes: usize,
        links: impl IntoIterator<Item = (usize, usize, f64)>,
    ) -> Result<Self, Error> {
        Self::checked(nodes, links.into_iter().map(|(a, b, weight)| (a, b, Some(weight))))
    }

    /// [`from_links`](Self::from_links) for a petgraph graph, whose node indices are kept.
    /// `weight` must give every edge a weight, or none.
    pub fn from_petgraph<N, E, Ix: IndexType>(
        graph: &UnGraph<N, E, Ix>,
        weight: impl Fn(&E) -> Option<f64>,
    ) -> Result<Self, Error> {
        let edges = graph.raw_edges().iter();
        let links = edges.map(|e| (e.source().index(), e.target().index(), weight(&e.weight)));
        Self::checked(graph.node_count(), links)
    }

    /// This network as a petgraph graph that holds the nodes' names and the links' weights.
    pub fn to_petgraph(&self) -> Result<UnGraph<String, Option<f64>, usize>, Error> {
        memory::ensure_each(self.nodes() as u64 + self.links(), 72)?;
        let mut graph = Graph::with_capacity(self.nodes(), self.links() as usize);
        for node in 0..self.nodes() {
            graph.add_node(self.name(node).into_owned());
        }
        for link in self.each_link() {
            let (from, to) = (NodeIndex::new(link.from), NodeIndex::new(link.to));
            graph.add_edge(from, to, link.weight.map(f64::from));
        }
        Ok(graph)
    }

    fn checked(
        nodes: usize,
        links: impl Iterator<Item = (usize, usize, Option<f64>)>,
    ) -> Result<Self, Error> {
        node_count(Some(nodes))?;
        let mut checked: Vec<(Pair, Option<Weight>)> = Vec::new();
        for (a, b, weight) in links {
            let weight =
                weight.map(Weight::try_from).transpose().map_err(|_| Error::Weight(a, b))?;
            if a.max(b) >= nodes {
                return Err(Error::NoSuchNode { node: a.max(b), nodes });
            } else if a == b {
                return Err(Error::Loop(a));
            } else if checked.first().is_some_and(|first| first.1.is_some() != weight.is_some()) {
                return Err(Error::Weight(a, b));
            }
            memory::push(&mut checked, ([a as u32, b as u32], weight))?;
        }
        memory::ensure(Table::bytes(nodes, checked.len() as u64, true))?;
        let table = Table::new(nodes, checked.iter().copied());
        if let Some(end) = miswired(&table) {
            return Err(Error::ParallelLinks(end.node, table.peer(end).node));
        }
        Ok(Self::from_table(table, None))
    }
}
