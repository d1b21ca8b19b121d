//! A count of nodes and perhaps of links, then one link to a line.

use election_core::Network;

use super::preamble::{Listing, Naming, Preamble};
use super::table::is_sound;
use super::{Attempt, Proof};
use crate::read::lines::{Line, Lines, plain_whole, whole};
use crate::read::{Builder, Cause, Fault, Format, list};

/// The links are a table.
pub(super) fn read(preamble: &Preamble) -> Vec<Attempt> {
    let Lines { text, at } = preamble.body;
    check(preamble, Format::Counted, preamble.request.weight, |builder| {
        let at = at.min(text.len());
        list::read(text, at, preamble.request.format, list::Extra::Refused, builder).map(drop)
    })
}

/// Reads the body with `read_links`, and holds it to the counts.
pub(super) fn check(
    preamble: &Preamble,
    format: Format,
    weight: Option<&str>,
    read_links: impl Fn(&mut Builder) -> Result<(), Fault>,
) -> Vec<Attempt> {
    let Some(nodes) = preamble.nodes else { return Vec::new() };
    if preamble.listing == Listing::HostsAndNeighbours {
        return Vec::new();
    }
    // Beside hosts, the other numbers are often a program's settings.
    let links = preamble.others.first().copied().filter(|_| !preamble.has_hosts());
    let attempt = |naming| {
        if preamble.body.peek().is_none() {
            return Err(Cause::CutShort("any link".into()).at(preamble.at));
        }
        let mut builder = preamble.builder(naming, weight)?;
        read_links(&mut builder)?;
        if let Naming::Places(first) = naming {
            builder.assume(format!("the links' ends read as places among the nodes, from {first}"));
        }
        finish(preamble, builder, format, nodes, links)
    };
    let by_keys = attempt(Naming::Keys);
    // Three ids that the links do not use are more likely the first link, with its weight.
    let is_like_link = format == Format::Counted && preamble.is_row_like_body();
    if by_keys.is_ok() || preamble.listing == Listing::Absent || is_like_link {
        return vec![by_keys];
    }
    vec![by_keys, attempt(Naming::Places(0)), attempt(Naming::Places(1))]
}

fn finish(
    preamble: &Preamble,
    mut builder: Builder,
    format: Format,
    nodes: usize,
    links: Option<usize>,
) -> Attempt {
    let (named, listed, at) = (builder.nodes(), builder.listed(), preamble.at);
    let is_within = |&first: &usize| {
        let is_place = |number: usize| number.checked_sub(first).is_some_and(|place| place < nodes);
        builder.keys().all(|key| plain_whole(key).is_some_and(is_place))
    };
    let first_number = [1, 0].into_iter().find(is_within);
    let mut proof = Proof::Agreement;
    match first_number {
        _ if named == nodes => {}
        _ if links.is_none() && listed == nodes && named < nodes => {
            builder.assume(format!("{nodes} read as the count of links, not of nodes"));
            proof = Proof::Fits;
        }
        Some(first) if nodes <= 2 * named => {
            (first..first + nodes).try_for_each(|n| builder.node(&n.to_string(), at).map(drop))?;
            builder
                .assume(format!("{} of the {nodes} nodes counted are on no link", nodes - named));
            proof = Proof::Fits;
        }
        _ => Cause::check_count("node", nodes, named, at)?,
    }
    // Counts say less of nodes that are not numbered, and three ids may be a weighted link.
    if (preamble.could_be_link && first_number.is_none() && whole(builder.key(0)).is_some())
        || preamble.is_row_like_body()
    {
        proof = Proof::Fits;
    }
    // Lists of neighbours that have lost or gained a line may still pass for links.
    let is_all_nodes = || preamble.body.clone().flat_map(Line::names).all(|word| builder.has(word));
    let may_be_lists = preamble.listing != Listing::Absent || preamble.width() == 3;
    if format == Format::Counted && may_be_lists && listed.abs_diff(nodes) == 1 && is_all_nodes() {
        builder.assume(format!(
            "{listed} lines read as links, not as the neighbours of {nodes} nodes"
        ));
    }
    let mut reading = preamble.finish(builder, format, proof)?;
    if reading.loaded.repairs.unweighted > 0 {
        return Err(Fault::syntax(at, "of the links below this count, only some have a weight"));
    }
    let distinct = reading.loaded.topology.links() as usize;
    // Each link may be listed from both ends.
    if let Some(links) = links.filter(|&links| [distinct, listed] != [links, 2 * distinct]) {
        Cause::check_count("link", links, listed, at)?;
    }
    // Below the count 3, a row of ids passes for a link too, but one that then needs repairs.
    let is_bare_count = links.is_none() && preamble.listing == Listing::Absent;
    if is_bare_count && nodes <= 3 && !is_sound(&reading.loaded) {
        reading.proof = Proof::Repaired;
    }
    Ok(reading)
}
