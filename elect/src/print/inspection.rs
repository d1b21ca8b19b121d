//! A network's description.

use election_catalogue::text::{counted, grouped, printable};
use election_catalogue::{Extremes, Inspection, Labels};
use election_core::Keyword;

use super::layout::Summary;

pub(crate) fn text(network: &Inspection) -> String {
    let (nodes, links) = (counted(network.nodes, "node"), counted(network.links, "link"));
    let mut rows = Summary::new(format!("{}: {nodes}, {links}", printable(&network.network)));
    if let Some(format) = network.topology.origin().map(|origin| origin.format) {
        rows.row("Read as", format!("{format:#} (--format {})", format.keyword()));
    }
    let traits = [(network.oriented, ", oriented"), (network.weighted, ", weighted")];
    let traits = traits.map(|(has, word)| if has { word } else { "" });
    rows.row("Shape", format!("{}{}", network.shape, traits.concat()));
    if !network.possible_weights.is_empty() {
        let names = printable(&network.possible_weights.join(" or "));
        rows.row("Weights", format!("none; --weight can take them from {names}"));
    }
    match network.degree {
        Extremes { min, max } if min == max => rows.row("Degree", grouped(max)),
        Extremes { min, max } => {
            rows.row("Degree", format!("{} to {}", grouped(min), grouped(max)))
        }
    }
    match network.component_sizes[..] {
        [largest, _, ..] => {
            let (parts, largest) = (grouped(network.components), counted(largest, "node"));
            rows.row("Parts", format!("{parts}; --largest-component keeps the one of {largest}"));
        }
        _ => rows.row("Parts", "1: it is connected"),
    }
    network.labels.iter().for_each(|ring| label_rows(ring, network.nodes, &mut rows));
    let protocols = network.protocols.join(", ");
    rows.row("Protocols", if protocols.is_empty() { "none fits" } else { &protocols });
    rows.finish()
}

fn label_rows(ring: &Labels, nodes: usize, rows: &mut Summary) {
    let symmetric = format!("symmetric with period {}", grouped(ring.period));
    let symmetry = if ring.period == nodes { "asymmetric" } else { &symmetric };
    let (distinct, most) = (grouped(ring.distinct), counted(ring.multiplicity, "node"));
    rows.row("Labels", format!("{distinct} different, the commonest at {most}; {symmetry}"));
    rows.row("Classes", ring.classes.join(", "));
    if let Some(node) = &ring.smallest_unique {
        rows.row("Unique", format!("{node}, is the smallest label that occurs once"));
    }
    if let Some(node) = &ring.lyndon {
        rows.row("Lyndon", format!("{node}, reads the smallest word upstream"));
    }
}
