//! The cases that the chapter misses, and what a transport of one's own relies on.

use std::collections::BTreeSet;

use election_tree_protocols::simulator::{Initiators, Schedule};
use election_tree_protocols::{
    Candidates, Entity, Outbox, Port, Process, Role, TreeMin, TreeRoot, tree_root,
};

use crate::networks::Tree;

#[test]
fn a_lone_node_leads_without_a_message() {
    let (tree, schedule) = (Tree::path(1), Schedule::default());
    let min = tree.run::<TreeMin<_>>(Candidates::All, &schedule);
    let root = tree.run::<TreeRoot<_>>(Candidates::All, &schedule);
    for report in [min, root] {
        assert_eq!((report.leader, report.messages.total(), report.bound), (Some(1), 0, Some(0)));
    }
}

/// As printed, a sleeping node has no rule for the report, nor a waiting one for the id.
#[test]
fn a_leaf_copes_with_its_neighbours_messages_in_reverse() {
    use tree_root::Signal::{Election, Saturate, Wake};
    let (mut leaf, mut outbox) = (Process::new(TreeRoot::new(2, 1)), Outbox::deterministic());
    for signal in [Election(1), Saturate, Wake] {
        leaf.deliver(Port(0), signal, &mut outbox);
    }
    assert_eq!(outbox.drain().collect::<Vec<_>>(), [(Port(0), Saturate), (Port(0), Election(2))]);
    assert_eq!((leaf.role(), leaf.entity().parent()), (Some(Role::BlindFollower), Some(Port(0))));
}

#[test]
fn the_root_depends_on_the_schedule() {
    let root = |seed| {
        let schedule = Schedule { seed, ..Schedule::default() };
        Tree::path(4).run::<TreeRoot<_>>(Candidates::All, &schedule).leader.unwrap()
    };
    assert_eq!((0..200).map(root).collect::<BTreeSet<_>>(), [1, 2, 3].into());
}

#[test]
fn a_smaller_node_that_was_woken_does_not_stand() {
    let schedule = Schedule { initiators: Initiators::nodes([2, 4]), ..Schedule::default() };
    assert_eq!(Tree::path(5).run::<TreeMin<_>>(Candidates::Initiators, &schedule).leader, Some(3));
}
