//! The ports of an irregular network, stored node after node.

use election_core::{End, Network, Port, Weight};

/// A link's two nodes.
pub(crate) type Pair = [u32; 2];

#[derive(Clone, Debug)]
pub(crate) struct Table {
    /// Where each node's ports start in the other vectors, and where the last node's end.
    starts: Vec<usize>,
    peers: Vec<(u32, Port)>,
    /// Empty if the links have none.
    weights: Vec<Weight>,
}

impl Table {
    /// The memory that it takes to build a table and to recognise its shape.
    pub fn bytes(nodes: usize, links: u64, weighted: bool) -> u64 {
        links.saturating_mul(if weighted { 32 } else { 16 }).saturating_add(nodes as u64 * 20)
    }

    /// Each node's ports follow the order of `links`, which all have weights or all have none.
    pub fn new(nodes: usize, links: impl Iterator<Item = (Pair, Option<Weight>)> + Clone) -> Self {
        let mut starts = vec![0; nodes + 1];
        links.clone().flat_map(|(pair, _)| pair).for_each(|node| starts[node as usize + 1] += 1);
        (0..nodes).for_each(|node| starts[node + 1] += starts[node]);
        let (ports, any_weight) = (starts[nodes], links.clone().next().and_then(|link| link.1));
        let mut table = Self {
            starts,
            peers: vec![(0, Port(0)); ports],
            weights: any_weight.map_or(Vec::new(), |weight| vec![weight; ports]),
        };
        let mut used = vec![0; nodes];
        for (pair, weight) in links {
            let [a, b] = pair.map(|node| {
                let node = node as usize;
                used[node] += 1;
                End { node, port: Port(used[node] - 1) }
            });
            for (near, far) in [(a, b), (b, a)] {
                let slot = table.slot(near);
                table.peers[slot] = (far.node as u32, far.port);
                if let Some(weight) = weight {
                    table.weights[slot] = weight;
                }
            }
        }
        table
    }

    pub fn is_weighted(&self) -> bool {
        !self.weights.is_empty()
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
                    if self.is_weighted() {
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

impl Network for Table {
    fn nodes(&self) -> usize {
        self.starts.len() - 1
    }

    fn links(&self) -> u64 {
        self.peers.len() as u64 / 2
    }

    #[inline]
    fn degree(&self, node: usize) -> usize {
        self.starts[node + 1] - self.starts[node]
    }

    #[inline]
    fn peer(&self, end: End) -> End {
        let (node, port) = self.peers[self.slot(end)];
        End { node: node as usize, port }
    }

    #[inline]
    fn weight(&self, end: End) -> Option<Weight> {
        self.weights.get(self.slot(end)).copied()
    }
}
