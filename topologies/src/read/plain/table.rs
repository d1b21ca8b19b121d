//! The whole text as a table of links. Nearly any text passes for one, so this looks for signs
//! that it is something else.

use election_core::{Network, component_sizes};

use super::{Attempt, Proof, Reading, SAMPLE};
use crate::read::lines::{Lines, whole};
use crate::read::{Builder, Cause, Fault, Format, Loaded, list, source::line_len};

/// The reading of a table that `builder` has been given.
pub(super) fn finish(
    text: &str,
    layout: &list::Layout,
    builder: Builder,
    format: Format,
) -> Attempt {
    let loaded = builder.finish(format)?;
    if layout.has_known_header {
        return Ok(Reading { loaded, format, proof: Proof::Agreement });
    }
    let network = &loaded.topology;
    if network.links() > 2 && (0..network.nodes()).all(|node| network.degree(node) == 1) {
        let message = "no two lines share a node, so they are not the links of a network";
        return Err(Cause::Syntax(message.into()).into());
    }
    if let Some(at) = heading_of_links(text).filter(|&at| at > layout.start) {
        let message = "the links start here, but other lines come first; keep only the links";
        return Err(Fault::syntax(at, message));
    }
    // `a:` starts an adjacency list, and `inf` a matrix.
    let starts_oddly = network.key(0).ends_with(':') || network.key(0).eq_ignore_ascii_case("inf");
    let proof = if is_sound(&loaded) && !starts_oddly { Proof::Fits } else { Proof::Repaired };
    Ok(Reading { loaded, format, proof })
}

/// Whether the network is connected, and took no repair that a wrong reading often needs.
pub(super) fn is_sound(Loaded { topology, repairs }: &Loaded) -> bool {
    repairs.loops + repairs.merged + repairs.unweighted == 0 && component_sizes(topology).len() == 1
}

/// Where the first line is that only says `# Links` or `# Edges`.
fn heading_of_links(text: &str) -> Option<usize> {
    let comments = memchr::memchr_iter(b'#', text.as_bytes());
    comments.filter(|&at| at == 0 || text[..at].ends_with(['\n', '\r'])).find(|&at| {
        let word = text[at..at + line_len(&text[at..])].trim_matches(['#', ':', ' ', '\t']);
        word.eq_ignore_ascii_case("links") || word.eq_ignore_ascii_case("edges")
    })
}

/// Checks that the first link of a `table` is not a pair of counts that the rest fails to match.
pub(super) fn check_first_link(text: &str, table: &mut Reading) -> Result<(), Fault> {
    let Loaded { topology: network, repairs } = &mut table.loaded;
    let mut lines = Lines::new(text);
    let first = lines.by_ref().take(SAMPLE).find(|line| line.start(1) == [network.key(0)]);
    let Some(line) = first.filter(|_| table.proof < Proof::Agreement) else { return Ok(()) };
    let [Some(nodes), Some(links)] = Vec::from_iter(line.words().take(3).map(whole))[..] else {
        return Ok(());
    };
    let listed = (network.links() + repairs.merged + repairs.loops) as usize - 1;
    let is_only_one_unweighted = repairs.unweighted == 1 && listed > 1;
    if listed < 2 || nodes < 3 || (links.saturating_add(1) < nodes && !is_only_one_unweighted) {
        return Ok(());
    }
    // The first link's ends are numbered first. A stray is one that is on no other link.
    let ends = if nodes == links { 1 } else { 2 };
    let strays = (0..ends).filter(|&end| network.degree(end) == ends - 1).count();
    let named = network.nodes() - strays;
    let one_agrees = named == nodes || (listed == links && named.abs_diff(nodes) <= 1);
    let is_within = |node| whole(&network.key(node)).is_some_and(|number| number <= nodes);
    let counts = format!("counts of nodes and links, but {named} nodes and {listed} links follow");
    if one_agrees && (strays > 0 || nodes == links || is_only_one_unweighted) {
        let message = format!("{nodes} and {links} look like {counts}; correct them");
        return Err(Fault::syntax(line.at, message));
    }
    if (ends..network.nodes()).all(is_within) {
        let place = lines.place(line.at);
        repairs.assumptions.push(format!("{place} read as a link (it could be {counts})"));
    }
    Ok(())
}
