//! A result says what is so and no more, and an option is obeyed or refused.

use serde_json::json;

use crate::{elect, file, json, refuses};

#[test]
fn the_graphs_cover_every_order_on_oriented_networks() {
    for (protocol, graphs, network) in [("kelect", 4, "complete:4"), ("min-max", 3, "ring:3")] {
        let [all, one] = [format!("graphs:{graphs}"), format!("{network} --ids all")]
            .map(|scope| json(&format!("check {protocol} {scope}"), 0));
        assert_eq!([&all["leaders"], &all["messages"]], [&one["leaders"], &one["messages"]]);
    }
    assert_eq!(json("check kelect graphs:4", 0)["messages"], json!({"min": 19, "max": 23}));
    assert_eq!(json("check min-max graphs:3", 0)["leaders"], json!([2, 3]));
}

#[test]
fn a_protocol_that_always_ties_is_violated() {
    let (_folder, trace) = file("tie.json", "");
    let check = json(
        &format!("check afek-matias ring:3 --param bits=0 --param flips=0 --trace {trace}"),
        1,
    );
    assert_eq!(check["reason"], "no run elects: the highest rank is always tied");
    let replay = elect(&format!("replay {trace}"));
    assert!(replay.out.contains("TIED") && replay.err.is_empty(), "{}", replay.err);
}

#[test]
fn a_check_says_where_its_parameters_are_not_a_runs() {
    let covered = &json("check afek-matias ring:3", 0)["covered"];
    assert_eq!(covered["parameters"], json!({"bits": 1, "flips": 1}));
    assert_eq!(covered["parameters_in_a_run"], json("run afek-matias ring:3", 0)["parameters"]);
    assert!(elect("check afek-matias ring:3").out.contains("of a default run"));
}

#[test]
fn a_form_is_run_or_refused() {
    let lone = "ring:8 --ids ascending --initiators 5 --candidates initiators";
    for protocol in ["uni-stages", "uni-alternate", "min-max"] {
        let run = json(&format!("run {protocol} {lone}"), 0);
        assert_eq!([&run["leader"]["node"], &run["messages"]["total"]], [5, 16]);
    }
    for command in ["run", "check", "sweep"] {
        refuses(&format!("{command} yo-yo {lone}"), &["yo-yo has one form", "--candidates"]);
    }
    refuses("run complete-elect complete:4 --candidates all", &["only the initiators"]);
    let sweep = "sweep complete-elect,yo-yo complete:4 --runs 2";
    let points = &json(sweep, 0)["points"];
    assert_eq!([&points[0]["candidates"], &points[1]["candidates"]], ["initiators", "all"]);
    assert!(elect(sweep).out.contains("complete-elect initiators"));
}

#[test]
fn other_options_that_cannot_be_obeyed_are_refused() {
    refuses("run mega-merger ring:4 --weight km", &["--weight is for files"]);
    refuses("inspect ring:4 --format gml", &["--format is for files"]);
    refuses("inspect ring:4 --encoding latin1", &["--encoding is for files"]);
    refuses("run itai-rodeh ring:4 --param range=2 --param range=3", &["two values"]);
    refuses("view any.json --out any.html --dark", &["--dark is for figures"]);
    refuses("man --json", &["no JSON"]);
}

#[test]
fn an_unfinished_campaign_gives_its_total() {
    let check = "check stages ring:12 --ids all --time-limit 0.2";
    assert_eq!(json(check, 3)["elections"]["total"], 39_916_800);
    let text = elect(check).out;
    assert!(text.contains("of 39,916,800 in all") && !text.contains("in the diagram"), "{text}");
    assert!(elect("check stages ring:30000 --ids all --time-limit 0.2").out.contains("10^308"));
}

#[test]
fn a_limit_is_named_as_what_it_was() {
    let reason = |args: &str| json(&format!("check {args}"), 3)["reason"].to_string();
    let estimate = reason("stages ring:1000000 --memory-limit 1000");
    assert!(estimate.contains("would take about") && !estimate.contains("ran out"), "{estimate}");
    for limit in ["--time-limit 0.1", "--memory-limit 50"] {
        assert!(reason(&format!("yo-yo random:5000000:4n {limit}")).contains("was being built"));
    }
}

#[test]
fn numbers_are_exact() {
    let (_folder, path) = file("heavy.txt", "a b 1000000000001\nb c 1000000000002\n");
    let run = format!("run mega-merger {path}");
    assert_eq!(json(&run, 0)["spanning_tree"]["weight"], 2_000_000_000_003.0);
    assert!(elect(&run).out.contains("weight 2000000000003,"));
    let states = json("check stages ring:28", 0)["states"].take();
    assert!(states.as_str().unwrap().parse::<u64>().unwrap() > 1 << 53);
    let leader = json("run stages ring:2 --ids 1,9007199254740993 --elect max", 0)["leader"].take();
    assert_eq!(leader["id_digits"], "9007199254740993");
}

#[test]
fn it_is_the_message_that_was_just_named() {
    let steps = elect("run all-the-way directed-ring:2 --ids 1,2 --initiators 0 --steps").out;
    assert!(
        steps
            .lines()
            .all(|line| line.matches("sends").count() < 2 || !line.contains("0; sends it")),
        "{steps}"
    );
    assert_eq!(steps.lines().nth(1).unwrap().matches("; sends Election").count(), 2, "{steps}");
}

#[test]
fn a_panic_is_told_once_in_the_verdict() {
    let ran = elect("run yo-yo ring:4 --duplicate 0.3");
    assert_eq!((ran.code, &*ran.err), (1, ""));
    assert!(ran.out.contains("panicked") && ran.out.contains("yo_yo"), "{}", ran.out);
}

#[test]
fn names_are_those_that_people_use() {
    assert_eq!(json("run hs ring:4", 0)["protocol"], "control");
    refuses("run YoYo ring:4", &["nearest is `yo-yo`"]);
    assert!(!elect("run bully ring:4").err.contains("nearest"));
    assert_eq!(json("list lcr", 0)["protocols"].as_array().unwrap().len(), 1);
    for command in ["run lcr ring:4", "check lcr graphs:3", "sweep lcr ring:4"] {
        assert!(elect(command).out.contains("as-far (lcr)"), "{command}");
    }
    refuses("sweep stages,yo-yo ring:4 --ids worst", &["known for yo-yo"]);
}
