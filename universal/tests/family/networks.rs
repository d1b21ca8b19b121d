//! Networks to test on, and hostile runs on them.

use election_universal::Protocol;
use election_universal::election_core::{Candidates, End, Network};
use election_universal::simulator::{Initiators, Report};
use election_universal::topologies::Topology;
use election_verify::harness::{hostile, shuffled, simulator, unordered};

/// Seeds, each with a connected network of 1 to 30 nodes and shuffled ids, from sparse to complete.
pub fn random_networks() -> impl Iterator<Item = (u64, Topology, Vec<u64>)> {
    (0..120).map(|seed| {
        let density = ["1n", "2n", "nlogn", "max"][seed as usize / 30];
        let spec = format!("random:{}:{density}", 1 + seed % 30).parse().unwrap();
        let network = Topology::generate(&spec, seed).unwrap().shuffle_ports(seed);
        let ids = shuffled(network.nodes(), seed);
        (seed, network, ids)
    })
}

/// The same links, weighted by a shuffle of 1 to m that `weigh` maps.
pub fn weighted(network: &Topology, seed: u64, weigh: fn(f64) -> f64) -> Topology {
    let ranks = shuffled(network.links().max(1) as usize, seed);
    let links = network.each_link().zip(ranks);
    let links = links.map(|(link, rank)| (link.from, link.to, weigh(rank as f64)));
    Topology::from_weighted_links(network.nodes(), links).unwrap()
}

/// A path with these weights.
pub fn path(weights: &[u64]) -> Topology {
    let links = weights.iter().enumerate().map(|(node, &weight)| (node, node + 1, weight as f64));
    Topology::from_weighted_links(weights.len() + 1, links).unwrap()
}

/// Runs on unordered links with random initiators, under each delay model in turn. Every run must
/// succeed, and is shown to `inspect` with the nodes' end states and parents.
pub fn hostile_runs<P: Protocol<Id = u64>>(
    network: &Topology,
    ids: &[u64],
    seeds: u64,
    inspect: impl Fn(Report<u64>, Vec<(&P, Option<usize>)>),
) {
    let mut simulator = simulator::<P>(network, ids, unordered(Candidates::All));
    for schedule in (0..seeds).map(|seed| hostile(seed, Initiators::Random)) {
        let report = simulator.run(&schedule).unwrap();
        assert!(report.verdict.is_success(), "{schedule:?}: {}", report.verdict);
        let end_state = |node| {
            let entity = simulator.node(node).entity();
            (entity, entity.parent().map(|port| network.peer(End { node, port }).node))
        };
        inspect(report, (0..ids.len()).map(end_state).collect());
    }
}
