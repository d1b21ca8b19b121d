//! A count and so many ids, and nothing more: a ring in that order.

use super::preamble::{Listing, Naming, Preamble};
use super::{Attempt, Proof};
use crate::read::{Cause, Format};

pub(super) fn read(preamble: &Preamble) -> Vec<Attempt> {
    let lines = &preamble.body;
    match (preamble.listing, preamble.nodes, lines.peek()) {
        (Listing::Row | Listing::Column, nodes, None)
            if preamble.others.iter().all(|&links| Some(links) == nodes) =>
        {
            vec![ring(preamble)]
        }
        // One line of more words than a link has.
        (Listing::Absent, Some(nodes), Some(row)) if lines.number(1) && row.start(4).len() > 3 => {
            let fault = Cause::check_count("id", nodes, row.words().count(), preamble.at).err();
            Vec::from_iter(fault.map(Err))
        }
        _ => Vec::new(),
    }
}

fn ring(preamble: &Preamble) -> Attempt {
    // Such a column holds a delay or a load for each node.
    let is_fraction = |id: &str| id.contains('.') && id.parse::<f64>().is_ok();
    if let Some((id, at)) = preamble.keys.iter().find(|(id, _)| is_fraction(id)) {
        return Err(Cause::expected("the id of a node in a ring", Some(id)).at(*at));
    }
    let mut builder = preamble.builder(Naming::Keys, None).map_err(|mut fault| {
        if let Cause::RepeatedNode(id) = &fault.0.1 {
            fault.0.1 = Cause::Syntax(format!(
                "the id {id:?} occurs twice; for a ring with repeated ids, \
                 give ring:{} and --ids @FILE",
                preamble.keys.len()
            ));
        }
        fault
    })?;
    let nodes = builder.nodes() as u32;
    // One node has no link, and two have one.
    let links = if nodes > 2 { nodes } else { nodes - 1 };
    (0..links).try_for_each(|node| builder.link([node, (node + 1) % nodes], None, preamble.at))?;
    preamble.finish(builder, Format::Ring, Proof::Agreement)
}
