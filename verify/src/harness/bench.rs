//! A family's benchmark.

use criterion::{BenchmarkId, Criterion, Throughput};
use election_core::{Keyword, Network, Protocol, Registry, Settings};
use election_simulator::{Delays, Schedule};

use super::samples::Samples;
use super::{network, shuffled, simulator};

/// Measures each protocol's messages per second, at unit and at random delays.
pub struct Bench(Criterion);

impl Bench {
    /// The `main` of a family's benchmark.
    pub fn run(register: fn(&mut Self)) {
        let mut bench = Self(Criterion::default().configure_from_args());
        register(&mut bench);
        bench.0.final_summary();
    }
}

impl Registry for Bench {
    type Id = u64;

    fn add<P: Protocol<Id = u64>>(&mut self) {
        let spec = Samples::of(&P::DESCRIPTION).large;
        let network = network(spec);
        let ids = shuffled(network.nodes(), 0);
        let mut simulator = simulator::<P>(&network, &ids, Settings::default());
        let mut group = self.0.benchmark_group(P::DESCRIPTION.name);
        for delays in [Delays::Unit, Delays::Random] {
            let schedule = Schedule { delays, ..Schedule::default() };
            let mut run = || simulator.run(&schedule).expect("everyone can initiate");
            let report = run();
            assert!(report.verdict.is_success(), "{}", report.verdict);
            group.throughput(Throughput::Elements(report.messages.total()));
            group.bench_function(BenchmarkId::new(spec, delays.keyword()), |bencher| {
                bencher.iter(&mut run)
            });
        }
    }
}
