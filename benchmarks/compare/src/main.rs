//! Builds elect and its peers, times them side by side, and prints the tables of the docs.

mod measure;
mod simulators;

use anyhow::{Result, bail};

fn main() -> Result<()> {
    match std::env::args().nth(1).as_deref() {
        Some("simulators") => simulators::compare(),
        _ => bail!("say what to compare: simulators"),
    }
}
