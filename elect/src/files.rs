//! Reading small text files, and keeping a command's outputs off its other files.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use election_experiments::WholeFile;
use same_file::Handle;

/// The text of a file of at most `longest` bytes.
pub(crate) fn read_text(path: &Path, longest: u64) -> Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take(longest + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= longest, "it is longer than {} MiB", longest >> 20);
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(!is_malformed, "it is not UTF-8 text");
    Ok(text.into_owned())
}

/// A file that a command is to write, and the option that names it.
pub(crate) type Destination<'a> = (&'static str, Option<&'a Path>);

/// Refuses, before any work is done, `outputs` that cannot be written, or that are one of the
/// `inputs`, a standard stream or each other, under any name.
pub(crate) fn check_outputs(
    outputs: &[Destination<'_>],
    inputs: impl IntoIterator<Item: AsRef<Path>>,
) -> Result<()> {
    let mut files: Vec<(String, Probe)> = Vec::new();
    for (option, path) in outputs.iter().filter_map(|&(option, path)| Some((option, path?))) {
        let name = format!("{option} {}", path.display());
        let Some(probe) = Probe::new(path)? else { continue };
        if let Some((other, _)) = files.iter().find(|(_, other)| other.file == probe.file) {
            bail!("{other} and {name} are the same file; give each a name of its own");
        }
        files.push((name, probe));
    }
    let refuse = |other: Option<Handle>, what: &str| {
        let same = files.iter().find(|(_, probe)| other.as_ref() == Some(&probe.file));
        same.map_or(Ok(()), |(name, _)| bail!("{name} would replace {what}; choose another name"))
    };
    refuse(Handle::stdout().ok(), "the file that standard output goes to")?;
    refuse(Handle::stderr().ok(), "the file that standard error goes to")?;
    inputs.into_iter().take_while(|_| !files.is_empty()).try_for_each(|path| match path.as_ref() {
        path if path == "-" => refuse(Handle::stdin().ok(), "the file on standard input"),
        // Opening a pipe would wait for its writer, or take its text.
        path if !path.is_file() => Ok(()),
        path => refuse(Handle::from_path(path).ok(), &format!("the input {}", path.display())),
    })
}

/// Says that a check had nothing for its `outputs`, so that no old file is taken for its counterexample.
pub(crate) fn note_unwritten(outputs: &[Destination<'_>]) {
    for path in outputs.iter().filter_map(|&(_, path)| path) {
        let state =
            if path.is_file() { "is an old file, left as it was" } else { "was not written" };
        say!("note: no counterexample was found, so {} {state}", path.display());
    }
}

/// An output file, open so that it can be compared. Only the file system knows which names mean the
/// same file, so one that is not there yet is made for the moment.
struct Probe {
    file: Handle,
    _made: Option<Temporary>,
}

struct Temporary(PathBuf);

impl Probe {
    /// `None` for a device or a pipe, which holds nothing that could be lost.
    fn new(path: &Path) -> Result<Option<Self>> {
        let was_there = path.exists();
        if was_there && !path.is_file() && !path.is_dir() {
            return Ok(None);
        }
        WholeFile::create(path)?;
        let open = || {
            let file = File::options().append(true).create(true).open(path)?;
            let _made = (!was_there).then(|| path.canonicalize().map(Temporary)).transpose()?;
            Handle::from_file(file).map(|file| Some(Self { file, _made }))
        };
        open().with_context(|| format!("cannot write {}", path.display()))
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.0);
    }
}
