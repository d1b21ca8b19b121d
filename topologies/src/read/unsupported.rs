//! Formats that are known and not read. Naming them keeps them from being taken for something else.

use std::path::Path;

use super::Cause;
use super::lines::{Lines, whole};

/// Fails if the file's name or start shows that it is in such a format.
pub(super) fn refuse(text: &str, name: &Path) -> Result<(), Cause> {
    let extension = name.extension().unwrap_or_default().to_ascii_lowercase();
    let format = match xml_root(text) {
        Some("gexf") => Some("GEXF"),
        Some("jbotsim") => Some("JBotSim's XML"),
        _ if extension == "sif" || is_sif(text) => Some("SIF"),
        _ if extension == "s6" || text.starts_with(">>sparse6<<") => Some("sparse6"),
        _ if extension == "d6" || text.starts_with(">>digraph6<<") => Some("digraph6"),
        _ if has_metis_node_weights(text) => Some("METIS with weights on the nodes"),
        _ => by_first_lines(text),
    };
    format.map_or(Ok(()), |format| Err(Cause::Unsupported(format)))
}

fn by_first_lines(text: &str) -> Option<&'static str> {
    let mut lines = Lines::new(text).map(|line| line.start(5));
    match (&lines.next()?[..], &lines.next().unwrap_or_default()[..]) {
        (["cR", _], ["sR", _]) => Some("JBotSim's list of positions"),
        (["LEDA.GRAPH"], _) => Some("LEDA's format"),
        (["dl" | "DL", "n" | "N", ..] | ["dl" | "DL"], _) => Some("UCINET's DL"),
        _ => None,
    }
}

/// The name of the first tag that is no declaration or comment.
fn xml_root(text: &str) -> Option<&str> {
    let mut tags = text.trim_start().strip_prefix('<')?.split('<');
    tags.find(|tag| !tag.starts_with(['?', '!']))?.split(|c: char| !c.is_alphanumeric()).next()
}

/// SIF has a kind of interaction between two nodes, as in `1 pp 2`.
fn is_sif(text: &str) -> bool {
    let is_interaction = |words: Vec<&str>| {
        matches!(words[..], [from, "pp" | "pd" | "interacts", to]
            if whole(from).is_some() == whole(to).is_some())
    };
    let lines = Lines::new(text);
    lines.peek().is_some() && lines.take(3).all(|line| is_interaction(line.start(3)))
}

/// METIS says so with a third number after its counts. Unlike links, its n lines differ in length.
fn has_metis_node_weights(text: &str) -> bool {
    let mut lines = Lines::new(text);
    let first = Vec::from_iter(lines.next().into_iter().flat_map(|line| line.start(5)).map(whole));
    matches!(first[..], [Some(nodes), Some(_), Some(10 | 11 | 100 | 101 | 110 | 111), ..]
        if first.len() < 5
            && lines.clone().take(100).any(|line| line.start(5).len() != first.len())
            && lines.number(nodes))
}
