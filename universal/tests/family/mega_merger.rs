//! Mega-Merger against Borůvka's algorithm and petgraph, and its known pitfalls.

use std::collections::{BTreeMap, BTreeSet};

use election_universal::election_core::{Election, Network, Refusal, Settings};
use election_universal::mega_merger::{Length, Signal};
use election_universal::simulator::{Report, Schedule, Simulator, simulate};
use election_universal::topologies::petgraph::{self, data::Element, unionfind::UnionFind};
use election_universal::topologies::{Link, Topology};
use election_universal::{MegaMerger, Outbox, Port, Process};
use election_verify::harness::{ascending, run, told, unit_delays};

use crate::networks::{hostile_runs, path, random_networks, weighted};

/// Links by their nodes, the lower-numbered first.
type Tree = BTreeSet<(usize, usize)>;

/// Borůvka's algorithm, which passes no message: the leader, the number of rounds and the tree.
pub fn calculate(network: &Topology, ids: &[u64]) -> (u64, u8, Tree) {
    let ends = |link: &Link| (ids[link.from].min(ids[link.to]), ids[link.from].max(ids[link.to]));
    let mut links: Vec<_> = network.each_link().collect();
    links.sort_by_key(|link| (link.weight, ends(link)));
    let (mut leader, mut rounds, mut tree) = (ids[0], 0, Tree::new());
    let mut cities = UnionFind::new(ids.len());
    while tree.len() + 1 < ids.len() {
        let mut chosen = BTreeMap::new();
        for (rank, link) in links.iter().enumerate() {
            if !cities.equiv(link.from, link.to) {
                chosen.entry(cities.find(link.from)).or_insert(rank);
                chosen.entry(cities.find(link.to)).or_insert(rank);
            }
        }
        // In the last round, only the shortest link is chosen from both sides.
        (leader, rounds) = (ends(&links[*chosen.values().min().unwrap()]).0, rounds + 1);
        for link in chosen.into_values().map(|rank| links[rank]) {
            cities.union(link.from, link.to);
            tree.insert((link.from, link.to));
        }
    }
    (leader, rounds, tree)
}

/// Holds hostile runs to the calculation, and gives the tree.
fn agrees(network: &Topology, ids: &[u64], seeds: u64) -> Tree {
    let (leader, level, tree) = calculate(network, ids);
    hostile_runs::<MegaMerger<_>>(network, ids, seeds, |report, nodes| {
        assert_eq!(report.leader, Some(leader));
        assert!(nodes.iter().all(|(entity, _)| entity.level() == level));
        let children: usize = nodes.iter().map(|(entity, _)| entity.children().count()).sum();
        let up = nodes.iter().enumerate().filter_map(|(node, end)| Some((node, end.1?)));
        assert_eq!(up.map(|(a, b)| (a.min(b), a.max(b))).collect::<Tree>(), tree);
        assert_eq!(children, tree.len());
    });
    tree
}

fn count(report: &Report<u64>, kind: &str) -> u64 {
    report.messages.by_kind().find(|&(name, _)| name == kind).unwrap().1
}

#[test]
fn leader_level_and_tree_are_fixed_without_weights() {
    for (_, network, ids) in random_networks() {
        agrees(&network, &ids, 5);
    }
}

#[test]
fn the_tree_is_petgraphs_minimum_spanning_tree() {
    let whole = |rank| rank;
    let fractional_and_negative = |rank| rank / 7.0 - 2.0;
    let tied = |rank| rank % 3.0 / 4.0;
    for (seed, network, ids) in random_networks() {
        for weigh in [whole, fractional_and_negative, tied] {
            let network = weighted(&network, seed, weigh).shuffle_ports(seed);
            let (tree, graph) = (agrees(&network, &ids, 5), network.to_petgraph().unwrap());
            // All minimum spanning trees have the same weights, and distinct weights fix the links.
            let in_tree = network.each_link().filter(|link| tree.contains(&(link.from, link.to)));
            let mut ours: Vec<_> = in_tree.map(|link| link.weight).collect();
            ours.sort();
            let theirs = petgraph::algo::min_spanning_tree(&graph).filter_map(|part| match part {
                Element::Edge { weight, .. } => Some(weight),
                Element::Node { .. } => None,
            });
            assert!(ours.into_iter().map(|weight| weight.map(f64::from)).eq(theirs));
        }
    }
}

#[test]
fn ids_are_swapped_only_if_weights_tie_or_are_missing() {
    for (network, swaps) in
        [(path(&[2, 1, 3]), 0), (path(&[2, 1, 2]), 6), ("path:4".parse().unwrap(), 6)]
    {
        let report = simulate::<MegaMerger<_>>(&network, ascending(&network)).unwrap();
        assert_eq!((count(&report, "hello"), report.bound), (swaps, Some(6 + 20 + 12 + swaps)));
    }
}

#[test]
fn nodes_may_be_told_less_than_the_truth_but_not_more() {
    let run = |network: &Topology, distinct| {
        let settings = told(&[("distinct-weights", distinct)]);
        let election = Election::<MegaMerger<_>>::with_settings(network, [1, 2, 3], settings)?;
        Ok(Simulator::new(election).unwrap().run(&Schedule::default()).unwrap())
    };
    let cautious = run(&path(&[2, 1]), 0).unwrap();
    assert_eq!((cautious.leader, count(&cautious, "hello")), (Some(2), 4));
    for network in [path(&[1, 1]), "path:3".parse().unwrap()] {
        assert!(matches!(run(&network, 1), Err(Refusal::Restriction { .. })));
    }
}

#[test]
fn a_ring_of_two_elects_whichever_way_its_ports_are_numbered() {
    for seed in 0..8 {
        let network = "ring:2".parse::<Topology>().unwrap().shuffle_ports(seed);
        agrees(&network, &ascending(&network), 20);
    }
}

/// If both are answered, an internal link costs four messages, and K8 exceeds equation 41.
#[test]
fn probes_that_cross_cost_two_messages() {
    for seed in 0..20 {
        let network = weighted(&"complete:8".parse().unwrap(), seed, |rank| rank);
        hostile_runs::<MegaMerger<_>>(&network, &ascending(&network), 10, |report, _| {
            let wasted =
                count(&report, "outside") + count(&report, "internal") - count(&report, "external");
            assert!((2 * (28 - 7)..=2 * 28).contains(&wasted), "{wasted}");
        });
    }
}

#[test]
fn an_update_that_was_overtaken_is_dropped() {
    let weight = |weight: f64| weight.try_into().unwrap();
    let update = |level| {
        let name = Length { weight: Some(weight(level as f64)), ends: None };
        Signal::Update { level, name, search: false }
    };
    let mut node = Process::new(MegaMerger::weighted(7, [weight(9.0)], true));
    let mut outbox = Outbox::deterministic();
    node.deliver(Port(0), update(2), &mut outbox);
    let before = node.entity().clone();
    node.deliver(Port(0), update(1), &mut outbox);
    assert_eq!((before.level(), &before), (2, node.entity()));
}

/// A path whose cities double at each level, and long links that every node probes at every level.
#[test]
fn equation_41_is_false() {
    let n = 1024_usize;
    let path = (1..n).map(|to| (to - 1, to, to.trailing_zeros() as usize * n + to));
    let across = (0..n / 2).map(|from| (from, from + n / 2, 10 * n + from));
    let links = path.chain(across).map(|(from, to, weight)| (from, to, weight as f64));
    let network = Topology::from_weighted_links(n, links).unwrap();
    let (ids, settings) = (ascending(&network), Settings::default());
    let report = run::<MegaMerger<_>>(&network, &ids, settings, &unit_delays());
    let printed = 2 * network.links() + 4 * 1024 * 10 + 1;
    assert_eq!((printed, report.messages.total()), (44_031, 44_033));
}

#[test]
fn messages_with_weights_survive_serialisation() {
    let name = Length { weight: 2.5.try_into().ok(), ends: Some((1_u64, 4)) };
    assert_eq!(format!("{name:?}"), "2.5 (1, 4)");
    let messages = vec![
        Signal::Hello(1),
        Signal::Merge { level: 0, id: 4 },
        Signal::Update { level: 1, name: name.clone(), search: true },
        Signal::Outside { level: 1, name: name.clone() },
        Signal::Internal,
        Signal::External,
        Signal::Report { level: 1, shortest: Some(name) },
        Signal::Order,
        Signal::Notify(1),
    ];
    let bytes = postcard::to_allocvec(&messages).unwrap();
    assert_eq!(messages, postcard::from_bytes::<Vec<_>>(&bytes).unwrap());
}
