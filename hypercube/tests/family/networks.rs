//! Cubes to test on.

use election_hypercube::topologies::Topology;
use election_verify::harness::network;

pub fn cube(dimensions: u32) -> Topology {
    network(format!("hypercube:{dimensions}"))
}
