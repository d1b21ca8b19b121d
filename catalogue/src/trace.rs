//! The trace file: a run with all that it takes to repeat it.

use std::io::{self, Write};

use election_core::{Action, Candidates, Elect, Links, Parameters, Port, Settings, Step};
use election_simulator::{Recording, Replay, ensure_memory};
use election_topologies::Snapshot;
use serde::{Deserialize, Serialize};

use crate::catalogue::Catalogue;
use crate::entry::describe;
use crate::error::Error;
use crate::outcome::Outcome;
use crate::run::{Event, Watch};
use crate::setup::Setup;

const FORMAT: &str = "elect-trace";
const VERSION: u64 = 1;

/// A saved run. It needs no other file and no seed.
#[derive(Clone)]
pub struct Trace<'c> {
    /// The election.
    pub setup: Setup<'c>,
    /// Its steps and coin flips.
    pub recording: Recording,
    /// How it ended when it was saved: its outcome's [gist](Outcome::gist).
    pub gist: String,
}

/// What every version has.
#[derive(Deserialize)]
struct Header {
    format: Option<String>,
    version: Option<u64>,
}

/// Version 1. Its fields are the file's, whatever becomes of the types above.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    /// Written one at a time, before all else.
    #[serde(skip_serializing)]
    steps: Vec<StoredStep>,
    format: String,
    version: u64,
    protocol: String,
    source: String,
    outcome: String,
    elect: Elect,
    links: Links,
    candidates: Candidates,
    parameters: Parameters,
    force: bool,
    ids: Vec<u64>,
    network: Snapshot,
    coins: Vec<u32>,
    repeats_from: Option<usize>,
}

/// Time, node, and what it does unless it wakes.
#[derive(Serialize, Deserialize)]
struct StoredStep(
    u64,
    usize,
    #[serde(default, skip_serializing_if = "Option::is_none")] Option<StoredAction>,
);

/// A message is its port and its place.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase", expecting = "[port, place], a loss, a duplication or a crash")]
enum StoredAction {
    Lose(Port, usize),
    Duplicate(Port, usize),
    Crash,
    #[serde(untagged)]
    Offer(Port, usize),
}

impl StoredStep {
    fn new(time: u64, Step { node, action }: Step) -> Self {
        let action = match action {
            Action::Wake => None,
            Action::Offer(port, place) => Some(StoredAction::Offer(port, place)),
            Action::Lose(port, place) => Some(StoredAction::Lose(port, place)),
            Action::Duplicate(port, place) => Some(StoredAction::Duplicate(port, place)),
            Action::Crash => Some(StoredAction::Crash),
        };
        Self(time, node, action)
    }

    fn restore(self) -> (u64, Step) {
        let action = match self.2 {
            None => Action::Wake,
            Some(StoredAction::Offer(port, place)) => Action::Offer(port, place),
            Some(StoredAction::Lose(port, place)) => Action::Lose(port, place),
            Some(StoredAction::Duplicate(port, place)) => Action::Duplicate(port, place),
            Some(StoredAction::Crash) => Action::Crash,
        };
        (self.0, Step { node: self.1, action })
    }
}

impl Catalogue {
    /// Reads a trace of any version up to this release's.
    pub fn read_trace(&self, text: &str) -> Result<Trace<'_>, Error> {
        let Header { format, version } = serde_json::from_str(text).map_err(Error::DamagedTrace)?;
        if format.as_deref() != Some(FORMAT) {
            return Err(Error::NotATrace);
        } else if let Some(found) = version.filter(|&version| version != VERSION) {
            return Err(Error::TraceVersion { found, latest: VERSION });
        }
        let file: File = serde_json::from_str(text).map_err(Error::DamagedTrace)?;
        let File { elect, links, candidates, parameters, force, coins, repeats_from, .. } = file;
        let setup = Setup {
            catalogue: self,
            entry: self.find(&file.protocol)?,
            alias: None,
            source: file.source,
            topology: file.network.restore()?,
            keys: file.ids.into_iter().map(|id| elect.key(id)).collect(),
            elect,
            settings: Settings { links, candidates, parameters, force },
            notes: Vec::new(),
        };
        let steps = file.steps.into_iter().map(StoredStep::restore).collect();
        Ok(Trace { setup, recording: Recording { steps, coins, repeats_from }, gist: file.outcome })
    }
}

impl Trace<'_> {
    /// Takes the steps again with the real protocol, shows each to `watch`, and judges the end afresh.
    pub fn replay(&self, watch: Watch<'_>) -> Result<Outcome, Error> {
        let election = self.setup.election()?;
        ensure_memory(&election, election.footprint(), 1)?;
        let mut replay = Replay::new(&election);
        replay.play_places(&self.recording, watch)?;
        let nodes = replay.system().nodes();
        let parent = |node: usize| election_core::Entity::parent(nodes[node].entity());
        Ok(self.setup.outcome(
            (election.settings(), election.unmet()),
            replay.report().without_id(),
            &parent,
            &|node| describe(&nodes[node]),
        ))
    }
}

/// Writes a trace, in the latest version, while its run is being made. It keeps only the coin flips.
pub struct TraceWriter<W> {
    out: W,
    steps: usize,
    coins: Vec<u32>,
    repeats_from: Option<usize>,
    /// The first write that failed. Nothing is written after it.
    status: io::Result<()>,
}

impl<W: Write> TraceWriter<W> {
    /// A writer that has written nothing yet.
    pub fn new(out: W) -> Self {
        Self { out, steps: 0, coins: Vec::new(), repeats_from: None, status: Ok(()) }
    }

    /// Writes the next step.
    pub fn record(&mut self, event: &Event<'_>) {
        if self.status.is_ok() {
            self.status = self.write(StoredStep::new(event.time, event.step));
        }
        self.repeats_from = self.repeats_from.or(event.opens_loop.then_some(self.steps));
        self.coins.extend(&event.coins);
        self.steps += 1;
    }

    fn write(&mut self, step: StoredStep) -> io::Result<()> {
        self.out.write_all(if self.steps == 0 { br#"{"steps":["# } else { b"," })?;
        Ok(serde_json::to_writer(&mut self.out, &step)?)
    }

    /// Writes the rest, for a run of `setup` that came to this `outcome`.
    pub fn finish(mut self, setup: &Setup<'_>, outcome: &Outcome) -> io::Result<W> {
        self.status?;
        let Settings { links, candidates, parameters, force } = outcome.settings.clone();
        let rest = serde_json::to_vec(&File {
            steps: Vec::new(),
            format: FORMAT.to_owned(),
            version: VERSION,
            protocol: setup.description().name.to_owned(),
            source: setup.source.clone(),
            outcome: outcome.gist(),
            elect: setup.elect,
            links,
            candidates,
            parameters,
            force,
            ids: setup.ids(),
            network: setup.topology.snapshot().map_err(io::Error::other)?,
            coins: self.coins,
            repeats_from: self.repeats_from,
        })?;
        self.out.write_all(if self.steps == 0 { br#"{"steps":[],"# } else { b"]," })?;
        // The object is open already.
        self.out.write_all(&rest[1..])?;
        writeln!(self.out).map(|()| self.out)
    }
}
