//! Short ways to set an election up and run it.

use election_core::{Candidates, Election, Erasable, Keyword, Links, Network, Protocol, Settings};
use election_simulator::{Delays, Initiators, Report, Schedule, Simulator};
use election_topologies::{Ids, Topology};
use itertools::Itertools;

use crate::{Check, Checker};

/// The network that the command line calls `name`, such as `mesh:3x4`.
#[track_caller]
pub fn network(name: impl AsRef<str>) -> Topology {
    name.as_ref().parse().unwrap_or_else(|error| panic!("{error}"))
}

/// The ids 1 to n, in node order.
pub fn ascending(network: &dyn Network) -> Vec<u64> {
    Vec::from_iter(1..=network.nodes() as u64)
}

/// A shuffle of the ids 1 to n.
pub fn shuffled(nodes: usize, seed: u64) -> Vec<u64> {
    Ids::Random.assign(nodes, seed, None).expect("a small network")
}

/// Every order of 1 to `n`.
pub fn permutations(n: u64) -> impl Iterator<Item = Vec<u64>> {
    (1..=n).permutations(n as usize)
}

/// Links that may reorder, and this form of the protocol.
pub fn unordered(candidates: Candidates) -> Settings {
    Settings { links: Links::Unordered, candidates, ..Settings::default() }
}

/// These values for the protocol's parameters.
pub fn told(parameters: &[(&str, u64)]) -> Settings {
    let parameters = parameters.iter().map(|&(name, value)| (name.into(), value)).collect();
    Settings { parameters, ..Settings::default() }
}

/// The same, whether or not the restrictions are met.
pub fn forced(parameters: &[(&str, u64)]) -> Settings {
    Settings { force: true, ..told(parameters) }
}

/// A schedule whose delay model changes with the seed.
pub fn hostile(seed: u64, initiators: Initiators) -> Schedule {
    let delays = Delays::ALL[seed as usize % Delays::ALL.len()];
    Schedule { seed, delays, initiators, ..Schedule::default() }
}

/// Everyone starts, and every message takes one tick.
pub fn unit_delays() -> Schedule {
    Schedule { delays: Delays::Unit, ..Schedule::default() }
}

#[track_caller]
fn election<'a, P: Protocol + 'a>(
    network: &'a dyn Network,
    ids: &[P::Id],
    settings: Settings,
) -> Election<'a, P> {
    Election::with_settings(network, ids, settings).unwrap_or_else(|refusal| panic!("{refusal}"))
}

/// A simulator for an election that must be admitted.
#[track_caller]
pub fn simulator<'a, P: Protocol + 'a>(
    network: &'a dyn Network,
    ids: &[P::Id],
    settings: Settings,
) -> Simulator<'a, P> {
    Simulator::new(election(network, ids, settings)).expect("a small network")
}

/// One run, which must succeed.
#[track_caller]
pub fn run<P: Protocol + Erasable>(
    network: &dyn Network,
    ids: &[P::Id],
    settings: Settings,
    schedule: &Schedule,
) -> Report<P::Id> {
    let simulator = Simulator::new(election::<P>(network, ids, settings).erased());
    let report = simulator
        .and_then(|mut it| it.run(schedule))
        .expect("a small network, and a fitting schedule");
    assert!(report.verdict.is_success(), "{ids:?}, {schedule:?}: {}", report.verdict);
    report
}

/// The most messages that the protocol allows itself if everyone starts.
#[track_caller]
pub fn bound<P: Protocol<Id = u64>>(network: &dyn Network, settings: Settings) -> u64 {
    let election = election::<P>(network, &ascending(network), settings);
    election.bound(network.nodes()).expect("a protocol with a worst case")
}

/// Checks every schedule. Without `initiators`, it covers every set of them.
#[track_caller]
pub fn check<P: Protocol + Erasable>(
    network: &dyn Network,
    ids: &[P::Id],
    settings: Settings,
    initiators: Option<Vec<usize>>,
) -> Check<P::Id> {
    let checker = Checker { initiators, ..Checker::default() };
    checker.check(&election::<P>(network, ids, settings)).expect("initiators that exist")
}
