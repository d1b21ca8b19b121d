//! `docs/tutorial.md`, and its code in `examples/tutorial`.

#[path = "../../examples/tutorial/counted_lap.rs"]
mod counted_lap;
#[path = "../../examples/tutorial/lap.rs"]
mod lap;

use std::path::Path;

use elect::simulator::{Schedule, Simulator};
use elect::topologies::Topology;
use elect::verify::{assert_passes_suite, assert_verified};
use elect::{Election, Key};

use crate::docs::follow;
use {counted_lap::CountedLap, lap::Lap};

const PAGE: &str = include_str!("../../../docs/tutorial.md");

#[test]
fn the_first_attempt_passes_many_random_runs() {
    let ring: Topology = "ring:8".parse().unwrap();
    let election = Election::<Lap>::new(&ring, Vec::from_iter((1..=8).map(Key::from))).unwrap();
    let mut simulator = Simulator::new(election).unwrap();
    for seed in 0..10_000 {
        simulator.shuffle_ids(seed).unwrap();
        let report = simulator.run(&Schedule { seed, ..Schedule::default() }).unwrap();
        assert_eq!(report.leader, Some(1.into()));
    }
}

#[test]
#[should_panic(expected = "lap on ring:2")]
fn the_checker_refutes_it() {
    assert_verified::<Lap>("ring:2");
}

#[test]
fn the_fix_is_right() {
    assert_verified::<CountedLap>("ring:4");
    assert_passes_suite::<CountedLap>();
}

#[test]
fn the_tutorial_shows_this_code() {
    let (page, first) = (PAGE, include_str!("../../examples/tutorial/lap.rs"));
    assert!(page.contains(first));
    let fix = include_str!("../../examples/tutorial/counted_lap.rs")
        .replace("CountedLap", "Lap")
        .replace("counted-lap", "lap");
    for line in fix.lines().skip(1).filter(|line| !first.lines().any(|old| old == *line)) {
        assert!(page.contains(&format!("\n+{line}\n")), "{line}");
    }
}

/// The example holds both attempts, so after the fix the page's `lap` is its `counted-lap`.
#[test]
fn its_commands_work() {
    let example = Path::new(env!("CARGO_BIN_EXE_elect")).with_file_name("examples/tutorial");
    assert!(example.exists(), "`cargo test` builds the example; `cargo test --test cli` does not");
    let (before, after) = PAGE.split_once("## The fix").unwrap();
    let after = after.replace("check lap", "check counted-lap").replace(" lap,", " counted-lap,");
    assert_eq!(follow(&format!("{before}{after}"), &example), 6);
}
