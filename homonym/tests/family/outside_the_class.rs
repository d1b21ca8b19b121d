//! Rings that a protocol is not for: they are refused, and fail if forced.

use election_homonym::election_core::{Failure, Links, Settings, Verdict};
use election_homonym::rules::Signal;
use election_homonym::simulator::{Delays, Schedule};
use election_homonym::{
    HomonymA, HomonymB, HomonymU, ItaiRodeh, KnownSize, NoKnowledge, Outbox, Port, Process,
    SizeBound,
};
use election_verify::harness::{forced, told};

use crate::networks::{Tested, refusal, ring, rings, run, simulator};
use crate::reference::{lyndon, multiplicity, period, smallest_unique};

fn verdict<P: Tested>(labels: &[u64], k: u64) -> Verdict {
    run::<P>(labels, forced(&[("k", k)])).verdict
}

fn leaders(nodes: &[usize]) -> Verdict {
    Verdict::Failed(Failure::SeveralLeaders(nodes.into()))
}

#[track_caller]
fn refuses<P: Tested>(labels: &[u64], settings: Settings, words: &str) {
    let reason = refusal::<P>(labels, settings).expect("a refusal").to_string();
    assert!(reason.contains(words), "{reason}");
}

#[test]
fn exactly_the_rings_of_the_class_are_admitted() {
    for (labels, k) in rings().flat_map(|labels| [1, 2, 3].map(|k| (labels.clone(), k))) {
        let within = multiplicity(&labels) <= k;
        let admitted = [refusal::<HomonymU<_>>, refusal::<HomonymA<_>>, refusal::<HomonymB<_>>]
            .map(|refusal| refusal(&labels, told(&[("k", k)])).is_none());
        let expected = [smallest_unique, lyndon, lyndon].map(|winner| winner(&labels).is_some());
        assert_eq!(admitted, expected.map(|has_winner| has_winner && within), "{labels:?}, k={k}");
    }
}

#[test]
fn a_refusal_gives_its_reason() {
    let (symmetric, plain) = ([1, 2, 3, 1, 2, 3], Settings::default);
    refuses::<HomonymU<_>>(&symmetric, plain(), "period 3");
    refuses::<HomonymA<_>>(&symmetric, plain(), "period 3");
    refuses::<HomonymB<_>>(&symmetric, plain(), "period 3");
    refuses::<KnownSize<_>>(&symmetric, plain(), "period 3");
    refuses::<NoKnowledge<_>>(&symmetric, plain(), "period 3");
    refuses::<HomonymU<_>>(&[1, 1, 2, 2], plain(), "needs a unique label");
    refuses::<HomonymA<_>>(&[1, 1, 1, 2], told(&[("k", 2)]), "set k=3 or more");
    refuses::<HomonymB<_>>(&[1, 2], told(&[("k", 0)]), "out of range");
    refuses::<KnownSize<_>>(&[1, 2], told(&[("n", 3)]), "set n=2");
    refuses::<SizeBound<_>>(&[1, 2], told(&[("max", 1)]), "set max=2 or more");
    refuses::<ItaiRodeh<_>>(&[1, 2], told(&[("n", 1)]), "set n=2");
    refuses::<ItaiRodeh<_>>(&[1, 2], told(&[("range", 1)]), "set range=2 or more");
}

#[test]
fn a_symmetric_ring_gets_a_leader_in_each_period_or_none() {
    for labels in rings().filter(|labels| lyndon(labels).is_none()) {
        let (n, p) = (labels.len(), period(&labels));
        let each = leaders(&Vec::from_iter((lyndon(&labels[..p]).unwrap()..n).step_by(p)));
        for protocol in [run::<HomonymA<_>>, run::<HomonymB<_>>, run::<NoKnowledge<_>>] {
            assert_eq!(protocol(&labels, forced(&[])).verdict, each, "{labels:?}");
        }
        let all_stuck = Verdict::Failed(Failure::Undecided((0..n).collect()));
        assert_eq!(run::<KnownSize<_>>(&labels, forced(&[])).verdict, all_stuck, "{labels:?}");
    }
}

#[test]
fn u_fails_without_a_unique_label() {
    assert_eq!(verdict::<HomonymU<_>>(&[0, 0], 2), leaders(&[0, 1]));
    assert_eq!(verdict::<HomonymU<_>>(&[1, 2, 1, 2, 2], 3), leaders(&[0, 2]));
    let all_stuck = Verdict::Failed(Failure::Undecided(vec![0, 1, 2, 3]));
    assert_eq!(verdict::<HomonymU<_>>(&[0, 0, 1, 1], 2), all_stuck);
}

#[test]
fn too_small_a_k_elects_the_wrong_node_or_several() {
    assert_ne!(verdict::<HomonymA<_>>(&[0, 1, 1, 1], 1).leader().unwrap(), 0);
    assert!(matches!(
        verdict::<HomonymA<_>>(&[0, 0, 0, 1], 1),
        Verdict::Failed(Failure::SeveralLeaders(_))
    ));
    assert_eq!(verdict::<HomonymB<_>>(&[0, 1, 0, 1, 0, 2], 1), leaders(&[2, 4]));
}

#[test]
fn the_lower_bound_ring_fools_those_that_decide_too_early() {
    let labels = [0, 1, 2, 0, 1, 2, 0, 1, 2, 3];
    assert_eq!(verdict::<HomonymU<_>>(&labels, 1), leaders(&[0, 6]));
    assert_eq!(verdict::<HomonymA<_>>(&labels, 1), leaders(&[3, 6]));
    assert_eq!(verdict::<HomonymB<_>>(&labels, 1), leaders(&[3, 6]));
}

#[test]
fn reordering_can_elect_the_wrong_node_or_two() {
    fn can_end_in<P: Tested>(labels: &[u64], verdict: Verdict) -> bool {
        let (ring, settings) =
            (ring(labels.len()), Settings { links: Links::Unordered, ..forced(&[]) });
        let mut simulator = simulator::<P>(&ring, labels, settings);
        let hostile =
            Schedule { delays: Delays::HeavyTail, budget: Some(200), ..Schedule::default() };
        (0..20_000).any(|seed| {
            simulator.run(&Schedule { seed, ..hostile.clone() }).unwrap().verdict == verdict
        })
    }
    assert!(can_end_in::<HomonymU<_>>(&[0, 1], leaders(&[0, 1])));
    assert!(can_end_in::<HomonymA<_>>(&[0, 1], Verdict::Elected(1)));
    assert!(can_end_in::<HomonymA<_>>(&[0, 0, 1], leaders(&[0, 1])));
}

#[test]
fn a_passive_node_gives_up_on_a_segment_that_would_outgrow_the_ring() {
    use election_homonym::known_size::Segment::{Collect, First, Second};
    let mut node = Process::new(KnownSize::new(1, 3.try_into().unwrap()));
    let mut deliver = |segment| {
        node.deliver(Port::LEFT, Signal::Election(segment), &mut Outbox::deterministic());
        (node.is_halted(), node.role().is_some())
    };
    for segment in [Collect(vec![2]), First(vec![3]), Second(vec![4]), Collect(vec![5, 6])] {
        assert_eq!(deliver(segment), (false, false));
    }
    assert_eq!(deliver(Collect(vec![5, 6, 7])), (true, false));
}
