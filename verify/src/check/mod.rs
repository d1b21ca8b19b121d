//! The exhaustive checker: one election, every schedule.

mod budget;
mod cells;
mod counterexample;
mod diagram;
mod ending;
mod explicit;
mod intern;
mod machine;
mod order;
mod reactions;
mod search;

use std::collections::BTreeSet;
use std::time::Duration;

use election_core::{Election, End, Keyword, Limit, Network, Protocol};
use election_simulator::{Error, Initiators, Step};
use election_topologies::memory;
use num_bigint::BigUint;

pub(crate) use budget::Budget;
use cells::{Rules, Start};
pub use counterexample::Counterexample;
use counterexample::{Turn, arrange};
use ending::Endings;
use machine::{Machine, Numbered};
use order::Order;
use reactions::Reactions;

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

/// How a [`Checker`] searches. Both engines cover the same states and give the same answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Engine {
    /// A decision diagram, which turns to the explicit search where runs may have no end.
    #[default]
    Diagram,
    /// One state at a time.
    Explicit,
}

impl Keyword for Engine {
    const ALL: &[Self] = &[Self::Diagram, Self::Explicit];

    fn keyword(self) -> &'static str {
        match self {
            Self::Diagram => "diagram",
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
    /// How many states there are. A state is each node's variables, its undelivered messages and,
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
    /// Each step's reaction, and whether the step breaks a rule.
    steps: Vec<(u32, bool)>,
    /// The step from which it goes round in a loop.
    repeats_from: Option<usize>,
}

/// Bytes of stack for each level of the diagram's recursion, with room to spare in a debug build.
const STACK_PER_NODE: usize = 4096;

impl Checker {
    /// Checks `election`. An error is a list of initiators that does not fit the network.
    pub fn check<P: Protocol>(
        &self,
        election: &Election<'_, P>,
    ) -> Result<Check<P::Id, P::Message>, Error> {
        self.check_within(election, &mut Budget::new(self.time_limit, self.memory_limit))
    }

    pub(crate) fn check_within<P: Protocol>(
        &self,
        election: &Election<'_, P>,
        budget: &mut Budget,
    ) -> Result<Check<P::Id, P::Message>, Error> {
        let (nodes, bound) = (election.ids().len(), election.bound(election.ids().len()));
        let marks_initiators = election.elects_smallest_initiator() || election.bound(1) != bound;
        let rules =
            Rules { links: election.links(), starts: self.starts(nodes)?, marks_initiators, bound };
        let (mut machine, mut progress) = (Numbered::new(election), Progress::default());
        Ok(
            match self.search(
                &mut machine,
                election.network(),
                &|| order::sample_traffic(election),
                &rules,
                budget,
                &mut progress,
            ) {
                Err(limit) => Check::Incomplete(limit, progress),
                Ok((Finding::Proper { endings, states }, _)) => Check::Verified(Proof {
                    leaders: endings
                        .leaders
                        .iter()
                        .map(|&node| election.ids()[node].clone())
                        .collect(),
                    leaderless: endings.leaderless,
                    fewest: endings.fewest.expect("a run that cannot go on for ever ends"),
                    most: endings.most,
                    states,
                }),
                Ok((Finding::Violation(witness), turns)) => {
                    let step = |Turn { time, node, input, coins }| {
                        (Step { time, node, action: machine.action(input) }, coins)
                    };
                    Check::Violated(Counterexample::new(
                        election,
                        turns.into_iter().map(step).collect(),
                        witness.repeats_from,
                    ))
                }
            },
        )
    }

    fn starts(&self, nodes: usize) -> Result<Vec<Start>, Error> {
        let Some(initiators) = &self.initiators else { return Ok(vec![Start::May; nodes]) };
        let mut starts = vec![Start::Never; nodes];
        for start in Initiators::nodes(initiators.iter().copied()).starts(nodes, 0)? {
            starts[start.node] = Start::Must;
        }
        Ok(starts)
    }

    /// The finding and, for a violation, its steps.
    fn search(
        &self,
        machine: &mut dyn Machine,
        network: &dyn Network,
        traffic: &dyn Fn() -> Vec<End>,
        rules: &Rules,
        budget: &mut Budget,
        progress: &mut Progress,
    ) -> Result<(Finding, Vec<Turn>), Limit> {
        let stack = (1 << 18) + network.nodes() * STACK_PER_NODE;
        budget.afford(network.links().saturating_mul(128).saturating_add(2 * stack as u64))?;
        let mut reactions =
            Reactions::new(machine, network, Order::of(network, &traffic(), budget)?);
        let finding = stacker::maybe_grow(stack, stack, || {
            search::run(
                self.engine,
                cells::Cells::new(&mut reactions, rules, budget, true),
                progress,
            )
        })?;
        let turns = if let Finding::Violation(witness) = &finding {
            arrange(witness, &reactions)
        } else {
            Vec::new()
        };
        Ok((finding, turns))
    }
}
