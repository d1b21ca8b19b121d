//! Kelect and the chordal ring protocol against an independent calculation, and their pitfalls.

use election_complete_chordal::election_core::{
    Election, Erasable, Failure, Network, Settings, Verdict,
};
use election_complete_chordal::simulator::{Initiators, Schedule};
use election_complete_chordal::topologies::Topology;
use election_complete_chordal::{
    Candidates, ChordalElect, Kelect, Outbox, Port, Process, Protocol,
};
use election_verify::harness::{
    ascending, bound, forced, hostile, run, shuffled, simulator, unordered,
};

use crate::networks::{chordal, complete, double_cube, every_chord_set};

/// The length of the route that always takes the longest of the ascending `chords` that fits.
fn hops(mut distance: usize, chords: &[usize]) -> u64 {
    let mut hops = 0;
    for chord in chords.iter().rev() {
        (hops, distance) = (hops + distance / chord, distance % chord);
    }
    hops as u64
}

/// The winner and the election's messages, when the nodes `standing` are the candidates.
fn calculate(ids: &[u64], chords: &[usize], mut standing: Vec<usize>) -> (Option<u64>, u64) {
    let (n, mut messages) = (ids.len(), 0);
    let mut ring = Vec::from_iter(0..n);
    loop {
        let gaps = (0..ring.len()).map(|i| (ring[(i + 1) % ring.len()] + n - ring[i]) % n);
        messages += 2 * gaps.map(|gap| hops(gap, chords)).sum::<u64>();
        if let [winner] = standing[..] {
            return (Some(ids[winner]), messages);
        }
        ring = standing;
        let at = |i: usize| ring[i % ring.len()];
        let survives = |&i: &usize| ids[at(i)] < ids[at(i - 1)].min(ids[at(i + 1)]);
        standing = (1..=ring.len()).filter(survives).map(at).collect();
        standing.sort_unstable();
    }
}

/// Holds hostile runs of both forms to the calculation.
fn agrees<P: Erasable + Protocol<Id = u64>>(network: &Topology, chords: &[usize], seeds: u64) {
    let n = network.nodes();
    for seed in 0..seeds {
        let ids = shuffled(n, seed);
        let some = Vec::from_iter((0..n).step_by(1 + seed as usize % 4));
        for (form, initiators, standing) in [
            (Candidates::All, Initiators::Random, Vec::from_iter(0..n)),
            (Candidates::Initiators, Initiators::nodes(some.clone()), some),
        ] {
            let report = run::<P>(network, &ids, unordered(form), &hostile(seed, initiators));
            let expected = calculate(&ids, chords, standing);
            assert_eq!((report.leader, report.messages.election()), expected, "{chords:?} {ids:?}");
            assert_eq!(report.messages.notification(), n as u64 - 1);
        }
    }
}

/// The largest ring that each stage can have.
fn largest_rings(n: usize) -> impl Iterator<Item = usize> {
    [n].into_iter().chain((0..n.ilog2()).map(move |stage| n >> stage))
}

#[test]
fn the_ids_fix_the_count_on_complete_graphs() {
    for n in 1..=50 {
        let chords = Vec::from_iter(1..n);
        agrees::<Kelect<_>>(&complete(n), &chords, 10);
        agrees::<ChordalElect<_>>(&complete(n), &chords, 10);
    }
}

/// These include the rings on which labels coincide, such as 4 and -4 of 8, or 4 and -2 of 6.
#[test]
fn the_ids_fix_the_count_with_any_chords() {
    for (n, chords) in every_chord_set(10).chain([(70, vec![1, 3, 4, 25]), (64, vec![1, 60])]) {
        agrees::<ChordalElect<_>>(&chordal(n, &chords), &chords, 5);
    }
    for (network, chords) in (1..=70).map(double_cube) {
        agrees::<ChordalElect<_>>(&network, &chords, 5);
    }
}

#[test]
fn the_worst_ids_reach_kelects_bound() {
    let worst = Kelect::<u64>::DESCRIPTION.worst_ids.unwrap();
    for n in 2..200_u64 {
        let (network, ids) = (complete(n as usize), worst(n as usize));
        let report = run::<Kelect<_>>(&network, &ids, Settings::default(), &Schedule::default());
        let total = report.messages.total();
        assert_eq!((total, report.bound), (7 * n - 2 * u64::from(n.count_ones()) - 3, Some(total)));
        assert_eq!(total < 8 * n - 12, n > 5, "the printed bound fails up to n = 5");
    }
}

/// Tries every way of cutting the ring into gaps.
#[test]
fn the_chordal_bound_takes_the_worst_gaps_of_each_stage() {
    for (n, chords) in every_chord_set(11) {
        // By r and then by length: the most hops across r gaps of at most that length in all.
        let mut most = vec![vec![0; n + 1]];
        for r in 1..=n {
            let best = |length| {
                (0..=length).map(|gap| hops(gap, &chords) + most[r - 1][length - gap]).max()
            };
            most.push((0..=n).filter_map(best).collect());
        }
        let expected = 2 * largest_rings(n).map(|r| most[r][n]).sum::<u64>() + n as u64 - 1;
        let found = bound::<ChordalElect<_>>(&chordal(n, &chords), Settings::default());
        assert_eq!(found, expected, "{n} {chords:?}");
    }
}

#[test]
fn the_chordal_bound_has_its_closed_forms() {
    let bound = |network| bound::<ChordalElect<_>>(&network, Settings::default());
    for n in (2..200).chain([4096, 100_000]) {
        for t in (1..n).take(9) {
            let hops: usize = largest_rings(n).map(|r| r + (n - r) / t).sum();
            assert_eq!(bound(chordal(n, &Vec::from_iter(1..=t))), (2 * hops + n - 1) as u64);
        }
        let hops = largest_rings(n).map(|r| r as f64 * (1.0 + n as f64 / r as f64).log2());
        let limit = 2.0 * hops.sum::<f64>() + (n - 1) as f64;
        assert!(bound(double_cube(n).0) as f64 <= limit && limit < 10.0 * n as f64);
    }
}

#[test]
fn the_plain_constructors_make_the_same_nodes() {
    for (n, chords) in every_chord_set(8).chain([(1, vec![])]) {
        let network = if n == 1 { complete(1) } else { chordal(n, &chords) };
        let election = Election::<ChordalElect<_>>::new(&network, ascending(&network)).unwrap();
        let longer: Vec<_> = chords.iter().skip(1).rev().map(|&chord| chord as u32).collect();
        assert_eq!(election.entity(0), ChordalElect::new(1, n as u32, &longer, Candidates::All));
    }
    let network = complete(3);
    let election = Election::<Kelect<_>>::new(&network, [7, 8, 9]).unwrap();
    assert_eq!(election.entity(0), Kelect::new(7, 2, Candidates::All));
}

#[test]
fn unlabelled_ports_are_refused() {
    let network = complete(4).shuffle_ports(0);
    assert!(Election::<Kelect<_>>::new(&network, [1, 2, 3, 4]).is_err());
    assert!(Election::<ChordalElect<_>>::new(&network, [1, 2, 3, 4]).is_err());
}

#[test]
fn a_forced_run_fails_for_the_restriction_that_it_breaks() {
    let forced = |network: Topology, ids: [u64; 6]| {
        simulator::<Kelect<_>>(&network, &ids, forced(&[]))
            .run(&Schedule::default())
            .unwrap()
            .verdict
    };
    let few_links = forced(chordal(6, &[1]), [1, 4, 5, 2, 6, 7]);
    assert!(matches!(few_links, Verdict::Failed(Failure::NoSuchLink(_))), "{few_links}");
    let equal_ids = forced(complete(6), [1; 6]);
    assert!(matches!(equal_ids, Verdict::Failed(Failure::SeveralLeaders(_))), "{equal_ids}");
}

/// Only a forced run has such a gap. The driver reports the missing link.
#[test]
fn a_gap_beyond_the_last_port_is_no_panic() {
    use election_complete_chordal::bypass::{Direction, Election, Signal};
    let mut node = Process::new(Kelect::new(1, 2, Candidates::All));
    let mut outbox = Outbox::deterministic();
    for (direction, travelled) in [(Direction::Clockwise, 3), (Direction::Anticlockwise, 1)] {
        let rival = Election { id: 2, stage: 1, direction, travelled, to_go: 0 };
        node.deliver(Port(0), Signal::Election(rival), &mut outbox);
    }
    assert!(outbox.drain().map(|(port, _)| port).eq([0, 1, 0, 2].map(Port)));
}
