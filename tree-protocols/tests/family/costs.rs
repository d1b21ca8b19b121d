//! Messages, bits and ideal time, against closed forms.

use election_tree_protocols::election_core::{End, Keyword, Network, Port};
use election_tree_protocols::simulator::{Costs, Delays, Initiators, Schedule};
use election_tree_protocols::{Candidates, TreeMin, TreeRoot};

use crate::networks::Tree;

const STARTS: [Initiators; 3] = [Initiators::All, Initiators::Random, Initiators::Staggered];

fn counts(costs: &Costs) -> Vec<u64> {
    costs.by_kind().map(|(_, count)| count).collect()
}

#[test]
fn the_counts_are_exact_under_any_schedule() {
    for (seed, tree) in Tree::random() {
        let n = tree.ids.len() as u64;
        for (&delays, initiators) in Delays::ALL.iter().zip(STARTS.into_iter().cycle()) {
            let schedule = Schedule { seed, delays, initiators, ..Schedule::default() };

            let min = tree.run::<TreeMin<_>>(Candidates::All, &schedule);
            assert_eq!(counts(&min.messages), [n + min.initiators as u64 - 2, n, 0, n - 2]);
            assert_eq!((min.leader, min.bound), (Some(1), Some(min.messages.total())));

            let min = tree.run::<TreeMin<_>>(Candidates::Initiators, &schedule);
            assert_eq!(min.messages.total(), 3 * n + min.initiators as u64 - 4);

            let root = tree.run::<TreeRoot<_>>(Candidates::All, &schedule);
            assert_eq!(counts(&root.messages), [n + root.initiators as u64 - 2, n, 2, n - 2]);
            assert_eq!(root.bound, Some(root.messages.total()));
        }
    }
}

#[test]
fn elect_root_sends_two_ids_where_elect_minimum_sends_n_and_announces_the_winners() {
    let ids_sent = |costs: Costs| costs.bits(1) - costs.bits(0);
    for (seed, tree) in Tree::random() {
        let (n, schedule) = (tree.ids.len() as u64, Schedule { seed, ..Schedule::default() });
        let min = tree.run::<TreeMin<_>>(Candidates::All, &schedule);
        let root = tree.run::<TreeRoot<_>>(Candidates::All, &schedule);
        assert_eq!((ids_sent(min.messages), ids_sent(root.messages)), (n + (n - 2), 2));
    }
}

/// The most hops from `node`, not going back to `from`.
fn depth(network: &dyn Network, node: usize, from: usize) -> u64 {
    let neighbours = Port::all(network.degree(node)).map(|port| network.peer(End { node, port }));
    let onward = neighbours.filter(|far| far.node != from);
    onward.map(|far| 1 + depth(network, far.node, node)).max().unwrap_or(0)
}

/// The ideal times of Elect Minimum and Elect Root.
fn times(tree: &Tree, seed: u64, initiators: Initiators) -> (u64, u64) {
    let schedule = Schedule { seed, delays: Delays::Unit, initiators, ..Schedule::default() };
    let min = tree.run::<TreeMin<_>>(Candidates::All, &schedule);
    (min.time, tree.run::<TreeRoot<_>>(Candidates::All, &schedule).time)
}

#[test]
fn ideal_time_follows_the_diameter() {
    for (seed, tree) in Tree::random() {
        let depths = (0..tree.ids.len()).map(|node| depth(&tree.network, node, node));
        let diameter = depths.max().unwrap();
        let (min, root) = times(&tree, seed, Initiators::All);
        assert!((diameter..=diameter + 1).contains(&min), "{min} for {diameter}");
        assert!((diameter + 1..=diameter + 2).contains(&root), "{root} for {diameter}");
        for initiators in [Initiators::Random, Initiators::Staggered, Initiators::nodes([0])] {
            let (min, root) = times(&tree, seed, initiators);
            assert!(min <= 2 * diameter + 1 && root <= 2 * diameter + 2, "{min}, {root}");
        }
    }
}
