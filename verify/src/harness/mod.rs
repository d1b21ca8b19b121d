//! Registries that give every protocol of a family a golden transcript and a benchmark.

mod bench;
mod golden;

pub use bench::Bench;
pub use golden::Golden;

use election_core::{Class, Network};
use election_topologies::{Ids, Topology};

/// A network of `class`, and shuffled ids for it.
fn sample(class: Class, large: bool) -> (&'static str, Topology, Vec<u64>) {
    let spec = match class {
        Class::Any => ["random:4:5", "random:1024:4n"],
        Class::Ring | Class::TwoWayRing => ["ring:4", "ring:256"],
        Class::Tree => ["tree:5", "tree:1024"],
        Class::Mesh => ["mesh:3x3", "mesh:32x32"],
        Class::Torus => ["torus:3x3", "torus:32x32"],
        Class::Hypercube => ["hypercube:2", "hypercube:10"],
        Class::Complete => ["complete:4", "complete:1024"],
        Class::Chordal => ["chordal:6:1,2", "double-cube:1024"],
    }[usize::from(large)];
    let network: Topology = spec.parse().expect("a well-formed network");
    let ids = Ids::Random.assign(network.nodes(), 0, None).expect("a small network");
    (spec, network, ids)
}
