//! `elect cluster`: a whole network of real nodes.

mod init;
mod member;
mod run;

use anyhow::{Result, ensure};
use election_core::{Briefing, Description, Links, Network};
use election_runtime::Config;
use election_simulator::Initiators;

use crate::cli::{Exit, Output, examples};
use crate::setup::{self, Setup};
use crate::sockets::{NodeConfig, Sockets};
use crate::text::grouped;
use crate::{Catalogue, Key};

pub(crate) const RUN: &str = "cluster run stages ring:8";
pub(crate) const INIT: &str = "cluster init tree-min path:2 --out pair";

#[derive(clap::Subcommand)]
pub(crate) enum Command {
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

pub(crate) fn execute(catalogue: &Catalogue, command: &Command, out: &mut Output) -> Result<Exit> {
    match command {
        Command::Run(args) => run::execute(catalogue, args, out),
        Command::Init(args) => init::execute(catalogue, args, out),
        Command::Member(args) => member::execute(catalogue, args, out),
    }
}

#[derive(clap::Args)]
#[group(id = "cluster")]
struct Args {
    #[command(flatten)]
    setup: setup::Args,
    /// Who wakes by itself: all, random, or nodes such as 0,3
    #[arg(long, default_value = "all")]
    initiators: Initiators,
}

/// An election that meets its restrictions, and lacks only addresses.
struct Cluster<'a> {
    about: &'a Description,
    sockets: &'a Sockets,
    setup: Setup,
    briefings: Vec<Briefing<Key>>,
    /// The restriction that is not met, if the election is forced.
    forced: Option<String>,
    /// In ascending order.
    initiators: Vec<usize>,
}

impl Args {
    /// The cluster, if it has at most `most_nodes`, and ten times as many links.
    fn load<'a>(&self, catalogue: &'a Catalogue, most_nodes: usize) -> Result<Cluster<'a>> {
        self.setup.vet(&[&self.setup.network.source])?;
        let entry = catalogue.find(&self.setup.protocol)?;
        let (about, sockets) = (&entry.about, entry.sockets()?);
        let topology = self.setup.network.load()?;
        let (nodes, most_links) = (topology.nodes(), 10 * most_nodes as u64);
        ensure!(
            nodes <= most_nodes && topology.links() <= most_links,
            "this command takes at most {} nodes and {} links, and the network has {} and {}",
            grouped(most_nodes),
            grouped(most_links),
            grouped(nodes),
            grouped(topology.links()),
        );
        let setup = self.setup.on(topology, self.setup.ids.as_deref(), about, Links::Fifo)?;
        let (briefings, unmet) =
            (sockets.brief)(&setup).map_err(|error| setup.advise(error, catalogue))?;
        let forced = unmet.map(|unmet| format!("{} {unmet}", about.name));
        let starts = self.initiators.starts(nodes, self.setup.network.seed)?;
        ensure!(
            starts.iter().all(|start| start.time == 0),
            "a real node wakes when its links are up; give --initiators without times"
        );
        let mut initiators = Vec::from_iter(starts.iter().map(|start| start.node));
        initiators.dedup();
        Ok(Cluster { about, sockets, setup, briefings, forced, initiators })
    }
}

impl Cluster<'_> {
    /// Each node's config as TOML, with new keys.
    fn configs(&self, addresses: &[String]) -> Result<Vec<String>> {
        let configs = Config::for_network(&self.setup.topology, addresses)?;
        let write = |(node, config): (usize, Config)| {
            let config =
                Config { initiator: self.initiators.binary_search(&node).is_ok(), ..config };
            let briefing = self.briefings[node].clone();
            NodeConfig::new(
                self.about.name,
                self.setup.elect,
                briefing,
                config,
                self.forced.clone(),
            )
            .to_toml()
        };
        configs.into_iter().enumerate().map(write).collect()
    }
}
