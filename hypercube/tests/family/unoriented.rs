//! The unoriented hypercube against independent figures, and its rarer paths.

use std::collections::BTreeSet;

use election_hypercube::election_core::{Candidates, Settings};
use election_hypercube::simulator::{Initiators, Report, simulate};
use election_hypercube::topologies::Topology;
use election_hypercube::{Protocol, UnorientedHypercube};
use election_universal::MegaMerger;
use election_verify::harness::{self, bound, hostile, shuffled, unordered};

use crate::networks::cube;

fn run(dimensions: u32, initiators: Initiators, seed: u64) -> Report<u64> {
    let (cube, ids) = (cube(dimensions).shuffle_ports(seed), shuffled(1 << dimensions, seed));
    let (settings, schedule) = (unordered(Candidates::Initiators), hostile(seed, initiators));
    harness::run::<UnorientedHypercube<_>>(&cube, &ids, settings, &schedule)
}

#[test]
fn one_initiator_costs_the_same_on_any_ports() {
    for (dimensions, expected) in [(4, 50), (8, 1042), (12, 17_370)] {
        for seed in 0..5 {
            assert_eq!(run(dimensions, Initiators::nodes([3]), seed).messages.total(), expected);
        }
    }
}

/// Three labels are carried from 7 dimensions up, and seven from 13.
#[test]
fn the_announcement_costs_its_waves_and_steps() {
    for (d, a) in [(2, 1), (6, 1), (7, 3), (12, 3), (13, 7), (14, 7)] {
        let (words, step) = ((1 << a) / (a + 1), d + (a - 1) * (d + 1));
        let expected = words * ((d + a) << (d - a - 1)) + 3 * (words - 1) * step;
        assert_eq!(run(d as u32, Initiators::nodes([0]), d).messages.notification(), expected);
    }
}

#[test]
fn the_bound_for_each_node_is_as_calculated() {
    let bound = |dimensions: u32| {
        let bound = bound::<UnorientedHypercube<_>>(&cube(dimensions), Settings::default());
        (bound as f64 / f64::from(1 << dimensions)).round() as u64
    };
    assert_eq!([4, 6, 8, 10, 12, 14].map(bound), [81, 140, 260, 275, 400, 378]);
}

/// On average. A single run with several finalists can take a little more than half.
#[test]
fn twelve_dimensions_take_under_half_of_mega_mergers_messages() {
    fn total<P: Protocol<Id = u64>>(cube: &Topology) -> u64 {
        let reports = (0..8).map(|seed| simulate::<P>(cube, shuffled(1 << 12, seed)).unwrap());
        reports
            .inspect(|report| assert!(report.verdict.is_success()))
            .map(|report| report.messages.total())
            .sum()
    }
    for cube in [cube(12), cube(12).shuffle_ports(0)] {
        assert!(2 * total::<UnorientedHypercube<_>>(&cube) <= total::<MegaMerger<_>>(&cube));
    }
}

/// The property suite stops at five dimensions, where there are few stages and no steps.
#[test]
fn larger_cubes_elect_and_use_every_kind_of_message() {
    let mut kinds = BTreeSet::new();
    for seed in 0..120 {
        let initiators = [Initiators::All, Initiators::Random, Initiators::Staggered];
        let report = run(6 + seed as u32 % 4, initiators[seed as usize % 3].clone(), seed);
        kinds.extend(report.messages.by_kind().filter(|kind| kind.1 > 0).map(|kind| kind.0));
    }
    assert_eq!(kinds.len(), 9, "{kinds:?}");
}
