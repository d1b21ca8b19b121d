//! Fixed networks and runs for each class of protocol.

use election_core::{AnyEntity, AnyMessage, Class, Description, Network, Settings};
use election_simulator::{Event, Initiators, Recording, Replay, Report, Simulator};
use election_topologies::Ids;

use super::{Tested, hostile, network, shuffled};
use crate::TestCase;

/// Networks of one class.
pub(super) struct Samples {
    /// One that is small enough to read a whole run on.
    pub(super) tiny: &'static str,
    /// The special cases, and one that takes several stages.
    pub(super) varied: &'static [&'static str],
    /// One to measure on.
    pub(super) large: &'static str,
}

impl Samples {
    pub(super) fn of(about: &Description) -> Self {
        let (tiny, varied, large): (_, &[_], _) = match about.restrictions.class {
            Class::Any => (
                "random:4:5",
                &["path:1", "ring:2", "star:6", "complete:7", "random:40:2n"],
                "random:1024:4n",
            ),
            Class::Ring | Class::TwoWayRing => {
                ("ring:4", &["ring:1", "ring:2", "ring:7", "ring:24"], "ring:256")
            }
            Class::Tree => ("tree:5", &["path:1", "path:2", "star:6", "tree:40"], "tree:1024"),
            Class::Mesh => (
                "mesh:3x3",
                &["mesh:1x4", "mesh:2x2", "mesh:2x5", "mesh:4x3", "mesh:7x6"],
                "mesh:32x32",
            ),
            Class::Torus => (
                "torus:3x3",
                &["torus:3x3", "torus:3x4", "torus:4x4", "torus:7x4", "torus:6x9"],
                "torus:32x32",
            ),
            Class::Hypercube => (
                "hypercube:2",
                &["hypercube:0", "hypercube:1", "hypercube:3", "hypercube:5", "hypercube:7"],
                "hypercube:10",
            ),
            Class::Complete => (
                "complete:4",
                &["complete:1", "complete:2", "complete:7", "complete:12", "complete:40"],
                "complete:1024",
            ),
            Class::Chordal => (
                "chordal:6:1,2",
                &["double-cube:1", "complete:5", "chordal:13:1,3,4", "double-cube:40"],
                "double-cube:1024",
            ),
        };
        Self { tiny, varied, large }
    }
}

/// Ten runs on the network `name`, which differ in all that the protocol claims to survive.
fn cases(about: Description, name: &str) -> impl Iterator<Item = TestCase> {
    let (needs, nodes) = (about.restrictions, network(name).nodes());
    (0..10).map(move |seed: usize| {
        let ids = if needs.distinct_ids || seed < 5 {
            shuffled(nodes, seed as u64)
        } else {
            let labels: Ids = "repeated:3".parse().expect("a kind of labels");
            labels.assign(nodes, seed as u64, None).expect("a small network")
        };
        let starts = [Initiators::All, Initiators::Random, Initiators::Staggered];
        TestCase {
            protocol: about.name,
            network: name.parse().expect("a well-formed network"),
            shuffled: !needs.oriented,
            ids: ids.into_iter().map(|id| id as u32).collect(),
            settings: Settings {
                links: needs.weakest_links(),
                candidates: about.forms[seed % about.forms.len()],
                ..Settings::default()
            },
            schedule: hostile(seed as u64, starts[seed % starts.len()].clone()),
        }
    })
}

/// Gives `test` each of the [`cases`] on the network `name` that `protocol` admits, once it has succeeded.
pub(super) fn for_each_run(protocol: &Tested, name: &str, test: &mut dyn FnMut(Run<'_>)) {
    for case in cases(*protocol.description(), name) {
        let network = case.topology().expect("a small network");
        let Ok(election) = case.election(protocol, &network) else { continue };
        let mut simulator = Simulator::new(election).expect("a small network");
        let mut recording = Recording::default();
        let report = simulator.record(&case.schedule, &mut recording).expect("a fitting schedule");
        assert!(report.verdict.is_success(), "{}: {case}", report.verdict);
        test(Run { case, simulator, report, recording });
    }
}

/// A run that has ended.
pub(super) struct Run<'a> {
    pub(super) case: TestCase,
    pub(super) simulator: Simulator<'a, AnyEntity<u64>>,
    pub(super) report: Report<u64>,
    recording: Recording<AnyMessage>,
}

impl Run<'_> {
    /// Shows `watch` each step.
    pub(super) fn watch(&self, watch: &mut dyn FnMut(Event<'_, AnyEntity<u64>>)) {
        Replay::new(self.simulator.election()).play(&self.recording, watch).expect("a run repeats");
    }
}
