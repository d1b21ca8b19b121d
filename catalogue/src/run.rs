//! Simulating one election.

use election_core::{AnyEntity, Elect, Key, Verdict};
use election_simulator::{Prefix, Replay, Schedule, Simulator, ensure_memory};

use crate::entry::AnySimulator;
use crate::error::Error;
use crate::outcome::Outcome;
use crate::setup::Setup;

/// One step of a run of any protocol.
pub type Event<'a> = election_simulator::Event<'a, AnyEntity<Key>>;

/// Whoever is shown each step of a run, as it is taken.
pub type Watch<'w> = &'w mut dyn FnMut(Event<'_>);

impl Setup<'_> {
    /// Simulates the election under `schedule`.
    pub fn run(&self, schedule: &Schedule) -> Result<Outcome, Error> {
        self.run_watched(&Prefix::default(), schedule, None, &|_| ())
    }

    /// The same after the steps of `prefix`. Any `watch` is shown each step, none of which is kept,
    /// and `progress` hears now and then how many messages have been delivered.
    pub fn run_watched(
        &self,
        prefix: &Prefix,
        schedule: &Schedule,
        watch: Option<Watch<'_>>,
        progress: &dyn Fn(u64),
    ) -> Result<Outcome, Error> {
        let conclude = |simulator: &dyn AnySimulator, report| {
            let (parent, state) = (|node| simulator.parent(node), |node| simulator.describe(node));
            let outcome = self.outcome(simulator.conditions(), report, &parent, &state);
            Ok(Outcome { seed: Some(schedule.seed), ..outcome })
        };
        if watch.is_none() && prefix.0.is_empty() {
            let mut simulator = self.simulator(progress).map_err(|error| self.advise(error))?;
            let report = simulator.run(schedule)?;
            // A failure shows the nodes' states, where ranks would be mistaken for ids.
            if self.elect == Elect::Min || !matches!(report.verdict, Verdict::Failed(_)) {
                return conclude(&*simulator, report);
            }
        }
        let election = self.election()?;
        // The core's transition system follows the simulator, and tells what each step did.
        ensure_memory(&election, election.footprint(), 2)?;
        let mut follower = watch.map(|watch| Replay::new(&election).follow(watch));
        let mut simulator = Simulator::new(election.clone())?;
        simulator.on_progress(progress);
        let report = simulator.run_after(prefix, schedule, follower.as_mut().map(|it| it as _))?;
        follower.map(|follower| follower.finish()).transpose()?;
        conclude(&simulator, report.without_id())
    }

    pub(crate) fn simulator<'a>(
        &'a self,
        progress: &'a dyn Fn(u64),
    ) -> Result<Box<dyn AnySimulator + 'a>, election_simulator::Error> {
        self.entry.event_loop.simulator(&self.topology, &self.keys, self.settings.clone(), progress)
    }
}
