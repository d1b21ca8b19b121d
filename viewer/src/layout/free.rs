//! The layouts of networks with no regular shape.

use election_topologies::Topology;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{SeedableRng, seq::SliceRandom};

use super::{Point, bounds, distances};

/// The places that a file gives, if it places most nodes. The rest go among their neighbours.
pub(super) fn by_coordinates(network: &Topology, neighbours: &[Vec<usize>]) -> Option<Vec<Point>> {
    let nodes = neighbours.len();
    let given =
        Vec::from_iter((0..nodes).map(|node| network.position(node).map(|at| Point(at.x, -at.y))));
    let known = Vec::from_iter(given.iter().copied().flatten());
    let (least, most) = bounds(&known);
    let extent = (most.0 - least.0).max(most.1 - least.1);
    let scale = 2.6 * (nodes as f64).sqrt() / extent;
    if 2 * known.len() <= nodes || !scale.is_normal() {
        return None;
    }
    let mut places =
        Vec::from_iter(given.iter().map(|at| (at.unwrap_or(known[0]) - least) * scale));
    for node in (0..nodes).filter(|&node| given[node].is_none()).cycle().take(20 * nodes) {
        let sum = neighbours[node].iter().fold(places[node], |sum, &next| sum + places[next]);
        places[node] = sum * (1.0 + neighbours[node].len() as f64).recip();
    }
    Some(spread(places))
}

/// A spring between each two nodes, as long as the path between them, relaxed in random order with
/// ever smaller steps.
pub(super) fn by_forces(neighbours: &[Vec<usize>]) -> Vec<Point> {
    const ROUNDS: i32 = 30;
    let nodes = neighbours.len();
    let apart = (nodes as f64).sqrt();
    let mut springs = Vec::new();
    for a in 0..nodes {
        let lengths = distances(neighbours, a).into_iter().take(a).enumerate();
        springs.extend(lengths.map(|(b, hops)| (a, b, hops.map_or(apart, |hops| hops as f64))));
    }
    let longest = springs.iter().map(|spring| spring.2).fold(1.0, f64::max);
    let mut places = Vec::from_iter((0..nodes).map(scattered));
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    let (first, last) = (longest * longest, 0.05);
    for round in 0..ROUNDS {
        let rate = first * (last / first).powf(f64::from(round) / f64::from(ROUNDS - 1));
        springs.shuffle(&mut rng);
        for &(a, b, length) in &springs {
            relax(&mut places, a, b, length, (rate / (length * length)).min(1.0));
        }
    }
    let (least, most) = bounds(&places);
    let scale = (2.2 * apart / (most - least).length().max(1.0)).max(1.2);
    spread(places.into_iter().map(|at| at * scale).collect())
}

/// Pushes apart the nodes that are too close to tell apart.
pub(super) fn spread(mut places: Vec<Point>) -> Vec<Point> {
    const ROOM: f64 = 1.2;
    for _ in 0..200 {
        let mut crowded = false;
        for a in 0..places.len() {
            for b in 0..a {
                let distance = (places[a] - places[b]).length();
                if distance < 0.95 * ROOM {
                    // Nodes in one spot must not all leave it the same way.
                    places[a] = places[a] + scattered(a).unit() * 0.01;
                    relax(&mut places, a, b, ROOM, 1.0);
                    crowded = true;
                }
            }
        }
        if !crowded {
            break;
        }
    }
    places
}

/// Moves `a` and `b` this `share` of the way to being `length` apart.
fn relax(places: &mut [Point], a: usize, b: usize, length: f64, share: f64) {
    let between = places[a] - places[b];
    let pull = between.unit() * ((between.length() - length) * share / 2.0);
    (places[a], places[b]) = (places[a] - pull, places[b] + pull);
}

/// A place on a sunflower's spiral.
fn scattered(node: usize) -> Point {
    Point::towards(node as f64 * 0.382) * (node as f64).sqrt()
}
