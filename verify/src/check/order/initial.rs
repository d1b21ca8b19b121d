//! Variable orders for sifting to start from.

use std::cmp::Reverse;

use election_topologies::petgraph::unionfind::UnionFind;

use super::{Adjacency, Link};

/// The Cuthill-McKee order: breadth first from a node of least degree, lower degrees first.
pub(super) fn cuthill_mckee(links: &Adjacency) -> Vec<usize> {
    let degree = |node: &usize| links[*node].len();
    let mut roots = Vec::from_iter(0..links.len());
    roots.sort_by_key(degree);
    let (mut order, mut seen, mut explored) = (Vec::new(), vec![false; links.len()], 0);
    let mut first_visit = |node: &usize| !std::mem::replace(&mut seen[*node], true);
    for root in roots {
        order.extend(Some(root).filter(&mut first_visit));
        while let Some(&node) = order.get(explored) {
            let known = order.len();
            order.extend(links[node].iter().map(|link| link.peer).filter(&mut first_visit));
            order[known..].sort_by_key(degree);
            explored += 1;
        }
    }
    order
}

/// A post-order walk of the spanning tree that carries the most messages, largest subtree first.
/// Few links of the tree then cross any level, and a ring is cut where it has least traffic.
pub(super) fn along_busiest_tree(links: &Adjacency) -> Vec<usize> {
    let tree = busiest_forest(links);
    let parents_first = cuthill_mckee(&tree);
    // A node's parent still has size 0 when the node's own is summed.
    let mut sizes = vec![0; links.len()];
    for &node in parents_first.iter().rev() {
        sizes[node] = 1 + tree[node].iter().map(|link| sizes[link.peer]).sum::<usize>();
    }
    let (mut order, mut lowest) = (vec![0; links.len()], vec![None; links.len()]);
    for (place, &node) in parents_first.iter().enumerate() {
        let mut children = Vec::from_iter(tree[node].iter().map(|link| link.peer));
        children.retain(|&peer| sizes[peer] < sizes[node]);
        children.sort_by_key(|&child| Reverse(sizes[child]));
        let mut level = lowest[node].unwrap_or(place);
        for child in children {
            lowest[child] = Some(level);
            level += sizes[child];
        }
        order[level] = node;
    }
    order
}

/// The spanning forest that carries the most messages, by Kruskal's algorithm.
fn busiest_forest(links: &Adjacency) -> Vec<Vec<Link>> {
    let upward = |node: usize| {
        links[node].iter().filter(move |link| node < link.peer).map(move |&link| (node, link))
    };
    let mut all = Vec::from_iter((0..links.len()).flat_map(upward));
    all.sort_by_key(|(_, link)| Reverse(link.messages));
    let (mut forest, mut parts) = (vec![Vec::new(); links.len()], UnionFind::new(links.len()));
    for (node, link) in all.into_iter().filter(|&(node, link)| parts.union(node, link.peer)) {
        forest[node].push(link);
        forest[link.peer].push(Link { peer: node, ..link });
    }
    forest
}
