//! CPU time to a verdict, beside SPIN and Stateright.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::measure::{Sample, build, build_elect, home, medians};

/// The ring that the peers are timed on.
const IDS: [u8; 14] = [7, 9, 3, 14, 4, 12, 2, 13, 8, 6, 5, 10, 1, 11];
const STATERIGHT_SECONDS: u32 = 60;

/// Each race: the protocol, our network and links, and the options that suit SPIN best of those
/// that keep its search exhaustive.
const RACES: [(&str, &str, &str, &str); 2] = [
    ("stages", "ring:14", "fifo", "-DCOLLAPSE"),
    ("as-far", "directed-ring:14", "unordered", "-DNOREDUCE -DNOCOMP -DSFH"),
];
const REACH: [&str; 10] = [
    "stages ring:1024",
    "as-far directed-ring:128",
    "control ring:16",
    "elect-mesh mesh:3x3",
    "hyper-elect hypercube:5",
    "complete-elect complete:10",
    "mega-merger complete:7",
    "mega-merger mesh:5x5",
    "yo-yo complete:10",
    "yo-yo mesh:6x6",
];
const SEEDS: u64 = 10;

pub fn compare() -> Result<()> {
    let (elect, stateright) = (build_elect()?, build(home(), "stateright-peer", "peers")?);
    let ids = IDS.map(|id| id.to_string()).join(",");
    let mut spin_times = Vec::new();
    println!(
        "| Ring of 14 | SPIN | Stateright | `elect check` | Lead over SPIN |\n|---|---|---|---|---|"
    );
    for (protocol, network, links, options) in RACES {
        let spin = spin(protocol, options)?;
        let peer = Sample::of(&stateright, &format!("{protocol} {ids} {STATERIGHT_SECONDS}"))?;
        let unfinished = if peer.json()?["finished"] == true { "" } else { "unfinished after " };
        let args = format!("check {protocol} {network} --ids {ids} --links {links} --jobs 1");
        let ours = medians(&[(&elect, args)], 21)?.remove(0);
        println!(
            "| {protocol}, {links} | {:.1} s, {:.0} MB | {unfinished}{:.1} s, {:.0} MB | {:.1} ms, {:.0} MB | **{:.0}x** |",
            spin.seconds,
            spin.megabytes,
            peer.seconds,
            peer.megabytes,
            ours.seconds * 1e3,
            ours.megabytes,
            spin.seconds / ours.seconds,
        );
        spin_times.push(spin.seconds);
    }
    reach(&elect, spin_times[0])
}

/// What `elect check` verifies in the `seconds` that SPIN took.
fn reach(elect: &Path, seconds: f64) -> Result<()> {
    println!(
        "\n| Unordered links | States, seed 0 | Seed 0 | Seeds 0 to {} verified in {seconds:.1} s | Slowest of those |",
        SEEDS - 1
    );
    println!("|---|---|---|---|---|");
    for instance in REACH {
        let mut samples = Vec::new();
        for seed in 0..SEEDS {
            let args = format!(
                "check {instance} --links unordered --seed {seed} --time-limit {seconds} --memory-limit 2000 --jobs 1 --json"
            );
            samples.push(Sample::of(elect, &args)?);
        }
        let cost = |sample: &Sample| format!("{:.2} s, {:.0} MB", sample.seconds, sample.megabytes);
        let first = samples[0].json()?;
        let digits = first["states"].to_string().matches(char::is_numeric).count();
        let states = digits.checked_sub(1).map_or("unknown".into(), |power| format!("10^{power}"));
        let verified = Vec::from_iter(
            samples
                .iter()
                .filter(|sample| sample.json().is_ok_and(|json| json["verdict"] == "verified")),
        );
        let slowest = verified
            .iter()
            .max_by(|a, b| a.seconds.total_cmp(&b.seconds))
            .map_or("none".into(), |sample| cost(sample));
        println!(
            "| `{instance}` | {states} | {} | {} | {slowest} |",
            cost(&samples[0]),
            verified.len()
        );
    }
    Ok(())
}

/// SPIN's verifier for a model in `spin/`, without the time that it takes to compile.
fn spin(protocol: &str, options: &str) -> Result<Sample> {
    let folder = home().join("target/spin").join(protocol);
    std::fs::create_dir_all(&folder)?;
    std::fs::copy(home().join(format!("spin/{protocol}.pml")), folder.join("model.pml"))?;
    let each: String =
        IDS.iter().enumerate().map(|(place, id)| format!(" X({place}, {id})")).collect();
    // A link never holds more than a message for each stage and one more, so no send blocks.
    let (nodes, capacity) = (IDS.len(), IDS.len().ilog2() + 2);
    std::fs::write(
        folder.join("ring.h"),
        format!(
            "#define N {nodes}\n#define CAP {capacity}\n#define MIN 1\n#define EACH(X){each}\n"
        ),
    )?;
    let run = |program: &Path, args: &str| {
        Sample::of_command(Command::new(program).args(args.split_whitespace()).current_dir(&folder))
    };
    run("spin".as_ref(), "-a model.pml")
        .context("SPIN is needed: on Debian, install the package `spin`")?;
    run(
        "gcc".as_ref(),
        &format!(
            "-O2 -w -DSAFETY -DNOFAIR -DNOBOUNDCHECK -DMEMLIM=6000 -DVECTORSZ=1024 {options} -o pan pan.c"
        ),
    )?;
    let sample = run(&folder.join("pan"), "-n -m100000 -w24")?;
    let gave_up = ["out of memory", "MEMLIM bound", "depth too small"]
        .iter()
        .any(|words| sample.output.contains(words));
    ensure!(
        sample.output.contains("errors: 0") && !gave_up,
        "SPIN did not verify {protocol}: {}",
        sample.output
    );
    Ok(sample)
}
