//! AsFar against an independent calculation, and its known pitfalls.

use crate::common::{permutations, random_rings, run, run_plainly};
use election_ring_protocols::election_core::{Links, Settings};
use election_ring_protocols::simulator::{Initiators, Schedule};
use election_ring_protocols::{AsFar, Candidates, Protocol};

/// Each id pays the distance to the next smaller one, and the smallest a whole lap.
fn messages(ids: &[u64]) -> u64 {
    let n = ids.len();
    (0..n).map(|i| (1..n).find(|d| ids[(i + d) % n] < ids[i]).unwrap_or(n) as u64).sum()
}

fn minimum_initiator() -> Settings {
    Settings { candidates: Candidates::Initiators, ..Settings::default() }
}

#[test]
fn on_fifo_links_the_count_is_fixed_whoever_starts() {
    for (seed, ids) in random_rings() {
        let schedule = Schedule { seed, initiators: Initiators::Random, ..Schedule::default() };
        for shape in ["ring", "directed-ring"] {
            let report = run::<AsFar<_>>(shape, &ids, Settings::default(), &schedule);
            assert_eq!(
                (report.leader, report.messages.election()),
                (Some(1), messages(&ids)),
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
        let settings = Settings { links: Links::Unordered, ..Settings::default() };
        let report =
            run::<AsFar<_>>("ring", &ids, settings, &Schedule { seed, ..Schedule::default() });
        assert!(report.messages.election() <= messages(&ids));
        lowered += u32::from(report.messages.election() < messages(&ids));
    }
    assert!(lowered > 0);
}

#[test]
fn the_mean_is_n_times_the_harmonic_number() {
    let counts =
        permutations(6).into_iter().map(|ids| run_plainly::<AsFar<_>>(&ids).messages.election());
    // 6! orders, and 6 H(6) = 14.7.
    assert_eq!(counts.sum::<u64>(), 72 * 147);
}

#[test]
fn the_worst_ids_reach_the_bound() {
    let report = run_plainly::<AsFar<_>>(&AsFar::<u64>::DESCRIPTION.worst_ids.unwrap()(1024));
    assert_eq!((report.messages.total(), report.bound), (525_824, Some(525_824)));
}

#[test]
fn adjacent_ascending_initiators_reach_the_bound_past_smaller_bystanders() {
    let schedule = Schedule { initiators: Initiators::nodes([0, 1, 2]), ..Schedule::default() };
    let report =
        run::<AsFar<_>>("directed-ring", &[5, 6, 7, 1, 2, 3, 4], minimum_initiator(), &schedule);
    assert_eq!(report.leader, Some(5));
    assert_eq!((report.messages.total(), report.bound), (7 + 6 + 5 + 7, Some(25)));
}
