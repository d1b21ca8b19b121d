//! Plans for a cluster, whatever their command.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use election_catalogue::{NetworkRequest, is_file, text::counted};
use election_core::{Candidates, Description};
use election_experiments::slurm::{self, shell_words};
use election_experiments::{Folder, Gaps, Plan};
use election_topologies::Format;
use serde::de::DeserializeOwned;
use serde_json::json;

use crate::options::argv::WithArgv;
use crate::output::{Exit, Output};
use crate::print::layout::Summary;

/// The options that make no difference to a result.
const UNPLANNED: [&str; 3] = ["jobs", "out", "shards"];

/// A parser for `--shards`.
pub(crate) fn shard_count() -> impl clap::builder::TypedValueParser<Value = u32> {
    clap::value_parser!(u32).range(1..=i64::from(Plan::MOST_SHARDS))
}

/// The plan of the subcommand `name`, which reads these `inputs`.
pub(crate) fn plan<A: clap::Args>(
    name: &str,
    args: &WithArgv<A>,
    inputs: Vec<&str>,
    shards: u32,
) -> Result<Plan> {
    let command = [name.to_owned()].into_iter().chain(args.words(&UNPLANNED)).collect();
    Ok(Plan::new(command, &rereadable(inputs)?, shards)?)
}

/// These `inputs`, unless one is a pipe.
pub(crate) fn rereadable(inputs: Vec<&str>) -> Result<Vec<String>> {
    let files = Vec::from_iter(inputs.into_iter().map(str::to_owned));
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
        let mut rows = Summary::new(format!("Planned {} in {path}", counted(shards, "shard")));
        submit.iter().for_each(|command| rows.row("Submit", command));
        rows.row("Then", &merge);
        rows.finish()
    };
    out.result(&json!({"folder": path, "shards": shards, "submit": submit, "merge": merge}), text);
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

/// The command of a `plan`, without the options that its version let pass and ignored: those for files
/// where no network is one, and all but the last value of a parameter.
pub(crate) fn planned_command(plan: &Plan) -> Vec<String> {
    let has_file =
        plan.command.iter().skip_while(|&word| word != "--").skip(2).any(|it| is_file(it));
    let parameter =
        |word: &str| Some(word.strip_prefix("--param=")?.split_once('=')?.0.trim().to_owned());
    let is_ignored = |place: usize, word: &str| match parameter(word) {
        None => !has_file && (word.starts_with("--format=") || word.starts_with("--weight=")),
        name => plan.command[place + 1..].iter().any(|later| parameter(later) == name),
    };
    let words = plan.command.iter().enumerate();
    words
        .filter(|&(place, word)| plan.version > 1 || !is_ignored(place, word))
        .map(|it| it.1.clone())
        .collect()
}

/// The form of a protocol that a plan of this `version` runs when it has `asked` for one. In
/// version 1, a protocol that lacked the form ran its own, and three more lacked it.
pub(crate) fn planned_form(version: u32, about: &Description, asked: Candidates) -> Candidates {
    let had_one_form =
        about.forms.len() == 1 || ["uni-stages", "uni-alternate", "min-max"].contains(&about.name);
    if version == 1 && had_one_form { Candidates::Usual } else { asked }
}

/// Has a `network` read as a plan of this `version` meant. In version 1, the extension alone gave a
/// file's format, and text was UTF-8.
pub(crate) fn read_as_planned(version: u32, network: &mut NetworkRequest) {
    use Format::{Csv, Dot, EdgeList, Gml, GraphMl, Json, Tsv};
    if version == 1 && is_file(&network.source) {
        network.reading.encoding = "utf-8".parse().ok();
        network.reading.format.get_or_insert(match Format::of_path(network.source.as_ref()) {
            format @ (GraphMl | Gml | Dot | Json | Csv | Tsv) => format,
            _ => EdgeList,
        });
    }
}
