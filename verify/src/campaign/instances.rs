//! Listing the elections of a campaign: networks, then port numberings, then orders of ids.

use std::collections::VecDeque;

use election_core::{Class, End, Network, Port, Shape};
use election_topologies::Topology;

use super::{Campaign, IdOrders, Networks};

/// No campaign on more nodes ever ends, so its symmetries would only take time and memory.
const MOST_SYMMETRIC_NODES: usize = 64;

/// A network and its nodes' ranks among the ids. `None` if that need not be checked.
pub(super) type Job = Option<(Topology, Vec<usize>)>;

pub(super) type Listing<T> = Box<dyn Iterator<Item = T> + Send>;

impl<I> Campaign<I> {
    pub(super) fn nodes(&self) -> usize {
        match &self.networks {
            Networks::One(network) => network.nodes(),
            Networks::Connected(nodes) => *nodes,
        }
    }

    /// Whether each network is given every order of ids. The numbered graphs need not be, if the
    /// ids differ and all nodes start alike: renumbering a graph's nodes reorders its ids.
    pub(super) fn orders_each_network(&self, ties: bool) -> bool {
        let initiators = self.checker.initiators.as_ref();
        let tells_nodes_apart =
            || initiators.is_some_and(|some| (0..self.nodes()).any(|node| !some.contains(&node)));
        matches!(self.ids, IdOrders::Every(_))
            && (matches!(self.networks, Networks::One(_)) || ties || tells_nodes_apart())
    }

    /// Whether one of the numbered graphs needs every order all the same. Its labels are
    /// given by the nodes' numbers, so renumbering never changes which id lies which way.
    pub(super) fn orders_labelled(&self, class: Class) -> Box<dyn Fn(&Topology) -> bool + Send> {
        let (is_asked, force) = (matches!(self.ids, IdOrders::Every(_)), self.settings.force);
        let keeps_labels = !self.every_port_numbering;
        Box::new(move |graph| {
            is_asked && keeps_labels && graph.is_oriented() && (force || class.contains(graph))
        })
    }

    /// Its elections, for a protocol of `class` that may let ids repeat as `ties`.
    pub(super) fn instances(&self, class: Class, ties: bool) -> Listing<Job> {
        let (nodes, initiators) =
            (self.nodes(), self.checker.initiators.clone().unwrap_or_default());
        let (orders_each, orders) = (self.orders_each_network(ties), self.orders_labelled(class));
        let mut networks = match &self.networks {
            Networks::One(network) => single(network.clone()),
            Networks::Connected(_) => connected_graphs(nodes),
        };
        if self.every_port_numbering {
            // No numbering mends a network of the wrong class, so it is refused once, as it is.
            let force = self.settings.force;
            networks = Box::new(networks.flat_map(move |network| {
                if force || class.contains(&network) {
                    port_numberings(network)
                } else {
                    single(network)
                }
            }));
        }
        Box::new(networks.flat_map(move |network| {
            let ranks = match orders_each || orders(&network) {
                // With every order, one ring stands for all the rings on these nodes.
                true if !orders_each && !has_nodes_in_order(&network) => single(None),
                true => rankings(nodes, ties, symmetries(&network, &initiators)),
                false => single(Some((0..nodes).collect())),
            };
            ranks.map(move |ranks| Some((network.clone(), ranks?)))
        }))
    }
}

fn single<T: Send + 'static>(item: T) -> Listing<T> {
    Box::new(std::iter::once(item))
}

/// Whether port 0 leads from each node to the next.
fn has_nodes_in_order(network: &Topology) -> bool {
    (1..network.nodes())
        .all(|next| network.peer(End { node: next - 1, port: Port(0) }).node == next)
}

/// Every connected graph on the nodes 0 to `nodes` - 1.
fn connected_graphs(nodes: usize) -> Listing<Topology> {
    let is_listed = (1..=Networks::MOST_GRAPH_NODES).contains(&nodes);
    assert!(is_listed, "cannot list the graphs of {nodes} nodes");
    let pairs = Vec::from_iter((0..nodes).flat_map(|a| (a + 1..nodes).map(move |b| (a, b))));
    let subsets = 1_u64 << pairs.len();
    let graph = move |subset: u64| {
        let links =
            (0..).zip(&pairs).filter(|(bit, _)| subset >> bit & 1 == 1).map(|(_, &pair)| pair);
        Topology::from_links(nodes, links)
            .ok()
            .filter(|graph| election_core::component_sizes(graph).len() == 1)
    };
    Box::new((0..subsets).filter_map(graph))
}

/// `network` with its ports numbered in every way, and without labels.
fn port_numberings(network: Topology) -> Listing<Topology> {
    if network.shape() == Shape::DirectedRing {
        return single(network);
    }
    let degrees = Vec::from_iter((0..network.nodes()).map(|node| network.degree(node)));
    let numberings = tuples(degrees.iter().flat_map(|&degree| (1..=degree).rev()).collect());
    Box::new(numberings.filter_map(move |code| {
        let mut code = code.into_iter();
        let of_node = |&degree| permutation(Port::all(degree), code.by_ref().take(degree));
        network.renumber_ports(degrees.iter().map(of_node).collect())
    }))
}

/// Every list whose entries are below these `bounds`, in lexicographic order.
fn tuples(bounds: Vec<usize>) -> impl Iterator<Item = Vec<usize>> {
    std::iter::successors(Some(vec![0; bounds.len()]), move |last| {
        let place = (0..bounds.len()).rfind(|&place| last[place] + 1 < bounds[place])?;
        Some([&last[..place], &[last[place] + 1], &vec![0; last.len() - place - 1]].concat())
    })
}

/// The order of `items` with this Lehmer code: each entry picks one of the items that are left.
fn permutation<T>(items: impl Iterator<Item = T>, code: impl IntoIterator<Item = usize>) -> Vec<T> {
    let mut left = VecDeque::from_iter(items);
    code.into_iter().filter_map(|place| left.remove(place)).collect()
}

/// Every way to rank the nodes, with or without ties. `None` stands for one that need not be
/// checked: it skips a rank, or a symmetry turns it into an earlier one.
fn rankings(nodes: usize, ties: bool, symmetries: Vec<Vec<usize>>) -> Listing<Option<Vec<usize>>> {
    let needed = move |ranks: Vec<usize>| {
        let is_first = |image: &Vec<usize>| ranks.iter().le(image.iter().map(|&node| &ranks[node]));
        let is_gapless = || ranks.iter().all(|&rank| rank == 0 || ranks.contains(&(rank - 1)));
        ((!ties || is_gapless()) && symmetries.iter().all(is_first)).then_some(ranks)
    };
    let bounds = (0..nodes).map(|node| if ties { nodes } else { nodes - node }).collect();
    let ranks = move |tuple| if ties { tuple } else { permutation(0..nodes, tuple) };
    Box::new(tuples(bounds).map(ranks).map(needed))
}

/// The maps of `network` onto itself that no entity could notice: they keep ports, labels, weights
/// and `initiators`. Such a map is fixed by where it takes node 0. A reflection of an oriented ring
/// is not one.
pub(super) fn symmetries(network: &Topology, initiators: &[usize]) -> Vec<Vec<usize>> {
    if network.nodes() > MOST_SYMMETRIC_NODES {
        return Vec::new();
    }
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
