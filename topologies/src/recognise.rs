//! Finding a known shape in a list of links.

use election_core::{Network, Port, Shape};

use crate::table::Table;

/// The shape of a simple graph. A ring or complete graph has its ports put in the order of their
/// labels. A triangle counts as a ring.
pub(crate) fn recognise(table: &mut Table, is_connected: bool) -> Shape {
    let (nodes, links) = (table.nodes(), table.links());
    let pairs = nodes as u64 * (nodes as u64 - 1) / 2;
    if links + 1 == nodes as u64 && is_connected {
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
