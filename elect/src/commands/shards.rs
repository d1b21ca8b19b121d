//! Plans for a cluster, `elect shard` and `elect merge`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use election_core::{Candidates, Description};
use election_experiments::slurm::{self, shell_words};
use election_experiments::{Error, Folder, Gaps, Plan, Shard};
use serde::de::DeserializeOwned;
use serde_json::json;

use super::typed::Typed;
use super::{check, sweep, workers};
use crate::cli::{Exit, Output};
use crate::text::{Sheet, counted};
use crate::{Catalogue, setup};

/// The options that make no difference to a result.
const UNPLANNED: [&str; 3] = ["jobs", "out", "shards"];

/// A parser for `--shards`.
pub(crate) fn count() -> impl clap::builder::TypedValueParser<Value = u32> {
    clap::value_parser!(u32).range(1..=i64::from(Plan::MOST_SHARDS))
}

/// The plan of the subcommand `name`, whose elections are `setup` on each of `networks`.
pub(crate) fn plan<A: clap::Args>(
    name: &str,
    args: &Typed<A>,
    setup: &setup::Args,
    networks: &[&String],
    shards: u32,
) -> Result<Plan> {
    let command = [name.to_owned()].into_iter().chain(args.words(&UNPLANNED)).collect();
    Ok(Plan::new(command, &inputs(setup, networks)?, shards)?)
}

/// The files that these options read. Each will be read again, so none may be a pipe.
pub(crate) fn inputs(setup: &setup::Args, networks: &[&String]) -> Result<Vec<String>> {
    let files = Vec::from_iter(setup.inputs(networks).into_iter().map(str::to_owned));
    for file in &files {
        let is_stream = Path::new(file).metadata().is_ok_and(|it| !it.is_file() && !it.is_dir());
        ensure!(file != "-" && !is_stream, "{file} can be read only once; save it as a file first");
    }
    Ok(files)
}

/// Writes the batch script for a folder's plan, and says what to do next.
pub(crate) fn offer(folder: &Folder, jobs: Option<NonZeroUsize>, out: &mut Output) -> Result<Exit> {
    slurm::write_script(folder, jobs.unwrap_or(NonZeroUsize::MIN))?;
    let (shards, path) = (folder.plan().shards, folder.path().to_string_lossy());
    let submit = slurm::submissions(folder, &Vec::from_iter(0..shards));
    let merge = shell_words([&*program(), "merge", &path]);
    let text = || {
        let mut sheet = Sheet::new(format!("Planned {} in {path}", counted(shards, "shard")));
        submit.iter().for_each(|command| sheet.row("Submit", command));
        sheet.row("Then", &merge);
        sheet.finish()
    };
    out.result(
        || json!({"folder": path, "shards": shards, "submit": submit, "merge": merge}),
        text,
    );
    Ok(Exit::Success)
}

/// What to call this program in a command for the user: `elect`, or the way to one that may have
/// protocols of its own.
pub(crate) fn program() -> String {
    let called = PathBuf::from(std::env::args_os().next().unwrap_or_default());
    match called.file_stem() {
        Some(name) if name != "elect" => called.display().to_string(),
        _ => "elect".to_owned(),
    }
}

/// Hands every shard to `take`, or fails with the commands that make up for those that are not there.
pub(crate) fn gather<T: DeserializeOwned>(folder: &Folder, take: impl FnMut(T)) -> Result<()> {
    let Gaps { missing, mismatched } = folder.gather(take)?;
    let mut wanted = [&missing[..], &mismatched].concat();
    if wanted.is_empty() {
        return Ok(());
    }
    wanted.sort_unstable();
    let faults = [("missing", missing), ("damaged or mismatched", mismatched)];
    let faults = faults.iter().filter(|(_, shards)| !shards.is_empty());
    let faults =
        Vec::from_iter(faults.map(|(how, shards)| format!("{how}: {}", slurm::spans(shards))));
    slurm::write_script(folder, NonZeroUsize::MIN)?;
    bail!(
        "cannot merge without {} of {} ({})\nhelp: if they are not still queued or running, resubmit them:\n{}",
        wanted.len(),
        counted(folder.plan().shards, "shard"),
        faults.join("; "),
        slurm::submissions(folder, &wanted).join("\n"),
    )
}

/// The form of a protocol that a plan of this `version` runs when it has `asked` for one. In
/// version 1, a protocol that lacked the form ran its own, and three more lacked it.
pub(crate) fn planned_form(
    version: u32,
    about: &Description,
    asked: Option<Candidates>,
) -> Option<Candidates> {
    let had_one_form =
        about.forms.len() == 1 || ["uni-stages", "uni-alternate", "min-max"].contains(&about.name);
    asked.filter(|_| version > 1 || !had_one_form)
}

/// A plan's command.
enum Work {
    Sweep(Typed<sweep::Args>),
    Check(Typed<check::Args>),
}

fn open(path: &Path, enter: fn(&Plan, &Path) -> Result<(), Error>) -> Result<(Folder, Work)> {
    let folder = Folder::open(path)?;
    enter(folder.plan(), folder.path())?;
    let work = match folder.plan().command.split_first() {
        Some((name, words)) if name == "sweep" => Work::Sweep(Typed::parse(words)?),
        Some((name, words)) if name == "check" => Work::Check(Typed::parse(words)?),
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
    let (shard, jobs) = (Shard { index, count }, workers::jobs(args.jobs));
    match work {
        Work::Sweep(args) => sweep::shard(catalogue, &args, &folder, shard, jobs)?,
        Work::Check(args) => check::shard(catalogue, &args, &folder, shard, jobs)?,
    }
    out.result(|| json!({"shard": index, "shards": count}), || format!("Shard {index} is saved"));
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
            check::merge(catalogue, &args, &folder, trace.as_deref(), out)
        }
    }
}
