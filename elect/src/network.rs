//! From the NETWORK argument to a topology.

use std::{io, path::Path};

use anyhow::{Result, ensure};
use election_core::Network;
use election_topologies::{
    Encoding, Format, Ids, Loaded, ReadOptions, Spec, Topology, read, read_from, read_ids,
};

use crate::cli::keyword;
use crate::text::{counted, printable};

/// The shapes whose one size is the number of nodes.
const SIZED_BY_NODES: [&str; 7] =
    ["ring", "directed-ring", "path", "star", "tree", "complete", "double-cube"];

#[derive(Clone, clap::Args)]
#[group(id = "network")]
pub(crate) struct Args {
    /// A file, - for standard input, or a shape: ring:N, directed-ring:N, path:N, star:N, tree:N,
    /// mesh:AxB, torus:AxB, hypercube:K, complete:N, chordal:N:1,3, double-cube:N, random:N:M
    #[arg(value_name = "NETWORK")]
    pub(crate) source: String,
    /// Whether ports say which way they lead, or are numbered at random
    #[arg(long, default_value = "oriented", ignore_case = true)]
    pub(crate) ports: Ports,
    /// A file's format [default: by how it starts, its extension, or the layout that fits it whole]
    #[arg(long, value_parser = keyword::<Format>(), ignore_case = true)]
    format: Option<Format>,
    /// A file's encoding, such as windows-1252 [default: UTF-8, or what XML declares]
    #[arg(long, value_name = "NAME")]
    encoding: Option<Encoding>,
    /// The attribute of a file's links that holds their weights [default: weight, or an edge list's
    /// third column]
    #[arg(long, value_name = "KEY")]
    weight: Option<String>,
    /// Keep only the largest part of a disconnected network
    #[arg(long)]
    largest_component: bool,
    /// Fixes every random choice, except the coin flips of real nodes
    #[arg(long, default_value_t = 0)]
    pub(crate) seed: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Ports {
    Oriented,
    Shuffled,
    /// For `check`
    All,
}

/// Whether a NETWORK names a file, and not a shape or a range of them.
pub(crate) fn is_file(network: &str) -> bool {
    !Spec::looks_generated(network)
        || (network.parse::<Spec>().is_err() && Path::new(network).is_file())
}

/// The files among these `networks` and the value of `--ids`.
pub(crate) fn inputs<'a>(networks: &[&'a String], ids: Option<&'a str>) -> Vec<&'a str> {
    let networks = networks.iter().map(|name| name.as_str()).filter(|name| is_file(name));
    networks.chain(ids.and_then(|ids| ids.strip_prefix('@'))).collect()
}

impl Args {
    /// Refuses the options for files if none of these `networks` is one.
    pub(crate) fn vet(&self, networks: &[&String]) -> Result<()> {
        let given = [
            ("--format", self.format.is_some()),
            ("--weight", self.weight.is_some()),
            ("--encoding", self.encoding.is_some()),
        ];
        let has_file = networks.iter().any(|name| is_file(name));
        for (option, is_given) in given {
            ensure!(
                has_file || !is_given,
                "{option} is for files, and {} is generated",
                self.source
            );
        }
        Ok(())
    }

    /// These options as a plan of `version` means them. In version 1, the extension alone gave a
    /// file's format, and text was UTF-8.
    pub(crate) fn planned(&self, version: u32) -> Self {
        use Format::{Csv, Dot, EdgeList, Gml, GraphMl, Json, Tsv};
        if version > 1 {
            return self.clone();
        }
        let format = self.format.unwrap_or(match Format::of_path(self.source.as_ref()) {
            format @ (GraphMl | Gml | Dot | Json | Csv | Tsv) => format,
            _ => EdgeList,
        });
        Self { format: Some(format), encoding: "utf-8".parse().ok(), ..self.clone() }
    }

    pub(crate) fn load(&self) -> Result<Topology> {
        self.refuse_all_ports()?;
        self.load_unnumbered()
    }

    pub(crate) fn refuse_all_ports(&self) -> Result<()> {
        ensure!(
            self.ports != Ports::All,
            "only `elect check` takes --ports all; use oriented or shuffled"
        );
        Ok(())
    }

    /// The network, leaving `--ports all` to the caller.
    pub(crate) fn load_unnumbered(&self) -> Result<Topology> {
        if self.is_shape() { self.generate(&self.source) } else { Ok(self.wire(self.read()?)) }
    }

    /// The network for so many ids. A shape named without a size takes that; any other is loaded once.
    pub(crate) fn sized_by_ids(&self) -> Result<impl Fn(usize) -> Result<Topology>> {
        self.refuse_all_ports()?;
        let has_no_size = self.is_shape() && SIZED_BY_NODES.contains(&&*self.source.to_lowercase());
        let fixed = if has_no_size { None } else { Some(self.load()?) };
        Ok(move |nodes| match &fixed {
            Some(topology) => Ok(topology.clone()),
            None => self.generate(&format!("{}:{nodes}", self.source)),
        })
    }

    /// A file may have a name such as `ring` or `run:2.gml`, but never hides a well-formed shape.
    fn is_shape(&self) -> bool {
        let source = &self.source;
        Spec::looks_generated(source)
            && (source.parse::<Spec>().is_ok() || !Path::new(source).is_file())
    }

    fn generate(&self, spec: &str) -> Result<Topology> {
        Ok(self.wire(Topology::generate(&spec.parse()?, self.seed)?))
    }

    /// `topology`, with its ports as `--ports` has them.
    pub(crate) fn wire(&self, topology: Topology) -> Topology {
        if self.ports == Ports::Shuffled { topology.shuffle_ports(self.seed) } else { topology }
    }

    fn read(&self) -> Result<Topology> {
        let options = ReadOptions {
            format: self.format,
            weight: self.weight.clone(),
            encoding: self.encoding,
        };
        let (name, loaded) = match &*self.source {
            "-" => ("standard input", read_from(io::stdin(), &options)),
            path => (path, read(path.as_ref(), &options)),
        };
        let Loaded { topology, repairs } = loaded.map_err(|error| error.in_file(name))?;
        if !repairs.is_empty() {
            say!("note: {}: {repairs}", printable(name));
        }
        if !self.largest_component {
            return Ok(topology);
        }
        let part = topology.largest_component();
        if part.nodes() < topology.nodes() {
            say!(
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
        Some(path) => Ids::from_file(read_ids(path.as_ref())?),
        None => text.parse()?,
    })
}
