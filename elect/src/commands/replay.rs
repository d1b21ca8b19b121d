//! `elect replay`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use election_core::Protocol;
use election_simulator::{Recording, Replay, Trace};
use election_topologies::memory;
use serde_json::Value;

use crate::Catalogue;
use crate::cli::{Exit, Output};
use crate::key::{Elect, Key};
use crate::outcome::{Outcome, Timing};
use crate::setup::Setup;
use crate::story::Story;
use crate::text::printable;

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
    let story = Story::new(args.steps.then_some(out), None);
    let (setup, outcome, steps) = retell(catalogue, &args.trace, story)?;
    outcome.print(&setup, steps, Timing::Saved, out);
    Ok(outcome.exit())
}

/// Replays the trace at `path` for a `story`. Also gives the steps for the JSON document.
pub(crate) fn retell(
    catalogue: &Catalogue,
    path: &Path,
    mut story: Story<'_>,
) -> Result<(Setup, Outcome, Option<Value>)> {
    let in_file = || path.display().to_string();
    let trace = read(path).with_context(in_file)?;
    let entry = catalogue.find(&trace.protocol).with_context(in_file)?;
    let elect = if trace.reversed { Elect::Max } else { Elect::Min };
    let setup = Setup {
        source: trace.source,
        typed: trace.protocol,
        topology: trace.network.restore().with_context(in_file)?,
        keys: trace.ids.iter().map(|&id| elect.key(id)).collect(),
        elect,
        settings: trace.settings,
    };
    let outcome = (entry.replay)(&setup, &trace.recording, &mut story)
        .with_context(|| format!("{} is damaged, or its protocol has changed", in_file()))?;
    let (steps, saved) = story.finish(&setup, &outcome);
    saved?;
    if outcome.gist() != trace.outcome {
        say!("note: when the trace was saved, it ended differently: {}", printable(&trace.outcome));
    }
    Ok((setup, outcome, steps))
}

fn read(path: &Path) -> Result<Trace> {
    // Its steps take several times the room of their text.
    memory::ensure(path.metadata()?.len().saturating_mul(10))?;
    Ok(Trace::parse(&std::fs::read_to_string(path)?)?)
}

pub(crate) type Play = fn(&Setup, &Recording<usize>, &mut Story<'_>) -> Result<Outcome>;

pub(crate) fn play<P: Protocol<Id = Key>>(
    setup: &Setup,
    recording: &Recording<usize>,
    story: &mut Story<'_>,
) -> Result<Outcome> {
    let election = setup.election::<P>()?;
    election_simulator::ensure_room(&election)?;
    let mut replay = Replay::new(&election);
    replay.play_places(recording, |event| story.hear(setup, &event))?;
    Ok(Outcome::new(setup, &election, replay.report(), &|node| replay.node(node)))
}
