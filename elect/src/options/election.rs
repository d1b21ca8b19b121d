//! The options that set an election up, whatever is then done with it.

use anyhow::{Context, Result, ensure};
use election_catalogue::{ElectionRequest, parse_ids};
use election_core::{Candidates, Elect, Links, Parameters, Settings};

use super::{network, values::keyword};

#[derive(clap::Args)]
#[group(id = "election")]
pub(crate) struct Args {
    /// A name from `elect list`
    pub(crate) protocol: String,
    #[command(flatten)]
    pub(crate) network: network::Args,
    /// random (a shuffle of 1..n), ascending, descending, worst, a list in node order such as
    /// 3,1,2, or @FILE. For a ring with up to K copies of a label: repeated:K, asymmetric:K,
    /// unique:K (some label occurs once), or lower-bound:K (K laps of 1..n, then n+1) [default: random; for a file, its node names if they are distinct whole
    /// numbers, else ascending]
    #[arg(long, allow_hyphen_values = true)]
    pub(crate) ids: Option<String>,
    /// Who stands: every node, or only those that wake by themselves [default: all, unless the
    /// protocol has only the other form]
    #[arg(long, value_parser = keyword::<Candidates>(), ignore_case = true)]
    candidates: Option<Candidates>,
    /// Which end of the order of ids wins
    #[arg(long, default_value = "min", value_parser = keyword::<Elect>(), ignore_case = true)]
    elect: Elect,
    /// One of the protocol's own settings, such as k=3
    #[arg(long = "param", value_name = "NAME=VALUE", value_parser = parameter)]
    parameters: Vec<(String, u64)>,
    /// Go ahead although a restriction is not met, to see what breaks
    #[arg(long)]
    force: bool,
}

fn parameter(text: &str) -> Result<(String, u64)> {
    let (name, value) = text.split_once('=').context("write it as NAME=VALUE, such as k=3")?;
    Ok((name.trim().to_owned(), value.trim().parse().context("the value must be a whole number")?))
}

impl Args {
    pub(crate) fn request(&self, links: Links) -> Result<ElectionRequest> {
        let ids = self.ids.as_deref().map(parse_ids).transpose()?;
        Ok(ElectionRequest { ids, ..self.without_ids(links)? })
    }

    pub(crate) fn without_ids(&self, links: Links) -> Result<ElectionRequest> {
        let mut parameters = Parameters::new();
        for (name, value) in &self.parameters {
            let earlier = parameters.insert(name.clone(), *value);
            ensure!(earlier.is_none_or(|it| it == *value), "--param gives {name} two values");
        }
        let candidates = self.candidates.unwrap_or_default();
        Ok(ElectionRequest {
            protocol: self.protocol.clone(),
            network: self.network.request(),
            ids: None,
            elect: self.elect,
            settings: Settings { links, candidates, parameters, force: self.force },
        })
    }

    /// The files that these options read, with any `more` networks.
    pub(crate) fn inputs<'a>(&'a self, more: &'a [String]) -> Vec<&'a str> {
        self.network.inputs(more, self.ids.as_deref())
    }
}
