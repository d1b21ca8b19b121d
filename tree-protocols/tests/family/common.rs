//! Trees to test on, and a short way to run them.

use election_tree_protocols::election_core::{Election, Links, Settings};
use election_tree_protocols::simulator::{Report, Schedule, Simulator};
use election_tree_protocols::topologies::{Ids, Spec, Topology};
use election_tree_protocols::{Candidates, Protocol};

/// A tree and its ids.
pub struct Tree {
    pub network: Topology,
    pub ids: Vec<u64>,
}

impl Tree {
    /// A path of `nodes` with ascending ids.
    pub fn path(nodes: usize) -> Self {
        let network = Topology::generate(&Spec::Path(nodes), 0).unwrap();
        Self { network, ids: (1..=nodes as u64).collect() }
    }

    /// Seeds, each with a random tree of 2 to 41 nodes, shuffled ports and shuffled ids.
    pub fn random() -> impl Iterator<Item = (u64, Self)> {
        (0..200).map(|seed| {
            let nodes = 2 + seed as usize % 40;
            let network = Topology::generate(&Spec::Tree(nodes), seed).unwrap().shuffle_ports(seed);
            (seed, Self { network, ids: Ids::Random.assign(nodes, seed, None).unwrap() })
        })
    }

    /// One run on unordered links. It must succeed.
    pub fn run<P: Protocol<Id = u64>>(
        &self,
        candidates: Candidates,
        schedule: &Schedule,
    ) -> Report<u64> {
        let settings = Settings { links: Links::Unordered, candidates, ..Settings::default() };
        let election = Election::<P>::with_settings(&self.network, &*self.ids, settings).unwrap();
        let report = Simulator::new(election).unwrap().run(schedule).unwrap();
        assert!(report.verdict.is_success(), "{:?}: {}", self.ids, report.verdict);
        report
    }
}
