//! From arguments to an exit code.

use std::process::ExitCode;

use anyhow::{Result, bail};
use clap::{CommandFactory, Parser, Subcommand};
use election_catalogue::Catalogue;
use election_core::panics::Silence;

use crate::commands::{
    check, check_shards, inspect, list, manual, replay, run, shards, sweep, view,
};
use crate::gauge::GAUGE;
use crate::options::{argv::WithArgv, values::examples};
use crate::output::{Exit, Output};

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
    Check(WithArgv<check::Args>),
    /// Measure protocols over many runs: statistics, CSV and plots
    #[command(after_help = examples(&[
        "sweep as-far,stages ring:8..64 --out rings",
        "sweep yo-yo random:20..60+20:3n --runs 100",
    ]))]
    Sweep(WithArgv<sweep::Args>),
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
    #[cfg(feature = "sockets")]
    #[command(flatten)]
    Sockets(crate::sockets::Command),
    #[cfg(not(feature = "sockets"))]
    #[command(hide = true, name = "cluster", alias = "node")]
    Sockets {
        #[arg(allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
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

pub(crate) fn main(catalogue: &Catalogue) -> ExitCode {
    let Cli { command, json } = Cli::parse();
    GAUGE.install();
    // A handler's panic is told in its verdict.
    let (_silence, mut out) = (Silence::begin(), Output::new(json));
    let (exit, printed) = (execute(catalogue, command, &mut out), out.finish());
    let exit = exit.and_then(|exit| Ok(printed.map(|()| exit)?)).unwrap_or_else(|error| {
        say!("error: {error:#}");
        Exit::BadInput
    });
    ExitCode::from(exit as u8)
}

fn execute(catalogue: &Catalogue, command: Command, out: &mut Output) -> Result<Exit> {
    match command {
        Command::Completions(_) | Command::Man(_) if out.json => {
            bail!("this command has no JSON form; leave out --json")
        }
        Command::List { protocol } => list::execute(catalogue, protocol.as_deref(), out),
        Command::Inspect(args) => inspect::execute(catalogue, &args, out),
        Command::Run(args) => run::execute(catalogue, &args, out),
        Command::Check(args) => match args.out.as_ref().zip(args.shards) {
            Some((folder, shards)) => check_shards::plan(catalogue, &args, folder, shards, out),
            None => check::execute(catalogue, &args, out),
        },
        Command::Sweep(args) => sweep::execute(catalogue, &args, out),
        Command::Shard(args) => shards::shard(catalogue, &args, out),
        Command::Merge(args) => shards::merge(catalogue, &args, out),
        Command::Replay(args) => replay::execute(catalogue, &args, out),
        Command::View(args) => view::execute(catalogue, &args, out),
        Command::Completions(args) => manual::complete(catalogue, Cli::command(), &args, out),
        Command::Man(args) => manual::man(Cli::command(), &args, out),
        #[cfg(feature = "sockets")]
        Command::Sockets(command) => command.execute(catalogue, out),
        #[cfg(not(feature = "sockets"))]
        Command::Sockets { .. } => bail!(
            "this program was built without sockets\nhelp: cargo add elect --features sockets"
        ),
    }
}
