//! `elect sweep`.

use std::fs;
use std::process::{Command, Stdio};
use std::time::Duration;

use election_experiments::Case;
use serde_json::{Value, json};

use crate::{elect, file, json, refuses};

/// A path that does not exist yet, in a folder that lasts as long as the first of the pair.
pub fn scratch() -> (tempfile::TempDir, String) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out").display().to_string();
    (folder, path)
}

pub fn csv(folder: &str) -> String {
    fs::read_to_string(format!("{folder}/results.csv")).unwrap()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn each_run_is_the_one_that_elect_run_makes_with_its_seed() {
    for case in [
        "stages ring:9",
        "as-far ring:9 --elect max --initiators random --delays heavy-tail",
        "prob-as-far ring:7 --ports shuffled --ids descending",
        "yo-yo random:12:2n",
        "mega-merger examples/abilene.graphml --ports shuffled --ids random",
        "homonym-u ring:6 --ids unique:2",
    ] {
        // With 300 runs, one thread takes them three at a time.
        let runs = if case.starts_with("stages") { 300 } else { 5 };
        let point = &json(&format!("sweep {case} --runs {runs} --seed 7 --jobs 1"), 0)["points"][0];
        let (nodes, links) = (number(&point["nodes"]) as usize, number(&point["links"]) as u64);
        let first = Case { nodes, links, runs }.first_seed(7);
        let single = |seed| json(&format!("run {case} --seed {seed}"), 0);
        let singles = Vec::from_iter((first..first + runs).map(single));
        for (name, path) in [("total", "/messages/total"), ("bits", "/bits"), ("time", "/time")] {
            let mut all =
                Vec::from_iter(singles.iter().map(|run| number(run.pointer(path).unwrap())));
            all.sort_by(f64::total_cmp);
            let (last, sum) = (all.len() - 1, all.iter().sum::<f64>());
            let median = all[last / 2].midpoint(all[all.len() / 2]);
            let found = ["min", "mean", "median", "max"].map(|key| number(&point[name][key]));
            let mean = sum / runs as f64;
            assert_eq!(
                [found[0], found[2], found[3]],
                [all[0], median, all[last]],
                "{case}: {name}"
            );
            assert!((found[1] - mean).abs() < 1e-6, "{case}: {name}");
        }
    }
}

#[test]
fn as_far_averages_n_h_n() {
    let point = &json("sweep as-far ring:64 --runs 4000", 0)["points"][0];
    assert!((number(&point["known_average"]) - 367.609).abs() < 1e-3);
    let [low, high] = [0, 1].map(|end| number(&point["total"]["ci95"][end]));
    assert!((number(&point["total"]["mean"]) - 367.609).abs() < high - low && high - low < 4.0);
    assert_eq!(point["by_kind"]["notify"]["median"], 64);
    let sorted = json("sweep as-far ring:64 --runs 1 --ids ascending", 0);
    assert_eq!(sorted["points"][0]["known_average"], Value::Null);
}

#[test]
fn threads_and_other_points_change_nothing() {
    let sweep = |rest| json(&format!("sweep {rest} --runs 500"), 0)["points"].clone();
    let all = sweep("stages,yo-yo ring:4..16 ring:5 --jobs 1");
    assert_eq!(all, sweep("stages,yo-yo ring:4..16 ring:5 --jobs 5"));
    assert_eq!(all[6], sweep("yo-yo ring:16")[0]);
    assert_ne!(all[6], sweep("yo-yo ring:16 --seed 1")[0]);
}

#[test]
fn a_failure_prints_the_command_that_replays_it() {
    for case in [
        "stages ring:8 --lose 0.002",
        "afek-matias ring:4 --param bits=1",
        "alternate ring:5 --ports shuffled --force",
    ] {
        let point = &json(&format!("sweep {case} --runs 400"), 1)["points"][0];
        assert!((1.0..400.0).contains(&number(&point["failures"])), "{point}");
        let replay = point["first_failure"]["replay"].as_str().unwrap();
        assert!(elect(&format!("sweep {case} --runs 400")).out.contains(replay));
        let again = json(replay.strip_prefix("elect ").unwrap(), 1);
        assert_eq!(again["reason"], point["first_failure"]["reason"]);
    }
    let point = &json("sweep stages ring:8 --runs 3 --max-messages 5", 3)["points"][0];
    assert_eq!((&point["failures"], &point["incomplete"]), (&json!(0), &json!(3)));
}

#[test]
fn the_summary_recovers_the_known_constants() {
    let tables =
        &json("sweep all-the-way,as-far,stages ring:8..128 --summary --runs 300", 0)["summary"];
    let fit = |table: &str, row: usize, column: &str| {
        let fit = &tables[table]["protocols"][row][column];
        format!("{:.1} {}", number(&fit["factor"]), fit["term"].as_str().unwrap())
    };
    assert_eq!(fit("one-way", 0, "average"), "1.0 n^2");
    assert_eq!(
        [fit("one-way", 1, "worst"), fit("one-way", 1, "average")],
        ["0.5 n^2", "0.7 n log n"]
    );
    assert_eq!(fit("two-way", 2, "worst"), "2.0 n log n");
    assert_eq!(tables["one-way"]["protocols"][2], Value::Null);
}

#[test]
fn results_are_written_and_never_replaced_by_another_sweep() {
    let (_keep, out) = scratch();
    let printed = json(&format!("sweep as-far ring:1..16 --runs 20 --out {out}"), 0);
    let (table, read) = (csv(&out), |name| fs::read_to_string(format!("{out}/{name}")).unwrap());
    assert_eq!(table.lines().count(), 6);
    assert_eq!(serde_json::from_str::<Value>(&read("results.json")).unwrap(), printed);
    for plot in ["messages.svg", "messages-per-n-log-n.svg"].map(read) {
        assert!(
            ["Nodes, n", "bound: nk", "average: n H(n)"].iter().all(|text| plot.contains(text))
        );
    }
    refuses(&format!("sweep as-far ring:1..16 --runs 21 --out {out}"), &["different", "--runs=20"]);
    json(&format!("sweep --jobs 1 --out {out} --seed 0 --runs=20 as-far ring:1..16"), 0);
    assert_eq!(csv(&out), table);

    let (folder, path) = file("results.csv", "mine");
    refuses(&format!("sweep as-far ring:4 --out {}", folder.path().display()), &["results.csv"]);
    assert_eq!(fs::read_to_string(path).unwrap(), "mine");
}

#[test]
fn a_files_name_stays_text_and_its_contents_are_part_of_the_sweep() {
    let (folder, path) = file("=a<b>.txt", "0 1\n1 2\n");
    let sweep = || {
        let mut command = Command::new(env!("CARGO_BIN_EXE_elect"));
        command.args(["sweep", "yo-yo", "=a<b>.txt", "--out", "."]).current_dir(&folder);
        command.output().unwrap()
    };
    assert!(sweep().status.success());
    assert!(csv(folder.path().to_str().unwrap()).contains("yo-yo,'=a<b>.txt,3,2,"));
    assert!(fs::read_to_string(folder.path().join("time.svg")).unwrap().contains("=a&lt;b&gt;"));
    fs::write(path, "0 1\n").unwrap();
    assert!(String::from_utf8(sweep().stderr).unwrap().contains("before =a<b>.txt changed"));
}

#[test]
fn a_killed_sweep_keeps_what_it_finished() {
    let (_keep, out) = scratch();
    let sweep = format!("sweep stages ring:16 --runs 1000000000000 --jobs 1 --out {out}");
    let saved = || {
        let text = fs::read_to_string(format!("{out}/shards/0.partial.json")).ok()?;
        serde_json::from_str::<Value>(&text).unwrap()["result"]["cases"][0]["tally"]["runs"]
            .as_u64()
    };
    let sitting = || {
        let before = saved();
        let mut command = Command::new(env!("CARGO_BIN_EXE_elect"));
        let mut child = command.args(sweep.split(' ')).stderr(Stdio::piped()).spawn().unwrap();
        while saved() == before && child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(20));
        }
        let rival = elect(&sweep.replace("ring:16", "ring:8"));
        child.kill().unwrap();
        assert!(rival.err.contains("in use"), "{}", rival.err);
        String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap()
    };
    assert_eq!(sitting(), "");
    let first = saved().unwrap();
    assert!(sitting().contains("resuming after"));
    assert!(saved().unwrap() > first);
}

#[test]
fn bad_input_is_refused_before_anything_is_written() {
    let (_keep, out) = scratch();
    for (args, word) in [
        ("stages ring:16..8", "smaller end"),
        ("stages ring:0..8", "never ends"),
        ("stages ring:1..8+0", "never ends"),
        ("stages ring:8..", "whole numbers"),
        ("stages ring:1..99999999+1", "10,000"),
        ("stages,stagez ring:8", "stagez"),
        ("stages ring:8 star:8", "star:8"),
        ("stages ring:8 --runs 0", "--runs"),
        ("stages ring:4..8 --initiators 5", "node 5"),
        ("stages ring:4..8 --ids 1,2,3,4", "too few ids"),
        ("stages ring:8 --summary", "three sizes"),
        ("stages ring:8 --ports all", "--ports all"),
        ("elect-mesh mesh:2..8x2..4", "equally long"),
        ("yo-yo -", "read only once"),
        ("yo-yo nowhere.gml", "nowhere.gml"),
    ] {
        refuses(&format!("sweep {args} --out {out}"), &[word]);
    }
    assert!(!fs::exists(out).unwrap());
}
