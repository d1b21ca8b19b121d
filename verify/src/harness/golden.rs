//! Files that pin what each protocol does.

use std::path::PathBuf;

use election_core::{Election, Erasable, Network, Protocol, Registry, Settings, erased};
use election_simulator::{Recording, Replay, Schedule, Simulator};
use election_topologies::Ids;
use expect_test::expect_file;

use super::figures::figures;
use super::samples::Samples;
use super::{Tested, network, shuffled};

/// Compares a family with the files in a folder. `UPDATE_EXPECT=1` in the environment rewrites them.
///
/// `<name>.txt` is one small run of a protocol, step by step. `figures.txt` has what each protocol
/// says of itself, its bounds, and what fixed runs cost. So none of that changes unnoticed.
pub struct Golden {
    folder: PathBuf,
    figures: Vec<String>,
}

impl Golden {
    /// Tests the protocols that `register` adds.
    ///
    /// # Panics
    /// If a file differs.
    pub fn assert(folder: impl Into<PathBuf>, register: fn(&mut Self)) {
        let mut golden = Self { folder: folder.into(), figures: Vec::new() };
        register(&mut golden);
        expect_file![golden.folder.join("figures.txt")].assert_eq(&golden.figures.join("\n"));
    }
}

impl Registry for Golden {
    type Id = u64;

    fn add<P: Protocol<Id = u64> + Erasable>(&mut self) {
        let file = self.folder.join(format!("{}.txt", P::DESCRIPTION.name));
        expect_file![file].assert_eq(&transcript(erased::<P>()));
        self.figures.push(figures(erased::<P>()));
    }
}

fn transcript(definition: &Tested) -> String {
    let (protocol, name) =
        (definition.description().name, Samples::of(definition.description()).tiny);
    let network = network(name);
    let ids = shuffled(network.nodes(), 0);
    let election = Election::of(definition, &network, ids.clone(), Settings::default());
    let mut simulator =
        Simulator::new(election.expect("a network of its class")).expect("a small network");
    let mut lines = vec![format!("elect run {protocol} {name} --ids {} --steps", Ids::List(ids))];
    let mut recording = Recording::default();
    let report =
        simulator.record(&Schedule::default(), &mut recording).expect("everyone can start");
    Replay::new(simulator.election())
        .play(&recording, |event| lines.push(event.to_string()))
        .expect("a run replays");
    let (messages, bits) = (report.messages.total(), report.messages.bits(8));
    lines.push(format!("{}: {messages} messages, {bits} bits with ids of 8\n", report.verdict));
    lines.join("\n")
}
