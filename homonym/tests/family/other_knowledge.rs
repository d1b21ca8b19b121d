//! Knowing n, a bound on n, or nothing.

use election_homonym::election_core::Verdict;
use election_homonym::simulator::Schedule;
use election_homonym::view::Label;
use election_homonym::{KnownSize, NoKnowledge, Outbox, Port, Process, Role, SizeBound};
use election_verify::harness::{told, unit_delays};

use crate::networks::{rings, run, run_cleanly};
use crate::reference::{last_candidate, lyndon, period};

#[test]
fn known_size_takes_three_laps_a_round_and_two_to_end() {
    let mut not_lyndon = 0;
    for labels in rings().filter(|labels| lyndon(labels).is_some()) {
        let report = run_cleanly::<KnownSize<_>>(&labels, told(&[]), &Schedule::default());
        let (winner, rounds) = last_candidate(&labels);
        let expected = (Verdict::Elected(winner), (3 * rounds + 2) * labels.len() as u64);
        assert_eq!((report.verdict, report.messages.total()), expected, "{labels:?}");
        not_lyndon += u32::from(Some(winner) != lyndon(&labels));
    }
    assert!(not_lyndon > 0);
}

#[test]
fn a_size_bound_elects_exactly_when_it_is_below_two_periods() {
    for labels in rings() {
        let n = labels.len() as u64;
        for max in [n, 2 * n - 1, 2 * n] {
            let report =
                run_cleanly::<SizeBound<_>>(&labels, told(&[("max", max)]), &unit_delays());
            let winner = lyndon(&labels).filter(|_| max < 2 * period(&labels) as u64);
            assert_eq!(
                (report.verdict, report.messages.total(), report.time),
                (
                    winner.map_or(Verdict::Impossible, Verdict::Elected),
                    n * (2 * max - 1),
                    2 * max - 1
                ),
                "{labels:?}, max={max}"
            );
        }
    }
}

#[test]
fn without_knowledge_the_lyndon_process_leads_after_two_laps_each() {
    for (winner, labels) in rings().filter_map(|labels| Some((lyndon(&labels)?, labels))) {
        let report = run::<NoKnowledge<_>>(&labels, told(&[]));
        let expected = (Verdict::Elected(winner), 2 * labels.len().pow(2) as u64);
        assert_eq!((report.verdict, report.messages.total()), expected, "{labels:?}");
    }
}

#[test]
fn without_knowledge_a_node_leads_for_a_while_and_never_halts() {
    let (mut process, mut outbox) = (Process::new(NoKnowledge::new(1)), Outbox::deterministic());
    let leads = [2, 2, 1, 2, 1].map(|label| {
        process.deliver(Port::LEFT, Label(label), &mut outbox);
        process.role() == Some(Role::Leader)
    });
    // Only the last label shows a rotation, 1 2 1, that is smaller than the node's own, 1 2 2.
    assert_eq!(leads, [true, true, true, true, false]);
    assert!(!process.is_halted());
}
