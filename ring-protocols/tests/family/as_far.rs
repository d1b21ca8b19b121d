//! The counts of AsFar and ProbAsFar, which the ids alone do not always fix.

use election_ring_protocols::election_core::Settings;
use election_ring_protocols::simulator::{Initiators, Schedule};
use election_ring_protocols::{AsFar, Candidates, ProbAsFar};
use election_verify::harness::{permutations, shuffled, unordered};

use crate::networks::{random_rings, run_plainly, run_ring};
use crate::reference;

#[test]
fn on_fifo_links_the_count_is_fixed_whoever_starts() {
    for (seed, ids) in random_rings() {
        let schedule = Schedule { seed, initiators: Initiators::Random, ..Schedule::default() };
        for shape in ["ring", "directed-ring"] {
            let report = run_ring::<AsFar<_>>(shape, &ids, Settings::default(), &schedule);
            assert_eq!(
                (report.leader, report.messages.election()),
                (Some(1), reference::as_far(&ids).1),
                "{ids:?}"
            );
            assert_eq!(report.messages.notification(), ids.len() as u64);
        }
    }
}

#[test]
fn overtaking_happens_and_only_lowers_the_count() {
    let mut lowered = 0;
    for (seed, ids) in random_rings() {
        let settings = unordered(Candidates::All);
        let report =
            run_ring::<AsFar<_>>("ring", &ids, settings, &Schedule { seed, ..Schedule::default() });
        assert!(report.messages.election() <= reference::as_far(&ids).1);
        lowered += u32::from(report.messages.election() < reference::as_far(&ids).1);
    }
    assert!(lowered > 0);
}

#[test]
fn the_mean_is_n_times_the_harmonic_number() {
    let counts = permutations(6).map(|ids| run_plainly::<AsFar<_>>(&ids).messages.election());
    // 6! orders, and 6 H(6) = 14.7.
    assert_eq!(counts.sum::<u64>(), 72 * 147);
}

#[test]
fn adjacent_ascending_initiators_reach_the_bound_past_smaller_bystanders() {
    let schedule = Schedule { initiators: Initiators::nodes([0, 1, 2]), ..Schedule::default() };
    let settings = Settings { candidates: Candidates::Initiators, ..Settings::default() };
    let report = run_ring::<AsFar<_>>("directed-ring", &[5, 6, 7, 1, 2, 3, 4], settings, &schedule);
    assert_eq!(report.leader, Some(5));
    assert_eq!((report.messages.total(), report.bound), (7 + 6 + 5 + 7, Some(25)));
}

#[test]
fn random_directions_save_about_a_fifth_of_the_mean() {
    let count = |seed| {
        let ids = shuffled(1024, seed);
        let schedule = Schedule { seed, ..Schedule::default() };
        run_ring::<ProbAsFar<_>>("ring", &ids, Settings::default(), &schedule).messages.election()
    };
    // AsFar's mean is 7,689. One run's standard deviation is about 430.
    let mean = (0..50).map(count).sum::<u64>() / 50;
    assert!((5_900..6_300).contains(&mean), "{mean}");
}
