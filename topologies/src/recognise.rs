//! Finding a known shape in a list of links.

use election_core::{Port, Shape};

use crate::table::Table;

/// The shape of a simple graph. A ring or complete graph has its ports put in the order of their
/// labels. A triangle counts as a ring.
pub(crate) fn recognise(table: &mut Table) -> Shape {
    let (nodes, links) = (table.nodes(), table.links());
    let pairs = nodes as u64 * (nodes as u64 - 1) / 2;
    if links + 1 == nodes as u64 && largest_part(table).len() == nodes {
        Shape::Tree
    } else if let Some(right) = right_neighbours(table) {
        table.renumber_ports(|from, to| Port(u32::from(right[from] as usize != to)));
        Shape::Ring
    } else if links == pairs {
        table.renumber_ports(|from, to| Port(((to + nodes - from) % nodes - 1) as u32));
        Shape::Complete
    } else {
        Shape::Irregular
    }
}

/// If the graph is a ring, each node's successor. "Right" leads from node 0 to the lower-numbered
/// of its neighbours, so the order of the links does not matter.
fn right_neighbours(table: &Table) -> Option<Vec<u32>> {
    let nodes = table.nodes();
    if (0..nodes).any(|node| table.degree(node) != 2) {
        return None;
    }
    let mut right = vec![0; nodes];
    let (mut previous, mut node) = (table.neighbours(0).max()?, 0);
    for visited in 1..=nodes {
        let next = table.neighbours(node).find(|&next| next != previous)?;
        right[node] = next as u32;
        if next == 0 {
            return (visited == nodes).then_some(right);
        }
        (previous, node) = (node, next);
    }
    None
}

/// The nodes of the largest connected part, in no set order. Of equal parts, the first.
pub(crate) fn largest_part(table: &Table) -> Vec<u32> {
    let mut seen = vec![false; table.nodes()];
    let (mut largest, mut part) = (Vec::new(), Vec::new());
    for start in 0..table.nodes() {
        let mut first_visit = |node: &usize| !std::mem::replace(&mut seen[*node], true);
        part.clear();
        part.extend(first_visit(&start).then_some(start as u32));
        let mut explored = 0;
        while let Some(&node) = part.get(explored) {
            let found = table.neighbours(node as usize).filter(&mut first_visit);
            part.extend(found.map(|node| node as u32));
            explored += 1;
        }
        if part.len() > largest.len() {
            std::mem::swap(&mut part, &mut largest);
        }
    }
    largest
}
