//! From arguments to an exit code.

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Parser, Subcommand};
use election_core::Keyword;

use crate::Catalogue;
use crate::commands::typed::Typed;
use crate::commands::{check, inspect, list, replay, run, shards, sweep, view};

/// Leader election in message-passing networks.
#[derive(Parser)]
#[command(name = "elect", version, after_help = EXAMPLES, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON document instead of text
    #[arg(long, global = true)]
    json: bool,
}

const EXAMPLES: &str = "\
Examples:
  elect run stages ring:8 --steps
  elect run yo-yo examples/abilene.graphml
  elect check stages ring:6 --ids all
  elect sweep as-far,stages ring:8..1024 --out rings

Exit codes:
  0  elected, verified, or rightly found impossible
  1  the protocol failed
  2  bad input, or a restriction is not met
  3  incomplete: a limit ran out";

#[derive(Subcommand)]
enum Command {
    /// List the protocols, with their restrictions and bounds
    List,
    /// Describe a network, and name the protocols that fit it
    Inspect(inspect::Args),
    /// Simulate one election
    Run(run::Args),
    /// Check every schedule of an election
    Check(Typed<check::Args>),
    /// Measure protocols over many runs: statistics, CSV and plots
    Sweep(Typed<sweep::Args>),
    /// Do one shard of a sweep or check that was planned with --shards
    Shard(shards::ShardArgs),
    /// Put the shards of a plan together
    Merge(shards::MergeArgs),
    /// Run a saved schedule again
    Replay(replay::Args),
    /// Draw a saved run, as a page that plays it or as a figure
    View(view::Args),
}

/// How a command ended.
#[derive(Clone, Copy)]
pub(crate) enum Exit {
    Success = 0,
    Failed = 1,
    BadInput = 2,
    Incomplete = 3,
}

/// Where results go, and in which form.
pub(crate) struct Output {
    stream: BufWriter<io::Stdout>,
    pub(crate) json: bool,
    /// The first write that failed. Nothing is written after it.
    status: io::Result<()>,
}

impl Output {
    pub(crate) fn line(&mut self, text: impl std::fmt::Display) {
        if self.status.is_ok() {
            self.status = writeln!(self.stream, "{text}");
        }
    }

    /// Prints whichever form of a result was asked for.
    pub(crate) fn result(
        &mut self,
        json: impl FnOnce() -> serde_json::Value,
        text: impl FnOnce() -> String,
    ) {
        self.line(if self.json { format!("{:#}", json()) } else { text() });
    }

    /// Flushes. A reader that stopped reading is no error.
    fn finish(mut self) -> io::Result<()> {
        match self.status.and_then(|()| self.stream.flush()) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            status => status,
        }
    }
}

impl Catalogue {
    /// Runs the command line on this process's arguments.
    pub fn main(&self) -> ExitCode {
        let Cli { command, json } = Cli::parse();
        // A handler's panic is a verdict, and a check may meet it many times: say where, once.
        let (report, once) = (std::panic::take_hook(), std::sync::Once::new());
        std::panic::set_hook(Box::new(move |panic| once.call_once(|| report(panic))));
        let exit = self.execute(command, json).unwrap_or_else(|error| {
            eprintln!("error: {error:#}");
            Exit::BadInput
        });
        ExitCode::from(exit as u8)
    }

    fn execute(&self, command: Command, json: bool) -> Result<Exit> {
        let mut out = Output { stream: BufWriter::new(io::stdout()), json, status: Ok(()) };
        let exit = match command {
            Command::List => list::execute(self, &mut out),
            Command::Inspect(args) => inspect::execute(self, &args, &mut out)?,
            Command::Check(args) => check::execute(self, &args, &mut out)?,
            Command::Sweep(args) => sweep::execute(self, &args, &mut out)?,
            Command::Shard(args) => shards::shard(self, &args, &mut out)?,
            Command::Merge(args) => shards::merge(self, &args, &mut out)?,
            Command::Replay(args) => replay::execute(self, &args, &mut out)?,
            Command::View(args) => view::execute(self, &args, &mut out)?,
            Command::Run(args) => run::execute(self, &args, &mut out)?,
        };
        out.finish()?;
        Ok(exit)
    }
}

/// A parser for an option whose values are `T`'s keywords.
pub(crate) fn keyword<T: Keyword + Send + Sync>() -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(T::ALL.iter().map(|value| value.keyword()))
        .try_map(|word| T::from_keyword(&word).ok_or("not a possible value"))
}
