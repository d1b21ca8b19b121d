//! A campaign in shards.

use std::num::NonZeroUsize;
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};
use election_core::{Limit, Promise};
use election_experiments::{Folder, Shard, Stage};
use election_verify::{Part, Progress, Proof};
use serde::{Deserialize, Serialize};

use super::{Args, Checked, Job, Verdict};
use crate::Catalogue;
use crate::cli::{Exit, Output};
use crate::commands::shards;
use crate::commands::typed::Typed;
use crate::files::check_outputs;
use crate::json::with_digits;
use crate::story::Story;

const RESULTS: &str = "results.json";

/// What a shard found.
#[derive(Serialize, Deserialize)]
struct Saved {
    verified: u64,
    unfit: u64,
    ending: Ending,
}

#[derive(Serialize, Deserialize)]
enum Ending {
    Verified {
        leaders: Vec<u64>,
        leaderless: bool,
        fewest: u64,
        most: Option<u64>,
        states: String,
    },
    /// By the election with this number. The merge checks that one again, for its counterexample.
    Violated(usize),
    Incomplete {
        limit: Limit,
        nodes: usize,
        node_states: usize,
        states: usize,
    },
}

/// Writes the plan and its batch script.
pub(super) fn plan(
    catalogue: &Catalogue,
    args: &Typed<Args>,
    path: &Path,
    count: u32,
    out: &mut Output,
) -> Result<Exit> {
    let plan = shards::plan("check", args, &args.setup, &[&args.setup.network.source], count)?;
    let mut job = Job::new(catalogue, args, plan.version)?;
    ensure!(
        job.coverage().is_campaign(),
        "one election cannot be cut into shards; use --ids all, --ports all or graphs:N"
    );
    // A glance at the first election refuses here what every task would refuse.
    job.campaign.part = Part::only(0);
    job.campaign.checker.time_limit = Duration::from_millis(100);
    job.check(&mut Story::new(None, None))?;
    shards::offer(&Folder::claim(path, plan, &[RESULTS])?, args.jobs, out)
}

pub(crate) fn shard(
    catalogue: &Catalogue,
    args: &Args,
    folder: &Folder,
    Shard { index, count }: Shard,
    jobs: NonZeroUsize,
) -> Result<()> {
    // A shard that met a limit is tried again: this machine may be faster, or have more memory.
    let saved = folder.load::<Saved>(index, Stage::Finished)?;
    if saved.is_some_and(|saved| !matches!(saved.ending, Ending::Incomplete { .. })) {
        return Ok(());
    }
    let mut job = Job::new(catalogue, args, folder.plan().version)?;
    (job.campaign.part, job.campaign.jobs) = (Part::shard(index as usize, count as usize), jobs);
    let Checked { verdict, verified, unfit } = job.check(&mut Story::new(None, None))?;
    let ending = match verdict {
        Verdict::Verified(Proof { leaders, leaderless, fewest, most, states }) => {
            let leaders = leaders.into_iter().map(|key| job.setup.elect.id(key)).collect();
            Ending::Verified { leaders, leaderless, fewest, most, states: states.to_string() }
        }
        Verdict::Violated(violation) => Ending::Violated(violation.number),
        Verdict::Incomplete(limit, Progress { nodes, node_states, states }) => {
            Ending::Incomplete { limit, nodes, node_states, states }
        }
    };
    Ok(folder.save(index, Stage::Finished, &Saved { verified, unfit, ending })?)
}

pub(crate) fn merge(
    catalogue: &Catalogue,
    args: &Args,
    folder: &Folder,
    trace: Option<&Path>,
    out: &mut Output,
) -> Result<Exit> {
    let inputs = args.setup.inputs(&[&args.setup.network.source]).into_iter().map(Into::into);
    let (outputs, results) = ([("--trace", trace)], folder.path().join(RESULTS));
    check_outputs(&[outputs[0], ("the merge's", Some(&results))], folder.files().chain(inputs))?;
    let mut saved: Vec<Saved> = Vec::new();
    shards::gather(folder, |shard| saved.push(shard))?;
    let mut job = Job::new(catalogue, args, folder.plan().version)?;
    let (mut proof, mut violations, mut incomplete) = (Proof::vacuous(), Vec::new(), None);
    let (mut verified, mut unfit) = (0, 0);
    for shard in saved {
        (verified, unfit) = (verified + shard.verified, unfit + shard.unfit);
        match shard.ending {
            Ending::Verified { leaders, leaderless, fewest, most, states } => {
                let leaders = leaders.into_iter().map(|id| job.setup.elect.key(id)).collect();
                proof.merge(Proof { leaders, leaderless, fewest, most, states: states.parse()? });
            }
            Ending::Violated(number) => violations.push(number),
            Ending::Incomplete { limit, nodes, node_states, states } => {
                let progress = Progress { nodes, node_states, states };
                incomplete.get_or_insert(Verdict::Incomplete(limit, progress));
            }
        }
    }
    // Version 1 let an election pass in which every run ties.
    let only_ties = job.entry.about.promise == Promise::EventualUnlessTied
        && verified > 0
        && proof.leaders.is_empty();
    let first = violations.into_iter().min().map(Part::only).or(only_ties.then_some(Part::WHOLE));
    let (checked, steps, traced) = if let Some(part) = first {
        job.campaign.part = part;
        let (checked, steps, traced) = job.check_aloud(trace, out)?;
        ensure!(
            matches!(checked.verdict, Verdict::Violated(_)),
            "a shard found a violation that this machine cannot find again within the limits; \
             merge on one like those that ran the shards"
        );
        (checked, steps, traced)
    } else {
        ensure!(
            verified > 0 || incomplete.is_some(),
            "no election of this campaign meets the restrictions of {}",
            job.entry.about.name
        );
        let verdict = incomplete.unwrap_or(Verdict::Verified(proof));
        (Checked { verdict, verified, unfit }, None, Ok(()))
    };
    let json = job.coverage().json(&checked, steps.clone());
    let written =
        folder.write(RESULTS, |file| writeln!(file, "{:#}", with_digits(with_version(json))));
    let exit = job.print(&checked, steps, &outputs, out);
    traced.and(Ok(written?)).map(|()| exit)
}

fn with_version(mut json: serde_json::Value) -> serde_json::Value {
    json["version"] = 1.into();
    json
}
