//! Counting a campaign's elections without listing them.

use election_core::{Network, Restrictions, Shape};
use election_topologies::Topology;

use super::instances::symmetries;
use super::{Campaign, Networks};

/// How many elections a whole [`Campaign`] has, those outside the restrictions included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Total {
    /// The number. It is rounded above 2^53, and infinite above 10^308.
    pub elections: f64,
    /// If not, there are at most so many: ports and ids both vary, and each network would have to
    /// be searched for symmetries.
    pub is_exact: bool,
}

impl<I> Campaign<I> {
    /// How many elections there are for a protocol with these `restrictions`.
    pub fn total(&self, restrictions: &Restrictions) -> Total {
        let (nodes, ties) = (self.nodes(), !restrictions.distinct_ids);
        let (orders, ports) = (self.orders_each_network(ties), self.every_port_numbering);
        let rankings = |places| match (orders, ties) {
            (false, _) => 1.0,
            (true, false) => factorial(places),
            (true, true) => weak_orders(places),
        };
        let elections = match &self.networks {
            Networks::One(network) if ports && network.shape() != Shape::DirectedRing => {
                let numberings = (0..nodes).map(|node| factorial(network.degree(node)));
                numberings.product::<f64>() * rankings(nodes)
            }
            Networks::One(network) if orders => {
                // Burnside's lemma: the mean number of rankings that a symmetry leaves unchanged.
                // All the cycles of a symmetry are as long as that of node 0.
                let unchanged = |image: &Vec<usize>| {
                    let cycle = std::iter::successors(Some(image[0]), |&node| Some(image[node]));
                    let length = 1 + cycle.take_while(|&node| node != 0).count();
                    if ties || length == 1 { rankings(nodes / length) } else { 0.0 }
                };
                let all = symmetries(network, self.checker.initiators.as_deref().unwrap_or(&[]));
                match all.len() {
                    0 => rankings(nodes),
                    count => all.iter().map(unchanged).sum::<f64>() / count as f64,
                }
            }
            Networks::One(_) => 1.0,
            Networks::Connected(_) if ports || orders => {
                let numberings = if ports { factorial(nodes - 1).powi(nodes as i32) } else { 1.0 };
                connected_graphs(nodes) * numberings * rankings(nodes)
            }
            Networks::Connected(_) => {
                // The rings, and the complete graph, give way to every order up to rotation.
                let (orders, in_turn) =
                    (self.orders_labelled(restrictions.class), factorial(nodes - 1));
                let added = |shape, copies| {
                    let graph = format!("{shape}:{nodes}").parse::<Topology>();
                    if graph.is_ok_and(|graph| orders(&graph)) { in_turn - copies } else { 0.0 }
                };
                let rings = if nodes > 3 { added("ring", in_turn / 2.0) } else { 0.0 };
                connected_graphs(nodes) + rings + added("complete", 1.0)
            }
        };
        let is_exact = match self.networks {
            Networks::One(_) => !(ports && orders),
            Networks::Connected(_) => !(ports || orders),
        };
        Total { elections, is_exact }
    }
}

/// Beyond this, a factorial is too large for an `f64`.
const LARGEST: usize = 170;

fn factorial(n: usize) -> f64 {
    (1..=n.min(LARGEST + 1)).map(|factor| factor as f64).product()
}

fn binomial(n: usize, k: usize) -> f64 {
    (1..=k).fold(1.0, |ways, i| ways * (n + 1 - i) as f64 / i as f64)
}

/// The ways to rank `n` nodes with ties: choose the k that come first, and rank the rest.
fn weak_orders(n: usize) -> f64 {
    let mut ways = vec![1.0];
    for n in 1..=n.min(LARGEST + 1) {
        ways.push((1..=n).map(|k| binomial(n, k) * ways[n - k]).sum());
    }
    ways[ways.len() - 1]
}

/// All the graphs on `n` numbered nodes, less those in which node 0's part has only k nodes.
fn connected_graphs(n: usize) -> f64 {
    let all = |n: usize| 2_f64.powi((n * (n - 1) / 2) as i32);
    all(n) - (1..n).map(|k| binomial(n - 1, k - 1) * connected_graphs(k) * all(n - k)).sum::<f64>()
}
