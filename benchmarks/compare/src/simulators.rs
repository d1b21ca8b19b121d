//! Messages per CPU second, beside simcore and desque.

use anyhow::{Context, Result};

use crate::measure::{build, build_elect, home, medians};

/// Each workload: its name, its ring's size, and its `elect` command.
const WORK: [(&str, usize, &str); 4] = [
    ("w1", 4096, "run as-far directed-ring:4096 --ids worst --delays unit"),
    ("w2", 1 << 17, "run stages ring:131072"),
    ("w2", 1 << 20, "run stages ring:1048576"),
    ("w3", 16, "sweep stages ring:16 --runs 100000 --jobs 1"),
];
const PEERS: [&str; 3] = ["simcore", "simcore-flat", "desque"];
const ROUNDS: usize = 5;

pub fn compare() -> Result<()> {
    let (elect, library) = (build_elect()?, build(home(), "library", "release")?);
    let peers = build(home(), "simulator-peers", "peers")?;
    println!("| Work | Nodes | Fastest peer | Library | `elect` |\n|---|---|---|---|---|");
    for (work, nodes, command) in WORK {
        let trials = PEERS.map(|peer| (peers.as_path(), format!("{peer} {work} {nodes}")));
        let times = medians(&trials, 1)?;
        let best = (0..PEERS.len())
            .min_by(|&a, &b| times[a].seconds.total_cmp(&times[b].seconds))
            .context("no peer")?;

        let programs = [
            trials[best].clone(),
            (library.as_path(), format!("{work} {nodes}")),
            (elect.as_path(), format!("{command} --json")),
        ];
        let samples = medians(&programs, ROUNDS)?;
        let peer = samples[0].rate()?;
        print!(
            "| {} | {nodes} | {} {peer:.1}, {:.0} MB |",
            work.to_uppercase(),
            PEERS[best],
            samples[0].megabytes
        );
        for sample in &samples[1..] {
            let ours = sample.rate()?;
            print!(" {ours:.1} (**{:.1}x**), {:.0} MB |", ours / peer, sample.megabytes);
        }
        println!();
    }
    Ok(())
}
