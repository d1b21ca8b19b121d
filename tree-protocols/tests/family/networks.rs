//! Trees to test on, and a short way to run them.

use election_core::Erasable;
use election_tree_protocols::simulator::{Report, Schedule};
use election_tree_protocols::topologies::{Spec, Topology};
use election_tree_protocols::{Candidates, Protocol};
use election_verify::harness::{ascending, network, run, shuffled, unordered};

/// A tree and its ids.
pub struct Tree {
    pub network: Topology,
    pub ids: Vec<u64>,
}

impl Tree {
    /// A path of `nodes` with ascending ids.
    pub fn path(nodes: usize) -> Self {
        let network = network(format!("path:{nodes}"));
        Self { ids: ascending(&network), network }
    }

    /// Seeds, each with a random tree of 2 to 41 nodes, shuffled ports and shuffled ids.
    pub fn random() -> impl Iterator<Item = (u64, Self)> {
        (0..200).map(|seed| {
            let nodes = 2 + seed as usize % 40;
            let network = Topology::generate(&Spec::Tree(nodes), seed).unwrap().shuffle_ports(seed);
            (seed, Self { network, ids: shuffled(nodes, seed) })
        })
    }

    /// One run on unordered links. It must succeed.
    pub fn run<P: Erasable + Protocol<Id = u64>>(
        &self,
        candidates: Candidates,
        schedule: &Schedule,
    ) -> Report<u64> {
        run::<P>(&self.network, &self.ids, unordered(candidates), schedule)
    }
}
