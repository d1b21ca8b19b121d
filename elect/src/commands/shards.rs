//! `elect shard` and `elect merge`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use election_catalogue::Catalogue;
use election_experiments::{Error, Folder, Plan, Shard};
use serde_json::json;

use super::{check, check_shards, sweep};
use crate::options::argv::WithArgv;
use crate::output::{Exit, Output};
use crate::{plans, progress};

/// A plan's command.
enum Work {
    Sweep(WithArgv<sweep::Args>),
    Check(WithArgv<check::Args>),
}

fn open(path: &Path, enter: fn(&Plan, &Path) -> Result<(), Error>) -> Result<(Folder, Work)> {
    let folder = Folder::open(path)?;
    enter(folder.plan(), folder.path())?;
    let work = match plans::planned_command(folder.plan()).split_first() {
        Some((name, words)) if name == "sweep" => Work::Sweep(WithArgv::parse(words)?),
        Some((name, words)) if name == "check" => Work::Check(WithArgv::parse(words)?),
        _ => bail!("the plan in {} is neither a sweep nor a check", path.display()),
    };
    Ok((folder, work))
}

#[derive(clap::Args)]
pub(crate) struct ShardArgs {
    /// The folder that --shards and --out made
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Which shard, from 0
    index: u32,
    /// How many threads [default: one for each core]
    #[arg(long)]
    jobs: Option<NonZeroUsize>,
}

/// A shard that is saved has succeeded, whatever it found. The verdict is for the merge.
pub(crate) fn shard(catalogue: &Catalogue, args: &ShardArgs, out: &mut Output) -> Result<Exit> {
    let (folder, work) = open(&args.folder, Plan::enter)?;
    let (index, count) = (args.index, folder.plan().shards);
    ensure!(index < count, "there is no shard {index}: the plan has shards 0 to {}", count - 1);
    let (shard, jobs) = (Shard { index, count }, progress::jobs(args.jobs));
    match work {
        Work::Sweep(args) => sweep::shard(catalogue, &args, &folder, shard, jobs)?,
        Work::Check(args) => check_shards::shard(catalogue, &args, &folder, shard, jobs)?,
    }
    out.result(&json!({"shard": index, "shards": count}), || format!("Shard {index} is saved"));
    Ok(Exit::Success)
}

#[derive(clap::Args)]
pub(crate) struct MergeArgs {
    /// The folder that --shards and --out made
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Save a check's counterexample, if there is one
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
}

pub(crate) fn merge(catalogue: &Catalogue, args: &MergeArgs, out: &mut Output) -> Result<Exit> {
    // Opening the plan may change the directory.
    let trace = args.trace.as_ref().map(std::path::absolute).transpose()?;
    match open(&args.folder, Plan::enter_to_read)? {
        (_, Work::Sweep(_)) if trace.is_some() => {
            bail!("--trace is for checks, and this is a sweep")
        }
        (folder, Work::Sweep(args)) => sweep::merge(catalogue, &args, &folder, out),
        (folder, Work::Check(args)) => {
            check_shards::merge(catalogue, &args, &folder, trace.as_deref(), out)
        }
    }
}
