//! `elect view` and `--view`. `viewer/tests` tries the pages in a browser.

use std::fs::{exists, read_to_string};

use crate::{elect, file, json, refuses};

/// What `elect view` writes to a file with this `extension`, given these `options`.
#[track_caller]
fn drawn(trace: &str, extension: &str, options: &str) -> String {
    json(&format!("view {trace} --out {trace}.{extension} {options}"), 0);
    read_to_string(format!("{trace}.{extension}")).unwrap()
}

#[test]
fn going_straight_there_gives_the_same_file() {
    let (_folder, path) = file("run.json", "");
    for (command, code) in [
        ("run yo-yo examples/abilene.graphml --elect max", 0),
        ("run as-far ring:5 --lose 0.3 --duplicate 0.3 --crash 1@50", 1),
        ("check as-far ring:2 --ids 3,3 --force", 1),
    ] {
        for extension in ["html", "svg"] {
            let direct = format!("{path}.direct.{extension}");
            json(&format!("{command} --trace {path} --view {direct}"), code);
            assert!(read_to_string(direct).unwrap() == drawn(&path, extension, ""), "{command}");
        }
    }
}

#[test]
fn a_verified_check_draws_nothing() {
    let (_folder, path) = file("check", "");
    json(&format!("check stages ring:3 --view {path}.html"), 0);
    assert!(!exists(format!("{path}.html")).unwrap());
}

#[test]
fn figures_show_each_message_and_the_tree() {
    let (_folder, path) = file("run.json", "");
    let run = json(&format!("run mega-merger examples/abilene.graphml --steps --trace {path}"), 0);
    let last = run["steps"].as_array().unwrap().len();
    let count = |svg: &str, class: &str| svg.matches(&format!("class=\"{class}")).count();
    assert_eq!(count(&drawn(&path, "svg", ""), "span"), run["messages"]["total"]);
    let (start, end) =
        (drawn(&path, "svg", "--at 0"), drawn(&path, "svg", &format!("--at {last}")));
    assert_eq!(["node asleep", "link plain"].map(|class| count(&start, class)), [11, 14]);
    let classes = ["node leader", "node follower", "link tree", "link discarded", "token"];
    assert_eq!(classes.map(|class| count(&end, class)), [1, 10, 10, 4, 0]);
    assert_eq!(drawn(&path, "svg", "--at 40"), drawn(&path, "svg", "--at 40 --window 1.."));
    assert!(!drawn(&path, "svg", "--dark").contains("var("));
}

#[test]
fn a_long_run_is_refused_with_a_window_that_fits() {
    let (_folder, path) = file("run.json", "");
    json(&format!("run all-the-way ring:450 --trace {path}"), 0);
    refuses(&format!("view {path} --out {path}.html"), &["202950 steps", "--window 1..200000"]);
    refuses(&format!("view {path} --out {path}.svg --window 11..5000"), &["--window 11..2010"]);
    assert!(!exists(format!("{path}.html")).unwrap());
    assert!(drawn(&path, "html", "--window 202001..").contains("Steps 202001 to 202950"));
    assert!(drawn(&path, "svg", "--at 202950").contains("was elected"));
}

#[test]
fn bad_requests_name_their_cause() {
    let (_folder, path) = file("run.json", "");
    assert_eq!(elect(&format!("run stages ring:4 --ids 1,3,4,2 --trace {path}")).code, 0);
    for (options, words) in [
        ("png", ".html or .svg"),
        ("svg --at 25", "no step 25: the run has 24"),
        ("html --window 30..", "no step 30"),
        ("html --window 5..9 --at 12", "outside the window"),
        ("html --window 9..5", "before the first"),
        ("html --window 9", "FIRST..LAST"),
        ("d/run.html", "cannot write"),
    ] {
        refuses(&format!("view {path} --out {path}.{options}"), &[words]);
    }
    refuses(&format!("run stages ring:1025 --view {path}.html"), &["at most 1024 nodes"]);
}
