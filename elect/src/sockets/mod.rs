//! `elect node` and `elect cluster`: real nodes, on real links.

mod addresses;
mod cluster;
mod host;
mod init;
mod member;
mod node;
mod run;

use anyhow::Result;
use election_catalogue::Catalogue;

use crate::options::values::examples;
use crate::output::{Exit, Output};

const RUN: &str = "cluster run stages ring:8";
const INIT: &str = "cluster init tree-min path:2 --out pair";

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Hold an election among real processes, or write their configs
    #[command(subcommand, after_help = examples(&[RUN, INIT]))]
    Cluster(ClusterCommand),
    /// Be one node of a real network
    #[command(after_help = examples(&[INIT, "node pair/node-0.toml &", "node pair/node-1.toml --timeout 30 --json"]))]
    Node(node::Args),
}

#[derive(clap::Subcommand)]
pub(crate) enum ClusterCommand {
    /// Hold an election here, with one process for each node, over TLS on loopback
    #[command(after_help = examples(&[RUN, "cluster run yo-yo torus:3x3 --initiators 0 --json"]))]
    Run(run::Args),
    /// Write a config with its own key for each node, to start with `elect node`
    #[command(after_help = examples(&[INIT]))]
    Init(init::Args),
    /// One node of `cluster run`
    #[command(hide = true)]
    Member(member::Args),
}

impl Command {
    pub(crate) fn execute(&self, catalogue: &Catalogue, out: &mut Output) -> Result<Exit> {
        match self {
            Self::Cluster(ClusterCommand::Run(args)) => run::execute(catalogue, args, out),
            Self::Cluster(ClusterCommand::Init(args)) => init::execute(catalogue, args, out),
            Self::Cluster(ClusterCommand::Member(args)) => member::execute(catalogue, args, out),
            Self::Node(args) => node::execute(catalogue, args, out),
        }
    }
}
