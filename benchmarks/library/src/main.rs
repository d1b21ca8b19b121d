//! `library <w1|w2|w3> <nodes>`: a workload as a user of the library would write it.

use std::error::Error;

use election_ring_protocols::election_core::{Election, Protocol};
use election_ring_protocols::simulator::{Delays, Schedule, Simulator};
use election_ring_protocols::topologies::{Spec, Topology};
use election_ring_protocols::{AsFar, Stages};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let [work, nodes] = &args[..] else { return Err("usage: library <w1|w2|w3> <nodes>".into()) };
    let nodes = nodes.parse()?;
    let messages = match work.as_str() {
        "w1" => elect::<AsFar<u64>>(&Spec::DirectedRing(nodes), Delays::Unit, 1)?,
        "w2" => elect::<Stages<u64>>(&Spec::Ring(nodes), Delays::Random, 1)?,
        "w3" => elect::<Stages<u64>>(&Spec::Ring(nodes), Delays::Random, 100_000)?,
        other => return Err(format!("no workload {other}").into()),
    };
    println!("{{\"messages\":{messages}}}");
    Ok(())
}

/// The messages of so many runs. As with the peers, ids ascend at unit delays, and are otherwise
/// shuffled for each run.
fn elect<P: Protocol<Id = u64>>(ring: &Spec, delays: Delays, runs: u64) -> Result<u64> {
    let ids: Vec<u64> = (1..=ring.size()?.0 as u64).collect();
    let ring = Topology::generate(ring, 0)?;
    let mut simulator = Simulator::new(Election::<P>::new(&ring, ids)?)?;
    let mut messages = 0;
    for seed in 0..runs {
        if delays != Delays::Unit {
            simulator.shuffle_ids(seed)?;
        }
        let report = simulator.run(&Schedule { seed, delays, ..Schedule::default() })?;
        assert_eq!(report.leader, Some(1));
        messages += report.messages.total();
    }
    Ok(messages)
}
