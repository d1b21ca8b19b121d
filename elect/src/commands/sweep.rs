//! `elect sweep`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use election_catalogue::text::counted;
use election_catalogue::{
    Catalogue, ElectionRequest, NetworkRequest, SweepCase, SweepJob, SweepRequest, SweepResult,
    is_file,
};
use election_core::Candidates;
use election_experiments::slurm::shell_words;
use election_experiments::{Folder, Plan, Progress, Shard, Stage, plot::VIEWS, results};
use election_topologies::{Ids, ReadOptions, Topology};

use crate::options::{argv::WithArgv, election, schedule};
use crate::output::{Exit, Output, json};
use crate::progress::{self, Bar};
use crate::{plans, print};

#[derive(clap::Args)]
#[group(id = "sweep")]
#[command(
    mut_args(|arg| match arg.get_id().as_str() {
        "protocol" => arg.help("Names from `elect list`, with commas between them"),
        "source" => arg.help("A file, or a shape as in `elect run`, whose sizes may be ranges"),
        _ => arg,
    }),
    after_help = "\
A size may be a range that doubles, or one that steps:
  elect sweep as-far,stages ring:8..1024 --out rings
  elect sweep yo-yo random:20..100+20:3n --runs 200"
)]
pub(crate) struct Args {
    #[command(flatten)]
    election: election::Args,
    /// More networks
    #[arg(value_name = "NETWORK")]
    more: Vec<String>,
    /// How many runs of each protocol on each network
    #[arg(long, default_value = "1000", value_parser = clap::value_parser!(u64).range(1..=MOST_RUNS))]
    runs: u64,
    #[command(flatten)]
    conditions: schedule::Args,
    /// On rings: also run the worst ids, and fit each protocol's growth beside the lower bounds
    #[arg(long, conflicts_with = "ids")]
    summary: bool,
    /// How many threads [default: one for each core; with --shards, one for each task]
    #[arg(long)]
    jobs: Option<NonZeroUsize>,
    /// Write results.csv, results.json and plots here. An interrupted sweep resumes from it
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Run nothing, but write a plan and a Slurm job array of so many tasks
    #[arg(long, value_name = "COUNT", requires = "out", value_parser = plans::shard_count())]
    shards: Option<u32>,
}

const MOST_RUNS: u64 = 1_000_000_000_000;
/// The options that `elect run` lacks, or that a run has its own value of.
const NOT_FOR_A_RUN: [&str; 6] = ["runs", "summary", "jobs", "out", "shards", "seed"];
/// The least time between two saves of an unfinished sweep.
const SAVE_INTERVAL: Duration = Duration::from_secs(1);
const CSV: &str = "results.csv";
const JSON: &str = "results.json";

/// What `args` stand for in a plan of this `version`.
fn request(catalogue: &Catalogue, args: &Args, version: u32) -> Result<SweepRequest> {
    plans::rereadable(args.election.inputs(&args.more))?;
    // A plan of version 1 is only ever merged, which needs no file of ids.
    let election = match (version, args.election.ids.as_deref(), args.conditions.links) {
        (1, Some(ids), links) if ids.starts_with('@') => ElectionRequest {
            ids: Some(Ids::List(Vec::new())),
            ..args.election.without_ids(links)?
        },
        (.., links) => args.election.request(links)?,
    };
    let protocol = |name: &str| {
        let about = catalogue.find(name)?.description();
        Ok((name.to_owned(), plans::planned_form(version, about, election.settings.candidates)))
    };
    let sources = [&election.network.source].into_iter().chain(&args.more);
    let has_file = sources.clone().any(|source| is_file(source));
    let network = |source: &String| {
        let mut network = NetworkRequest { source: source.clone(), ..election.network.clone() };
        if has_file && !is_file(source) {
            network.reading = ReadOptions::default();
        }
        plans::read_as_planned(version, &mut network);
        network
    };
    Ok(SweepRequest {
        protocols: election.protocol.split(',').map(protocol).collect::<Result<_>>()?,
        networks: sources.map(network).collect(),
        election,
        schedule: args.conditions.schedule(0),
        runs: args.runs,
        summary: args.summary,
    })
}

fn job<'a>(
    catalogue: &'a Catalogue,
    args: &'a WithArgv<Args>,
    request: SweepRequest,
) -> Result<SweepJob<'a>> {
    let mut job = catalogue.sweep(request)?;
    print::notes(&job.notes);
    job.replay = Box::new(|case, seed| command(args, case, seed));
    Ok(job)
}

/// The command that makes one run of a `case`.
fn command(args: &WithArgv<Args>, case: &SweepCase<'_>, seed: u64) -> String {
    let (about, name) = (case.entry.description(), &case.request.network.source);
    let network = if name.starts_with('-') { format!("./{name}") } else { name.clone() };
    let start = [plans::program(), "run".into(), about.name.into(), network];
    let mut left_out = NOT_FOR_A_RUN.to_vec();
    if !is_file(name) {
        left_out.extend(["format", "weight", "encoding"]);
    }
    if about.form(Candidates::Usual) == Ok(case.request.settings.candidates) {
        left_out.push("candidates");
    }
    let ids = case.is_extra.then(|| "--ids=worst".to_owned());
    shell_words(
        start
            .into_iter()
            .chain(args.options(&left_out))
            .chain(ids)
            .chain([format!("--seed={seed}")]),
    )
}

pub(crate) fn execute(
    catalogue: &Catalogue,
    args: &WithArgv<Args>,
    out: &mut Output,
) -> Result<Exit> {
    let job = job(catalogue, args, request(catalogue, args, Plan::VERSION)?)?;
    job.vet()?;
    let claim = |path: &PathBuf| -> Result<Folder> {
        let plan =
            plans::plan("sweep", args, args.election.inputs(&args.more), args.shards.unwrap_or(1))?;
        let files = [CSV, JSON, "two-way.svg", "one-way.svg"]
            .into_iter()
            .chain(VIEWS.map(|view| view.file));
        Ok(Folder::claim(path, plan, &Vec::from_iter(files))?)
    };
    let folder = args.out.as_ref().map(claim).transpose()?;
    if let (Some(folder), Some(_)) = (&folder, args.shards) {
        return plans::offer(folder, args.jobs, out);
    }
    let progress = run(&job, folder.as_ref(), Shard::WHOLE, progress::jobs(args.jobs))?;
    deliver(&job.result(progress), folder.as_ref(), out)
}

pub(super) fn shard(
    catalogue: &Catalogue,
    args: &WithArgv<Args>,
    folder: &Folder,
    shard: Shard,
    jobs: NonZeroUsize,
) -> Result<()> {
    let request = request(catalogue, args, folder.plan().version)?;
    run(&job(catalogue, args, request)?, Some(folder), shard, jobs).map(drop)
}

pub(super) fn merge(
    catalogue: &Catalogue,
    args: &WithArgv<Args>,
    folder: &Folder,
    out: &mut Output,
) -> Result<Exit> {
    let mut progress = Progress::default();
    plans::gather(folder, |shard| progress.merge(shard))?;
    let (mut request, mut refused) = (request(catalogue, args, folder.plan().version)?, Vec::new());
    // A file that version 1 read may be refused now. Only its size is needed, so any network stands in.
    for network in
        request.networks.iter_mut().filter(|it| folder.plan().version == 1 && is_file(&it.source))
    {
        if let Err(error) = network.load(&mut Vec::new()) {
            say!("note: {error}; its runs are merged, with 0 for its nodes and links");
            network.topology = Some(Topology::from_links(1, [])?);
            refused.push(network.source.clone());
        }
    }
    let mut result = job(catalogue, args, request)?.result(progress);
    result.points.iter_mut().filter(|it| refused.contains(&it.network)).for_each(|it| it.nodes = 0);
    deliver(&result, Some(folder), out)
}

/// Prints the `result`, and writes it to any `folder`.
fn deliver(result: &SweepResult, folder: Option<&Folder>, out: &mut Output) -> Result<Exit> {
    let points = &result.points;
    if let Some(folder) = folder {
        folder.write(CSV, |file| results::write_csv(points, file))?;
        folder.write(JSON, |file| writeln!(file, "{:#}", json(result)))?;
        let views = VIEWS.iter().map(|view| (view.file.to_owned(), view.figure(points)));
        let summaries = result.summary().into_iter().flatten();
        for (name, figure) in
            views.chain(summaries.map(|it| (format!("{}.svg", it.name), it.figure())))
        {
            folder.write(&name, |file| file.write_all(figure.svg().as_bytes()))?;
        }
        say!("note: wrote {CSV}, {JSON} and plots to {}", folder.path().display());
    }
    out.result(result, || print::sweep::text(result));
    let tallies = || points.iter().map(|point| &point.tally);
    Ok(Exit::of_many(tallies().any(|it| it.failures > 0), tallies().any(|it| it.incomplete > 0)))
}

/// Finishes a shard. With a folder, it starts from what is saved there, and saves as it goes.
fn run(
    job: &SweepJob<'_>,
    folder: Option<&Folder>,
    shard: Shard,
    jobs: NonZeroUsize,
) -> Result<Progress> {
    let load = |stage| folder.map_or(Ok(None), |it| it.load::<Progress>(shard.index, stage));
    let save = |stage, progress: &Progress| {
        folder.map_or(Ok(()), |folder| folder.save(shard.index, stage, progress))
    };
    if let Some(finished) = load(Stage::Finished)? {
        say!("note: every run was saved already");
        return Ok(finished);
    }
    let start = load(Stage::Partial)?.unwrap_or_default();
    if start.runs() > 0 {
        say!("note: resuming after {}", counted(start.runs(), "run"));
    }
    let (bar, mut next_save) = (Bar::new("sweeping", true), Instant::now() + SAVE_INTERVAL);
    let observe = |progress: &Progress, fraction| {
        bar.show(fraction);
        let now = Instant::now();
        if now >= next_save {
            save(Stage::Partial, progress)?;
            next_save = now + SAVE_INTERVAL.max(50 * now.elapsed());
        }
        Ok(())
    };
    let progress = job.resume(shard, jobs, start, observe)?;
    save(Stage::Finished, &progress)?;
    Ok(progress)
}
