//! What users read, and the names that they type.

use std::fmt::Display;
use std::time::Duration;

use election_core::panics::Panic;
use election_core::{
    Candidates, Class, Failure, Keyword, Limit, Links, Refusal, Restrictions, Shape, Unmet,
    Verdict, Weight, Winner,
};
use expect_test::{Expect, expect};

use crate::fixtures::end;
use crate::networks::CLASSES;

fn assert_lines(lines: impl IntoIterator<Item: Display>, expected: Expect) {
    expected.assert_eq(&String::from_iter(lines.into_iter().map(|line| format!("{line}\n"))));
}

#[test]
fn keywords_are_read_in_any_letter_case() {
    let links = ["FIFO", "unordered", "all"].map(Links::from_keyword);
    assert_eq!(links, [Some(Links::Fifo), Some(Links::Unordered), None]);
    let forms = ["all", "Initiators", ""].map(Candidates::from_keyword);
    assert_eq!(forms, [Some(Candidates::All), Some(Candidates::Initiators), None]);
}

#[test]
fn a_description_is_put_in_words() {
    let strict = Restrictions::on(Class::Mesh).oriented().fifo().provided("two rows", |_| Ok(()));
    let lines = [
        strict.to_string(),
        Restrictions::on(Class::Ring).repeated_ids().to_string(),
        [Winner::Smallest, Winner::Other("a corner")].map(Winner::describe).join(", or "),
        format!("{:?}", Weight::try_from(2.5).unwrap()),
    ];
    assert_lines(
        lines,
        expect![[r#"
        mesh, oriented, FIFO links, distinct ids, two rows
        ring
        the smallest id, or a corner
        2.5
    "#]],
    );
}

#[test]
fn a_wrong_shape_is_refused_with_an_example_of_the_right_one() {
    let shapes = [
        Shape::DirectedRing,
        Shape::Tree,
        Shape::Mesh { rows: 2, columns: 3 },
        Shape::Torus { rows: 4, columns: 5 },
        Shape::Hypercube,
        Shape::Complete,
        Shape::Chordal,
        Shape::Irregular,
        Shape::Ring,
    ];
    let unmet = CLASSES.into_iter().zip(shapes).map(|(needs, found)| Unmet::Shape { needs, found });
    assert_lines(
        unmet,
        expect![[r#"
        needs a two-way network, such as ring:8, and this is a directed ring
        needs a ring, such as ring:8, and this is a tree
        needs a two-way ring, such as ring:8, and this is a 2 x 3 mesh
        needs a tree, such as tree:8, and this is a 4 x 5 torus
        needs a mesh, such as mesh:4x4, and this is a hypercube
        needs a torus, such as torus:4x4, and this is a complete graph
        needs a hypercube, such as hypercube:3, and this is a chordal ring
        needs a complete graph, such as complete:8, and this is a general graph
        needs a chordal ring, such as chordal:8:1,3, and this is a ring
    "#]],
    );
}

#[test]
fn a_refusal_names_its_cause() {
    let lacking = |unmet| Refusal::Restriction { protocol: "puppet", unmet };
    let refusals = [
        Refusal::Empty,
        Refusal::Miswired(end(3, 1)),
        Refusal::IdCount { ids: 2, nodes: 3 },
        Refusal::IdCount { ids: 4, nodes: 3 },
        Refusal::UnknownParameter { name: "c".into(), known: vec![] },
        Refusal::UnknownParameter { name: "c".into(), known: vec!["a", "b"] },
        Refusal::ParameterRange { name: "k", value: 0, allowed: 1..=8 },
        lacking(Unmet::Disconnected { sizes: (1..=12).rev().collect() }),
        lacking(Unmet::Orientation(Class::Torus)),
        lacking(Unmet::Fifo),
        lacking(Unmet::RepeatedId(2, 5)),
        lacking(Unmet::Condition("needs two rows".into())),
    ];
    assert_lines(
        refusals,
        expect![[r#"
        the network has no nodes
        port 1 of node 3 must lead to a neighbour of its own, and that port back to it
        too few ids: 2 for 3 nodes; give one for each node
        too many ids: 4 for 3 nodes; give one for each node
        unknown parameter `c`: this protocol takes none
        unknown parameter `c`: this protocol takes a, b
        k=0 is out of range: choose from 1 to 8
        puppet needs a connected network, and this one is disconnected: 12 parts, of sizes 12, 11, 10, 9, 8, 7, 6, 5, 4, 3 and 2 more
        puppet needs an oriented torus, and these ports do not say which way they lead
        puppet needs FIFO links, and these are unordered
        puppet needs distinct ids, and nodes 2 and 5 have the same one
        puppet needs two rows
    "#]],
    );
}

#[test]
fn a_failure_names_the_nodes_to_look_at() {
    let failures = [
        Failure::SeveralLeaders(vec![2, 5]),
        Failure::Undecided(vec![3]),
        Failure::NoLeader,
        Failure::Disagreement { leader: 1, nodes: vec![2, 3] },
        Failure::WrongWinner { leader: 1, expected: 2 },
        Failure::BrokenTree(vec![4]),
        Failure::DecisionChanged(vec![4]),
        Failure::OverBound { sent: 9, bound: 8 },
        Failure::NoSuchLink(end(3, 1)),
        Failure::Panic { node: 3, panic: Panic { message: "oh".into(), location: None } },
        Failure::BrokenPhase(end(3, 1)),
        Failure::LeaderCrashed(3),
        Failure::Livelock,
        Failure::Nondeterministic,
    ];
    assert_lines(
        failures,
        expect![[r#"
        there are 2 leaders: nodes 2, 5
        traffic stopped with node 3 stuck, undecided
        every node decided, and there is no leader
        node 1 leads, but is not followed by nodes 2, 3
        node 1 leads, but the smallest candidate is node 2
        the parent links from node 4 do not end at the leader
        node 4 decided and then changed role
        9 messages were sent, above the bound of 8
        node 3 sent on port 1, where it has no outgoing link
        node 3 panicked: oh
        node 3 changed whether it accepts a message on port 1 without changing its phase
        everyone follows node 3, which has crashed
        a run can go on for ever
        a run does not repeat: handlers must depend on nothing but their input and the state that `Eq` compares
    "#]],
    );
}

#[test]
fn only_a_kept_promise_is_a_success() {
    let verdicts = [
        Verdict::Elected(3),
        Verdict::Impossible,
        Verdict::Tied,
        Verdict::Failed(Failure::NoLeader),
        Verdict::Incomplete(Limit::Messages(50)),
        Verdict::Incomplete(Limit::Memory(7_500_000)),
        Verdict::Incomplete(Limit::Flips(20)),
        Verdict::Incomplete(Limit::Time(Duration::from_millis(1500))),
    ];
    let line =
        |verdict: Verdict| format!("{} {:?}: {verdict}", verdict.is_success(), verdict.leader());
    assert_lines(
        verdicts.map(line),
        expect![[r#"
        true Some(3): node 3 was elected
        true None: every node found that no election is possible
        true None: the highest rank was drawn more than once, so several lead
        false None: every node decided, and there is no leader
        false None: the budget of 50 messages ran out
        false None: the memory limit of 7 MB ran out
        false None: a handler can flip more than 20 coins, too many to try all
        false None: the time limit of 1.5 s ran out
    "#]],
    );
}
