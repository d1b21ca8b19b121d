//! `elect sweep`.

mod cases;
mod report;
mod series;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use election_experiments::{Folder, Plan, Progress, Shard, Stage};

use super::shards;
use super::typed::Typed;
use super::workers::{self, Bar};
use crate::cli::{Exit, Output};
use crate::text::counted;
use crate::{Catalogue, conditions, setup};
use cases::Cases;
pub(crate) use series::{Repeat, repeat};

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
    setup: setup::Args,
    /// More networks
    #[arg(value_name = "NETWORK")]
    more: Vec<String>,
    /// How many runs of each protocol on each network
    #[arg(long, default_value = "1000", value_parser = clap::value_parser!(u64).range(1..=MOST_RUNS))]
    runs: u64,
    #[command(flatten)]
    conditions: conditions::Args,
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
    #[arg(long, value_name = "COUNT", requires = "out", value_parser = shards::count())]
    shards: Option<u32>,
}

const MOST_RUNS: u64 = 1_000_000_000_000;
/// The options that `elect run` lacks, or that a run has its own value of.
const NOT_FOR_A_RUN: [&str; 6] = ["runs", "summary", "jobs", "out", "shards", "seed"];
/// The least time between two saves of an unfinished sweep.
const SAVE_INTERVAL: Duration = Duration::from_secs(1);

impl Args {
    fn networks(&self) -> Vec<&String> {
        [&self.setup.network.source].into_iter().chain(&self.more).collect()
    }
}

pub(crate) fn execute(catalogue: &Catalogue, args: &Typed<Args>, out: &mut Output) -> Result<Exit> {
    args.setup.vet(&args.networks())?;
    let cases = Cases::new(catalogue, args, Plan::VERSION)?;
    cases.vet()?;
    let claim = |path: &PathBuf| -> Result<Folder> {
        let count = args.shards.unwrap_or(1);
        let plan = shards::plan("sweep", args, &args.setup, &args.networks(), count)?;
        Ok(Folder::claim(path, plan, &report::files())?)
    };
    let folder = args.out.as_ref().map(claim).transpose()?;
    if let (Some(folder), Some(_)) = (&folder, args.shards) {
        return shards::offer(folder, args.jobs, out);
    }
    let progress = run(&cases, folder.as_ref(), Shard::WHOLE, workers::jobs(args.jobs))?;
    report::deliver(&cases.points(progress), args.summary, folder.as_ref(), out)
}

pub(crate) fn shard(
    catalogue: &Catalogue,
    args: &Typed<Args>,
    folder: &Folder,
    shard: Shard,
    jobs: NonZeroUsize,
) -> Result<()> {
    run(&Cases::new(catalogue, args, folder.plan().version)?, Some(folder), shard, jobs).map(drop)
}

pub(crate) fn merge(
    catalogue: &Catalogue,
    args: &Typed<Args>,
    folder: &Folder,
    out: &mut Output,
) -> Result<Exit> {
    let mut progress = Progress::default();
    shards::gather(folder, |shard| progress.merge(shard))?;
    report::deliver(
        &Cases::new(catalogue, args, folder.plan().version)?.points(progress),
        args.summary,
        Some(folder),
        out,
    )
}

/// Finishes a shard. With a folder, it starts from what is saved there, and saves as it goes.
fn run(
    cases: &Cases<'_>,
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
    let measure = |case, seeds| cases.measure(case, seeds);
    let progress = cases.sweep().run(shard, jobs, start, measure, observe)?;
    save(Stage::Finished, &progress)?;
    Ok(progress)
}
