//! `--out`: saving the network, with an election's result marked on it.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use election_catalogue::Outcome;
use election_core::{Key, Network};
use election_experiments::write_whole;
use election_topologies::write::{self, Marks};
use election_topologies::{Format, Limit, Topology};

#[derive(clap::Args)]
#[group(id = "export")]
pub(crate) struct Args {
    /// Save the network as FILE.dot or FILE.json, with any leader and spanning tree marked
    #[arg(long, value_name = "FILE", value_parser = destination)]
    pub(crate) out: Option<PathBuf>,
}

fn destination(text: &str) -> Result<PathBuf> {
    let format = Format::of_path(text.as_ref());
    ensure!(matches!(format, Format::Dot | Format::Json), "end the name in .dot, .gv or .json");
    Ok(text.into())
}

impl Args {
    /// Writes the file, if one was asked for. It appears whole or not at all.
    pub(crate) fn save(
        &self,
        network: &Topology,
        keys: &[Key],
        outcome: Option<&Outcome>,
    ) -> Result<()> {
        let Some(path) = &self.out else { return Ok(()) };
        let limit = Limit::Links;
        ensure!(
            network.links() <= limit.most(),
            "--out writes at most {limit}; choose a smaller network"
        );
        let parents = outcome
            .and_then(|outcome| outcome.spanning_tree.as_ref())
            .into_iter()
            .flat_map(|it| &it.links);
        let tree: Vec<_> = parents.map(|&end| (end.node, network.peer(end).node)).collect();
        let leader = outcome.and_then(|outcome| outcome.verdict.leader());

        let ids = Vec::from_iter(keys.iter().copied().map(u64::from));
        let marks = Marks { leader, tree: &tree, ids: &ids };
        write_whole(path, |file| match Format::of_path(path) {
            Format::Dot => write::dot(file, network, &marks),
            _ => write::json(file, network, &marks),
        })?;
        Ok(())
    }
}
