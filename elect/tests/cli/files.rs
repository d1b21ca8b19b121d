//! Reading and writing network files, and batches of ids.

use std::fs::{self, File};
use std::process::Command;

use serde_json::{Value, json};

use crate::{elect, file, json, refuses};

const SQUARE: &str = "graph { a -- b [km=1]; c -- d [km=3]; b -- c [km=2]; d -- a [km=4] }";

#[test]
fn the_format_can_be_given() {
    let (_folder, path) = file("square.txt", SQUARE);
    assert_eq!(json(&format!("inspect {path}"), 0)["format"], "dot");
    assert_eq!(json(&format!("run stages {path} --format DOT"), 0)["leader"]["name"], "a");
    refuses(&format!("inspect {path} --format gml"), &["square.txt, line 1"]);
}

#[test]
fn standard_input_is_read() {
    let piped = |text| {
        let (_folder, path) = file("input", text);
        let mut command = Command::new(env!("CARGO_BIN_EXE_elect"));
        command.args(["inspect", "-", "--json"]).stdin(File::open(path).unwrap()).output().unwrap()
    };
    for text in [SQUARE, "1 2\n2 3\n3 4\n4 1\n"] {
        assert_eq!(serde_json::from_slice::<Value>(&piped(text).stdout).unwrap()["links"], 4);
    }
    assert!(piped("1 2\n3\n").stderr.starts_with(b"error: standard input, line 2: "));
}

#[test]
fn repairs_take_one_line_of_standard_error() {
    let (_folder, path) = file("net.txt", "a b\nb a\nb b\n");
    let expected = format!("note: {path}: 1 parallel link merged; 1 loop dropped\n");
    assert_eq!(elect(&format!("inspect {path}")).err, expected);
}

#[test]
fn a_saved_network_has_the_leader_and_the_tree() {
    let (folder, path) = file("square.dot", SQUARE);
    let saved = |name| folder.path().join(name).display().to_string();
    let first = json(&format!("run yo-yo {path} --weight km --out {}", saved("a.json")), 0);
    let written: Value = serde_json::from_slice(&fs::read(saved("a.json")).unwrap()).unwrap();
    assert_eq!(written["nodes"][0], json!({"id": "a", "election_id": 1, "leader": true}));
    let tree = written["edges"].as_array().unwrap().iter().filter(|link| link["tree"] == true);
    let weights: Vec<_> = tree.map(|link| link["weight"].as_f64().unwrap()).collect();
    assert_eq!(
        json!({"weight": weights.iter().sum::<f64>(), "links": weights.len()}),
        first["spanning_tree"]
    );

    json(&format!("inspect {} --out {}", saved("a.json"), saved("b.gv")), 0);
    let mut again = json(&format!("run yo-yo {}", saved("b.gv")), 0);
    again["network"] = first["network"].clone();
    assert_eq!(again, first);
}

#[test]
fn a_file_that_cannot_be_written_leaves_nothing() {
    let (folder, _) = file("only", "");
    let taken = folder.path().join("taken.dot");
    fs::create_dir(&taken).unwrap();
    refuses(&format!("run stages ring:3 --out {}", taken.display()), &["cannot write"]);
    refuses(&format!("inspect complete:100000 --out {}.dot", taken.display()), &["at most"]);
    refuses("run stages ring:3 --out ring.png", &[".dot"]);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
fn each_line_of_a_batch_is_the_run_that_ids_gives() {
    let (_folder, path) = file("rings.txt", "# two rings\n3 1 2\n\n9, 4, 7, 5, 8\n");
    let batch = json(&format!("run stages ring --batch {path} --elect max --seed 5"), 0);
    for (index, line, size, ids) in [(0, 2, 3, "3,1,2"), (1, 4, 5, "9,4,7,5,8")] {
        let alone = json(&format!("run stages ring:{size} --ids {ids} --elect max --seed 5"), 0);
        assert_eq!(batch["runs"][index]["line"], line);
        for field in ["leader", "messages", "time"] {
            assert_eq!(batch["runs"][index][field], alone[field]);
        }
    }
    let text = elect(&format!("run as-far directed-ring --batch {path}")).out;
    assert!(
        text.ends_with(
            "2 runs of as-far: 0 failed, 0 incomplete; 9 to 17 messages, 13.0 on average\n"
        ),
        "{text}"
    );
    assert_eq!(
        json(&format!("run stages ring --batch {path} --max-messages 2"), 3)["incomplete"],
        2
    );
    refuses(&format!("run stages ring:3 --batch {path}"), &["rings.txt, line 4", "5 for 3 nodes"]);
}

#[test]
fn a_bad_line_of_a_batch_is_named() {
    let (_folder, path) = file("rings.txt", "3 1 2\n1 2 1 2\n");
    refuses(&format!("run as-far ring --batch {path}"), &["rings.txt, line 2", "distinct ids"]);
    assert_eq!(json(&format!("run as-far ring --batch {path} --force"), 1)["failures"], 1);
}

#[test]
fn a_batch_is_summed_up_by_size() {
    // As Far sends 2n - 1 messages one way round, n(n + 1)/2 the other, and n to announce.
    let (_folder, path) = file("rings.txt", "4 3 2 1\n3 2 1\n1 2 3 4\n4 3 2 1\n");
    let batch = json(&format!("run as-far ring --batch {path}"), 0);
    assert_eq!(batch["costliest"], json!({"line": 3, "messages": 14}));
    let size = &batch["sizes"][1];
    assert_eq!([&size["nodes"], &size["runs"], &batch["sizes"][0]["nodes"]], [4, 3, 3]);
    for (kind, expected) in
        [("total", [11.0, 11.0, 12.0, 14.0]), ("election", [7.0, 7.0, 8.0, 10.0])]
    {
        let found = ["min", "median", "mean", "max"].map(|name| size[kind][name].as_f64().unwrap());
        assert_eq!(found, expected);
    }
    let text = elect(&format!("run as-far ring --batch {path}")).out;
    assert!(text.contains("Line 3 is the costliest, with 14 messages"), "{text}");
    assert!(text.contains("4      3     without announcement  7      7       8.0   10"), "{text}");
}
