//! Grids to test on, and a short way to run them.

use election_core::Erasable;
use election_mesh_torus::Protocol;
use election_mesh_torus::election_core::Candidates;
use election_mesh_torus::simulator::{Initiators, Report};
use election_mesh_torus::topologies::Topology;
use election_verify::harness::{hostile, network, run, unordered};

pub fn grid(shape: &str, rows: u64, columns: u64) -> Topology {
    network(format!("{shape}:{rows}x{columns}"))
}

/// One run on unordered links, with the delay model that `seed` picks. It must succeed.
pub fn run_hostile<P: Erasable + Protocol<Id = u64>>(
    grid: &Topology,
    ids: &[u64],
    initiators: Initiators,
    seed: u64,
) -> Report<u64> {
    run::<P>(grid, ids, unordered(Candidates::Usual), &hostile(seed, initiators))
}
