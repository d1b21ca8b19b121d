//! Small files in the forms that courses and common tools use. `expected.tsv` has their results.

use std::fs;

use serde_json::json;

use crate::{REPOSITORY, elect, json, refuses};

const FOLDER: &str = "topologies/tests/inputs";

#[test]
fn every_input_gives_its_expected_result() {
    let table = fs::read_to_string(format!("{REPOSITORY}/{FOLDER}/expected.tsv")).unwrap();
    for row in table.lines().skip(1) {
        let [name, outcome, nodes, links, tree, option] = Vec::from_iter(row.split('\t'))[..]
        else {
            panic!("{row}");
        };
        let mut file = format!("{FOLDER}/{name}");
        match outcome {
            "read" => {}
            "refused" => refuses(&format!("inspect {file}"), &[name, option]),
            "weights" => refuses(&format!("run mega-merger {file}"), &[name, option]),
            _ => panic!("{row}"),
        }
        if !nodes.is_empty() {
            file += &format!(" {option}");
            let found = json(&format!("inspect {file}"), 0);
            assert_eq!(
                [&found["nodes"], &found["links"]].map(|n| n.to_string()),
                [nodes, links],
                "{name}"
            );
            assert_eq!(found["weighted"], !tree.is_empty(), "{name}");
        }
        if let Ok(weight) = tree.parse::<f64>() {
            let run = json(&format!("run mega-merger {file}"), 0);
            assert_eq!(run["spanning_tree"]["weight"].as_f64(), Some(weight), "{name}");
        }
    }
}

#[test]
fn ids_and_arrows_reach_the_election() {
    let run = |args: &str| json(&format!("run {}", args.replace("DIR", FOLDER)), 0);
    assert_eq!(run("yo-yo DIR/matrix-count-ids-01.txt")["leader"]["id"], 7);
    assert_eq!(run("yo-yo DIR/nx-ids.gml")["leader"]["id"], 10);
    assert_eq!(run("as-far DIR/directed-ring-declared.dot")["messages"]["total"], 14);
    let ring = run("as-far DIR/ring-count-ids.txt");
    assert_eq!(run("as-far ring:6 --ids @DIR/ring-count-ids.txt")["messages"], ring["messages"]);
    assert_eq!(
        run("as-far ring --batch DIR/ring-count-ids.txt")["runs"][0]["messages"],
        ring["messages"]
    );
    assert_eq!(run("as-far ring --batch DIR/batch-count.txt")["sizes"][0]["nodes"], 3);
    let sizes = &run("as-far ring --batch DIR/batch-thousands.csv")["sizes"];
    assert_eq!(json!([sizes[0]["nodes"], sizes[0]["runs"]]), json!([4, 2]));
    refuses(
        &format!("run as-far ring --batch {FOLDER}/batch-error-cell.csv"),
        &["line 1", "#REF!"],
    );
    assert!(elect(&format!("inspect {FOLDER}/one-odd-key.txt")).err.contains("not the names"));
}

#[test]
fn only_a_protocol_that_uses_weights_needs_them_chosen() {
    let file = format!("{FOLDER}/latency.csv");
    assert_eq!(json(&format!("inspect {file}"), 0)["possible_weights"], json!(["latency"]));
    json(&format!("run yo-yo {file}"), 0);
    assert_eq!(json(&format!("run mega-merger {file} --force"), 0)["spanning_tree"]["links"], 2);
    for command in ["check", "sweep"] {
        refuses(&format!("{command} mega-merger {file}"), &["--weight latency"]);
    }
}
