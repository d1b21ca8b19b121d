//! The trace file: a run with all that it takes to repeat it.

use std::io::{self, Write};

use election_core::{Candidates, Links, Parameters, Port, Settings};
use election_topologies::Snapshot;
use serde::{Deserialize, Serialize};

use crate::{Action, Recording, Step};

const FORMAT: &str = "elect-trace";
const VERSION: u64 = 1;

/// A saved run. It needs no other file and no seed: only the protocol that it names.
#[derive(Clone, Debug, PartialEq)]
pub struct Trace {
    /// The protocol's name.
    pub protocol: String,
    /// What the user called the network.
    pub source: String,
    /// The network.
    pub network: Snapshot,
    /// The ids, in node order.
    pub ids: Vec<u64>,
    /// Whether the ids' order is reversed, to elect the maximum.
    pub reversed: bool,
    /// The settings, with every parameter.
    pub settings: Settings,
    /// How the run ended, in words.
    pub outcome: String,
    /// The run, each message named by its place.
    pub recording: Recording<usize>,
}

/// Why some text is not a [`Trace`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TraceError {
    /// It is JSON of another kind.
    #[error("this is not a trace; `elect run --trace` and `elect check --trace` write them")]
    NotATrace,
    /// A later release wrote it.
    #[error(
        "this trace has format version {0}, and this release reads version {VERSION}; upgrade elect"
    )]
    Version(u64),
    /// It is not whole, or not JSON.
    #[error("this is not a trace, or it is damaged: {0}")]
    Damaged(#[from] serde_json::Error),
}

/// What every version starts with.
#[derive(Deserialize)]
struct Header {
    format: Option<String>,
    version: Option<u64>,
}

/// Version 1. Its fields are the file's, whatever becomes of the types above.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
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
    steps: Vec<Entry>,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Elect {
    Min,
    Max,
}

/// Time, node, and what it does unless it wakes.
#[derive(Serialize, Deserialize)]
struct Entry(u64, usize, #[serde(default, skip_serializing_if = "Option::is_none")] Option<Deed>);

/// A message is its port and its place.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase", expecting = "[port, place], a loss, a duplication or a crash")]
enum Deed {
    Lose(Port, usize),
    Duplicate(Port, usize),
    Crash,
    #[serde(untagged)]
    Offer(Port, usize),
}

impl Trace {
    /// Reads a trace of any version up to this release's.
    pub fn parse(text: &str) -> Result<Self, TraceError> {
        match serde_json::from_str(text)? {
            Header { format: Some(format), version: Some(version) }
                if format == FORMAT && version != VERSION =>
            {
                return Err(TraceError::Version(version));
            }
            Header { format, .. } if format.as_deref() != Some(FORMAT) => {
                return Err(TraceError::NotATrace);
            }
            Header { .. } => {}
        }
        let File {
            protocol,
            source,
            outcome,
            elect,
            links,
            candidates,
            parameters,
            force,
            ids,
            network,
            coins,
            repeats_from,
            steps,
            ..
        } = serde_json::from_str(text)?;
        let step = |Entry(time, node, deed)| {
            let action = match deed {
                None => Action::Wake,
                Some(Deed::Offer(port, place)) => Action::Offer(port, place),
                Some(Deed::Lose(port, place)) => Action::Lose(port, place),
                Some(Deed::Duplicate(port, place)) => Action::Duplicate(port, place),
                Some(Deed::Crash) => Action::Crash,
            };
            Step { time, node, action }
        };
        let recording =
            Recording { steps: steps.into_iter().map(step).collect(), coins, repeats_from };
        let settings = Settings { links, candidates, parameters, force };
        Ok(Self {
            protocol,
            source,
            network,
            ids,
            reversed: elect == Elect::Max,
            settings,
            outcome,
            recording,
        })
    }

    /// Writes the trace as JSON, in the latest version.
    pub fn write(self, mut out: impl Write) -> io::Result<()> {
        let Self { protocol, source, network, ids, reversed, settings, outcome, recording } = self;
        let Settings { links, candidates, parameters, force } = settings;
        let Recording { steps, coins, repeats_from } = recording;
        let entry = |Step { time, node, action }| {
            let deed = match action {
                Action::Wake => None,
                Action::Offer(port, place) => Some(Deed::Offer(port, place)),
                Action::Lose(port, place) => Some(Deed::Lose(port, place)),
                Action::Duplicate(port, place) => Some(Deed::Duplicate(port, place)),
                Action::Crash => Some(Deed::Crash),
            };
            Entry(time, node, deed)
        };
        let (format, version, elect) =
            (FORMAT.to_owned(), VERSION, if reversed { Elect::Max } else { Elect::Min });
        let steps = steps.into_iter().map(entry).collect();
        let file = File {
            format,
            version,
            protocol,
            source,
            outcome,
            elect,
            links,
            candidates,
            parameters,
            force,
            ids,
            network,
            coins,
            repeats_from,
            steps,
        };
        serde_json::to_writer(&mut out, &file)?;
        writeln!(out)
    }
}
