//! From arguments to an exit code.

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{CommandFactory, Parser, Subcommand};
use election_core::Keyword;
use election_core::panics::Silence;

use crate::Catalogue;
use crate::commands::typed::Typed;
use crate::commands::{
    check, cluster, inspect, list, manual, node, replay, run, shards, sweep, view,
};
use crate::json::with_digits;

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
  elect run yo-yo mesh:3x3 --view
  elect check stages ring:6 --ids all
  elect sweep as-far,stages ring:8..256 --out rings
  elect cluster run stages ring:8

Exit codes:
  0  elected, verified, or rightly found impossible
  1  the protocol failed
  2  bad input, or a restriction is not met
  3  incomplete: a limit ran out";

#[derive(Subcommand)]
enum Command {
    /// List the protocols, with their restrictions and bounds
    #[command(after_help = examples(&["list --json", "list lcr"]))]
    List {
        /// Show only this one
        protocol: Option<String>,
    },
    /// Describe a network, and name the protocols that fit it
    #[command(after_help = examples(&["inspect torus:4x4", "inspect ring:6 --ids 1,2,2,1,2,3"]))]
    Inspect(inspect::Args),
    /// Simulate one election
    #[command(after_help = examples(&[
        "run stages ring:4 --ids 3,1,4,2 --steps",
        "run mega-merger random:1000:4n --links unordered --delays heavy-tail",
        "run yo-yo mesh:3x3 --view",
    ]))]
    Run(run::Args),
    /// Check every schedule of an election
    #[command(after_help = examples(&["check stages ring:5 --ids all", "check yo-yo graphs:4"]))]
    Check(Typed<check::Args>),
    /// Measure protocols over many runs: statistics, CSV and plots
    #[command(after_help = examples(&[
        "sweep as-far,stages ring:8..64 --out rings",
        "sweep yo-yo random:20..60+20:3n --runs 100",
    ]))]
    Sweep(Typed<sweep::Args>),
    /// Do one shard of a sweep or check that was planned with --shards
    #[command(after_help = examples(SHARDED))]
    Shard(shards::ShardArgs),
    /// Put the shards of a plan together
    #[command(after_help = examples(SHARDED))]
    Merge(shards::MergeArgs),
    /// Run a saved schedule again
    #[command(after_help = examples(&[TRACED, "replay run.json --steps"]))]
    Replay(replay::Args),
    /// Draw a saved run, as a page that plays it or as a figure
    #[command(after_help = examples(&[TRACED, "view run.json --out run.svg"]))]
    View(view::Args),
    /// Hold an election among real processes, or write their configs
    #[command(subcommand, after_help = examples(&[cluster::RUN, cluster::INIT]))]
    Cluster(cluster::Command),
    /// Be one node of a real network
    #[command(after_help = examples(&[
        cluster::INIT,
        "node pair/node-0.toml &",
        "node pair/node-1.toml --timeout 30 --json",
    ]))]
    Node(node::Args),
    /// Print a script that completes elect's commands in a shell
    #[command(after_help = examples(&["completions bash > elect.bash"]))]
    Completions(manual::CompletionArgs),
    /// Print the man page, or write one for each command
    #[command(after_help = examples(&["man > elect.1", "man --out man1"]))]
    Man(manual::ManArgs),
}

const TRACED: &str = "run stages ring:5 --trace run.json";
const SHARDED: &[&str] = &[
    "sweep stages ring:8..64 --shards 2 --out study",
    "shard study 0",
    "shard study 1",
    "merge study",
];

/// The end of a command's help.
pub(crate) fn examples(commands: &[&str]) -> String {
    commands.iter().fold("Examples:".to_owned(), |text, command| text + "\n  elect " + command)
}

/// How a command ended.
#[derive(Clone, Copy)]
pub(crate) enum Exit {
    Success = 0,
    Failed = 1,
    BadInput = 2,
    Incomplete = 3,
    /// What a shell reports of a command that Ctrl-C ended.
    Interrupted = 130,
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
        self.line(if self.json { format!("{:#}", with_digits(json())) } else { text() });
    }

    pub(crate) fn flush(&mut self) {
        if self.status.is_ok() {
            self.status = self.stream.flush();
        }
    }

    /// Flushes. A reader that stopped reading is no error.
    fn finish(mut self) -> io::Result<()> {
        self.flush();
        match self.status {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            status => status,
        }
    }
}

impl Catalogue {
    /// Runs the command line on this process's arguments.
    pub fn main(&self) -> ExitCode {
        let Cli { command, json } = Cli::parse();
        // A handler's panic is told in its verdict.
        let _silence = Silence::begin();
        let exit = self.execute(command, json).unwrap_or_else(|error| {
            say!("error: {error:#}");
            Exit::BadInput
        });
        ExitCode::from(exit as u8)
    }

    fn execute(&self, command: Command, json: bool) -> Result<Exit> {
        let mut out = Output { stream: BufWriter::new(io::stdout()), json, status: Ok(()) };
        let exit = match command {
            Command::Completions(_) | Command::Man(_) if json => {
                bail!("this command has no JSON form; leave out --json")
            }
            Command::List { protocol } => list::execute(self, protocol.as_deref(), &mut out)?,
            Command::Inspect(args) => inspect::execute(self, &args, &mut out)?,
            Command::Check(args) => check::execute(self, &args, &mut out)?,
            Command::Sweep(args) => sweep::execute(self, &args, &mut out)?,
            Command::Shard(args) => shards::shard(self, &args, &mut out)?,
            Command::Merge(args) => shards::merge(self, &args, &mut out)?,
            Command::Replay(args) => replay::execute(self, &args, &mut out)?,
            Command::View(args) => view::execute(self, &args, &mut out)?,
            Command::Cluster(command) => cluster::execute(self, &command, &mut out)?,
            Command::Node(args) => node::execute(self, &args, &mut out)?,
            Command::Completions(args) => manual::complete(self, Cli::command(), &args, &mut out)?,
            Command::Man(args) => manual::man(Cli::command(), &args, &mut out)?,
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

/// A parser for a length of time.
pub(crate) fn seconds(text: &str) -> Result<Duration> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.context("give a number of seconds, such as 30 or 0.5")
}
