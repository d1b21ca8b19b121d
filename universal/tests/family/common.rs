//! Networks to test on, and hostile runs on them.

use election_universal::Protocol;
use election_universal::election_core::{Election, End, Keyword, Links, Network, Settings};
use election_universal::simulator::{Delays, Initiators, Report, Schedule, Simulator};
use election_universal::topologies::{Ids, Topology};

/// Seeds, each with a connected network of 1 to 30 nodes and shuffled ids, from sparse to complete.
pub fn random_networks() -> impl Iterator<Item = (u64, Topology, Vec<u64>)> {
    (0..120).map(|seed| {
        let density = ["1n", "2n", "nlogn", "max"][seed as usize / 30];
        let spec = format!("random:{}:{density}", 1 + seed % 30).parse().unwrap();
        let network = Topology::generate(&spec, seed).unwrap().shuffle_ports(seed);
        let ids = Ids::Random.assign(network.nodes(), seed, None).unwrap();
        (seed, network, ids)
    })
}

/// Runs on unordered links with random initiators, under each delay model in turn. Every run must
/// succeed, and is shown to `inspect` with the nodes' end states and parents.
pub fn hostile_runs<P: Protocol<Id = u64>>(
    network: &Topology,
    ids: &[u64],
    seeds: u64,
    inspect: impl Fn(Report<u64>, Vec<(&P, Option<usize>)>),
) {
    let settings = Settings { links: Links::Unordered, ..Settings::default() };
    let election = Election::<P>::with_settings(network, ids, settings).unwrap();
    let mut simulator = Simulator::new(election).unwrap();
    for (seed, &delays) in (0..seeds).zip(Delays::ALL.iter().cycle()) {
        let schedule =
            Schedule { seed, delays, initiators: Initiators::Random, ..Schedule::default() };
        let report = simulator.run(&schedule).unwrap();
        assert!(report.verdict.is_success(), "{schedule:?}: {}", report.verdict);
        let end_state = |node| {
            let entity = simulator.node(node).entity();
            (entity, entity.parent().map(|port| network.peer(End { node, port }).node))
        };
        inspect(report, (0..ids.len()).map(end_state).collect());
    }
}
