//! What Mega-Merger needs and promises.

use alloc::{format, string::String, vec::Vec};

use election_core::{End, Network, prelude::*};

use super::MegaMerger;

const DISTINCT: Parameter = Parameter {
    name: "distinct-weights",
    about: "1 if the nodes know that no two links weigh the same; with 0 they swap ids first",
    default: |facts| has_distinct_weights(facts.network).into(),
    allowed: |_| 0..=1,
};

impl<I: Id> Protocol for MegaMerger<I> {
    const DESCRIPTION: Description = Description {
        aliases: &["ghs", "gallager-humblet-spira"],
        family: "universal",
        summary: "Cities merge along their shortest roads out, into the minimum spanning tree",
        origin: "Gallager, Humblet and Spira",
        restrictions: Restrictions::on(Class::Any)
            .provided("ids swapped unless weights are distinct", knowledge_is_true),
        parameters: &[DISTINCT],
        winner: Winner::Other("the smaller id on the link of the last merger"),
        builds_tree: true,
        uses_weights: true,
        bound: Bound::at_most("2m + 5n floor(log2 n) - n - 4, and 2m to swap ids", most_messages),
        ..Description::named("mega-merger")
    };

    fn create(local: Local<'_, I>) -> Self {
        let weights = Port::all(local.degree()).map(|port| local.weight(port));
        Self::with_roads(local.id.clone(), weights, local.parameter(DISTINCT.name) == 1)
    }
}

fn has_distinct_weights(network: &dyn Network) -> bool {
    let weights: Option<Vec<_>> = (0..network.nodes())
        .flat_map(|node| Port::all(network.degree(node)).map(move |port| End { node, port }))
        .filter(|&end| end < network.peer(end))
        .map(|end| network.weight(end))
        .collect();
    weights.is_some_and(|mut weights| {
        weights.sort_unstable();
        weights.windows(2).all(|pair| pair[0] != pair[1])
    })
}

fn knowledge_is_true(facts: &InstanceInfo<'_>) -> Result<(), String> {
    let name = DISTINCT.name;
    if facts.parameter(name) == 0 || has_distinct_weights(facts.network) {
        return Ok(());
    }
    Err(format!("was told {name}=1, but these links have tied weights or none: leave {name} out"))
}

/// Level 0 costs n, and each middle level 5n: an update, a probe, its answer, a report, and an order
/// or a request. The last level costs 2n - 3, the announcement n - 1, and an internal link 2.
fn most_messages(facts: &InstanceInfo<'_>) -> u64 {
    let (n, per_link) = (facts.nodes, if facts.parameter(DISTINCT.name) == 1 { 2 } else { 4 });
    let middle_levels = u64::from(n.ilog2().saturating_sub(1));
    facts.links.saturating_mul(per_link).saturating_add(5 * n * middle_levels + 4 * n - 4)
}
