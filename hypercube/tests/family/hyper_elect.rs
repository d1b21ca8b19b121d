//! HyperElect against an independent calculation, and its known pitfalls.

use election_hypercube::HyperElect;
use election_hypercube::election_core::Candidates;
use election_hypercube::simulator::Initiators;
use election_verify::harness::{hostile, shuffled, simulator, unordered};

use crate::networks::cube;

/// A match lands in a subcube, and visits the least node of each larger subcube around that spot.
pub fn matches(ids: &[u64]) -> u64 {
    let least = |node: usize, dimensions: u32| {
        let first = node >> dimensions << dimensions;
        (first..first + (1 << dimensions)).min_by_key(|&node| ids[node]).unwrap()
    };
    let stage = |won: u32| {
        (0..ids.len()).step_by(1 << won).map(move |subcube| {
            let landing = least(subcube, won) ^ 1 << won;
            let legs = (0..won).map(|size| least(landing, size) ^ least(landing, size + 1));
            1 + u64::from(legs.map(usize::count_ones).sum::<u32>())
        })
    };
    (0..ids.len().ilog2()).flat_map(stage).sum()
}

/// The total, which must be the calculated one under each of so many schedules.
fn total(ids: &[u64], schedules: u64) -> u64 {
    let (cube, others) = (cube(ids.len().ilog2()), ids.len() as u64 - 1);
    let (mut simulator, expected) =
        (simulator::<HyperElect<_>>(&cube, ids, unordered(Candidates::All)), matches(ids));
    for seed in 0..schedules {
        let report = simulator.run(&hostile(seed, Initiators::Random)).unwrap();
        assert_eq!(report.leader, Some(1), "{ids:?}: {}", report.verdict);
        assert_eq!(
            (report.messages.election(), report.messages.notification()),
            (expected, others)
        );
    }
    expected + others
}

#[test]
fn the_ids_fix_the_count_under_any_schedule() {
    for seed in 0..90 {
        total(&shuffled(1 << (seed % 9), seed), 5);
    }
}

#[test]
fn ids_in_node_order_cost_3n_less_3() {
    for n in [1, 2, 4, 64, 1024] {
        assert_eq!(total(&Vec::from_iter(1..=n), 1), 3 * n - 3);
    }
}

/// The figures take 79 on these ids, against a bound of 77.
#[test]
fn a_loser_keeps_the_path_to_its_victor() {
    assert_eq!(total(&[15, 11, 1, 8, 5, 6, 10, 7, 9, 14, 13, 12, 16, 3, 2, 4], 20), 75);
}
