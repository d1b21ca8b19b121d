//! Listing the elections of a campaign: networks, then port numberings, then orders of ids.

use election_core::{Class, End, Network, Port, Shape};
use election_topologies::Topology;
use itertools::Itertools;

use super::{Campaign, IdOrders, Networks};

/// A network and its nodes' ranks among the ids. `None` if that need not be checked.
pub(super) type Job = Option<(Topology, Vec<usize>)>;

/// Items, each with how far through the list it lies and what share of the list it is.
pub(super) type Listing<T> = Box<dyn Iterator<Item = (Share, T)> + Send>;

#[derive(Clone, Copy)]
pub(super) struct Share {
    pub start: f64,
    width: f64,
}

impl<I> Campaign<I> {
    pub(super) fn nodes(&self) -> usize {
        match &self.networks {
            Networks::One(network) => network.nodes(),
            Networks::Connected(nodes) => *nodes,
        }
    }

    /// Its elections, for a protocol of `class` that may let ids repeat as `ties`.
    pub(super) fn instances(&self, class: Class, ties: bool) -> Listing<Job> {
        let (nodes, initiators) =
            (self.nodes(), self.checker.initiators.clone().unwrap_or_default());
        let mut every_order = matches!(self.ids, IdOrders::Every(_));
        let mut networks = match &self.networks {
            Networks::One(network) => single(network.clone()),
            Networks::Connected(_) => {
                assert!(
                    (1..=Networks::MOST_GRAPH_NODES).contains(&nodes),
                    "cannot list the graphs of {nodes} nodes"
                );
                let tells_nodes_apart =
                    !initiators.is_empty() && (0..nodes).any(|node| !initiators.contains(&node));
                every_order &= ties || tells_nodes_apart;
                connected_graphs(nodes)
            }
        };
        if self.every_port_numbering {
            // No numbering mends a network of the wrong class, so it is refused once, as it is.
            let force = self.settings.force;
            networks = expand(networks, move |network| {
                if force || class.contains(&network) {
                    port_numberings(network)
                } else {
                    single(network)
                }
            });
        }
        expand(networks, move |network| {
            let ranks = if every_order {
                rankings(nodes, ties, symmetries(&network, &initiators))
            } else {
                single(Some((0..nodes).collect()))
            };
            Box::new(
                ranks.map(move |(share, ranks)| {
                    (share, ranks.map(|ranks| (network.clone(), ranks)))
                }),
            )
        })
    }
}

impl Share {
    /// `inner`, taken as a part of this.
    fn split(self, inner: Self) -> Self {
        Self { start: self.start + self.width * inner.start, width: self.width * inner.width }
    }
}

fn listing<T>(items: impl Iterator<Item = T> + Send + 'static, count: f64) -> Listing<T> {
    Box::new(items.enumerate().map(move |(place, item)| {
        (Share { start: place as f64 / count, width: 1.0 / count }, item)
    }))
}

fn single<T: Send + 'static>(item: T) -> Listing<T> {
    listing(std::iter::once(item), 1.0)
}

/// Replaces each item by a list of its own.
fn expand<T: 'static, U: 'static>(
    outer: Listing<T>,
    inner: impl Fn(T) -> Listing<U> + Send + 'static,
) -> Listing<U> {
    Box::new(outer.flat_map(move |(share, item)| {
        inner(item).map(move |(part, item)| (share.split(part), item))
    }))
}

fn factorial(n: usize) -> f64 {
    (1..=n).map(|factor| factor as f64).product()
}

/// Every connected graph on the nodes 0 to `nodes` - 1, of which there are at most 11.
fn connected_graphs(nodes: usize) -> Listing<Topology> {
    let pairs = Vec::from_iter((0..nodes).tuple_combinations());
    let subsets = 1_u64 << pairs.len();
    let graph = move |subset: u64| {
        let links =
            (0..).zip(&pairs).filter(|(bit, _)| subset >> bit & 1 == 1).map(|(_, &pair)| pair);
        Topology::from_links(nodes, links)
            .ok()
            .filter(|graph| election_core::component_sizes(graph).len() == 1)
    };
    Box::new(
        listing(0..subsets, subsets as f64)
            .filter_map(move |(share, subset)| Some((share, graph(subset)?))),
    )
}

/// `network` with its ports numbered in every way, and without labels.
fn port_numberings(network: Topology) -> Listing<Topology> {
    if network.shape() == Shape::DirectedRing {
        return single(network);
    }
    let degrees = Vec::from_iter((0..network.nodes()).map(|node| network.degree(node)));
    let count = degrees.iter().copied().map(factorial).product();
    let numberings = degrees
        .into_iter()
        .map(|degree| (0..degree as u32).map(Port).permutations(degree))
        .multi_cartesian_product();
    listing(numberings.filter_map(move |own| network.renumber_ports(own)), count)
}

/// Every way to rank the nodes, with or without ties. `None` stands for one that need not be
/// checked: it skips a rank, or a symmetry turns it into an earlier one.
fn rankings(nodes: usize, ties: bool, symmetries: Vec<Vec<usize>>) -> Listing<Option<Vec<usize>>> {
    let needed = move |ranks: Vec<usize>| {
        let is_first = |image: &Vec<usize>| ranks.iter().le(image.iter().map(|&node| &ranks[node]));
        let is_gapless =
            ranks.iter().max().is_some_and(|&top| (0..top).all(|rank| ranks.contains(&rank)));
        (is_gapless && symmetries.iter().all(is_first)).then_some(ranks)
    };
    if ties {
        listing(
            (0..nodes).map(move |_| 0..nodes).multi_cartesian_product().map(needed),
            (nodes as f64).powi(nodes as i32),
        )
    } else {
        listing((0..nodes).permutations(nodes).map(needed), factorial(nodes))
    }
}

/// The maps of `network` onto itself that no entity could notice: they keep ports, labels, weights
/// and `initiators`. Such a map is fixed by where it takes node 0. A reflection of an oriented ring
/// is not one.
fn symmetries(network: &Topology, initiators: &[usize]) -> Vec<Vec<usize>> {
    let look = |end| (network.label(end), network.weight(end), network.peer(end).port);
    let map_to = |target: usize| {
        let (mut image, mut frontier) = (vec![None; network.nodes()], vec![(0, target)]);
        while let Some((from, to)) = frontier.pop() {
            match image[from].replace(to) {
                Some(known) if known == to => continue,
                Some(_) => return None,
                None if network.degree(from) != network.degree(to) => return None,
                None if initiators.contains(&from) != initiators.contains(&to) => return None,
                None => {}
            }
            for port in Port::all(network.degree(from)) {
                let [a, b] = [from, to].map(|node| End { node, port });
                (look(a) == look(b))
                    .then(|| frontier.push((network.peer(a).node, network.peer(b).node)))?;
            }
        }
        image.into_iter().collect()
    };
    (0..network.nodes()).filter_map(map_to).collect()
}
