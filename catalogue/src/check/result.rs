//! A check's result, and what it covers.

use election_core::{Candidates, Key, Keyword, Limit, Links, Parameters, Promise, Verdict};
use election_verify::{BigUint, Check, Findings, IdOrders, Instance, Networks, Progress, Total};
use serde::{Serialize, Serializer};

use super::job::CheckJob;
use crate::error::Error;
use crate::outcome::{Extremes, Outcome, Subject};
use crate::serialise::{LARGEST_EXACT, in_words};
use crate::setup::Setup;
use crate::trace::Trace;

/// What a check came to.
#[derive(Clone, Serialize)]
pub struct CheckResult<'c> {
    /// Its verdict.
    #[serde(flatten)]
    pub finding: Finding<'c>,
    /// The protocol and the network.
    #[serde(flatten)]
    pub subject: Subject,
    /// If verified, every id that can win, in ascending order.
    pub leaders: Option<Vec<u64>>,
    /// If verified, how many messages a run sends. There is no most if bad luck can go on for ever.
    pub messages: Option<Extremes<Option<u64>>>,
    /// How many elections were checked. `None` after a violation, as that depends on the threads.
    pub elections: Option<Elections>,
    /// What the verdict is about.
    pub covered: Coverage,
}

/// A check's verdict.
#[derive(Clone, Serialize)]
#[serde(tag = "verdict", rename_all = "lowercase")]
pub enum Finding<'c> {
    /// Every run ends, and keeps every promise.
    Verified {
        /// How many states were visited.
        #[serde(serialize_with = "exactly")]
        states: BigUint,
        /// Whether a run ends `always`, or `with probability 1`.
        termination: &'static str,
        /// The ways in which the promise lets a run end with no leader: `impossible` or `tied`.
        other_endings: Vec<&'static str>,
    },
    /// Some run does not.
    Violated {
        /// What goes wrong.
        reason: String,
        /// The run.
        counterexample: Box<Counterexample<'c>>,
    },
    /// A limit ran out first. This is never a pass.
    Incomplete {
        /// The limit.
        #[serde(rename = "reason", serialize_with = "in_words")]
        limit: Limit,
        /// How far the check got.
        #[serde(with = "ProgressFields")]
        progress: Progress,
    },
}

#[derive(Serialize)]
#[serde(remote = "Progress")]
struct ProgressFields {
    nodes: usize,
    node_states: usize,
    states: usize,
}

/// A run that breaks a promise.
#[derive(Clone, Serialize)]
pub struct Counterexample<'c> {
    /// What it comes to.
    #[serde(flatten)]
    pub outcome: Outcome,
    /// Its ids, in node order.
    pub ids: Vec<u64>,
    /// Its steps, in words.
    pub steps: Vec<String>,
    /// The run itself.
    #[serde(skip)]
    pub trace: Trace<'c>,
}

/// The elections of a check.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Elections {
    /// How many were verified.
    pub verified: u64,
    /// How many were left out, as they do not meet the protocol's restrictions.
    pub outside_restrictions: u64,
    /// How many there are in all, or at most.
    #[serde(serialize_with = "whole")]
    pub total: f64,
    /// Whether there are just so many.
    pub total_is_exact: bool,
}

/// What was checked, so that nobody reads more into a verdict.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Coverage {
    /// The ids in node order, or `None` for every order.
    #[serde(serialize_with = "or_all")]
    pub ids: Option<Vec<u64>>,
    /// How the ports were numbered, in words.
    pub ports: String,
    /// Whether links kept order.
    pub links: Links,
    /// The nodes that woke before any delivery, or `None` for every set at any time.
    #[serde(serialize_with = "or_any")]
    pub initiators: Option<Vec<usize>>,
    /// Who stood.
    pub candidates: Candidates,
    /// The engine's name.
    pub engine: &'static str,
    /// The parameters that were set.
    pub parameters: Parameters,
    /// Those that the check made smaller, with the values that a run would give them.
    #[serde(skip_serializing_if = "Parameters::is_empty")]
    pub parameters_in_a_run: Parameters,
}

impl<'c> CheckJob<'c> {
    /// Checks. `progress` hears roughly what fraction is done.
    pub fn run(&self, progress: &(dyn Fn(f64) + Sync)) -> Result<CheckResult<'c>, Error> {
        self.result(self.search(progress)?)
    }

    /// The result of these `findings`, which may have been put together from parts.
    pub fn result(&self, findings: Findings<Key>) -> Result<CheckResult<'c>, Error> {
        let Findings { check, instance, verified, unfit } = findings;
        let about = self.setup.description();
        let of = |Total { elections: total, is_exact: total_is_exact }| {
            Some(Elections { verified, outside_restrictions: unfit, total, total_is_exact })
        };
        let (finding, leaders, messages, elections) = match check {
            Check::Verified(proof) => {
                let mut leaders = Vec::from_iter(proof.leaders.into_iter().map(u64::from));
                leaders.sort_unstable();
                let leaderless = if about.promise == Promise::ElectionIfPossible {
                    "impossible"
                } else {
                    "tied"
                };
                let finding = Finding::Verified {
                    states: proof.states,
                    termination: if proof.most.is_some() { "always" } else { "with probability 1" },
                    other_endings: Vec::from_iter(proof.leaderless.then_some(leaderless)),
                };
                let total = Total { elections: (verified + unfit) as f64, is_exact: true };
                (
                    finding,
                    Some(leaders),
                    Some(Extremes { min: proof.fewest, max: proof.most }),
                    of(total),
                )
            }
            Check::Violated(found) => {
                let (reason, instance) =
                    (found.failure.to_string(), instance.expect("a violation has its election"));
                let counterexample = self.counterexample(found, instance)?.into();
                (Finding::Violated { reason, counterexample }, None, None, None)
            }
            Check::Incomplete(limit, progress) => {
                let total = self.campaign.total(&about.restrictions);
                (Finding::Incomplete { limit, progress }, None, None, of(total))
            }
        };
        let mut subject = self.setup.subject();
        subject.links.take_if(|_| matches!(self.campaign.networks, Networks::Connected(_)));
        Ok(CheckResult { finding, subject, leaders, messages, elections, covered: self.coverage() })
    }

    fn counterexample(
        &self,
        found: election_verify::Counterexample,
        Instance { network, ids, .. }: Instance<Key>,
    ) -> Result<Counterexample<'c>, Error> {
        let setup = Setup { topology: network, keys: ids, ..self.setup.clone() };
        let (mut trace, mut steps) =
            (Trace { setup, recording: found.recording, gist: String::new() }, Vec::new());
        let mut outcome = trace.replay(&mut |event| {
            let text = event.display(|node| trace.setup.node(node).title()).to_string();
            steps.extend(text.lines().map(str::to_owned));
        })?;
        // One run cannot show all that the checker knows, such as that every run ties.
        outcome.reason = Some(found.failure.to_string());
        outcome.blamed.get_or_insert_default();
        outcome.verdict = Verdict::Failed(found.failure);
        trace.gist = outcome.gist();
        Ok(Counterexample { outcome, ids: trace.setup.ids(), steps, trace })
    }

    fn coverage(&self) -> Coverage {
        let settings = &self.campaign.settings;
        Coverage {
            ids: match &self.campaign.ids {
                IdOrders::These(keys) => Some(keys.iter().map(|&key| key.into()).collect()),
                IdOrders::Every(_) => None,
            },
            ports: self.ports.clone(),
            links: settings.links,
            initiators: self.campaign.checker.initiators.clone(),
            candidates: self.setup.description().form(settings.candidates).unwrap_or_default(),
            engine: self.campaign.checker.engine.keyword(),
            parameters: settings.parameters.clone(),
            parameters_in_a_run: self.parameters_in_a_run.clone(),
        }
    }
}

/// A number or, if JavaScript would round that, its digits.
fn exactly<S: Serializer>(count: &BigUint, out: S) -> Result<S::Ok, S::Error> {
    match u64::try_from(count) {
        Ok(count @ ..=LARGEST_EXACT) => out.serialize_u64(count),
        _ => out.collect_str(count),
    }
}

fn whole<S: Serializer>(&count: &f64, out: S) -> Result<S::Ok, S::Error> {
    if count <= LARGEST_EXACT as f64 {
        out.serialize_u64(count as u64)
    } else {
        out.serialize_f64(count)
    }
}

fn or_all<S: Serializer>(ids: &Option<Vec<u64>>, out: S) -> Result<S::Ok, S::Error> {
    if ids.is_some() { ids.serialize(out) } else { out.serialize_str("all") }
}

fn or_any<S: Serializer>(nodes: &Option<Vec<usize>>, out: S) -> Result<S::Ok, S::Error> {
    if nodes.is_some() { nodes.serialize(out) } else { out.serialize_str("any") }
}
