//! Rings with repeated labels, and nodes with none.

use expect_test::expect;
use serde_json::json;

use crate::{elect, file, json, refuses};

#[test]
fn inspect_names_the_classes_of_a_ring_and_what_fits() {
    expect![[r#"
        ring:4: 4 nodes, 4 links

        Shape      ring, oriented
        Degree     2
        Parts      1: it is connected
        Labels     3 different, the commonest at 2 nodes; asymmetric
        Classes    K_2, A, U*
        Unique     node 0, id 2, is the smallest label that occurs once
        Lyndon     node 2, id 1, reads the smallest word upstream
        Protocols  homonym-u, homonym-a, homonym-b, homonym-known-size, homonym-size-bound, homonym-no-knowledge, itai-rodeh, afek-matias
    "#]].assert_eq(&elect("inspect ring:4 --ids 2,1,1,3").out);
    let symmetric = json("inspect ring:6 --ids 1,2,2,1,2,2", 0);
    let labels = &symmetric["labels"];
    assert_eq!((&labels["classes"], &labels["period"]), (&json!(["K_4"]), &json!(3)));
    assert_eq!(symmetric["protocols"], json!(["homonym-size-bound", "itai-rodeh", "afek-matias"]));
    assert!(json("inspect path:3", 0)["labels"].is_null());
}

#[test]
fn labels_are_read_round_the_ring_and_not_in_node_order() {
    let (_folder, path) = file("ring.txt", "a b\nc d\nb d\nc a\n");
    assert_eq!(json(&format!("inspect {path} --ids 1,2,1,2"), 0)["labels"]["lyndon"]["name"], "a");
    assert_eq!(json(&format!("run homonym-b {path} --ids 1,2,1,2"), 0)["leader"]["name"], "a");
    refuses(&format!("run homonym-b {path} --ids 1,2,2,1"), &["period 2"]);
    let shuffled = json(&format!("inspect {path} --ids 1,2,1,2 --ports shuffled"), 0);
    assert_eq!(shuffled["labels"]["classes"], json!(["K_2", "A"]));
    assert!(shuffled["labels"]["lyndon"].is_null());
}

#[test]
fn a_ring_outside_the_class_is_refused_unless_forced() {
    refuses("run homonym-u ring:5 --ids 1,2,1,2,2", &["unique label", "homonym-a", "--force"]);
    let early = "run homonym-a ring:10 --ids lower-bound:3 --param k=1";
    refuses(early, &["k=1 is too small", "k=3", "change --param"]);
    assert_eq!(json(&format!("{early} --force"), 1)["reason"], "there are 2 leaders: nodes 3, 6");
}

#[test]
fn an_agreed_impossibility_is_no_fault() {
    assert_eq!(json("run homonym-size-bound ring:4 --ids 1,2,1,2", 0)["verdict"], "impossible");
}

#[test]
fn a_tie_is_no_election() {
    let run = json("run afek-matias ring:3 --param flips=0 --param bits=0", 1);
    assert_eq!(run["verdict"], "failed");
    assert!(run["reason"].as_str().unwrap().contains("highest rank"));
}

#[test]
fn a_check_takes_a_small_range_of_ranks_and_says_so() {
    let check = json("check afek-matias ring:3 --param flips=2", 0);
    assert_eq!(check["covered"]["parameters"], json!({"bits": 1, "flips": 2}));
    assert_eq!(check["other_endings"], json!(["tied"]));
}

#[test]
fn memory_is_reported_by_the_protocols_that_count_it() {
    let run = json("run homonym-b ring:200 --param k=3", 0);
    assert_eq!(run["memory"], json!({"bits": 2 * 8 + 2 * 2 + 3, "ids": 2}));
    assert!(json("run stages ring:8", 0)["memory"].is_null());
}

#[test]
fn the_impossibility_page_shows_what_its_commands_print() {
    let page = include_str!("../../../docs/impossibility.md");
    let examples = Vec::from_iter(page.split("$ elect ").skip(1));
    assert!(examples.len() > 10);
    for example in examples {
        let mut lines = example.lines().take_while(|&line| line != "```");
        let ran = elect(lines.next().unwrap());
        let printed = ran.out + &ran.err;
        assert!(lines.all(|shown| printed.lines().any(|line| line == shown)), "{example}{printed}");
    }
}
