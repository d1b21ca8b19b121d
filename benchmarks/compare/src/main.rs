//! Builds elect and its peers, times them side by side, and prints the tables of the docs.

mod checkers;
mod measure;
mod rates;
mod scaling;
mod shapes;
mod simulators;
mod trial;

use anyhow::{Result, bail};

use measure::{Sample, build, home};

fn main() -> Result<()> {
    match std::env::args().nth(1).as_deref() {
        Some("simulators") => simulators::compare(),
        Some("rates") => rates::table(),
        Some("scaling") => scaling::survey(&Vec::from_iter(std::env::args().skip(2))),
        Some("checkers") => checkers::compare(),
        Some("second-opinion") => {
            print!("{}", Sample::of(&build(home(), "second-opinion", "release")?, "")?.output);
            Ok(())
        }
        _ => bail!("say what to compare: simulators, rates, scaling, checkers or second-opinion"),
    }
}
