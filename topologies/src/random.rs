//! Random trees and connected graphs.

use hashbrown::HashSet;

use crate::seed::{self, Rng, Stream, below};
use crate::table::{Pair, Table};
use crate::{TooLarge, memory};

/// A uniformly random labelled tree, plus links drawn uniformly from the rest, `links` in all.
pub(crate) fn connected(nodes: usize, links: u64, seed: u64) -> Result<Table, TooLarge> {
    // Beside the table, the list of links. The hash set is freed before the table is built.
    let list = links.saturating_mul(size_of::<Pair>() as u64);
    memory::ensure(Table::bytes(nodes, links, false).saturating_add(list))?;

    let rng = &mut seed::rng(seed, Stream::Network);
    let nodes = nodes as u32;
    // Aldous's construction: once the nodes are renamed at random, every tree is equally likely.
    let parents: Vec<u32> =
        (0..nodes).map(|node| any_node(nodes, rng).min(node.saturating_sub(1))).collect();
    let mut pairs = Vec::with_capacity(links as usize);
    pairs.extend((1..nodes).map(|node| [parents[node as usize], node]));
    add_links(&mut pairs, links, &parents, rng);

    let mut renamed: Vec<u32> = (0..nodes).collect();
    seed::shuffle(&mut renamed, &mut *rng);
    pairs.as_flattened_mut().iter_mut().for_each(|node| *node = renamed[*node as usize]);
    // Otherwise low port numbers would give the tree away.
    seed::shuffle(&mut pairs, rng);
    Ok(Table::new(nodes as usize, pairs.iter().map(|&pair| (pair, None))))
}

/// Adds pairs that are not in the tree until there are `links`, in time linear in that number.
fn add_links(pairs: &mut Vec<Pair>, links: u64, parents: &[u32], rng: &mut Rng) {
    let nodes = parents.len() as u32;
    let outside_tree = |&[low, high]: &Pair| low != high && parents[high as usize] != low;
    let mut wanted = links - pairs.len() as u64;
    let mut unseen = u64::from(nodes) * u64::from(nodes - 1) / 2 - pairs.len() as u64;
    if wanted > unseen / 8 {
        // Dense: offer each pair its chance.
        let all = (0..nodes).flat_map(|high| (0..high).map(move |low| [low, high]));
        for pair in all.filter(outside_tree) {
            if below(unseen, rng) < wanted {
                pairs.push(pair);
                wanted -= 1;
            }
            unseen -= 1;
        }
    } else {
        // Sparse: a random pair is seldom taken already.
        let mut taken = HashSet::with_capacity(wanted as usize);
        while (taken.len() as u64) < wanted {
            let (a, b) = (any_node(nodes, rng), any_node(nodes, rng));
            pairs
                .extend(Some([a.min(b), a.max(b)]).filter(|p| outside_tree(p) && taken.insert(*p)));
        }
    }
}

fn any_node(nodes: u32, rng: &mut Rng) -> u32 {
    below(nodes.into(), rng) as u32
}
