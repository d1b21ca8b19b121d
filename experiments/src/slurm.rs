//! A plan's shards as the tasks of Slurm job arrays.

use std::num::NonZeroUsize;

use crate::{Error, Folder, plan};

/// The name of the batch script in a plan's folder.
pub(crate) const SCRIPT: &str = "job.sbatch";

/// Slurm's default `MaxArraySize`. Tasks are numbered below it, so later shards need an offset.
const ARRAY_SIZE: u32 = 1001;

/// `words` as one command for a POSIX shell.
pub fn shell_words(words: impl IntoIterator<Item: AsRef<str>>) -> String {
    let quote = |word: &str| {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_./:,=+@".contains(c);
        if word.chars().all(is_plain) && !word.is_empty() && !word.starts_with('=') {
            return word.to_owned();
        }
        let quoted = shlex::Quoter::new().allow_nul(true).quote(word);
        quoted.expect("only a nul can be refused").into_owned()
    };
    Vec::from_iter(words.into_iter().map(|word| quote(word.as_ref()))).join(" ")
}

/// Writes the batch script, whose tasks call this program with `shard FOLDER INDEX --jobs N`.
/// Each asks for so many `cores`. The script does not name its folder, so that can be copied or
/// moved. One that is there already is left alone, as it may have been edited.
pub fn write_script(folder: &Folder, cores: NonZeroUsize) -> Result<(), Error> {
    if folder.path().join(SCRIPT).exists() {
        return Ok(());
    }
    let last = folder.plan().shards.min(ARRAY_SIZE) - 1;
    let program = shell_words([plan::program()?.to_string_lossy()]);
    let script = format!(
        r#"#!/bin/sh
#SBATCH --job-name=elect
#SBATCH --array=0-{last}
#SBATCH --ntasks=1
#SBATCH --cpus-per-task={cores}
# Add your cluster's account, partition, time and memory above, or give them to sbatch.
# A task does one shard of plan.json: its own number, plus the script's argument if there is one.
# Slurm runs a copy of this script, so give sbatch --chdir with the folder that the plan is in.
folder=$(dirname -- "$0")
[ -e "$folder/plan.json" ] || folder=.
[ -e "$folder/plan.json" ] || {{ echo "there is no plan.json in $PWD: submit with sbatch --chdir=FOLDER" >&2; exit 2; }}
exec {program} shard "$folder" \
    "$((${{SLURM_ARRAY_TASK_ID:?submit this with sbatch}} + ${{1:-0}}))" --jobs "${{SLURM_CPUS_PER_TASK:-1}}"
"#
    );
    folder.write(SCRIPT, |file| file.write_all(script.as_bytes()))
}

/// The commands that submit these `shards`, which are in order: one for each job array.
pub fn submissions(folder: &Folder, shards: &[u32]) -> Vec<String> {
    let submit = |shards: &[u32]| {
        let offset = shards[0] / ARRAY_SIZE * ARRAY_SIZE;
        let tasks = Vec::from_iter(shards.iter().map(|shard| shard - offset));
        let words = [
            "sbatch".to_owned(),
            format!("--array={}", spans(&tasks)),
            format!("--chdir={}", folder.path().display()),
            folder.path().join(SCRIPT).display().to_string(),
        ];
        shell_words(words.into_iter().chain((offset > 0).then(|| offset.to_string())))
    };
    shards.chunk_by(|a, b| a / ARRAY_SIZE == b / ARRAY_SIZE).map(submit).collect()
}

/// Ascending numbers as Slurm lists them, such as `0-3,7`.
pub fn spans(numbers: &[u32]) -> String {
    let span = |span: &[u32]| match span {
        [first, .., last] => format!("{first}-{last}"),
        _ => span[0].to_string(),
    };
    Vec::from_iter(numbers.chunk_by(|a, b| a + 1 == *b).map(span)).join(",")
}
