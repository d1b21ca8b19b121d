//! One election for each line of a file of ids.

use std::{collections::BTreeMap, path::Path};

use election_core::Verdict;
use election_experiments::{Distribution, Statistics};
use election_simulator::{Prefix, Schedule};
use election_topologies::{IdList, Ids, read_id_lists};
use serde::Serialize;

use crate::catalogue::Catalogue;
use crate::error::Error;
use crate::outcome::Outcome;
use crate::setup::ElectionRequest;

/// What the runs of a batch came to.
#[derive(Clone, Debug, Serialize)]
pub struct BatchResult {
    /// The protocol's name.
    pub protocol: &'static str,
    /// The seed of every run.
    pub seed: u64,
    /// How many runs broke a promise, or tied.
    pub failures: usize,
    /// How many met a limit.
    pub incomplete: usize,
    /// The messages of all runs.
    pub total: Spread,
    /// The messages on each size of network.
    pub sizes: Vec<BatchSize>,
    /// The first run that sent the most.
    pub costliest: Costliest,
    /// Each run.
    pub runs: Vec<BatchRun>,
    /// What the user should know of how the network was read.
    #[serde(skip)]
    pub notes: Vec<String>,
}

/// The least, mean and most of some counts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Spread {
    pub min: u64,
    pub mean: f64,
    pub max: u64,
}

/// The runs of a batch on one size of network.
#[derive(Clone, Debug, Serialize)]
pub struct BatchSize {
    /// How many nodes.
    pub nodes: usize,
    /// How many runs.
    pub runs: usize,
    /// All their messages.
    pub total: Statistics,
    /// All but the final announcement.
    pub election: Statistics,
}

/// The costliest run of a batch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Costliest {
    /// Its line, counted from 1.
    pub line: usize,
    /// Its messages.
    pub messages: u64,
}

/// One run of a batch.
#[derive(Clone, Debug, Serialize)]
pub struct BatchRun {
    /// What it came to.
    #[serde(flatten)]
    pub outcome: Outcome,
    /// The line of its ids, counted from 1.
    pub line: usize,
}

impl Catalogue {
    /// Runs the `request` with the ids of each line of a `file`. A shape with no size, such as `ring`,
    /// takes each line's. All have the same schedule. `progress` hears what fraction is done.
    pub fn batch(
        &self,
        request: &ElectionRequest,
        file: &Path,
        (prefix, schedule): (&Prefix, &Schedule),
        progress: &dyn Fn(f64),
    ) -> Result<BatchResult, Error> {
        let (entry, mut notes, mut runs) = (self.find(&request.protocol)?, Vec::new(), Vec::new());
        let (network, lists) = (request.network.sized_by_ids(&mut notes)?, read_id_lists(file)?);
        let lines = lists.len();
        for IdList { line, ids } in lists {
            let outcome = network(ids.len()).and_then(|topology| {
                let request = ElectionRequest { ids: Some(Ids::List(ids)), ..request.clone() };
                self.set_up_entry(entry, &request, topology)?.run_watched(
                    prefix,
                    schedule,
                    None,
                    &|_| (),
                )
            });
            let outcome = outcome
                .map_err(|error| error.within(format!("{}, line {line}", file.display())))?;
            runs.push(BatchRun { outcome: Outcome { seed: None, ..outcome }, line });
            progress(runs.len() as f64 / lines as f64);
        }
        let count =
            |is: fn(&Verdict) -> bool| runs.iter().filter(|run| is(&run.outcome.verdict)).count();
        let outcomes = || runs.iter().map(|run| &run.outcome);
        let mut sizes = BTreeMap::<usize, Vec<&Outcome>>::new();
        outcomes()
            .for_each(|outcome| sizes.entry(outcome.subject.nodes).or_default().push(outcome));
        let size = |(nodes, runs): (usize, Vec<&Outcome>)| BatchSize {
            nodes,
            runs: runs.len(),
            total: statistics(runs.iter().map(|run| run.messages.total)),
            election: statistics(runs.iter().map(|run| run.messages.election)),
        };
        let Statistics { min, mean, max, .. } =
            statistics(outcomes().map(|run| run.messages.total));
        let costliest = runs.iter().find(|run| run.outcome.messages.total == max);
        Ok(BatchResult {
            protocol: entry.description().name,
            seed: schedule.seed,
            failures: count(|verdict| matches!(verdict, Verdict::Tied | Verdict::Failed(_))),
            incomplete: count(|verdict| matches!(verdict, Verdict::Incomplete(_))),
            total: Spread { min, mean, max },
            sizes: sizes.into_iter().map(size).collect(),
            costliest: Costliest { line: costliest.map_or(0, |run| run.line), messages: max },
            runs,
            notes,
        })
    }
}

fn statistics(counts: impl Iterator<Item = u64>) -> Statistics {
    let mut distribution = Distribution::default();
    counts.for_each(|count| distribution.add(count));
    distribution.statistics()
}
