//! Each protocol's messages per CPU second, on a small network and a large one.

use std::path::Path;

use anyhow::{Context, Result};

use crate::measure::{Sample, build_elect};
use crate::trial::{Trial, number, protocols};

/// A protocol gets the first of these that it admits: a small network, and two large ones.
const NETWORKS: [[&str; 3]; 8] = [
    ["random:64:4n", "random:65536:4n", "random:2048:4n"],
    ["ring:64", "ring:131072", "ring:2048"],
    ["tree:64", "tree:1048576", "tree:2048"],
    ["mesh:8x8", "mesh:1024x1024", "mesh:64x64"],
    ["torus:8x8", "torus:256x256", "torus:64x64"],
    ["hypercube:6", "hypercube:16", "hypercube:11"],
    ["chordal:64:1,8", "chordal:65536:1,256", "chordal:2048:1,45"],
    ["complete:64", "complete:131072", "complete:2048"],
];
/// A protocol that sends so many times more on the last network than on the first stops there.
const QUADRATIC: f64 = 500.0;
const SWEEP_MESSAGES: f64 = 5e6;
const ROUNDS: usize = 3;

pub fn table() -> Result<()> {
    let elect = build_elect()?;
    println!("| Protocol | Small network | `sweep` | Large network | `run` |");
    println!("|---|---|--:|---|--:|");
    protocols(&elect)?.iter().try_for_each(|protocol| row(&elect, protocol))
}

fn row(elect: &Path, protocol: &str) -> Result<()> {
    let on = |network| Trial { elect, protocol, network, options: "" };
    let [small, large, lesser] = NETWORKS
        .into_iter()
        .find(|[small, ..]| on(small).is_admitted().unwrap_or(false))
        .with_context(|| format!("{protocol} admits none of the networks"))?;
    let (fewer, more) = (on(small).run()?.json()?, on(lesser).run()?.json()?);
    let [fewer, more] = [fewer, more].map(|json| number(&json["messages"]["total"]));
    let large = if more / fewer > QUADRATIC { lesser } else { large };
    let swept = median_rate(|| on(small).sweep(SWEEP_MESSAGES / fewer))?;
    let run = median_rate(|| on(large).run())?;
    println!("| `{protocol}` | `{small}` | {swept:.0} | `{large}` | {run:.0} |");
    Ok(())
}

fn median_rate(measure: impl Fn() -> Result<Sample>) -> Result<f64> {
    let mut rates = (0..ROUNDS).map(|_| measure()?.rate()).collect::<Result<Vec<_>>>()?;
    rates.sort_by(f64::total_cmp);
    Ok(rates[ROUNDS / 2])
}
