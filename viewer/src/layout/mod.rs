//! Where nodes and links go. A node is always the same size, and the picture grows to fit.

mod free;
mod geometry;
mod shapes;

use std::collections::HashMap;

use election_core::{End, Network, Port, Shape};
use election_topologies::Topology;

pub(crate) use geometry::{Curve, Point};

/// A node's radius.
pub(crate) const RADIUS: f64 = 18.0;
/// The room round the outermost nodes, for their names.
const MARGIN: Point = Point(90.0, 62.0);

pub(crate) struct Layout {
    pub size: Point,
    pub places: Vec<Point>,
    /// By node, its row in the space-time diagram.
    pub lanes: Vec<usize>,
    pub curves: Vec<Curve>,
}

impl Layout {
    pub fn new(network: &Topology, links: &[[End; 2]]) -> Self {
        let nodes = network.nodes();
        let neighbours = Vec::from_iter((0..nodes).map(|node| {
            Vec::from_iter(
                Port::all(network.degree(node)).map(|port| network.peer(End { node, port }).node),
            )
        }));
        let lanes = match network.shape() {
            Shape::Ring | Shape::DirectedRing => shapes::ring_order(&neighbours),
            _ => (0..nodes).collect(),
        };
        // Each of these keeps nodes about 1 apart, or more.
        let places =
            free::by_coordinates(network, &neighbours).unwrap_or_else(|| match network.shape() {
                Shape::Ring | Shape::DirectedRing | Shape::Complete | Shape::Chordal => {
                    shapes::circle(&lanes)
                }
                Shape::Mesh { columns, .. } | Shape::Torus { columns, .. } => {
                    shapes::grid(nodes, columns)
                }
                Shape::Hypercube => shapes::hypercube(nodes),
                Shape::Tree => free::spread(widened(shapes::radial_tree(&neighbours))),
                Shape::Irregular => widened(free::by_forces(&neighbours)),
            });
        // Few nodes leave room to read the messages between them.
        let gap = (400.0 / (nodes as f64).sqrt()).clamp(64.0, 200.0);
        let (least, most) = bounds(&places);
        let places =
            Vec::from_iter(places.iter().map(|&at| ((at - least) * gap + MARGIN).rounded()));
        let wraps = matches!(network.shape(), Shape::Torus { .. });
        let curves = curves(&places, links, wraps.then_some(gap));
        Self { size: ((most - least) * gap + MARGIN * 2.0).rounded(), places, lanes, curves }
    }
}

/// Screens and slides are wider than they are high, and so are names.
fn widened(places: Vec<Point>) -> Vec<Point> {
    places.into_iter().map(|Point(x, y)| Point(1.6 * x, y)).collect()
}

/// The corners of the box round `places`.
fn bounds(places: &[Point]) -> (Point, Point) {
    let corner = |pick: fn(f64, f64) -> f64| {
        let corner = places.iter().copied().reduce(|a, b| Point(pick(a.0, b.0), pick(a.1, b.1)));
        corner.unwrap_or_default()
    };
    (corner(f64::min), corner(f64::max))
}

/// Straight lines, except for loops, parallel links, and those that wrap round a torus.
fn curves(places: &[Point], links: &[[End; 2]], torus_gap: Option<f64>) -> Vec<Curve> {
    let pair = |[a, b]: &[End; 2]| (a.node.min(b.node), a.node.max(b.node));
    let mut parallels = HashMap::<_, Vec<usize>>::new();
    links
        .iter()
        .enumerate()
        .for_each(|(link, ends)| parallels.entry(pair(ends)).or_default().push(link));
    let curve = |(link, ends): (usize, &[End; 2])| {
        let ((low, high), [from, to]) = (pair(ends), ends.map(|end| places[end.node]));
        let siblings = &parallels[&(low, high)];
        let rank = siblings.partition_point(|&other| other < link) as f64;
        if low == high {
            let [start, top, end] = [0.1, 0.0, -0.1].map(|turn| Point::towards(rank / 2.0 + turn));
            return Curve(from + start * RADIUS, from + top * 120.0, from + end * RADIUS);
        }
        let chord = places[high] - places[low];
        let bend = match torus_gap {
            Some(gap) if chord.length() > 1.5 * gap => -0.7 * gap,
            _ => (rank - (siblings.len() - 1) as f64 / 2.0) * 0.5 * chord.length(),
        };
        let control = (from + to) * 0.5 + chord.unit().right() * bend;
        let rim = |centre: Point| (centre + (control - centre).unit() * (RADIUS + 2.0)).rounded();
        Curve(rim(from), control.rounded(), rim(to))
    };
    links.iter().enumerate().map(curve).collect()
}

/// Each node that can be reached from `root`, with the one it is reached from, nearest first.
fn breadth_first(neighbours: &[Vec<usize>], root: usize) -> Vec<(usize, usize)> {
    let mut seen = vec![false; neighbours.len()];
    seen[root] = true;
    let (mut order, mut done) = (vec![(root, root)], 0);
    while let Some(&(node, _)) = order.get(done) {
        let fresh =
            neighbours[node].iter().filter(|&&next| !std::mem::replace(&mut seen[next], true));
        order.extend(fresh.map(|&next| (next, node)));
        done += 1;
    }
    order
}

/// By node, how many links it is from `root`.
fn distances(neighbours: &[Vec<usize>], root: usize) -> Vec<Option<usize>> {
    let mut distances = vec![None; neighbours.len()];
    for (node, parent) in breadth_first(neighbours, root) {
        distances[node] = Some(distances[parent].map_or(0, |distance| distance + 1));
    }
    distances
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::link_styles::LinkStyles;

    #[test]
    fn nodes_stay_apart_and_inside_the_picture() {
        let shapes = "ring:1 ring:2 directed-ring:2 ring:200 path:1 path:9 star:40 tree:200 mesh:3x7 \
            torus:4x4 hypercube:1 hypercube:7 complete:12 chordal:16:1,4 random:200:600 random:30:400";
        for shape in shapes.split_whitespace() {
            let network = shape.parse::<Topology>().unwrap().shuffle_ports(1);
            let Layout { size, places, .. } =
                Layout::new(&network, &LinkStyles::new(&network).links);
            for (node, &at) in places.iter().enumerate() {
                assert!((0.0..size.0).contains(&at.0) && (0.0..size.1).contains(&at.1), "{shape}");
                let is_clear = |&other: &Point| (other - at).length() > 2.0 * RADIUS;
                assert!(places[..node].iter().all(is_clear), "{shape}: node {node}");
            }
        }
    }
}
