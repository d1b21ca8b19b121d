//! Rings to test on, and short ways to run them.

use election_ring_protocols::election_core::{
    Election, End, Links, Network, Port, Settings, Shape,
};
use election_ring_protocols::simulator::{Report, Schedule, Simulator};
use election_ring_protocols::topologies::{Ids, Topology};
use election_ring_protocols::{Candidates, Protocol};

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
    run_on::<P>(&ring, ids, settings, schedule)
}

/// One run on any network. It must succeed.
pub fn run_on<P: Protocol>(
    ring: &dyn Network,
    ids: &[P::Id],
    settings: Settings,
    schedule: &Schedule,
) -> Report<P::Id> {
    let election = Election::<P>::with_settings(ring, ids, settings).unwrap();
    let report = Simulator::new(election).unwrap().run(schedule).unwrap();
    assert!(report.verdict.is_success(), "{ids:?}: {}", report.verdict);
    report
}

/// One run on an oriented FIFO ring, with everyone starting.
pub fn run_plainly<P: Protocol>(ids: &[P::Id]) -> Report<P::Id> {
    run::<P>("ring", ids, Settings::default(), &Schedule::default())
}

/// Links that may reorder, and this form of the protocol.
pub fn unordered(candidates: Candidates) -> Settings {
    Settings { links: Links::Unordered, candidates, ..Settings::default() }
}

/// An unoriented ring, which says of each node whether it has right and left reversed.
pub struct Reversed(pub Vec<bool>);

impl Network for Reversed {
    fn nodes(&self) -> usize {
        self.0.len()
    }

    fn degree(&self, _: usize) -> usize {
        2
    }

    fn shape(&self) -> Shape {
        Shape::Ring
    }

    fn peer(&self, End { node, port }: End) -> End {
        let leads_up = (port == Port::RIGHT) != self.0[node];
        let node = (node + if leads_up { 1 } else { self.nodes() - 1 }) % self.nodes();
        End { node, port: if leads_up == self.0[node] { Port::RIGHT } else { Port::LEFT } }
    }
}
