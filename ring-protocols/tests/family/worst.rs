//! The worst arrangements, and the bounds that they reach.

use election_core::Erasable;
use election_ring_protocols::election_core::Settings;
use election_ring_protocols::*;
use election_verify::harness::{bound, network, unit_delays};

use crate::networks::{run_plainly, run_ring};

fn worst<P: Erasable + Protocol>(n: usize) -> Vec<u64> {
    let ids = P::DESCRIPTION.worst_ids.unwrap()(n);
    let mut sorted = ids.clone();
    sorted.sort_unstable();
    assert!(sorted.into_iter().eq(1..=n as u64), "{ids:?}");
    ids
}

/// The worst ids reach the bound at every small size, and cost `at_1024` election messages there.
fn assert_tight<P: Erasable + Protocol<Id = u64>>(at_1024: u64) {
    for n in 1..100 {
        let report = run_plainly::<P>(&worst::<P>(n));
        assert_eq!(Some(report.messages.total()), report.bound, "n = {n}");
    }
    assert_eq!(run_plainly::<P>(&worst::<P>(1024)).messages.election(), at_1024);
}

#[test]
fn the_worst_ids_reach_the_bound() {
    assert_tight::<AllTheWay<_>>(1_048_576);
    assert_tight::<AsFar<_>>(524_800);
    assert_tight::<Stages<_>>(22_528);
    assert_tight::<UniStages<_>>(21_504);
    assert_tight::<Alternate<_>>(15_360);
    assert_tight::<UniAlternate<_>>(15_360);
    assert_tight::<MinMax<_>>(15_360);
    assert_tight::<BiMinMax<_>>(15_360);
}

#[test]
fn stages_star_reaches_the_bound_when_nothing_comes_early() {
    let ids = worst::<StagesStar<u64>>(1024);
    let report = run_ring::<StagesStar<_>>("ring", &ids, Settings::default(), &unit_delays());
    assert_eq!((report.messages.total(), report.bound), (23_552, Some(23_552)));
}

#[test]
fn the_worst_ids_for_feedback_force_the_most_stages() {
    for n in 1..200 {
        let ids = worst::<StagesFeedback<u64>>(n);
        let report =
            run_ring::<StagesFeedback<_>>("ring", &ids, Settings::default(), &unit_delays());
        // Of the bound's 3n a stage, 2n are ids.
        let ids_sent = report.messages.by_kind().next();
        assert_eq!(ids_sent, Some(("election", report.bound.unwrap() / 3 * 2)), "n = {n}");
    }
}

#[test]
fn small_worst_cases_are_as_documented() {
    assert_eq!(worst::<Stages<u64>>(8), [1, 5, 3, 6, 2, 7, 4, 8]);
    assert_eq!(worst::<StagesFeedback<u64>>(9), [1, 4, 5, 2, 6, 7, 3, 8, 9]);
    assert_eq!(worst::<Alternate<u64>>(8), [1, 6, 3, 7, 4, 2, 8, 5]);
    assert_eq!(worst::<MinMax<u64>>(8), [4, 6, 2, 5, 7, 3, 8, 1]);
}

#[test]
fn bounds_that_no_known_arrangement_reaches() {
    let ids: Vec<u64> = (1..=1024).collect();
    assert_eq!(run_plainly::<Control<_>>(&ids).bound, Some(58_062 + 1024));
    assert_eq!(run_plainly::<StagesFeedback<_>>(&ids).bound, Some(20_480 + 1024));
    assert_eq!(run_plainly::<MinMaxPlus<_>>(&ids).bound, Some(13_896 + 1024));
}

/// Doubling n adds the constant of n log₂ n to the bound for each node.
#[test]
fn controls_bound_tends_to_7_n_log_n_with_doubling_distances() {
    let per_node = |n: u32| {
        let ring = network(format!("ring:{n}"));
        bound::<Control<_>>(&ring, Settings::default()) as f64 / f64::from(n)
    };
    assert!((6.99..7.0).contains(&(per_node(1 << 20) - per_node(1 << 19))));
}
