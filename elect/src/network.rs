//! From the NETWORK argument to a topology.

use anyhow::Result;
use election_core::Network;
use election_topologies::{Ids, Loaded, ReadOptions, Spec, Topology, read, read_ids};

use crate::text::{counted, printable};

#[derive(clap::Args)]
#[group(id = "network")]
pub(crate) struct Args {
    /// A file, or a shape: ring:N, directed-ring:N, path:N, star:N, tree:N, mesh:AxB, torus:AxB,
    /// hypercube:K, complete:N, chordal:N:1,3, double-cube:N, random:N:M
    #[arg(value_name = "NETWORK")]
    pub(crate) source: String,
    /// Whether ports say which way they lead, or are numbered at random
    #[arg(long, default_value = "oriented", ignore_case = true)]
    pub(crate) ports: Ports,
    /// The attribute of a file's links that holds their weights [default: weight, or an edge list's
    /// third column]
    #[arg(long, value_name = "KEY")]
    weight: Option<String>,
    /// Keep only the largest part of a disconnected network
    #[arg(long)]
    largest_component: bool,
    /// Fixes every random choice
    #[arg(long, default_value_t = 0)]
    pub(crate) seed: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Ports {
    Oriented,
    Shuffled,
}

impl Args {
    pub(crate) fn load(&self) -> Result<Topology> {
        let topology = if Spec::looks_generated(&self.source) {
            Topology::generate(&self.source.parse()?, self.seed)?
        } else {
            self.read()?
        };
        Ok(if self.ports == Ports::Shuffled { topology.shuffle_ports(self.seed) } else { topology })
    }

    fn read(&self) -> Result<Topology> {
        let options = ReadOptions { format: None, weight: self.weight.clone() };
        let Loaded { topology, repairs } = read(self.source.as_ref(), &options)?;
        if !repairs.is_empty() {
            eprintln!("note: {}: {repairs}", printable(&self.source));
        }
        if !self.largest_component {
            return Ok(topology);
        }
        let part = topology.largest_component();
        if part.nodes() < topology.nodes() {
            eprintln!(
                "note: left out {} outside the largest part",
                counted(topology.nodes() - part.nodes(), "node")
            );
        }
        Ok(part)
    }
}

/// The value of `--ids`.
pub(crate) fn ids(text: &str) -> Result<Ids> {
    Ok(match text.strip_prefix('@') {
        Some(path) => Ids::List(read_ids(path.as_ref())?),
        None => text.parse()?,
    })
}
