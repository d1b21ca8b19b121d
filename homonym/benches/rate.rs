//! The message rates of A_k and B_k beside that of AsFar, on a ring of 1,000 with k = 3.

use std::time::{Duration, Instant};

use election_homonym::election_core::{Election, Keyword, Settings};
use election_homonym::simulator::{Delays, Schedule, Simulator};
use election_homonym::topologies::{Ids, Topology};
use election_homonym::{HomonymA, HomonymB, Protocol};
use election_ring_protocols::AsFar;

const NODES: usize = 1000;
const MESSAGES: u64 = 20_000_000;

/// This thread's CPU time where Linux tells it, and otherwise the time since `start`.
fn clock(start: Instant) -> Duration {
    let stat = std::fs::read_to_string("/proc/thread-self/schedstat").unwrap_or_default();
    let nanoseconds = stat.split(' ').next().and_then(|field| field.parse().ok());
    nanoseconds.map_or_else(|| start.elapsed(), Duration::from_nanos)
}

/// Prints a row: millions of messages a second, the best of three, at unit and at random delays.
fn measure<P: Protocol<Id = u64>>(ids: &str) {
    let ring: Topology = format!("directed-ring:{NODES}").parse().unwrap();
    let labels = ids.parse::<Ids>().unwrap().assign(NODES, 0, None).unwrap();
    let parameters = P::DESCRIPTION.parameters.iter().map(|k| (k.name.into(), 3)).collect();
    let settings = Settings { parameters, ..Settings::default() };
    let election = Election::<P>::with_settings(&ring, labels, settings).unwrap();
    let (mut simulator, start) = (Simulator::new(election).unwrap(), Instant::now());
    print!("{:<10} {ids:<13}", P::DESCRIPTION.name);
    for delays in [Delays::Unit, Delays::Random] {
        let rate = |seed| {
            let (before, mut sent) = (clock(start), 0);
            while sent < MESSAGES {
                let report =
                    simulator.run(&Schedule { seed, delays, ..Schedule::default() }).unwrap();
                assert!(report.verdict.is_success());
                sent += report.messages.total();
            }
            sent as f64 / (clock(start) - before).as_secs_f64() / 1e6
        };
        print!("  {}: {:>4.0} M/s", delays.keyword(), (0..3).map(rate).fold(0.0, f64::max));
    }
    println!();
}

fn main() {
    for ids in ["random", "ascending", "descending"] {
        measure::<AsFar<_>>(ids);
        measure::<HomonymA<_>>(ids);
        measure::<HomonymB<_>>(ids);
    }
    measure::<HomonymA<_>>("asymmetric:3");
    measure::<HomonymB<_>>("asymmetric:3");
}
