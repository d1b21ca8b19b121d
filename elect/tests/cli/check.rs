//! `elect check`.

use expect_test::expect;
use serde_json::json;

use crate::{elect, json, refuses};

#[test]
fn the_json_of_a_proof() {
    let check = json("check as-far directed-ring:4 --ids ascending", 0);
    assert_eq!(check["verdict"], "verified");
    assert_eq!(
        [&check["leaders"], &check["messages"]],
        [&json!([1]), &json!({"min": 11, "max": 14})]
    );
    assert_eq!([&check["covered"]["links"], &check["covered"]["initiators"]], ["unordered", "any"]);
    let states = ["diagram", "full-diagram", "explicit"].map(|engine| {
        let args = format!("check as-far directed-ring:4 --ids ascending --engine {engine}");
        json(&args, 0)["states"].as_u64().unwrap()
    });
    assert!(check["states"] == states[0] && states[0] < states[1] && states[1] == states[2]);
    let fifo = json("check as-far directed-ring:4 --ids ascending --links fifo --elect max", 0);
    assert_eq!(
        [&fifo["leaders"], &fifo["messages"]],
        [&json!([4]), &json!({"min": 11, "max": 11})]
    );
}

#[test]
fn initiators_decide_who_can_win() {
    let leaders = |initiators| {
        json(&format!("check stages ring:4 --ids 7,5,8,6 --candidates initiators {initiators}"), 0)
            ["leaders"]
            .clone()
    };
    assert_eq!(leaders(""), json!([5, 6, 7, 8]));
    assert_eq!(leaders("--initiators all"), json!([5]));
    assert_eq!(leaders("--initiators 0,2"), json!([7]));
}

#[test]
fn the_text_says_what_was_covered() {
    expect![[r#"
        stages on ring:5: 5 nodes, 5 links

        Verified   every run ends, with one leader and everyone else its follower
        Can win    id 1
        Messages   25 to 35, within the bound 2n(floor(log2 k) + 1) + n
        States     49,016
        Elections  24 verified
        Covered    every delivery order and coin flip, on unordered links
                   initiators: every set, at any time; candidates: all
                   ids: every order, up to symmetry
                   ports: oriented
    "#]]
    .assert_eq(&elect("check stages ring:5 --ids all").out);
}

#[test]
fn a_counterexample_is_told_step_by_step() {
    let ran = elect("check as-far directed-ring:2 --ids 3,3 --force");
    assert_eq!(ran.code, 1);
    expect![[r#"
             0  node 0 wakes; sends Election(3) to node 1
             1  node 1 is woken and gets Election(3) from node 0; sends it to node 0; sends Notify(3) to node 0; becomes LEADER
             2  node 0 gets Election(3) from node 1; sends Notify(3) to node 1; becomes LEADER

        as-far on directed-ring:2: 2 nodes, 2 links

        VIOLATED   there are 2 leaders: nodes 0, 1
                   node 0, id 3: Leader
                   node 1, id 3: Leader
        Forced     as-far needs distinct ids, and nodes 0 and 1 have the same one
        Trace      --trace FILE saves this run
        Asked for  every delivery order and coin flip, on unordered links
                   initiators: every set, at any time; candidates: all
                   ids: only 3,3
                   ports: oriented
    "#]].assert_eq(&ran.out);
}

#[test]
fn campaigns_combine() {
    let verified = |args: &str| json(&format!("check {args}"), 0)["elections"]["verified"].clone();
    // Of the 38 graphs, the three rings and the complete graph give way to six orders of each.
    assert_eq!(verified("yo-yo graphs:4"), 38 - 4 + 2 * 6);
    assert_eq!(verified("yo-yo star:4 --ports all"), 6);
    // Each numbering has its own symmetries: two of the eight have three, and the rest none.
    assert_eq!(verified("stages ring:3 --ports all --ids all"), 2 * 2 + 6 * 6);
    assert_eq!(verified("tree-min graphs:4 --jobs 1"), 16);
}

#[test]
fn limits_give_exit_3() {
    for limit in ["--time-limit 0", "--memory-limit 1"] {
        let check = json(&format!("check yo-yo mesh:12x12 {limit}"), 3);
        assert_eq!([&check["verdict"], &check["leaders"]], [&json!("incomplete"), &json!(null)]);
    }
    assert!(elect("check yo-yo complete:100000").out.contains("INCOMPLETE"));
}

#[test]
fn bad_input() {
    refuses("check stages star:4 --ids all", &["needs a two-way ring", "--force"]);
    refuses("check stages ring:4 --initiators 0@5", &["no clock"]);
    refuses("check stages ring:4 --initiators 4", &["node 4"]);
    refuses("check stages ring:4 --ids 1,2", &["too few"]);
    refuses("check stages ring:4 --time-limit NaN", &["--time-limit"]);
    refuses("check yo-yo graphs:30", &["from 1 to 8"]);
    refuses("check alternate ring:3 --ports all", &["oriented"]);
    refuses("run stages ring:4 --ports all", &["elect check"]);
}
