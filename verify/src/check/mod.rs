//! The exhaustive checker: one election, every schedule.

mod budget;
mod cells;
mod counterexample;
mod diagram;
mod ending;
mod explicit;
mod intern;
mod machine;
mod memo;
mod order;
mod reactions;
mod rules;
mod search;
mod stale;

use std::collections::BTreeSet;
use std::time::Duration;

use election_core::panics::Silence;
use election_core::{Election, Keyword, Limit, Promise, Protocol};
use election_simulator::Error;
use election_topologies::memory;
use num_bigint::BigUint;

pub(crate) use budget::Budget;
pub use counterexample::Counterexample;
use ending::Endings;
use machine::Numbered;
use rules::Rules;

/// Checks an election under every order of deliveries, every wake-up time and every coin flip.
#[derive(Clone, Debug)]
pub struct Checker {
    /// The nodes that wake before any message is delivered; no others wake by themselves. The
    /// default, `None`, is every set of nodes, at any time.
    pub initiators: Option<Vec<usize>>,
    /// How to search.
    pub engine: Engine,
    /// The default is five minutes.
    pub time_limit: Duration,
    /// The most bytes that the whole process may hold. The default is 4 GB, or half of what is
    /// available if that is less.
    pub memory_limit: u64,
}

impl Default for Checker {
    fn default() -> Self {
        let memory_limit = (memory::available() / 2).min(4_000_000_000);
        Self {
            initiators: None,
            engine: Engine::default(),
            time_limit: Duration::from_secs(300),
            memory_limit,
        }
    }
}

/// How a [`Checker`] searches. All engines give the same verdicts, winners and message counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Engine {
    /// A decision diagram, which turns to the explicit search where runs may have no end. A message
    /// that can no longer have any effect is delivered at once, so fewer states are visited.
    #[default]
    Diagram,
    /// The same, but it visits every state.
    FullDiagram,
    /// Every state, one at a time.
    Explicit,
}

impl Keyword for Engine {
    const ALL: &[Self] = &[Self::Diagram, Self::FullDiagram, Self::Explicit];

    fn keyword(self) -> &'static str {
        match self {
            Self::Diagram => "diagram",
            Self::FullDiagram => "full-diagram",
            Self::Explicit => "explicit",
        }
    }
}

/// What a [`Checker`] found, for a protocol with ids `I` and messages `M`.
#[derive(Clone, Debug)]
#[must_use]
pub enum Check<I, M> {
    /// Every run ends, and keeps every promise about roles, winner and messages.
    Verified(Proof<I>),
    /// This run does not.
    Violated(Counterexample<M>),
    /// A limit ran out first. This is never a pass.
    Incomplete(Limit, Progress),
}

impl<I, M> Check<I, M> {
    /// The proof, for a test that expects one.
    ///
    /// # Panics
    /// If there is none. A counterexample is printed step by step.
    #[track_caller]
    pub fn expect_verified(self) -> Proof<I> {
        match self {
            Self::Verified(proof) => proof,
            Self::Violated(counterexample) => panic!("the protocol fails: {counterexample}"),
            Self::Incomplete(limit, _) => panic!("the check is incomplete: {limit}"),
        }
    }
}

/// What all the runs come to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proof<I> {
    /// Every id that can win.
    pub leaders: BTreeSet<I>,
    /// Whether some run ends with no leader, in a way that the protocol's promise allows.
    pub leaderless: bool,
    /// The fewest messages that a run sends.
    pub fewest: u64,
    /// The most. `None` if bad luck can make a run as long as it likes: then every run ends with
    /// probability 1, whatever the scheduler does.
    pub most: Option<u64>,
    /// How many states the [`Engine`] visited. A state is each node's variables, its undelivered messages and,
    /// if there is a most, how many it has sent.
    pub states: BigUint,
}

/// How far an incomplete check got.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    /// How many nodes the diagram had taken in.
    pub nodes: usize,
    /// How many states of single nodes, inboxes included, it had met.
    pub node_states: usize,
    /// How many states of the network the explicit search had met.
    pub states: usize,
}

/// What an engine found.
enum Finding<W = Witness> {
    Proper { endings: Endings, states: BigUint },
    Violation(W),
}

/// A run that breaks a promise.
struct Witness {
    /// Each step's reaction, and whether the step breaks a rule.
    steps: Vec<(u32, bool)>,
    /// The step from which it goes round in a loop.
    repeats_from: Option<usize>,
}

impl Checker {
    /// Checks `election`. An error is a list of initiators that does not fit the network.
    pub fn check<P: Protocol>(
        &self,
        election: &Election<'_, P>,
    ) -> Result<Check<P::Id, P::Message>, Error> {
        let _silence = Silence::begin();
        self.check_within(election, &mut self.budget())
    }

    /// Starts the clock.
    pub(crate) fn budget(&self) -> Budget {
        Budget::new(self.time_limit, self.memory_limit)
    }

    pub(crate) fn check_within<P: Protocol>(
        &self,
        election: &Election<'_, P>,
        budget: &mut Budget,
    ) -> Result<Check<P::Id, P::Message>, Error> {
        let rules = Rules::new(election, self.initiators.as_deref())?;
        let (mut machine, mut progress) = (Numbered::new(election), Progress::default());
        let (network, traffic) = (election.network(), &|| order::sample_traffic(election));
        let finding =
            search::run(self.engine, &mut machine, network, traffic, &rules, budget, &mut progress);
        Ok(match finding {
            Ok(Finding::Proper { endings, .. })
                if P::DESCRIPTION.promise == Promise::EventualUnlessTied && !endings.elects() =>
            {
                Check::Violated(Counterexample::of_a_tie(election, self.initiators.as_deref())?)
            }
            Ok(Finding::Proper { endings, states }) => {
                Check::Verified(endings.into_proof(election.ids(), states))
            }
            Ok(Finding::Violation(run)) => {
                Check::Violated(Counterexample::new(election, &machine, run))
            }
            Err(limit) => Check::Incomplete(limit, progress),
        })
    }
}
