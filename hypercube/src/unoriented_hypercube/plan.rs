//! The regions and the code that a cube of so many dimensions uses, and what they cost.

use core::iter::successors;

use super::wave::Region;

/// The region of each near stage: the smallest with at least 2, 3, 5, 8, 14, ... nodes, for as long
/// as that goal is at most a quarter of the cube.
pub(super) fn near_regions(dimensions: u8) -> impl Iterator<Item = Region> {
    let goals = successors(Some(2_u64), |goal| Some(goal * 7 / 4));
    goals.take_while(move |goal| 4 * goal <= 1 << dimensions).map(move |goal| {
        let mut region =
            Region { ports: (goal - 1).min(dimensions.into()) as u8, inner: 0, radius: 0 };
        while nodes(region) < goal {
            region.inner += 1;
        }
        region
    })
}

/// The cheapest region that comes within its own radius of every node.
pub(super) fn last_region(dimensions: u8) -> Region {
    let region =
        |radius| Region { ports: dimensions, inner: dimensions.saturating_sub(radius + 1), radius };
    (1..dimensions).map(region).min_by_key(|&region| sends(region)).unwrap_or(region(1))
}

/// How many ports the announcement labels: the cheapest length of a Hamming code.
pub(super) fn labels(dimensions: u8) -> u8 {
    let lengths = [1, 3, 7, 15, 31].into_iter().filter(|&labels| labels <= dimensions);
    lengths.min_by_key(|&labels| announcement(dimensions, labels)).unwrap_or(0)
}

/// How many steps take the labels to every word of their code.
pub(super) fn steps(labels: u8) -> u64 {
    3 * (words(labels) - 1)
}

fn words(labels: u8) -> u64 {
    (1 << labels) / (u64::from(labels) + 1)
}

/// How many nodes a region without a ball has.
fn nodes(Region { ports, inner, .. }: Region) -> u64 {
    u64::from(ports - inner + 1) << inner
}

/// How many messages a wave takes to cover a region: each node of the subcube or inside the ball
/// sends on every port that leads outwards.
fn sends(Region { ports, inner, radius }: Region) -> u64 {
    let senders = |distance| choose(if distance < radius { ports } else { inner }, distance);
    (0..ports).map(|distance| senders(distance) * u64::from(ports - distance)).sum()
}

fn choose(from: u8, count: u8) -> u64 {
    (0..count).fold(1, |ways, i| ways * u64::from(from.saturating_sub(i)) / (u64::from(i) + 1))
}

/// The exact cost of the announcement.
fn announcement(dimensions: u8, labels: u8) -> u64 {
    let wave = sends(Region { ports: dimensions, inner: dimensions - labels, radius: 0 });
    let step =
        u64::from(dimensions) + u64::from(labels.saturating_sub(1)) * (u64::from(dimensions) + 1);
    words(labels) * wave + steps(labels) * step
}

/// The most messages that an election with so many `candidates` takes.
pub(super) fn most_messages(dimensions: u8, mut candidates: u64) -> u64 {
    let mut total = announcement(dimensions, labels(dimensions));
    for region in near_regions(dimensions) {
        // A wave and its echoes; then a duel, a duel back and an answer, each across two regions.
        total += candidates * (2 * sends(region) + 6 * (u64::from(region.inner) + 1));
        // So many regions fit without touching. Any other survivor has spent a rival.
        let apart = (1 << dimensions) / nodes(region);
        candidates = candidates.min((candidates + apart) / 2);
    }
    // A wave and its grants; and from each node that it takes over, a kill and the reply.
    let claims = sends(last_region(dimensions));
    total + candidates * (2 * claims + 2 * u64::from(dimensions) * (claims + 1))
}
