//! A whole network of real nodes.

use anyhow::{Result, ensure};
use election_catalogue::{Catalogue, Ports, Setup, text::grouped};
use election_core::{Links, Network};
use election_runtime::{Config, ConfigFile};
use election_simulator::Initiators;

use super::host::codec;
use crate::{options::election, print};

#[derive(clap::Args)]
#[group(id = "cluster")]
pub(super) struct Args {
    #[command(flatten)]
    election: election::Args,
    /// Who wakes by itself: all, random, or nodes such as 0,3
    #[arg(long, default_value = "all")]
    initiators: Initiators,
}

/// An election that meets its restrictions, and lacks only addresses.
pub(super) struct Cluster<'c> {
    pub(super) setup: Setup<'c>,
    /// The restriction that is not met, if the election is forced.
    pub(super) forced: Option<String>,
    /// In ascending order.
    pub(super) initiators: Vec<usize>,
}

impl Args {
    /// The cluster, if it has at most `most_nodes`, and ten times as many links.
    pub(super) fn load<'c>(
        &self,
        catalogue: &'c Catalogue,
        most_nodes: usize,
    ) -> Result<Cluster<'c>> {
        let (mut request, mut notes) = (self.election.request(Links::Fifo)?, Vec::new());
        codec(catalogue.find(&request.protocol)?)?;
        let topology = request.network.load(&mut notes)?;
        print::notes(&notes);
        let (nodes, most_links) = (topology.nodes(), 10 * most_nodes as u64);
        ensure!(
            nodes <= most_nodes && topology.links() <= most_links,
            "this command takes at most {} nodes and {} links, and the network has {} and {}",
            grouped(most_nodes),
            grouped(most_links),
            grouped(nodes),
            grouped(topology.links()),
        );
        (request.network.topology, request.network.ports) = (Some(topology), Ports::Oriented);
        let setup = catalogue.set_up(&request)?;
        let forced =
            setup.election()?.unmet().map(|unmet| format!("{} {unmet}", setup.description().name));
        let starts = self.initiators.starts(nodes, request.network.seed)?;
        ensure!(
            starts.iter().all(|start| start.time == 0),
            "a real node wakes when its links are up; give --initiators without times"
        );
        let mut initiators = Vec::from_iter(starts.iter().map(|start| start.node));
        initiators.dedup();
        Ok(Cluster { setup, forced, initiators })
    }
}

impl Cluster<'_> {
    /// Each node's config as TOML, with new keys.
    pub(super) fn configs(&self, addresses: &[String]) -> Result<Vec<String>> {
        let (election, name) = (self.setup.election()?, self.setup.description().name);
        let write = |(node, config): (usize, Config)| {
            let config =
                Config { initiator: self.initiators.binary_search(&node).is_ok(), ..config };
            let knowledge = election.knowledge(node);
            Ok(ConfigFile::new(name, self.setup.elect, knowledge, config, self.forced.clone())
                .to_toml()?)
        };
        Config::for_network(&self.setup.topology, addresses)?
            .into_iter()
            .enumerate()
            .map(write)
            .collect()
    }
}
