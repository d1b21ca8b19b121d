//! The ports of an irregular network, stored node after node.

use election_core::{End, Port, Weight};

use crate::{TooLarge, memory};

/// A link's two nodes.
pub(crate) type Pair = [u32; 2];

#[derive(Debug)]
pub(crate) struct Table {
    /// Where each node's ports start in the other vectors, and where the last node's end.
    starts: Vec<usize>,
    peers: Vec<(u32, Port)>,
    /// Empty if the links have none.
    weights: Vec<Weight>,
}

impl Table {
    pub const BYTES_PER_NODE: u64 = 12;
    pub const BYTES_PER_LINK: u64 = 16;

    /// Each node's ports follow the order of `links`. `weights` has one for each link, or is empty.
    pub fn new(nodes: usize, links: &[Pair], weights: &[Weight]) -> Result<Self, TooLarge> {
        let entries = (links.len() + weights.len()) as u64;
        memory::ensure(nodes as u64 * Self::BYTES_PER_NODE + entries * Self::BYTES_PER_LINK)?;
        let mut starts = vec![0; nodes + 1];
        links.as_flattened().iter().for_each(|&node| starts[node as usize + 1] += 1);
        (0..nodes).for_each(|node| starts[node + 1] += starts[node]);
        let mut table = Self {
            starts,
            peers: vec![(0, Port(0)); 2 * links.len()],
            weights: weights.first().map_or(Vec::new(), |&any| vec![any; 2 * links.len()]),
        };
        let mut used = vec![0; nodes];
        for (link, pair) in links.iter().enumerate() {
            let [a, b] = pair.map(|node| {
                let node = node as usize;
                used[node] += 1;
                End { node, port: Port(used[node] - 1) }
            });
            for (near, far) in [(a, b), (b, a)] {
                let slot = table.slot(near);
                table.peers[slot] = (far.node as u32, far.port);
                if let Some(&weight) = weights.get(link) {
                    table.weights[slot] = weight;
                }
            }
        }
        Ok(table)
    }

    pub fn nodes(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn links(&self) -> u64 {
        self.peers.len() as u64 / 2
    }

    #[inline]
    pub fn degree(&self, node: usize) -> usize {
        self.starts[node + 1] - self.starts[node]
    }

    #[inline]
    pub fn peer(&self, end: End) -> End {
        let (node, port) = self.peers[self.slot(end)];
        End { node: node as usize, port }
    }

    #[inline]
    pub fn weight(&self, end: End) -> Option<Weight> {
        self.weights.get(self.slot(end)).copied()
    }

    /// In the order of the node's ports.
    pub fn neighbours(&self, node: usize) -> impl Iterator<Item = usize> {
        self.peers[self.starts[node]..self.starts[node + 1]].iter().map(|peer| peer.0 as usize)
    }

    /// Gives each port the number that `renumber` finds from its node and the node it leads to.
    pub fn renumber_ports(&mut self, renumber: impl Fn(usize, usize) -> Port) {
        for node in 0..self.nodes() {
            let start = self.starts[node];
            for slot in start..self.starts[node + 1] {
                loop {
                    let peer = self.peers[slot].0 as usize;
                    self.peers[slot].1 = renumber(peer, node);
                    let home = start + renumber(node, peer).index();
                    if home == slot {
                        break;
                    }
                    self.peers.swap(slot, home);
                    if !self.weights.is_empty() {
                        self.weights.swap(slot, home);
                    }
                }
            }
        }
    }

    #[inline]
    fn slot(&self, end: End) -> usize {
        self.starts[end.node] + end.port.index()
    }
}
