//! Every schedule and every coin flip, on small networks.

use election_homonym::election_core::{Erasable, Failure, Links, Settings};
use election_homonym::topologies::Topology;
use election_homonym::{
    AfekMatias, HomonymA, HomonymB, HomonymU, ItaiRodeh, KnownSize, NoKnowledge, Protocol,
    SizeBound,
};
use election_verify::harness::{self, forced, told};
use election_verify::{Check, Proof, assert_verified};

use crate::networks::{labellings, ring, run};
use crate::reference::{lyndon, multiplicity, smallest_unique};

fn check<P: Erasable + Protocol<Id = u64>>(
    network: &Topology,
    labels: &[u64],
    settings: Settings,
) -> Result<Proof<u64>, Failure> {
    match harness::check::<P>(network, labels, settings, None) {
        Check::Verified(proof) => Ok(proof),
        Check::Violated(counterexample) => Err(counterexample.failure),
        Check::Incomplete(limit, _) => panic!("{labels:?}: {limit}"),
    }
}

fn reordered<P: Erasable + Protocol<Id = u64>>(
    labels: &[u64],
    parameters: &[(&str, u64)],
) -> Option<Failure> {
    let settings = Settings { links: Links::Unordered, ..forced(parameters) };
    check::<P>(&ring(labels.len()), labels, settings).err()
}

#[test]
fn every_labelling_of_the_class_up_to_six_nodes() {
    for network in (1..=6).map(|n| format!("directed-ring:{n}")) {
        assert_verified::<HomonymU<u64>>(&network);
        assert_verified::<HomonymA<u64>>(&network);
        assert_verified::<HomonymB<u64>>(&network);
        assert_verified::<KnownSize<u64>>(&network);
        assert_verified::<SizeBound<u64>>(&network);
        assert_verified::<NoKnowledge<u64>>(&network);
    }
}

#[test]
fn every_schedule_gives_the_same_label_and_count_with_a_generous_k() {
    fn holds<P: Erasable + Protocol<Id = u64>>(winner: fn(&[u64]) -> Option<usize>) {
        for (winner, labels) in labellings(4).filter_map(|ring| Some((winner(&ring)?, ring))) {
            let settings = told(&[("k", multiplicity(&labels) + 2)]);
            let sent = run::<P>(&labels, settings.clone()).messages.total();
            let proof = check::<P>(&ring(labels.len()), &labels, settings).unwrap();
            let expected = ([labels[winner]].into(), sent, Some(sent));
            assert_eq!((proof.leaders, proof.fewest, proof.most), expected, "{labels:?}");
        }
    }
    holds::<HomonymU<_>>(smallest_unique);
    holds::<HomonymA<_>>(lyndon);
    holds::<HomonymB<_>>(lyndon);
}

#[test]
fn unordered_links_break_the_protocols_that_need_fifo() {
    let stuck = |nodes| Some(Failure::Undecided((0..nodes).collect()));
    assert_eq!(reordered::<HomonymU<_>>(&[0, 1], &[]), stuck(2));
    // Every node can turn passive, and then the labels circle for ever.
    assert_eq!(reordered::<HomonymA<_>>(&[0, 1], &[]), Some(Failure::Livelock));
    assert_eq!(
        reordered::<HomonymA<_>>(&[0, 0, 1], &[]),
        Some(Failure::SeveralLeaders(vec![0, 1]))
    );
    assert_eq!(reordered::<HomonymB<_>>(&[0, 1], &[]), stuck(2));
    assert_eq!(reordered::<KnownSize<_>>(&[0, 1, 2], &[]), stuck(3));
    assert_eq!(reordered::<SizeBound<_>>(&[0, 1, 2], &[]), Some(Failure::NoLeader));
    for clean_bit in [0, 1] {
        assert_eq!(reordered::<ItaiRodeh<_>>(&[0; 3], &[("clean-bit", clean_bit)]), stuck(3));
    }
}

#[test]
fn itai_rodeh_ends_with_probability_one_up_to_four_nodes() {
    for (n, clean_bit) in (1..=4).flat_map(|n| [(n, 0), (n, 1)]) {
        for range in 2..=4 {
            let settings = told(&[("range", range), ("clean-bit", clean_bit)]);
            // The ids only name the nodes that can win.
            let ids = Vec::from_iter(0..n as u64);
            let proof = check::<ItaiRodeh<_>>(&ring(n), &ids, settings).unwrap();
            assert_eq!((proof.leaders.len(), proof.leaderless), (n, false));
            assert_eq!(proof.most.is_none(), n > 1);
        }
    }
}

#[test]
fn itai_rodeh_never_ends_with_one_number() {
    let failure = check::<ItaiRodeh<_>>(&ring(3), &[0; 3], forced(&[("range", 1)])).err();
    assert_eq!(failure, Some(Failure::Livelock));
}

#[test]
fn afek_matias_has_one_leader_unless_the_top_rank_ties() {
    assert_verified::<AfekMatias<u64>>("ring:2");
    for (spec, n) in [("path:1", 1), ("path:3", 3), ("ring:3", 3), ("star:4", 4), ("ring:4", 4)] {
        let settings = Settings { links: Links::Unordered, ..told(&[("flips", 1), ("bits", 1)]) };
        let ids = Vec::from_iter(0..n as u64);
        let proof = check::<AfekMatias<_>>(&spec.parse().unwrap(), &ids, settings).unwrap();
        assert_eq!((proof.leaders.len(), proof.leaderless), (n, n > 1), "{spec}");
    }
}
