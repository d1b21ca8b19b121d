//! A campaign in shards.

use std::num::NonZeroUsize;
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};
use election_catalogue::{Catalogue, CheckJob, Finding};
use election_core::{Limit, Promise};
use election_experiments::{Folder, Shard, Stage};
use election_verify::{Check, Findings, IdOrders, Networks, Part, Progress, Proof};
use serde::{Deserialize, Serialize};

use super::check::{Args, deliver};
use crate::files::check_outputs;
use crate::options::argv::WithArgv;
use crate::output::{Exit, Output, json};
use crate::progress::{self, Bar};
use crate::{plans, print};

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

/// The job that `args` stand for in a plan of this `version`.
fn job<'c>(catalogue: &'c Catalogue, args: &Args, version: u32) -> Result<CheckJob<'c>> {
    let mut request = args.request()?;
    let (about, settings) =
        (catalogue.find(&args.election.protocol)?.description(), &mut request.election.settings);
    settings.candidates = plans::planned_form(version, about, settings.candidates);
    plans::read_as_planned(version, &mut request.election.network);
    // Version 1 ignored weights under another name. Getting ready checks nothing else that can be forced.
    let force = request.election.settings.force;
    request.election.settings.force |= version == 1;
    let mut job = catalogue.check(&request)?;
    (job.setup.settings.force, job.campaign.settings.force) = (force, force);
    print::notes(&job.setup.notes);
    let (campaign, nodes) = (&mut job.campaign, job.setup.keys.len());
    campaign.jobs = progress::jobs(args.jobs);
    // In version 1, each numbered graph had just one order of distinct ids.
    if let (1, Networks::Connected(_), IdOrders::Every(keys)) =
        (version, &campaign.networks, &mut campaign.ids)
        && about.restrictions.distinct_ids
        && campaign
            .checker
            .initiators
            .as_ref()
            .is_none_or(|some| (0..nodes).all(|node| some.contains(&node)))
    {
        keys.sort_unstable();
        campaign.ids = IdOrders::These(keys.clone());
    }
    Ok(job)
}

fn search(job: &CheckJob<'_>) -> Result<Findings<election_core::Key>> {
    let bar = Bar::new("checking", true);
    Ok(job.search(&|done| bar.show(done))?)
}

/// Writes the plan and its batch script.
pub(crate) fn plan(
    catalogue: &Catalogue,
    args: &WithArgv<Args>,
    path: &Path,
    count: u32,
    out: &mut Output,
) -> Result<Exit> {
    let plan = plans::plan("check", args, args.election.inputs(&[]), count)?;
    let mut job = job(catalogue, args, plan.version)?;
    ensure!(
        job.is_campaign(),
        "one election cannot be cut into shards; use --ids all, --ports all or graphs:N"
    );
    // A glance at the first election refuses here what every task would refuse.
    job.campaign.part = Part::only(0);
    job.campaign.checker.time_limit = Duration::from_millis(100);
    search(&job)?;
    plans::offer(&Folder::claim(path, plan, &[RESULTS])?, args.jobs, out)
}

pub(super) fn shard(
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
    let mut job = job(catalogue, args, folder.plan().version)?;
    (job.campaign.part, job.campaign.jobs) = (Part::shard(index as usize, count as usize), jobs);
    let Findings { check, instance, verified, unfit } = search(&job)?;
    let ending = match check {
        Check::Verified(Proof { leaders, leaderless, fewest, most, states }) => {
            let leaders = leaders.into_iter().map(u64::from).collect();
            Ending::Verified { leaders, leaderless, fewest, most, states: states.to_string() }
        }
        Check::Violated(_) => {
            Ending::Violated(instance.expect("a violation has its election").number)
        }
        Check::Incomplete(limit, Progress { nodes, node_states, states }) => {
            Ending::Incomplete { limit, nodes, node_states, states }
        }
    };
    Ok(folder.save(index, Stage::Finished, &Saved { verified, unfit, ending })?)
}

pub(super) fn merge(
    catalogue: &Catalogue,
    args: &Args,
    folder: &Folder,
    trace: Option<&Path>,
    out: &mut Output,
) -> Result<Exit> {
    let inputs = args.election.inputs(&[]).into_iter().map(Into::into);
    let (outputs, results) = ([("--trace", trace)], folder.path().join(RESULTS));
    check_outputs(&[outputs[0], ("the merge's", Some(&results))], folder.files().chain(inputs))?;
    let mut saved: Vec<Saved> = Vec::new();
    plans::gather(folder, |shard| saved.push(shard))?;
    let mut job = job(catalogue, args, folder.plan().version)?;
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
                incomplete.get_or_insert(Check::Incomplete(
                    limit,
                    Progress { nodes, node_states, states },
                ));
            }
        }
    }
    // Version 1 let an election pass in which every run ties.
    let about = job.setup.description();
    let only_ties =
        about.promise == Promise::EventualUnlessTied && verified > 0 && proof.leaders.is_empty();
    let first = violations.into_iter().min().map(Part::only).or(only_ties.then_some(Part::WHOLE));
    let findings = if let Some(part) = first {
        job.campaign.part = part;
        search(&job)?
    } else {
        let name = about.name;
        ensure!(
            verified > 0 || incomplete.is_some(),
            "no election of this campaign meets the restrictions of {name}"
        );
        Findings {
            check: incomplete.unwrap_or(Check::Verified(proof)),
            instance: None,
            verified,
            unfit,
        }
    };
    let result = job.result(findings)?;
    ensure!(
        first.is_none() || matches!(result.finding, Finding::Violated { .. }),
        "a shard found a violation that this machine cannot find again within the limits; \
         merge on one like those that ran the shards"
    );
    let mut json = json(&result);
    json["version"] = 1.into();
    let written = folder.write(RESULTS, |file| writeln!(file, "{json:#}"));
    let exit = deliver(&job, &result, &outputs, None, out)?;
    Ok(written.map(|()| exit)?)
}
