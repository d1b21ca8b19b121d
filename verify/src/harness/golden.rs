use std::path::PathBuf;

use election_core::{Election, Protocol, Registry};
use election_simulator::{Recording, Replay, Schedule, Simulator};
use election_topologies::Ids;

/// Compares one small run of each protocol with the file `<name>.txt` in this folder.
/// `UPDATE_EXPECT=1` in the environment rewrites the files.
pub struct Golden(pub PathBuf);

impl Registry for Golden {
    type Id = u64;

    fn add<P: Protocol<Id = u64>>(&mut self) {
        let name = P::DESCRIPTION.name;
        let (spec, network, ids) = super::sample(P::DESCRIPTION.restrictions.class, false);
        let mut lines =
            vec![format!("elect run {name} {spec} --ids {} --steps", Ids::List(ids.clone()))];
        let election =
            Election::<P>::new(&network, ids).expect("a network of the protocol's class");
        let (mut simulator, mut recording) =
            (Simulator::new(election).expect("a small network"), Recording::default());
        let report =
            simulator.record(&Schedule::default(), &mut recording).expect("everyone can initiate");
        Replay::new(simulator.election())
            .play(&recording, |event| lines.push(event.to_string()))
            .expect("a run replays");
        let (messages, bits) = (report.messages.total(), report.messages.bits(8));
        lines.push(format!("{}: {messages} messages, {bits} bits with ids of 8\n", report.verdict));
        expect_test::expect_file![self.0.join(format!("{name}.txt"))].assert_eq(&lines.join("\n"));
    }
}
