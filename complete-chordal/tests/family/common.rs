//! Short ways to set an election up and run it.

use election_complete_chordal::election_core::{Election, Keyword, Links, Network, Settings};
use election_complete_chordal::simulator::{Delays, Initiators, Report, Schedule, Simulator};
use election_complete_chordal::topologies::Topology;
use election_complete_chordal::{Candidates, Protocol};

/// The ids 1 to n.
pub fn ascending(network: &Topology) -> Vec<u64> {
    Vec::from_iter(1..=network.nodes() as u64)
}

pub fn complete(nodes: usize) -> Topology {
    format!("complete:{nodes}").parse().unwrap()
}

pub fn unordered(candidates: Candidates) -> Settings {
    Settings { links: Links::Unordered, candidates, ..Settings::default() }
}

/// A schedule whose delay model changes with the seed.
pub fn hostile(seed: u64, initiators: Initiators) -> Schedule {
    let delays = Delays::ALL[seed as usize % Delays::ALL.len()];
    Schedule { seed, delays, initiators, ..Schedule::default() }
}

/// One run. It must succeed.
pub fn run<P: Protocol<Id = u64>>(
    network: &Topology,
    ids: &[u64],
    settings: Settings,
    schedule: &Schedule,
) -> Report<u64> {
    let election = Election::<P>::with_settings(network, ids, settings).unwrap();
    let report = Simulator::new(election).unwrap().run(schedule).unwrap();
    assert!(report.verdict.is_success(), "{ids:?}, {schedule:?}: {}", report.verdict);
    report
}

/// The bound with everyone starting.
pub fn bound<P: Protocol<Id = u64>>(network: &Topology, settings: Settings) -> u64 {
    let election = Election::<P>::with_settings(network, ascending(network), settings).unwrap();
    election.bound(network.nodes()).unwrap()
}
