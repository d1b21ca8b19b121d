//! What can be learnt by going over a network's links.

use alloc::{vec, vec::Vec};
use core::mem::replace;

use crate::{End, Network, Port, Shape};

/// The sizes of a network's connected parts, largest first.
pub fn component_sizes(network: &(impl Network + ?Sized)) -> Vec<usize> {
    if network.shape() != Shape::Irregular {
        return vec![network.nodes()];
    }
    if let Some(sizes) = network.known_parts() {
        return sizes.to_vec();
    }
    let mut sizes = Vec::new();
    each_component(network, |nodes| sizes.push(nodes.len()));
    sizes.sort_unstable_by(|a, b| b.cmp(a));
    sizes
}

/// Shows `visit` the nodes of each connected part, in the order of the parts' lowest nodes.
pub fn each_component(network: &(impl Network + ?Sized), mut visit: impl FnMut(&[usize])) {
    let (mut seen, mut part) = (vec![false; network.nodes()], Vec::new());
    for start in 0..network.nodes() {
        if replace(&mut seen[start], true) {
            continue;
        }
        part.push(start);
        let mut explored = 0;
        while let Some(&node) = part.get(explored) {
            let peers =
                Port::all(network.degree(node)).map(|port| network.peer(End { node, port }));
            part.extend(peers.map(|far| far.node).filter(|&peer| !replace(&mut seen[peer], true)));
            explored += 1;
        }
        visit(&part);
        part.clear();
    }
}

/// The first port that keeps `network` from being a simple graph whose ports pair up.
pub fn miswired(network: &(impl Network + ?Sized)) -> Option<End> {
    let nodes = network.nodes();
    let mut last_reached_from = vec![usize::MAX; nodes];
    (0..nodes).find_map(|node| {
        last_reached_from[node] = node;
        Port::all(network.degree(node)).map(|port| End { node, port }).find(|&end| {
            let far = network.peer(end);
            far.node >= nodes
                || far.port.index() >= network.degree(far.node)
                || network.peer(far) != end
                || replace(&mut last_reached_from[far.node], node) == node
        })
    })
}
