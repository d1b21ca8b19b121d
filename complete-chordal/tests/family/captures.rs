//! CompleteElect and the trade-off: their bounds, and their known pitfalls.

use std::collections::BTreeMap;

use election_complete_chordal::complete_elect::{Rank, Signal};
use election_complete_chordal::election_core::{Election, Refusal, Settings};
use election_complete_chordal::simulator::{
    Initiators, Recording, Replay, Schedule, Simulator, Start,
};
use election_complete_chordal::{Candidates, CompleteElect, Outbox, Port, Process, Role, TradeOff};
use election_verify::harness::{
    ascending, bound, hostile, run, shuffled, simulator, unit_delays, unordered,
};

use crate::networks::complete;

pub fn with_k(k: u64) -> Settings {
    Settings { parameters: [("k".into(), k)].into(), ..unordered(Candidates::Initiators) }
}

fn attacks(n: u64, goal: u64) -> u64 {
    (1..goal).map(|stage| if stage == 1 { 2 * n } else { 4 * (n / stage) }).sum()
}

#[test]
fn the_bounds_are_their_sums() {
    let plain = |n| bound::<CompleteElect<_>>(&complete(n as usize), Settings::default());
    assert_eq!(Vec::from_iter((1..=8).map(plain)), [0, 5, 8, 19, 22, 37, 40, 55]);
    for n in 1..100 {
        assert_eq!(plain(n), attacks(n, n / 2 + 1) + n - 1);
        for (k, q) in (1..=n).map(|k| (k, n.div_ceil(k))) {
            let expected = attacks(n, q) + 2 * (n - 1) * (n / q) + n - 1;
            assert_eq!(bound::<TradeOff<_>>(&complete(n as usize), with_k(k)), expected);
        }
    }
}

/// The bound rests on this, and it fails at n = 5 if a beaten node always yields.
#[test]
fn at_most_n_over_i_candidates_reach_stage_i() {
    for seed in 0..3000 {
        let n = 4 + seed as usize % 13;
        let network = complete(n).shuffle_ports(seed);
        let (ids, settings) = (shuffled(n, seed), unordered(Candidates::Initiators));
        let mut simulator = simulator::<CompleteElect<_>>(&network, &ids, settings);
        let (mut recording, mut reached) = (Recording::default(), BTreeMap::new());
        let report = simulator.record(&hostile(seed, Initiators::All), &mut recording).unwrap();
        assert!(report.verdict.is_success(), "{}", report.verdict);
        let mut replay = Replay::new(simulator.election());
        let replayed = replay.play(&recording, |event| {
            for (.., signal) in event.messages() {
                if let Signal::Capture(rank) = signal {
                    *reached.entry(rank.stage as usize).or_insert(0) += 1;
                }
            }
        });
        assert_eq!((replayed, reached[&1]), (Ok(()), n));
        assert!(reached.iter().all(|(stage, &count)| count <= n / stage), "{reached:?}");
    }
}

/// As printed, the nodes that it never attacks sleep through the announcement, and an odd n costs
/// a further stage.
#[test]
fn a_lone_initiator_captures_half_of_the_nodes_and_tells_all() {
    for n in 1..20 {
        let (network, schedule) = (complete(n), hostile(0, Initiators::nodes([n - 1])));
        let report =
            run::<CompleteElect<_>>(&network, &ascending(&network), Settings::default(), &schedule);
        let n = n as u64;
        assert_eq!((report.leader, report.messages.total()), (Some(n), 2 * (n / 2) + n - 1));
    }
}

/// As printed, its closed ports keep the announcement out, and its owner has ended.
#[test]
fn a_node_that_waits_for_its_owner_queues_captures_but_hears_the_announcement() {
    let (mut node, mut outbox) = (Process::new(CompleteElect::new(5, 4)), Outbox::deterministic());
    let mut deliver = |port, signal| {
        node.deliver(Port(port), signal, &mut outbox);
        Vec::from_iter(outbox.drain())
    };
    let rank = |stage, id| Rank { stage, id };
    assert_eq!(deliver(0, Signal::Capture(rank(1, 3))), [(Port(0), Signal::Accept)]);
    assert_eq!(deliver(1, Signal::Capture(rank(2, 2))), [(Port(0), Signal::Warning(rank(2, 2)))]);
    assert_eq!(deliver(2, Signal::Capture(rank(2, 4))), []);
    let released = [(Port(1), Signal::Reject), (Port(0), Signal::Warning(rank(2, 4)))];
    assert_eq!(deliver(0, Signal::No), released);
    assert_eq!(deliver(3, Signal::Terminate(1)), []);
    assert_eq!(node.role(), Some(Role::Follower(&1)));
}

/// Messages rise only once several finalists remain. Until then a larger k saves attacks.
#[test]
fn a_larger_k_takes_less_time_and_at_last_more_messages() {
    let network = complete(256).shuffle_ports(0);
    let schedule = unit_delays();
    let reports = [2, 8, 32, 64, 128, 256]
        .map(|k| run::<TradeOff<_>>(&network, &ascending(&network), with_k(k), &schedule));
    assert!(reports.is_sorted_by(|a, b| a.time > b.time && a.bound < b.bound));
    assert!(reports[2..].is_sorted_by(|a, b| a.messages.total() < b.messages.total()));
    let [.., all_ask_all] = reports;
    assert_eq!((all_ask_all.leader, all_ask_all.time), (Some(1), 3));
    assert_eq!(Some(all_ask_all.messages.total()), all_ask_all.bound);
}

/// Exercise 9.69 asks for O(n/k) time. Here n/k is 16 at every size, and the time is n + 32.
#[test]
fn late_wake_ups_make_the_trade_off_take_linear_time() {
    let time = |n: usize| {
        let starts = (0..n).map(|node| Start { time: node as u32, node }).collect();
        let schedule = Schedule { initiators: Initiators::List(starts), ..unit_delays() };
        let descending = Vec::from_iter((1..=n as u64).rev());
        run::<TradeOff<_>>(&complete(n), &descending, with_k(n as u64 / 16), &schedule).time
    };
    assert_eq!([256, 512, 1024].map(time), [288, 544, 1056]);
}

#[test]
fn a_k_out_of_range_or_too_large_for_memory_is_refused() {
    let network = complete(1_000_000);
    let election =
        |k| Election::<TradeOff<_>>::with_settings(&network, ascending(&network), with_k(k));
    for k in [0, 1_000_001] {
        assert!(matches!(election(k), Err(Refusal::ParameterRange { .. })));
    }
    assert!(Simulator::new(election(1_000_000).unwrap()).is_err());
}
