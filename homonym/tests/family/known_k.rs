//! U_k, A_k and B_k within their classes.

use election_homonym::election_core::{Election, Size, Verdict};
use election_homonym::simulator::{Initiators, Recording, Replay, Report, Schedule};
use election_homonym::topologies::Ids;
use election_homonym::{HomonymA, HomonymB, HomonymU};
use election_verify::harness::{told, unit_delays};

use crate::networks::{Tested, ring, rings, run, run_cleanly, simulator};
use crate::reference::{decision_length, lyndon, multiplicity, phases, smallest_unique};

/// The winner, the messages and the time.
type Figures = (usize, u64, u64);

fn figures<P: Tested>(labels: &[u64], k: u64) -> Figures {
    let report = run_cleanly::<P>(labels, told(&[("k", k)]), &unit_delays());
    let Verdict::Elected(winner) = report.verdict else { panic!("{labels:?}: {}", report.verdict) };
    (winner, report.messages.total(), report.time)
}

/// Each ring with its true k and a larger one, and the node that `winner` expects.
fn cases(winner: fn(&[u64]) -> Option<usize>) -> impl Iterator<Item = (Vec<u64>, u64, usize)> {
    let in_class = rings().filter_map(move |labels| Some((winner(&labels)?, labels)));
    in_class.flat_map(|(winner, labels)| {
        [0, 1].map(|slack| (labels.clone(), multiplicity(&labels) + slack, winner))
    })
}

#[test]
fn the_test_vectors() {
    let vectors: [(&[u64], u64, [Figures; 3]); 6] = [
        (&[0], 1, [(0, 3, 3), (0, 3, 3), (0, 3, 3)]),
        (&[0, 1, 2, 3], 1, [(0, 36, 12), (0, 42, 12), (0, 42, 36)]),
        (&[3, 2, 1, 0], 1, [(3, 36, 12), (3, 42, 12), (3, 39, 36)]),
        (&[1, 1, 2], 2, [(2, 19, 12), (1, 24, 9), (1, 32, 25)]),
        (&[2, 1, 1, 3], 2, [(0, 33, 16), (2, 42, 12), (2, 55, 45)]),
        (&[1, 3, 1, 2, 1], 3, [(3, 47, 25), (0, 65, 15), (0, 110, 91)]),
    ];
    let [u, a, b] = [figures::<HomonymU<_>>, figures::<HomonymA<_>>, figures::<HomonymB<_>>];
    for (labels, k, expected) in vectors {
        assert_eq!([u, a, b].map(|protocol| protocol(labels, k)), expected, "{labels:?}");
    }
    assert_eq!([a, b].map(|protocol| protocol(&[1, 2, 1, 2, 2], 3)), [(2, 70, 16), (2, 151, 125)]);
}

#[test]
fn u_elects_the_smallest_unique_label_in_k_plus_two_laps() {
    for (labels, k, expected) in cases(smallest_unique) {
        let (winner, _, time) = figures::<HomonymU<_>>(&labels, k);
        assert_eq!((winner, time), (expected, (k + 2) * labels.len() as u64), "{labels:?}");
    }
}

#[test]
fn the_costs_of_a_follow_from_how_far_the_winner_reads() {
    for (labels, k, winner) in cases(lyndon) {
        let (n, m) = (labels.len() as u64, decision_length(&labels, winner, k));
        let expected = (winner, n * m + n * (n - 1) / 2, m - 1 + n);
        assert_eq!(figures::<HomonymA<_>>(&labels, k), expected, "{labels:?}");
    }
}

#[test]
fn the_costs_of_b_follow_from_its_phases() {
    for (labels, k, winner) in cases(lyndon) {
        let report = run_cleanly::<HomonymB<_>>(&labels, told(&[("k", k)]), &unit_delays());
        let (n, phases) = (labels.len() as u64, phases(&labels, winner, k));
        assert_eq!(report.verdict, Verdict::Elected(winner), "{labels:?}");
        assert_eq!(report.messages.by_kind().nth(1), Some(("shift", phases * n)), "{labels:?}");
        let laps = phases * (k + 1) * n + n;
        assert!((n - 1..=n * (n - 1) / 2).contains(&(report.messages.total() - laps)));
        assert!(report.time <= laps, "{labels:?}");
    }
}

/// The rings on which a rule that is off by one, or left out, elects two nodes or none.
#[test]
fn the_rings_that_catch_near_misses() {
    let winners = |labels: &[u64], k| {
        [figures::<HomonymU<_>>, figures::<HomonymA<_>>, figures::<HomonymB<_>>]
            .map(|protocol| protocol(labels, k).0)
    };
    // U_k deciding at k - 1; B_k keeping back the value that retired a node.
    assert_eq!(winners(&[0, 1], 1), [0, 0, 0]);
    // U_k comparing labels at counter 0; B_k relaying a shift unchanged, or with `outer` one short.
    assert_eq!(winners(&[0, 0, 1], 2), [2, 1, 1]);
    // B_k with `inner` one short.
    assert_eq!(winners(&[0, 1, 1], 2), [0, 0, 0]);
    // A_k deciding at k + 1 copies.
    assert_eq!(winners(&[0, 0, 0, 1], 3), [3, 2, 2]);
}

/// The slides' tables allow U_k only O(kn) messages, and A_k only O(n² + kn).
#[test]
fn the_worst_ids_reach_the_bounds() {
    fn worst<P: Tested>() -> (u64, u64) {
        let report = run::<P>(&P::DESCRIPTION.worst_ids.unwrap()(50), told(&[("k", 4)]));
        assert_eq!(Some(report.messages.total()), report.bound);
        (report.messages.total(), report.time)
    }
    assert_eq!(worst::<HomonymU<_>>(), (2 * 2500 + 4 * 50, 6 * 50));
    assert_eq!(worst::<HomonymA<_>>(), (8 * 2500 + 1275, 9 * 50));
    assert_eq!(worst::<HomonymB<_>>(), (20 * 2500 + 1275, 20 * 2500 + 50));
}

#[test]
fn the_largest_k_saturates_the_bound() {
    let (ring, settings) = (ring(3), told(&[("k", u32::MAX.into())]));
    let election = Election::<HomonymB<_>>::with_settings(&ring, [1, 2, 3], settings).unwrap();
    assert_eq!(election.bound(3), Some(u64::MAX));
}

#[test]
fn the_schedule_changes_neither_winner_nor_count() {
    fn holds<P: Tested>() {
        for (seed, (labels, k, _)) in (0..).zip(cases(smallest_unique).step_by(7)) {
            let schedule = Schedule { seed, initiators: Initiators::Random, ..Schedule::default() };
            let late = run_cleanly::<P>(&labels, told(&[("k", k)]), &schedule);
            let prompt = run::<P>(&labels, told(&[("k", k)]));
            assert_eq!((late.verdict, late.messages), (prompt.verdict, prompt.messages));
        }
    }
    holds::<HomonymU<_>>();
    holds::<HomonymA<_>>();
    holds::<HomonymB<_>>();
}

/// The messages that one node sends, each with its time.
type Sends<M> = Vec<(u64, M)>;

/// What each node sends at unit delays, and the time at which the leader decides.
fn history<P: Tested>(labels: &[u64], k: u64) -> (Vec<Sends<P::Message>>, u64) {
    let (ring, mut recording) = (ring(labels.len()), Recording::default());
    let mut simulator = simulator::<P>(&ring, labels, told(&[("k", k)]));
    assert!(simulator.record(&unit_delays(), &mut recording).unwrap().verdict.is_success());
    let (mut sends, mut decision) = (vec![vec![]; labels.len()], None);
    let played = Replay::new(simulator.election()).play(&recording, |event| {
        decision = decision.or(event.decided().map(|_| event.time));
        sends[event.step.node]
            .extend(event.messages().map(|(.., it)| (event.time, it.get::<P::Message>().clone())));
    });
    played.unwrap();
    (sends, decision.unwrap())
}

/// Until time j, node j of R(n,k) acts as node j mod n of the small ring. So a protocol that
/// decided there before 1 + (k-2)n would elect twice.
#[test]
fn no_protocol_decides_before_the_lower_bound() {
    fn holds<P: Tested>(n: usize, k: usize) {
        let fooling: Ids = format!("lower-bound:{k}").parse().unwrap();
        let labels = fooling.assign(k * n + 1, 0, None).unwrap();
        let (small, decision) = history::<P>(&labels[..n], k as u64);
        assert!(decision > ((k - 2) * n) as u64, "{} at n={n}, k={k}", P::DESCRIPTION.name);
        let (large, _) = history::<P>(&labels, k as u64);
        for j in 0..k * n {
            let early = |&&(time, _): &&(u64, P::Message)| time <= j as u64;
            assert!(large[j].iter().filter(early).eq(small[j % n].iter().filter(early)));
        }
    }
    for (n, k) in (1..=6).flat_map(|n| (2..=6).map(move |k| (n, k))) {
        holds::<HomonymU<_>>(n, k);
        holds::<HomonymA<_>>(n, k);
        holds::<HomonymB<_>>(n, k);
    }
}

#[test]
fn a_buys_time_with_memory() {
    let (n, k, b) = (100, 3, 7);
    let labels = Vec::from_iter(1..=n);
    let [u, fast, small]: [Report<_>; 3] =
        [run::<HomonymU<_>>, run::<HomonymA<_>>, run::<HomonymB<_>>]
            .map(|protocol| protocol(&labels, told(&[("k", k)])));
    assert_eq!(u.memory, Some(Size { ids: 2, bits: 2 + 3 }));
    assert_eq!(small.memory, Some(Size { ids: 2, bits: 2 * 2 + 3 }));
    // The word and the tallies' labels; 3 bits for each tally, 10 for the length, and the mode.
    assert_eq!(fast.memory, Some(Size { ids: 2 * n + 1, bits: 3 * n + 10 + 3 }));
    assert!(fast.memory.unwrap().in_bits(b) <= (2 * k + 1) * n * b + 2 * b + 3);
    assert_eq!((fast.time, small.time), (700, 120_100));
}

#[test]
fn a_tally_of_a_has_room_for_2k() {
    // Five tallies of up to 16, the 80 labels read, and the mode.
    let report = run::<HomonymA<_>>(&[1, 2, 3, 4, 5], told(&[("k", 8)]));
    assert_eq!(report.memory.map(|memory| memory.bits), Some(5 * 5 + 7 + 3));
}
