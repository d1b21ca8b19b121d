//! Short ways to run an election on a grid.

use election_mesh_torus::Protocol;
use election_mesh_torus::election_core::{Election, Keyword, Links, Network, Settings};
use election_mesh_torus::simulator::{Delays, Initiators, Report, Schedule, Simulator};
use election_mesh_torus::topologies::{Ids, Topology};

pub fn grid(shape: &str, rows: u64, columns: u64) -> Topology {
    format!("{shape}:{rows}x{columns}").parse().unwrap()
}

pub fn shuffled_ids(grid: &Topology, seed: u64) -> Vec<u64> {
    Ids::Random.assign(grid.nodes(), seed, None).unwrap()
}

pub fn unordered() -> Settings {
    Settings { links: Links::Unordered, ..Settings::default() }
}

/// One run on unordered links, with the delay model that `seed` picks. It must succeed.
pub fn run<P: Protocol<Id = u64>>(
    grid: &Topology,
    ids: &[u64],
    initiators: Initiators,
    seed: u64,
) -> Report<u64> {
    let delays = Delays::ALL[seed as usize % Delays::ALL.len()];
    let mut simulator =
        Simulator::new(Election::<P>::with_settings(grid, ids, unordered()).unwrap()).unwrap();
    let report =
        simulator.run(&Schedule { seed, delays, initiators, ..Schedule::default() }).unwrap();
    assert!(report.verdict.is_success(), "{}, seed {seed}: {}", grid.shape(), report.verdict);
    report
}
