//! Short ways to run an election on a cube.

use election_hypercube::Protocol;
use election_hypercube::election_core::{Election, Keyword, Links, Settings};
use election_hypercube::simulator::{Delays, Initiators, Schedule, Simulator};
use election_hypercube::topologies::{Ids, Topology};
use election_verify::{Checker, Proof};

pub fn cube(dimensions: u32) -> Topology {
    format!("hypercube:{dimensions}").parse().unwrap()
}

pub fn shuffled_ids(dimensions: u32, seed: u64) -> Vec<u64> {
    Ids::Random.assign(1 << dimensions, seed, None).unwrap()
}

pub fn unordered<'a, P: Protocol<Id = u64>>(cube: &'a Topology, ids: &[u64]) -> Election<'a, P> {
    let settings = Settings { links: Links::Unordered, ..Settings::default() };
    Election::with_settings(cube, ids, settings).unwrap()
}

pub fn simulator<'a, P: Protocol<Id = u64>>(cube: &'a Topology, ids: &[u64]) -> Simulator<'a, P> {
    Simulator::new(unordered(cube, ids)).unwrap()
}

/// Checks every schedule. Without `initiators`, it covers every set of them.
pub fn proof<P: Protocol<Id = u64>>(
    cube: &Topology,
    ids: &[u64],
    initiators: Option<Vec<usize>>,
) -> Proof<u64> {
    let checker = Checker { initiators, ..Checker::default() };
    checker.check(&unordered::<P>(cube, ids)).unwrap().expect_verified()
}

/// A schedule with the delay model that `seed` picks.
pub fn schedule(initiators: Initiators, seed: u64) -> Schedule {
    Schedule {
        seed,
        initiators,
        delays: Delays::ALL[seed as usize % Delays::ALL.len()],
        ..Schedule::default()
    }
}
