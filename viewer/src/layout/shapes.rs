//! The layouts of regular shapes.

use super::{Point, breadth_first, distances};

/// By node, its place on the way round a ring from node 0.
pub(super) fn ring_order(neighbours: &[Vec<usize>]) -> Vec<usize> {
    let mut order = vec![None; neighbours.len()];
    let mut next = Some(0);
    for place in 0..neighbours.len() {
        let Some(node) = next else { break };
        order[node] = Some(place);
        next = neighbours[node].iter().copied().filter(|&next| order[next].is_none()).min();
    }
    order.into_iter().flatten().collect()
}

/// Clockwise from the top, in the given order. Two nodes lie side by side.
pub(super) fn circle(order: &[usize]) -> Vec<Point> {
    let nodes = order.len().max(2) as f64;
    let radius = (0.5 / (std::f64::consts::PI / nodes).sin()).max(0.8);
    let start = if order.len() > 2 { 0.25 } else { 0.0 };
    order.iter().map(|&place| Point::towards(start + place as f64 / nodes) * radius).collect()
}

/// Row 0 is at the bottom, so that north is up.
pub(super) fn grid(nodes: usize, columns: usize) -> Vec<Point> {
    (0..nodes)
        .map(|node| Point((node % columns) as f64 * 1.4, (node / columns) as f64 * -1.1))
        .collect()
}

/// A cube in perspective. Each further dimension sets a copy beside or below all that came before.
pub(super) fn hypercube(nodes: usize) -> Vec<Point> {
    let shift = |dimension: u32| match dimension {
        0 => Point(2.0, 0.0),
        1 => Point(0.0, 1.8),
        2 => Point(0.9, -0.65),
        _ => {
            let direction = if dimension % 2 == 1 { Point(4.2, 0.45) } else { Point(0.4, 3.7) };
            direction * 2.15_f64.powi((dimension as i32 - 3) / 2)
        }
    };
    let place = |node: usize| {
        let dimensions = (0..nodes.ilog2()).filter(|bit| node >> bit & 1 == 1);
        dimensions.fold(Point::default(), |at, dimension| at + shift(dimension))
    };
    (0..nodes).map(place).collect()
}

/// Rings round the tree's centre. Each subtree gets an angle in proportion to its leaves.
pub(super) fn radial_tree(neighbours: &[Vec<usize>]) -> Vec<Point> {
    let nodes = neighbours.len();
    let height = |&root: &usize| distances(neighbours, root).into_iter().max();
    let centre = (0..nodes).min_by_key(height).unwrap_or(0);
    let (order, depths) = (breadth_first(neighbours, centre), distances(neighbours, centre));
    let mut leaves = vec![0.0_f64; nodes];
    for &(node, parent) in order[1..].iter().rev() {
        leaves[node] = leaves[node].max(1.0);
        leaves[parent] += leaves[node];
    }
    let height = height(&centre).flatten().unwrap_or(0).max(1) as f64;
    let step = (leaves[centre] / (5.0 * height)).max(1.1);
    // By node, the first leaf's worth of its angle that no child has yet.
    let (mut free, mut places) = (vec![-0.5; nodes], vec![Point::default(); nodes]);
    for &(node, parent) in &order[1..] {
        free[node] = free[parent];
        free[parent] += leaves[node];
        let turns = (free[node] + leaves[node] / 2.0) / leaves[centre];
        places[node] = Point::towards(turns) * (step * depths[node].unwrap_or(0) as f64);
    }
    places
}
