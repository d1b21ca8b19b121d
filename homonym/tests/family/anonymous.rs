//! The randomised protocols' guarantees.

use election_homonym::election_core::{Election, Network, Settings, Verdict};
use election_homonym::simulator::{Initiators, Report, Schedule, Simulator};
use election_homonym::topologies::Topology;
use election_homonym::{AfekMatias, Entity, ItaiRodeh, Outbox, Process, Protocol};
use election_verify::harness::{simulator, told};

use crate::networks::{ring, run_cleanly};

/// So many runs of nodes without ids, each shown to `watch`.
fn runs<P: Protocol<Id = ()>>(
    network: &Topology,
    settings: Settings,
    count: u64,
    mut watch: impl FnMut(Report<()>, &Simulator<'_, P>),
) {
    let mut simulator = simulator(network, &vec![(); network.nodes()], settings);
    for seed in 0..count {
        watch(simulator.run(&Schedule { seed, ..Schedule::default() }).unwrap(), &simulator);
    }
}

#[test]
fn itai_rodeh_ends_cleanly_after_ties_and_favours_nobody() {
    for clean_bit in [0, 1] {
        let (mut wins, mut redrawn) = ([0; 5], 0);
        for seed in 0..500 {
            let schedule = Schedule { seed, initiators: Initiators::Random, ..Schedule::default() };
            let settings = told(&[("range", 2), ("clean-bit", clean_bit)]);
            let report = run_cleanly::<ItaiRodeh<_>>(&[7; 5], settings, &schedule);
            wins[report.verdict.leader().unwrap()] += 1;
            // One draw each costs at most n² tokens.
            redrawn += u32::from(report.messages.election() > 25);
        }
        assert!(redrawn > 0 && wins.iter().all(|wins| (70..130).contains(wins)), "{wins:?}");
    }
}

#[test]
fn itai_rodeh_has_its_stated_mean() {
    for n in [8, 32, 128] {
        let [without, with] = [0, 1].map(|clean_bit| {
            let mut total = 0;
            runs::<ItaiRodeh>(&ring(n), told(&[("clean-bit", clean_bit)]), 1000, |report, _| {
                total += report.messages.total();
            });
            total as f64 / 1000.0 / n as f64
        });
        assert!((with - (n as f64).ln() - 3.0).abs() < 0.4, "{with} n messages at n={n}");
        assert!(without < with);
    }
}

/// The chance that the top rank is drawn more than once.
fn tie_probability(n: f64, flips: i32, bits: i32) -> f64 {
    let range = 2_f64.powi(bits);
    let at_most = |tails: i32| if tails >= flips { 1.0 } else { 1.0 - 0.5_f64.powi(tails + 1) };
    let alone = (0..=flips).flat_map(|tails| {
        let (below, each) = (at_most(tails - 1), (at_most(tails) - at_most(tails - 1)) / range);
        (0..1 << bits).map(move |s| n * each * (below + f64::from(s) * each).powf(n - 1.0))
    });
    1.0 - alone.sum::<f64>()
}

#[test]
fn afek_matias_ties_exactly_when_the_top_rank_does_and_as_often_as_calculated() {
    let (network, count) = ("mesh:2x3".parse().unwrap(), 4000);
    for (flips, bits) in [(64, 0), (64, 2), (1, 1)] {
        let (settings, mut ties) = (told(&[("flips", flips), ("bits", bits)]), 0);
        runs::<AfekMatias>(&network, settings, count, |report, end| {
            let ranks = Vec::from_iter((0..6).map(|node| end.node(node).entity().random_rank()));
            let top =
                Vec::from_iter((0..6).filter(|&node| Some(&ranks[node]) == ranks.iter().max()));
            let expected =
                if let [node] = top[..] { Verdict::Elected(node) } else { Verdict::Tied };
            assert_eq!(report.verdict, expected);
            ties += u32::from(top.len() > 1);
        });
        let expected = tie_probability(6.0, flips as i32, bits as i32) * count as f64;
        assert!((f64::from(ties) - expected).abs() < 3.0 * expected.sqrt(), "{ties}, {expected}");
    }
}

/// If j nodes flip the most tails, their tiebreaks tie with probability at most j / 2R. So R times
/// the chance of a tie is at most half the mean of j, counting a lone node as 0.
#[test]
fn afek_matias_errs_below_two_to_the_minus_41_by_default() {
    let network: Topology = "ring:3".parse().unwrap();
    let election = Election::<AfekMatias>::new(&network, [(); 3]);
    let defaults = election.unwrap().settings().parameters;
    let (flips, range) = (defaults["flips"] as i32, 2_f64.powi(defaults["bits"] as i32));
    for n in (2..100).map(f64::from).chain((50..=256).map(|step| 2_f64.powf(f64::from(step) / 8.0)))
    {
        let others_below = |tails: i32| ((n - 1.0) * (-0.5_f64.powi(tails)).ln_1p()).exp();
        let sharing = |t| n * 0.5_f64.powi(t + 1) * (others_below(t + 1) - others_below(t));
        let capped = n * 0.5_f64.powi(flips) * (1.0 - others_below(flips));
        let half_mean = ((0..flips).map(sharing).sum::<f64>() + capped) / 2.0;
        assert!((0.33..0.37).contains(&half_mean), "{half_mean} at n={n}");
        assert!(half_mean / range < 0.5_f64.powi(41));
    }
}

#[test]
fn afek_matias_draws_every_bit_of_its_rank() {
    // All tails, and then all ones.
    let mut outbox = Outbox::new(|bound| if bound.get() == 2 { 0 } else { bound.get() - 1 });
    Process::new(AfekMatias::<()>::new(1)).start(&mut outbox);
    let (_, rank) = outbox.drain().next().unwrap();
    assert_eq!((rank.tails, rank.tiebreak), (64, (1 << 40) - 1));
}
