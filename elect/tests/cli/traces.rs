//! `--trace` and `elect replay`.

use serde_json::Value;

use crate::{elect, file, json, refuses};

/// A run must replay to the same steps and the same result.
#[track_caller]
pub fn replays(args: &str, code: i32) {
    let (_folder, path) = file("run.json", "");
    let mut run = json(&format!("run {args} --steps --trace {path}"), code);
    let mut replay = json(&format!("replay {path} --steps"), code);
    for json in [&mut run, &mut replay] {
        // A replay does not know when, or by what, a run was cut short.
        let unknown: &[_] = if code == 3 { &["seed", "time", "reason"] } else { &["seed"] };
        json.as_object_mut().unwrap().retain(|field, _| !unknown.contains(&field.as_str()));
    }
    assert_eq!(run, replay);
    let view = json(&format!("view {path} --out {path}.html"), 0);
    assert_eq!([&view["verdict"], &view["messages"]], [&run["verdict"], &run["messages"]]);
    assert!(!elect(&format!("replay {path}")).err.contains("ended differently"));
}

#[test]
fn a_run_of_each_protocol_replays() {
    for protocol in json("list", 0)["protocols"].as_array().unwrap() {
        let network = match protocol["restrictions"]["network"].as_str().unwrap() {
            "ring" | "two-way ring" => "ring:6",
            "tree" => "tree:7",
            "mesh" => "mesh:3x4",
            "torus" => "torus:3x5",
            "hypercube" => "hypercube:3",
            "complete graph" => "complete:5",
            "chordal ring" => "chordal:9:1,3",
            _ => "examples/abilene.graphml",
        };
        let ports =
            if protocol["restrictions"]["oriented"] == true { "oriented" } else { "shuffled" };
        let links = if protocol["restrictions"]["fifo"] == true { "fifo" } else { "unordered" };
        let name = protocol["name"].as_str().unwrap();
        replays(
            &format!(
                "{name} {network} --ports {ports} --links {links} --initiators staggered --elect max --seed 3"
            ),
            0,
        );
    }
}

#[test]
fn failed_and_unfinished_runs_replay() {
    replays("stages ring:4 --ids 1,2,1,2 --force", 1);
    replays("stages directed-ring:3 --force", 1);
    replays("stages ring:8 --max-messages 20", 3);
}

#[test]
fn a_counterexample_replays_to_its_fault() {
    let (_folder, path) = file("fault.json", "");
    let check = json(
        &format!("check homonym-u ring:2 --links unordered --force --ids all --trace {path}"),
        1,
    );
    let replay = json(&format!("replay {path} --steps"), 1);
    assert_eq!(
        [&replay["reason"], &replay["steps"]],
        [&check["reason"], &check["counterexample"]["steps"]]
    );
}

/// Traces that users have saved must open in every later release, so this file never changes.
const VERSION_1: &str = include_str!("../traces/version-1.json");

#[test]
fn a_trace_of_version_1_opens() {
    let replay = json("replay elect/tests/traces/version-1.json", 0);
    assert_eq!(
        [&replay["leader"]["name"], &replay["spanning_tree"]["links"]],
        [&Value::from("Indianapolis"), &10.into()]
    );
    assert_eq!(elect("replay elect/tests/traces/version-1.json").err, "");
}

#[test]
fn a_damaged_trace_gets_a_clear_error() {
    let refused = |text: &str, words: &str| {
        let (_folder, path) = file("damaged.json", text);
        refuses(&format!("replay {path}"), &["damaged.json", words]);
        refuses(&format!("view {path} --out {path}.html"), &["damaged.json", words]);
    };
    let changed = |pointer: &str, value: Value, words: &str| {
        let mut trace: Value = serde_json::from_str(VERSION_1).unwrap();
        *trace.pointer_mut(pointer).unwrap() = value;
        refused(&trace.to_string(), words);
    };
    refused(&VERSION_1[..VERSION_1.len() / 2], "damaged");
    refused("{\"nodes\": []}", "not a trace");
    changed("/version", 2.into(), "upgrade");
    changed("/protocol", "yoyo".into(), "unknown protocol");
    changed("/ids", vec![1, 2].into(), "too few ids");
    changed("/network/ports/0/0/1", 7.into(), "do not fit");
    changed("/network/weights/0/0", 1.into(), "do not fit");
    changed("/steps/0/1", 99.into(), "step 1 cannot be taken");
    changed("/steps/20/2/1", 5.into(), "no such message");
}

#[test]
fn a_trace_of_version_1_keeps_the_form_that_ran() {
    let run = json("replay elect/tests/traces/version-1-form.json", 0);
    assert_eq!((&run["candidates"], &run["messages"]["total"]), (&"all".into(), &32.into()));
}
