//! `elect replay`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use election_catalogue::text::printable;
use election_catalogue::{Catalogue, Outcome};
use election_topologies::memory;

use crate::output::{Exit, Output};
use crate::progress::Bar;
use crate::steps::StepSink;
use crate::{drawing, print};

#[derive(clap::Args)]
#[group(id = "replay")]
pub(crate) struct Args {
    /// A file from `elect run --trace` or `elect check --trace`
    trace: PathBuf,
    /// Print the run, one delivery to a line
    #[arg(long)]
    steps: bool,
}

pub(crate) fn execute(catalogue: &Catalogue, args: &Args, out: &mut Output) -> Result<Exit> {
    let outcome = replay(catalogue, &args.trace, args.steps.then_some(out), None)?;
    out.result(&outcome, || print::outcome::simulated(&outcome, "as saved"));
    Ok(Exit::of(&outcome.verdict))
}

/// Replays the trace at `path`, printing its steps to any `out` and making any `drawing`.
pub(super) fn replay(
    catalogue: &Catalogue,
    path: &Path,
    out: Option<&mut Output>,
    drawing: Option<drawing::Request>,
) -> Result<Outcome> {
    let read = || -> Result<_> {
        // Its steps take several times the room of their text.
        memory::ensure(path.metadata()?.len().saturating_mul(5))?;
        Ok(catalogue.read_trace(&std::fs::read_to_string(path)?)?)
    };
    let bar = out.is_none().then(|| Bar::new("replaying", false));
    let trace = read().with_context(|| path.display().to_string())?;
    let mut sink = StepSink::new(&trace.setup, out, None, drawing)?;
    let outcome = (trace.replay(&mut |event| sink.take(&event)))
        .with_context(|| format!("{} is damaged, or its protocol has changed", path.display()))?;
    drop(bar);
    sink.finish(&outcome)?;
    if outcome.gist() != trace.gist {
        say!("note: when the trace was saved, it ended differently: {}", printable(&trace.gist));
    }
    Ok(outcome)
}
