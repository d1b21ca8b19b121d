//! The property suite: many random, hostile runs.

mod case;
mod strategy;

use election_core::{AnyDefinition, Erasable, Failure, Id, Protocol, Registry, Verdict, erased};
use election_simulator::{Error, Recording, Replay, Simulator};
use proptest::test_runner::{Config, RngSeed, TestCaseError, TestError, TestRunner};

pub use case::TestCase;

/// A replay costs several runs, so a long suite replays only about this many.
const REPLAYS: u32 = 10_000;

/// Runs a protocol on random networks of its class, with random ids, ports, initiators, late
/// wake-ups and delays, and holds each run to all that its description promises.
///
/// As a [`Registry`], it tests each protocol that is added, prints a line if it passes, and panics
/// if not.
#[derive(Clone, Copy, Debug)]
pub struct Suite {
    /// How many runs. The default is 256, or the environment's `PROPTEST_CASES`.
    pub cases: u32,
    /// Roughly the largest network. The default is 40.
    pub max_nodes: usize,
    /// It fixes the cases.
    pub seed: u64,
}

impl Default for Suite {
    fn default() -> Self {
        Self { cases: Config::default().cases, max_nodes: 40, seed: 0 }
    }
}

/// Why a protocol did not pass the [`Suite`].
#[derive(Debug, thiserror::Error)]
pub enum SuiteError {
    /// A run failed, or did not end.
    #[error("{} fails: {reason}\nreplay it with: {case}", case.protocol)]
    Failed {
        /// The smallest failing case that was found.
        case: Box<TestCase>,
        /// What went wrong.
        reason: String,
    },
    /// Nearly every case was outside the protocol's restrictions.
    #[error("too few random cases meet the protocol's restrictions: {0}")]
    TooFewCases(String),
}

impl Suite {
    /// Tests `P`, and shrinks a failure.
    pub fn run<P: Protocol<Id: From<u32>> + Erasable>(&self) -> Result<(), SuiteError> {
        self.run_any(erased::<P>())
    }

    /// The same for a `protocol` that is a value.
    pub fn run_any<I: Id + From<u32> + 'static>(
        &self,
        protocol: &AnyDefinition<'_, I>,
    ) -> Result<(), SuiteError> {
        // Shrinking meets the same panic many times, and the error says what it was.
        let _silence = election_core::panics::Silence::begin();
        self.search(protocol).map_err(|error| {
            let SuiteError::Failed { case, .. } = &error else { return error };
            // A smaller network has other schedules, so shrinking one case seldom gets there.
            let smaller = (1..case.ids.len()).map(|max_nodes| Self { max_nodes, ..*self });
            let mut errors = smaller.filter_map(|suite| suite.search(protocol).err());
            errors.find(|error| matches!(error, SuiteError::Failed { .. })).unwrap_or(error)
        })
    }

    fn search<I: Id + From<u32> + 'static>(
        &self,
        protocol: &AnyDefinition<'_, I>,
    ) -> Result<(), SuiteError> {
        let config = Config {
            cases: self.cases,
            rng_seed: RngSeed::Fixed(self.seed),
            failure_persistence: None,
            max_global_rejects: self.cases.saturating_mul(100),
            max_flat_map_regens: 100,
            max_shrink_iters: 10_000,
            ..Config::default()
        };
        let cases = strategy::cases(protocol.description(), self.max_nodes);
        let one_in = u64::from(self.cases.div_ceil(REPLAYS));
        let test =
            |case: TestCase| test(protocol, &case, case.schedule.seed.is_multiple_of(one_in));
        TestRunner::new(config).run(&cases, test).map_err(|error| match error {
            TestError::Fail(reason, case) => {
                SuiteError::Failed { case: Box::new(case), reason: reason.to_string() }
            }
            TestError::Abort(reason) => SuiteError::TooFewCases(reason.to_string()),
        })
    }
}

impl Registry for Suite {
    type Id = u64;

    fn add<P: Protocol<Id = u64> + Erasable>(&mut self) {
        self.run::<P>().unwrap_or_else(|error| panic!("{error}"));
        println!("{} passed {} runs", P::DESCRIPTION.name, self.cases);
    }
}

/// The default [`Suite`] as one line of a `#[test]`.
///
/// # Panics
/// If `P` fails, with the smallest failing case.
#[track_caller]
pub fn assert_passes_suite<P: Protocol<Id: From<u32>> + Erasable>() {
    if let Err(error) = Suite::default().run::<P>() {
        panic!("{error}");
    }
}

fn test<I: Id + From<u32> + 'static>(
    protocol: &AnyDefinition<'_, I>,
    case: &TestCase,
    replays: bool,
) -> Result<(), TestCaseError> {
    let network = case.topology().map_err(|error| TestCaseError::reject(error.to_string()))?;
    let unfit = |error: Error| TestCaseError::reject(error.to_string());
    let election = case.election(protocol, &network).map_err(|refusal| unfit(refusal.into()))?;
    let (mut simulator, mut recording) =
        (Simulator::new(election).map_err(unfit)?, Recording::default());
    let report = if replays {
        simulator.record(&case.schedule, &mut recording)
    } else {
        simulator.run(&case.schedule)
    };
    let report = report.map_err(unfit)?;
    if let verdict @ (Verdict::Failed(_) | Verdict::Incomplete(_)) = report.verdict {
        return Err(TestCaseError::fail(verdict.to_string()));
    }
    // The same steps must lead to the same end, or traces and the checker would mislead.
    let repeats = || {
        let mut replay = Replay::new(simulator.election());
        replay.play(&recording, |_| ()).is_ok() && replay.report() == report
    };
    if replays && !repeats() {
        return Err(TestCaseError::fail(Failure::Nondeterministic.to_string()));
    }
    Ok(())
}
