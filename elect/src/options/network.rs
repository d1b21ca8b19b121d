//! The NETWORK argument, and the options that go with it.

use election_catalogue::{NetworkRequest, Ports, is_file};
use election_topologies::{Encoding, Format, ReadOptions};

use super::values::keyword;

#[derive(clap::Args)]
#[group(id = "network")]
pub(crate) struct Args {
    /// A file, - for standard input, or a shape: ring:N, directed-ring:N, path:N, star:N, tree:N,
    /// mesh:AxB, torus:AxB, hypercube:K, complete:N, chordal:N:1,3, double-cube:N, random:N:M
    #[arg(value_name = "NETWORK")]
    pub(crate) source: String,
    /// Whether ports say which way they lead, or are numbered at random; `check` also takes all
    #[arg(long, default_value = "oriented", value_parser = keyword::<Ports>(), ignore_case = true)]
    ports: Ports,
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

impl Args {
    pub(crate) fn request(&self) -> NetworkRequest {
        let Self { ports, format, encoding, largest_component, seed, .. } = *self;
        let reading = ReadOptions { format, encoding, weight: self.weight.clone() };
        NetworkRequest {
            source: self.source.clone(),
            topology: None,
            ports,
            reading,
            largest_component,
            seed,
        }
    }

    /// The files among this network, any `more`, and the value of `--ids`.
    pub(crate) fn inputs<'a>(&'a self, more: &'a [String], ids: Option<&'a str>) -> Vec<&'a str> {
        let networks = [&self.source].into_iter().chain(more).map(String::as_str);
        networks
            .filter(|name| is_file(name))
            .chain(ids.and_then(|ids| ids.strip_prefix('@')))
            .collect()
    }
}
