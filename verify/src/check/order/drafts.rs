//! Orders to start from.

use std::cmp::Reverse;

use election_topologies::petgraph::unionfind::UnionFind;

use super::{Tie, Ties};

/// Breadth first from a node of least degree, taking the neighbours of lower degree first.
pub(super) fn cuthill_mckee(ties: &Ties) -> Vec<usize> {
    let degree = |node: &usize| ties[*node].len();
    let mut roots = Vec::from_iter(0..ties.len());
    roots.sort_by_key(degree);
    let (mut order, mut seen, mut explored) = (Vec::new(), vec![false; ties.len()], 0);
    let mut first_visit = |node: &usize| !std::mem::replace(&mut seen[*node], true);
    for root in roots {
        order.extend(Some(root).filter(&mut first_visit));
        while let Some(&node) = order.get(explored) {
            let known = order.len();
            order.extend(ties[node].iter().map(|tie| tie.peer).filter(&mut first_visit));
            order[known..].sort_by_key(degree);
            explored += 1;
        }
    }
    order
}

/// Each subtree of the busiest links in one piece, below its root, and the largest lowest. So few
/// links of the tree cross any level, and a ring is cut where it is quietest.
pub(super) fn along_busiest_tree(ties: &Ties) -> Vec<usize> {
    let tree = busiest_forest(ties);
    let parents_first = cuthill_mckee(&tree);
    // A node's parent still has size 0 when the node's own is summed.
    let mut sizes = vec![0; ties.len()];
    for &node in parents_first.iter().rev() {
        sizes[node] = 1 + tree[node].iter().map(|tie| sizes[tie.peer]).sum::<usize>();
    }
    let (mut order, mut lowest) = (vec![0; ties.len()], vec![None; ties.len()]);
    for (place, &node) in parents_first.iter().enumerate() {
        let mut children = Vec::from_iter(tree[node].iter().map(|tie| tie.peer));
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
fn busiest_forest(ties: &Ties) -> Vec<Vec<Tie>> {
    let upward = |node: usize| {
        ties[node].iter().filter(move |tie| node < tie.peer).map(move |&tie| (node, tie))
    };
    let mut links = Vec::from_iter((0..ties.len()).flat_map(upward));
    links.sort_by_key(|(_, tie)| Reverse(tie.messages));
    let (mut forest, mut parts) = (vec![Vec::new(); ties.len()], UnionFind::new(ties.len()));
    for (node, tie) in links.into_iter().filter(|&(node, tie)| parts.union(node, tie.peer)) {
        forest[node].push(tie);
        forest[tie.peer].push(Tie { peer: node, ..tie });
    }
    forest
}
