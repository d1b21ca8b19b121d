//! Stages against an independent calculation, and its known pitfalls.

use crate::common::{random_rings, run, run_plainly};
use election_ring_protocols::election_core::{Keyword, Links, Settings};
use election_ring_protocols::simulator::{Delays, Initiators, Schedule};
use election_ring_protocols::{Candidates, Protocol, Stages};

/// Each stage keeps the local minima, and the winner takes one more.
fn stages(mut ring: Vec<u64>) -> u64 {
    let mut stages = 1;
    while ring.len() > 1 {
        let at = |i: usize| ring[i % ring.len()];
        ring = (1..=ring.len()).filter(|&i| at(i) < at(i - 1).min(at(i + 1))).map(at).collect();
        stages += 1;
    }
    stages
}

fn unordered(candidates: Candidates) -> Settings {
    Settings { links: Links::Unordered, candidates, ..Settings::default() }
}

#[test]
fn the_ids_fix_the_count_under_any_schedule() {
    for (seed, ids) in random_rings() {
        for &delays in Delays::ALL {
            let schedule =
                Schedule { seed, delays, initiators: Initiators::Staggered, budget: None };
            let report = run::<Stages<_>>("ring", &ids, unordered(Candidates::All), &schedule);
            let expected = 2 * ids.len() as u64 * stages(ids.clone());
            assert_eq!((report.leader, report.messages.election()), (Some(1), expected), "{ids:?}");
        }
    }
}

#[test]
fn only_initiators_stand_in_the_minimum_initiator_form() {
    for (seed, ids) in random_rings() {
        let nodes = (0..ids.len()).step_by(3);
        let standing: Vec<_> = nodes.clone().map(|node| ids[node]).collect();
        let schedule =
            Schedule { seed, initiators: Initiators::nodes(nodes), ..Schedule::default() };
        let report = run::<Stages<_>>("ring", &ids, unordered(Candidates::Initiators), &schedule);
        assert_eq!(report.leader.as_ref(), standing.iter().min());
        assert_eq!(report.messages.election(), 2 * ids.len() as u64 * stages(standing));
    }
}

/// As printed, `[1,2,3]` costs up to 18 on unordered links, and `[1,2]` costs 7 or 8.
#[test]
fn the_printed_protocols_failing_rings_cost_the_same_every_time() {
    for (ids, expected) in [(&[1, 2, 3][..], 12), (&[1, 2], 8)] {
        for seed in 0..200 {
            let schedule = Schedule { seed, delays: Delays::HeavyTail, ..Schedule::default() };
            let report = run::<Stages<_>>("ring", ids, unordered(Candidates::All), &schedule);
            assert_eq!(
                (report.messages.election(), report.messages.notification()),
                (expected, ids.len() as u64)
            );
        }
    }
}

#[test]
fn the_worst_ids_reach_the_bound() {
    let worst = Stages::<u64>::DESCRIPTION.worst_ids.unwrap();
    assert_eq!(worst(8), [1, 5, 3, 6, 2, 7, 4, 8]);
    for n in 1..100 {
        let report = run_plainly::<Stages<_>>(&worst(n));
        assert_eq!(Some(report.messages.total()), report.bound, "n = {n}");
    }
    assert_eq!(run_plainly::<Stages<_>>(&worst(1024)).messages.election(), 22_528);
}

#[test]
fn the_reversed_order_elects_the_maximum() {
    use std::cmp::Reverse;
    let report =
        run_plainly::<Stages<_>>(&["b", "d", "a", "c"].map(|name| Reverse(name.to_owned())));
    assert_eq!(report.leader, Some(Reverse("d".to_owned())));
}

#[test]
fn messages_survive_serialisation() {
    use election_ring_protocols::{Outbox, Process};
    let mut outbox = Outbox::deterministic();
    Process::new(Stages::new(7_u64, Candidates::All)).start(&mut outbox);
    let sent: Vec<_> = outbox.drain().collect();
    assert_eq!(sent.len(), 2);
    assert_eq!(
        sent,
        postcard::from_bytes::<Vec<_>>(&postcard::to_allocvec(&sent).unwrap()).unwrap()
    );
}
