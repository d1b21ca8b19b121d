//! `elect inspect`.

use anyhow::Result;
use election_core::{Class, Keyword, Network, Settings, Shape, component_sizes};
use election_homonym::Labelling;
use election_topologies::memory;
use serde_json::{Value, json};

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
    let networks = [&args.network.source];
    args.network.vet(&networks)?;
    let inputs = network::inputs(&networks, args.ids.as_deref());
    crate::files::check_outputs(&[("--out", args.export.out.as_deref())], inputs)?;
    let setup = Setup::new(
        &args.network,
        args.network.load()?,
        args.ids.as_deref().map(network::ids).transpose()?.as_ref(),
        None,
        Elect::Min,
        Settings::default(),
    )?;
    args.export.save(&setup, None)?;
    let network = &setup.topology;
    let (nodes, links, shape, parts) =
        (network.nodes(), network.links(), network.shape(), component_sizes(network));
    let degrees = (0..nodes).map(|node| network.degree(node));
    let (least, most) = (degrees.clone().min().unwrap_or(0), degrees.clone().max().unwrap_or(0));
    let weighted = network.is_weighted();
    let oriented = links > 0 && parts.len() == 1 && network.is_oriented();
    let is_ring = parts.len() == 1 && Class::Ring.contains(network);
    let labelling = is_ring.then(|| labelling(&setup)).transpose()?;
    let protocols = catalogue.fitting(&setup);
    let origin = network.origin();
    let possible_weights = origin.map_or(&[][..], |origin| &origin.possible_weights);
    out.result(
        || {
            json!({
                "network": setup.source,
                "format": origin.map(|origin| origin.format.keyword()),
                "nodes": nodes,
                "links": links,
                "components": parts.len(),
                "component_sizes": parts,
                "shape": shape.to_string(),
                "oriented": oriented,
                "weighted": weighted,
                "possible_weights": possible_weights,
                "degree": {"min": least, "max": most},
                "labels": labelling.map(|ring| labels_json(&setup, ring)),
                "protocols": protocols,
            })
        },
        || {
            let (nodes, links) = (counted(nodes, "node"), counted(links, "link"));
            let mut sheet = Sheet::new(format!("{}: {nodes}, {links}", printable(&setup.source)));
            if let Some(format) = origin.map(|origin| origin.format) {
                sheet.row("Read as", format!("{format:#} (--format {})", format.keyword()));
            }
            let traits = [(oriented, ", oriented"), (weighted, ", weighted")]
                .map(|(has, word)| if has { word } else { "" });
            sheet.row("Shape", format!("{shape}{}", traits.concat()));
            if !possible_weights.is_empty() {
                let names = printable(&possible_weights.join(" or "));
                sheet.row("Weights", format!("none; --weight can take them from {names}"));
            }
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
            if let Some(ring) = labelling {
                label_rows(&setup, ring, &mut sheet);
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

/// What it takes, for each node, to rank a ring's labels and count them.
const LABELLING_BYTES: u64 = 48;

fn labelling(setup: &Setup) -> Result<Labelling> {
    memory::ensure(LABELLING_BYTES * setup.keys.len() as u64)?;
    Ok(Labelling::on(&setup.topology, &setup.keys))
}

/// The names of the classes that a ring is in. It is in K_k for every larger k too.
fn classes(ring: Labelling) -> Vec<String> {
    let named = [ring.lyndon.map(|_| "A"), ring.smallest_unique.map(|_| "U*")];
    let within_k = format!("K_{}", ring.multiplicity);
    [within_k].into_iter().chain(named.into_iter().flatten().map(String::from)).collect()
}

/// The Lyndon process depends on the direction of travel, so only an oriented ring has one.
fn lyndon(setup: &Setup, ring: Labelling) -> Option<usize> {
    let network = &setup.topology;
    let has_direction =
        network.is_oriented() && matches!(network.shape(), Shape::Ring | Shape::DirectedRing);
    ring.lyndon.filter(|_| has_direction)
}

fn labels_json(setup: &Setup, ring: Labelling) -> Value {
    json!({
        "classes": classes(ring),
        "distinct": ring.distinct,
        "multiplicity": ring.multiplicity,
        "period": ring.period,
        "smallest_unique": ring.smallest_unique.map(|node| setup.node_json(node)),
        "lyndon": lyndon(setup, ring).map(|node| setup.node_json(node)),
    })
}

fn label_rows(setup: &Setup, ring: Labelling, sheet: &mut Sheet) {
    let symmetry = match ring.lyndon {
        Some(_) => "asymmetric".to_owned(),
        None => format!("symmetric with period {}", grouped(ring.period)),
    };
    let (distinct, most) = (grouped(ring.distinct), counted(ring.multiplicity, "node"));
    sheet.row("Labels", format!("{distinct} different, the commonest at {most}; {symmetry}"));
    sheet.row("Classes", classes(ring).join(", "));
    if let Some(node) = ring.smallest_unique {
        sheet.row(
            "Unique",
            format!("{}, is the smallest label that occurs once", setup.name_and_id(node)),
        );
    }
    if let Some(node) = lyndon(setup, ring) {
        sheet.row(
            "Lyndon",
            format!("{}, reads the smallest word upstream", setup.name_and_id(node)),
        );
    }
}
