//! The torus protocols against independent figures, and their known pitfalls.

use election_mesh_torus::election_core::{Network, Settings};
use election_mesh_torus::simulator::Initiators;
use election_mesh_torus::{MarkBoundary, UnorientedTorus};
use election_verify::harness::{bound, shuffled};

use crate::networks::{grid, run_hostile};

/// A lone candidate walks round every square up to the first that is larger than the torus.
fn cost_of_one_candidate(a: u64, b: u64) -> u64 {
    let sides = (1..).map(|stage| 1.1795_f64.powi(stage).ceil() as u64);
    let walk = |side: u64| 2 * ((side - 1).min(a) + (side - 1).min(b));
    sides.take_while(|&side| side <= a.max(b)).map(walk).sum::<u64>() + (a + b) + (a * b - 1)
}

/// 3 x 12 wraps one way long before the other, and a side of 4 hides one pair of opposite ports.
const SIZES: [(u64, u64); 11] =
    [(3, 3), (3, 4), (4, 3), (3, 5), (4, 5), (5, 5), (3, 12), (12, 3), (4, 17), (8, 8), (7, 30)];

#[test]
fn one_candidate_costs_the_same_with_a_compass_or_a_handrail() {
    assert_eq!([4, 16, 64].map(|side| cost_of_one_candidate(side, side)), [79, 603, 5787]);
    for ((a, b), seed) in SIZES.into_iter().cycle().zip(0..110) {
        let torus = grid("torus", a, b);
        let (ids, start) = (shuffled(torus.nodes(), seed), (seed % (a * b)) as usize);
        let oriented =
            run_hostile::<MarkBoundary<_>>(&torus, &ids, Initiators::nodes([start]), seed);
        let torus = torus.shuffle_ports(seed);
        let guided =
            run_hostile::<UnorientedTorus<_>>(&torus, &ids, Initiators::nodes([start]), seed);
        assert_eq!([oriented.leader, guided.leader], [Some(ids[start]); 2]);
        assert_eq!(oriented.messages.total(), cost_of_one_candidate(a, b));
        assert_eq!(guided.messages.total(), cost_of_one_candidate(a, b) + 16 * a * b);
    }
}

#[test]
fn reports_never_outnumber_markings_and_each_node_hears_once() {
    for ((a, b), seed) in SIZES.into_iter().cycle().zip(0..330) {
        let torus = grid("torus", a, b);
        let ids = shuffled(torus.nodes(), seed);
        for report in [
            run_hostile::<MarkBoundary<_>>(&torus, &ids, Initiators::Random, seed),
            run_hostile::<UnorientedTorus<_>>(
                &torus.shuffle_ports(seed),
                &ids,
                Initiators::Random,
                seed,
            ),
        ] {
            let count = |name| report.messages.by_kind().find(|kind| kind.0 == name).unwrap().1;
            assert!(count("seen") <= count("mark"));
            assert_eq!(count("notify"), a * b - 1);
        }
    }
}

#[test]
fn the_bound_on_a_square_is_at_most_56n() {
    let bound = |side| bound::<MarkBoundary<_>>(&grid("torus", side, side), Settings::default());
    assert_eq!([4, 5, 6, 8, 16, 64].map(bound), [479, 748, 1307, 2591, 11_831, 214_991]);
    assert!((3..150).all(|side| bound(side) <= 56 * side * side));
}

#[test]
fn a_random_run_takes_about_8n() {
    let torus = grid("torus", 64, 64);
    let report =
        run_hostile::<MarkBoundary<_>>(&torus, &shuffled(torus.nodes(), 0), Initiators::All, 0);
    assert!((7 * 4096..9 * 4096).contains(&report.messages.total()), "{:?}", report.messages);
}

#[test]
fn the_four_by_four_torus_elects_its_minimum_in_384_messages() {
    for seed in 0..50 {
        let torus = grid("torus", 4, 4).shuffle_ports(seed);
        let ids = shuffled(torus.nodes(), seed);
        let report = run_hostile::<UnorientedTorus<_>>(&torus, &ids, Initiators::Random, seed);
        assert_eq!(
            (report.leader, report.messages.total(), report.bound),
            (Some(1), 384, Some(384))
        );
    }
}
