//! `elect inspect`.

use anyhow::Result;
use election_core::{Network, Settings, component_sizes};
use serde_json::json;

use crate::cli::{Exit, Output};
use crate::key::Elect;
use crate::setup::Setup;
use crate::text::{Sheet, counted, grouped, printable};
use crate::{Catalogue, export, network};

#[derive(clap::Args)]
#[group(id = "inspect")]
pub(crate) struct Args {
    #[command(flatten)]
    network: network::Args,
    /// The ids, as for `run`; some protocols fit only certain ones
    #[arg(long)]
    ids: Option<String>,
    #[command(flatten)]
    export: export::Args,
}

pub(crate) fn execute(catalogue: &Catalogue, args: &Args, out: &mut Output) -> Result<Exit> {
    let setup =
        Setup::new(&args.network, args.ids.as_deref(), None, Elect::Min, Settings::default())?;
    args.export.save(&setup, None)?;
    let network = &setup.topology;
    let (nodes, links, shape, parts) =
        (network.nodes(), network.links(), network.shape(), component_sizes(network));
    let degrees = (0..nodes).map(|node| network.degree(node));
    let (least, most) = (degrees.clone().min().unwrap_or(0), degrees.clone().max().unwrap_or(0));
    let weighted = network.is_weighted();
    let oriented = links > 0 && parts.len() == 1 && network.is_oriented();
    let protocols = catalogue.fitting(&setup);
    out.result(
        || {
            json!({
                "network": setup.source,
                "nodes": nodes,
                "links": links,
                "components": parts.len(),
                "component_sizes": parts,
                "shape": shape.to_string(),
                "oriented": oriented,
                "weighted": weighted,
                "degree": {"min": least, "max": most},
                "protocols": protocols,
            })
        },
        || {
            let (nodes, links) = (counted(nodes, "node"), counted(links, "link"));
            let mut sheet = Sheet::new(format!("{}: {nodes}, {links}", printable(&setup.source)));
            let traits = [(oriented, ", oriented"), (weighted, ", weighted")]
                .map(|(has, word)| if has { word } else { "" });
            sheet.row("Shape", format!("{shape}{}", traits.concat()));
            sheet.row(
                "Degree",
                if least == most {
                    grouped(most)
                } else {
                    format!("{} to {}", grouped(least), grouped(most))
                },
            );
            match parts[..] {
                [largest, _, ..] => {
                    let largest = counted(largest, "node");
                    sheet.row(
                        "Parts",
                        format!(
                            "{}; --largest-component keeps the one of {largest}",
                            grouped(parts.len())
                        ),
                    );
                }
                _ => sheet.row("Parts", "1: it is connected"),
            }
            sheet.row(
                "Protocols",
                if protocols.is_empty() { "none fits".to_owned() } else { protocols.join(", ") },
            );
            sheet.finish()
        },
    );
    Ok(Exit::Success)
}
