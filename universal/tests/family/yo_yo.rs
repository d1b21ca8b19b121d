//! Yo-Yo against an independent calculation, and its known pitfalls.

use std::collections::{BTreeMap, BTreeSet};

use election_universal::{YoYo, election_core::Election, topologies::Topology};

use crate::networks::{hostile_runs, random_networks};

/// Election messages, and each follower's parent, by id.
type Result = (u64, BTreeMap<u64, u64>);

/// Works on the whole directed graph at once, passing no message. Also gives the iterations.
fn calculate(network: &Topology, ids: &[u64]) -> (Result, u32) {
    let ends = network.each_link().map(|link| (ids[link.from], ids[link.to]));
    let mut arcs: BTreeSet<_> = ends.map(|(a, b)| (a.min(b), a.max(b))).collect();
    let (mut messages, mut parents, mut iterations) = (2 * arcs.len(), BTreeMap::new(), 0);
    while !arcs.is_empty() {
        (messages, iterations) = (messages + 2 * arcs.len(), iterations + 1);
        let above = |node| arcs.iter().filter(move |arc| arc.1 == node).map(|arc| arc.0);
        let (mut value, mut order) = (BTreeMap::new(), Vec::new());
        while order.len() < ids.len() {
            for &node in ids {
                if !value.contains_key(&node) && above(node).all(|up| value.contains_key(&up)) {
                    value.insert(node, above(node).map(|up| value[&up]).min().unwrap_or(node));
                    order.push(node);
                }
            }
        }
        let (mut next, mut votes) = (BTreeSet::new(), BTreeMap::<u64, Vec<bool>>::new());
        for &node in order.iter().rev() {
            // Of those that brought one value, the smallest neighbour comes last and stays.
            let kept: BTreeMap<_, _> = above(node).rev().map(|up| (value[&up], up)).collect();
            let below = votes.remove(&node).unwrap_or_default();
            for (&brought, &up) in &kept {
                if kept.len() == 1 && below.is_empty() {
                    parents.insert(node, up);
                } else {
                    let yes = brought == value[&node] && !below.contains(&false);
                    votes.entry(up).or_default().push(yes);
                    next.insert(if yes { (up, node) } else { (node, up) });
                }
            }
        }
        arcs = next;
    }
    ((messages as u64, parents), iterations)
}

/// Runs on unordered links under each delay model, and gives the number of iterations.
fn agrees(network: &Topology, ids: &[u64], seeds: u64) -> u32 {
    let (expected, iterations) = calculate(network, ids);
    hostile_runs::<YoYo<_>>(network, ids, seeds, |report, nodes| {
        assert_eq!(report.leader.as_ref(), ids.iter().min());
        let parents =
            ids.iter().zip(nodes).filter_map(|(&id, (_, parent))| Some((id, ids[parent?])));
        assert_eq!((report.messages.election(), parents.collect()), expected);
        assert_eq!(report.messages.notification(), ids.len() as u64 - 1);
    });
    iterations
}

/// The same for a graph given by the ids at the ends of its links, which run from 1 up.
fn agrees_on(links: &[(usize, usize)], seeds: u64) -> u32 {
    let nodes = links.iter().map(|&(a, b)| a.max(b)).max().unwrap();
    let network = Topology::from_links(nodes, links.iter().map(|&(a, b)| (a - 1, b - 1))).unwrap();
    agrees(&network, &Vec::from_iter(1..=nodes as u64), seeds)
}

#[test]
fn count_and_tree_are_fixed_by_ids_and_graph() {
    for (_, network, ids) in random_networks() {
        agrees(&network, &ids, 5);
    }
}

/// As printed, the No on the link that node 5 prunes makes a source of node 4.
#[test]
fn a_vote_on_a_pruned_link_strands_nobody() {
    agrees_on(&[(1, 5), (2, 4), (2, 5), (3, 4), (4, 5)], 200);
}

#[test]
fn iterations_may_overlap() {
    agrees_on(&[(1, 4), (4, 2), (2, 3)], 200);
}

/// Property 8.16 allows one iteration on the path and three on the tree of 8.
#[test]
fn fibonacci_trees_need_every_iteration_of_the_bound() {
    assert_eq!(agrees_on(&[(1, 3), (3, 2)], 5), 2);
    let (mut sources, mut nodes, mut links) = (1, 2, vec![(1, 2)]);
    for iterations in 1..=9 {
        assert_eq!(agrees_on(&links, 5), iterations);
        let path: Topology = format!("path:{nodes}").parse().unwrap();
        let bound = Election::<YoYo<_>>::new(&path, Vec::from_iter(0..nodes)).unwrap().bound(nodes);
        assert_eq!(bound, Some(u64::from(2 * iterations + 3) * (nodes as u64 - 1)));
        // Every source gets a new sink, and the old sinks become sources.
        let turned = links.iter().map(|&(source, sink)| (sink, nodes + source));
        links = (1..=sources).map(|source| (source, nodes + source)).chain(turned).collect();
        (sources, nodes) = (nodes, nodes + sources);
    }
}
