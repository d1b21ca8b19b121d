//! The exhaustive checker: one election, every schedule. `docs/checker.md` explains the method, and
//! has a map of these modules.

mod budget;
mod counterexample;
mod diagram;
mod ending;
mod explicit;
mod handlers;
mod index;
mod local_states;
mod order;
mod rules;
mod search;
mod stack;
mod stale;
mod tables;
mod transitions;

use std::collections::BTreeSet;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use election_core::panics::Silence;
use election_core::{AnyElection, Election, Erasable, Id, Keyword, Limit, Promise};
use election_simulator::Error;
use election_topologies::memory;
use num_bigint::BigUint;

pub(crate) use budget::Budget;
pub use counterexample::Counterexample;
use ending::Endings;
use handlers::Interned;
use index::TransitionIdx;
use order::Order;
use rules::Rules;
use transitions::TransitionTable;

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
    /// The time since any fixed moment. The default is the standard library's, which a browser lacks.
    pub clock: fn() -> Duration,
    /// The most bytes that the whole process may hold, if it has a [`Gauge`](memory::Gauge). If not,
    /// the limit is on the checker's own estimate of its tables. The default is 4 GB, or half of
    /// what the gauge says is available if that is less.
    pub memory_limit: u64,
}

impl Default for Checker {
    fn default() -> Self {
        static FIRST_LOOK: LazyLock<Instant> = LazyLock::new(Instant::now);
        Self {
            initiators: None,
            engine: Engine::default(),
            time_limit: Duration::from_secs(300),
            clock: || FIRST_LOOK.elapsed(),
            memory_limit: (memory::available() / 2).min(4_000_000_000),
        }
    }
}

/// How a [`Checker`] searches. All engines give the same verdicts, winners and message counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Engine {
    /// A decision diagram, which turns to the explicit search where runs may have no end. A message
    /// that can no longer have any effect is delivered at once, so fewer states are visited.
    ///
    /// To find those it offers handlers messages that no run may bring them, and a panic there is
    /// no fault. So it is the default only where panics can be caught.
    #[cfg_attr(panic = "unwind", default)]
    Diagram,
    /// The same, but it visits every state. It is the default under `panic = "abort"`.
    #[cfg_attr(not(panic = "unwind"), default)]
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

/// What a [`Checker`] found, for a protocol with ids `I`.
#[derive(Clone, Debug)]
#[must_use]
pub enum Check<I> {
    /// Every run ends, and keeps every promise about roles, winner and messages.
    Verified(Proof<I>),
    /// This run does not.
    Violated(Counterexample),
    /// A limit ran out first. This is never a pass.
    Incomplete(Limit, Progress),
}

impl<I> Check<I> {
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
enum Finding {
    Proper { endings: Endings, states: BigUint },
    Violation(Witness),
}

/// A run that breaks a promise.
struct Witness {
    steps: Vec<WitnessStep>,
    /// The step from which it goes round in a loop.
    repeats_from: Option<usize>,
}

struct WitnessStep {
    transition: TransitionIdx,
    /// Whether it breaks a rule.
    violates: bool,
}

impl Checker {
    /// Checks `election`. An error is a list of initiators that does not fit the network.
    pub fn check<E: Erasable>(&self, election: &Election<'_, E>) -> Result<Check<E::Id>, Error> {
        let _silence = Silence::begin();
        self.check_within(&election.erased(), &mut Budget::new(self.clone()))
    }

    pub(crate) fn check_within<I: Id + 'static>(
        &self,
        election: &AnyElection<'_, I>,
        budget: &mut Budget,
    ) -> Result<Check<I>, Error> {
        let (network, initiators) = (election.network(), self.initiators.as_deref());
        let rules = Rules::new(election, initiators)?;
        let mut handlers = Interned::new(election);
        let mut search = || {
            let stack = stack::bytes(network.nodes());
            budget.afford(network.links().saturating_mul(128).saturating_add(2 * stack))?;
            let order = Order::of(network, &order::sample_traffic(election), budget)?;
            let mut table = TransitionTable::new(&mut handlers, network, order);
            let search = || search::run(self.engine, &mut table, &rules, budget);
            Ok(match stack::deep_enough(network.nodes(), search)?? {
                Finding::Proper { endings, states } => Ok((endings, states)),
                Finding::Violation(witness) => Err(witness.record(&table)),
            })
        };
        let (found, progress) = (search(), std::mem::take(&mut budget.progress));
        budget.bytes.release();
        let must_elect_sometimes = election.description().promise == Promise::EventualUnlessTied;
        Ok(match found {
            Ok(Ok((endings, _))) if must_elect_sometimes && endings.leaders.is_empty() => {
                Check::Violated(Counterexample::of_a_tie(election, initiators)?)
            }
            Ok(Ok((Endings { leaders, leaderless, fewest, most }, states))) => {
                let leaders = leaders.iter().map(|&node| election.ids()[node].clone()).collect();
                let fewest = fewest.expect("a run that cannot go on for ever ends");
                Check::Verified(Proof { leaders, leaderless, fewest, most, states })
            }
            Ok(Err(run)) => Check::Violated(Counterexample::new(election, run)),
            Err(limit) => Check::Incomplete(limit, progress),
        })
    }
}
