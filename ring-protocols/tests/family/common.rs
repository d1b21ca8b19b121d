//! Rings to test on, and short ways to run them.

use election_ring_protocols::Protocol;
use election_ring_protocols::election_core::{Election, Settings};
use election_ring_protocols::simulator::{Report, Schedule, Simulator};
use election_ring_protocols::topologies::{Ids, Topology};

/// Seeds, each with a shuffle of 1 to n, for n from 1 to 40.
pub fn random_rings() -> impl Iterator<Item = (u64, Vec<u64>)> {
    (0..200).map(|seed| (seed, Ids::Random.assign(1 + seed as usize % 40, seed, None).unwrap()))
}

/// Every order of 1 to `n`.
pub fn permutations(n: u64) -> Vec<Vec<u64>> {
    (1..=n).fold(vec![vec![]], |orders, id| {
        let insert = |order: Vec<u64>| {
            (0..=order.len()).map(move |at| [&order[..at], &[id], &order[at..]].concat())
        };
        orders.into_iter().flat_map(insert).collect()
    })
}

/// One run on a `ring` or a `directed-ring`. It must succeed.
pub fn run<P: Protocol>(
    shape: &str,
    ids: &[P::Id],
    settings: Settings,
    schedule: &Schedule,
) -> Report<P::Id> {
    let ring: Topology = format!("{shape}:{}", ids.len()).parse().unwrap();
    let election = Election::<P>::with_settings(&ring, ids, settings).unwrap();
    let report = Simulator::new(election).unwrap().run(schedule).unwrap();
    assert!(report.verdict.is_success(), "{ids:?}: {}", report.verdict);
    report
}

/// One run on an oriented FIFO ring, with everyone starting.
pub fn run_plainly<P: Protocol>(ids: &[P::Id]) -> Report<P::Id> {
    run::<P>("ring", ids, Settings::default(), &Schedule::default())
}
