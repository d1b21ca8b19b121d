//! `--lose`, `--duplicate`, `--crash` and `--schedule`.

use serde_json::json;

use crate::traces::replays;
use crate::{elect, json, refuses};

#[test]
fn lost_messages_leave_nodes_stuck() {
    let run = json("run stages ring:4 --lose 1", 1);
    assert_eq!(run["faults"], json!({"lost": 8, "duplicated": 0, "crashed": []}));
    assert_eq!(run["blamed"].as_array().unwrap().len(), 4);
    assert!(elect("run stages ring:4 --lose 1").out.contains("8 messages lost; stages assumes"));
}

#[test]
fn faults_strike_at_their_rate() {
    // As-far ignores a second copy, so each message is sent as without faults.
    let run = json("run as-far directed-ring:100 --ids worst --duplicate 0.25", 0);
    assert!((1150..1450).contains(&run["faults"]["duplicated"].as_u64().unwrap()), "{run}");
    assert_eq!(run["messages"]["total"], 5150);
    assert_eq!(
        json("run as-far directed-ring:100 --ids worst --duplicate 1", 0)["faults"]["duplicated"],
        5150
    );
    let lost = json("run yo-yo complete:100 --lose 0.5", 1)["faults"]["lost"].as_u64().unwrap();
    assert!((4700..5200).contains(&lost), "{lost} of 9,900");
}

#[test]
fn a_fault_that_never_strikes_changes_nothing() {
    assert_eq!(
        json("run stages ring:9 --lose 1e-9 --steps", 0),
        json("run stages ring:9 --steps", 0)
    );
}

#[test]
fn a_crash_stops_a_node() {
    let run = |crash| {
        json(&format!("run as-far directed-ring:3 --ids 1,2,3 --delays unit --crash {crash}"), 1)
    };
    assert_eq!([&run("2@0")["initiators"], &run("2@0")["faults"]["lost"]], [2, 2]);
    assert_eq!(run("2@5")["reason"], "traffic stopped with node 2 stuck, undecided");
    assert_eq!(run("0@4")["reason"], "everyone follows node 0, which has crashed");
}

#[test]
fn faulty_runs_replay() {
    for seed in 0..6 {
        let delays = ["unit", "random"][seed % 2];
        replays(
            &format!(
                "yo-yo mesh:3x3 --lose 0.1 --duplicate 0.2 --crash 4@3,0@90 --delays {delays} --seed {seed}"
            ),
            1,
        );
        replays(&format!("as-far ring:9 --duplicate 0.5 --delays {delays} --seed {seed}"), 0);
    }
    replays("stages ring:1 --crash 0@0", 1);
}

#[test]
fn a_typed_schedule_comes_first() {
    // Id 1 overtakes id 2, which node 2 then swallows.
    let args = "as-far directed-ring:3 --ids 1,2,3 --links unordered --initiators 0 --schedule wake0,0>1,1->2#2,1>2";
    for seed in 0..4 {
        let run = json(&format!("run {args} --steps --seed {seed}"), 0);
        assert!(
            run["steps"][2]
                .as_str()
                .unwrap()
                .contains("node 2 is woken and gets Election(1) from node 1"),
            "{run}"
        );
        assert_eq!([&run["messages"]["election"], &run["initiators"]], [5, 1]);
        replays(&format!("{args} --seed {seed} --delays unit"), 0);
    }
    replays("itai-rodeh ring:2 --schedule wake1,1>0,0>1", 0);
    replays("stages ring:3 --ids 1,2,3 --schedule wake0,0>1,0>2,1>0,2>0,0>1", 0);
}

#[test]
fn bad_input() {
    refuses("run stages ring:3 --lose 1.5", &["from 0 to 1"]);
    refuses("run stages ring:3 --duplicate NaN", &["from 0 to 1"]);
    refuses("run stages ring:3 --crash 3@1", &["node 3 cannot crash"]);
    refuses("run stages ring:3 --crash 1@soon", &["3@50"]);
    refuses("run stages ring:3 --schedule jump", &["`jump`", "wake 3"]);
    refuses("run stages ring:3 --schedule wake0,wake0", &["step 2", "awake already"]);
    refuses("run stages ring:3 --schedule wake7", &["no such node"]);
    refuses("run stages ring:4 --schedule wake0,0>2", &["no link"]);
    refuses("run stages ring:4 --schedule wake0,1>0", &["no such message"]);
    refuses("run as-far ring:3 --ids 1,2,3 --schedule wake0,0>1,1>2#2", &["overtake", "FIFO"]);
}
