//! The survey: how each protocol's cost grows with its network, on every shape and under every option.

use std::path::Path;

use anyhow::{Result, ensure};

use crate::measure::build_elect;
use crate::shapes::{SHAPES, Shape};
use crate::trial::{Trial, number, protocols};

const OPTIONS: [&str; 14] = [
    "",
    "--ports shuffled",
    "--ids ascending",
    "--ids descending",
    "--ids worst",
    "--ids unique:3",
    "--initiators 1",
    "--initiators 1,5 --candidates initiators",
    "--initiators staggered",
    "--links unordered",
    "--delays unit",
    "--delays heavy-tail",
    "--delays slow-link",
    "--delays slow-node",
];
const SIZES: [usize; 6] = [10, 100, 1_000, 10_000, 100_000, 1_000_000];
/// The most that a cost may grow from one size to the next.
const MOST_GROWTH: f64 = 3.0;
/// A shorter run is repeated in a sweep, so that starting the program counts for little.
const LEAST_SECONDS: f64 = 0.015;
/// A size is left out if it would take longer than this: with no option, and with one.
const MOST_SECONDS: [f64; 2] = [1.0, 0.25];
/// A run that adds less to the program's own memory is counted as adding this.
const LEAST_MEGABYTES: f64 = 2.0;
/// How many of the worst cases are printed.
const SHOWN: usize = 15;

/// One protocol on one shape with one option.
struct Case<'a> {
    elect: &'a Path,
    protocol: &'a str,
    shape: &'a Shape,
    options: &'a str,
}

/// What a case costs at one size.
#[derive(Clone, Copy)]
struct Cost {
    nodes: usize,
    messages: f64,
    /// For each message.
    nanoseconds: f64,
    megabytes: f64,
    /// What has to be stored: nodes, links that can have been used, and ids that nodes hold.
    items: f64,
}

/// From one size of a case to the next.
struct Growth {
    case: String,
    costs: [Cost; 2],
    time: f64,
    memory: f64,
}

/// Surveys the cases whose names hold all these `words`.
pub fn survey(words: &[String]) -> Result<()> {
    let (elect, mut steps, mut cases) = (&build_elect()?, Vec::new(), 0);
    for protocol in &protocols(elect)? {
        eprintln!("{protocol}");
        for shape in &SHAPES {
            for options in &OPTIONS[..if shape.is_varied { OPTIONS.len() } else { 1 }] {
                let case = Case { elect, protocol, shape, options };
                if words.iter().all(|word| case.name().contains(word)) && case.is_admitted()? {
                    steps.extend(case.climb()?);
                    cases += 1;
                }
            }
        }
    }
    ensure!(cases > 0, "no case is called that");
    println!("{cases} cases, {} steps to ten times the size", steps.len());
    let time = worst(&mut steps, "Growth of the time for a message", |step| step.time);
    let memory = worst(&mut steps, "Growth of the memory for an item", |step| step.memory);
    worst(&mut steps, "Nanoseconds for a message", |step| step.costs[1].nanoseconds);
    ensure!(time.max(memory) <= MOST_GROWTH, "a cost grows more than {MOST_GROWTH} times");
    Ok(())
}

/// Prints the steps with the highest `score`, and gives the highest.
fn worst(steps: &mut [Growth], title: &str, score: fn(&Growth) -> f64) -> f64 {
    steps.sort_by(|a, b| score(b).total_cmp(&score(a)));
    println!("\n{title}: median {:.1}", score(&steps[steps.len() / 2]));
    for step in steps.iter().take(SHOWN) {
        let [small, large] = step.costs.map(|Cost { nodes, nanoseconds, megabytes, .. }| {
            format!("{nodes} nodes {nanoseconds:.0} ns {megabytes:.0} MB")
        });
        println!("{:6.1}  {}: {small}, {large}", score(step), step.case);
    }
    score(&steps[0])
}

impl Case<'_> {
    fn name(&self) -> String {
        format!("{} {} {}", self.protocol, self.shape.name, self.options).trim_end().to_owned()
    }

    fn on<'t>(&'t self, network: &'t str) -> Trial<'t> {
        Trial { elect: self.elect, protocol: self.protocol, network, options: self.options }
    }

    fn is_admitted(&self) -> Result<bool> {
        self.on(&self.shape.network(SIZES[0])?).is_admitted()
    }

    /// Goes up the sizes until a run would take too long.
    fn climb(&self) -> Result<Vec<Growth>> {
        let (mut steps, mut small) = (Vec::new(), self.cost(SIZES[0])?);
        let idle = small.megabytes;
        for &nodes in &SIZES[1..] {
            let mut large = self.cost(nodes)?;
            // A busy machine only ever adds time, so of two tries the quicker is the truer.
            if large.nanoseconds > 2.0 * small.nanoseconds {
                large.nanoseconds = large.nanoseconds.min(self.cost(nodes)?.nanoseconds);
            }
            let each = |cost: Cost| (cost.megabytes - idle).max(LEAST_MEGABYTES) / cost.items;
            let (time, memory) = (large.nanoseconds / small.nanoseconds, each(large) / each(small));
            steps.push(Growth { case: self.name(), costs: [small, large], time, memory });
            let next = large.nanoseconds / 1e9 * large.messages * large.messages / small.messages;
            if next > MOST_SECONDS[usize::from(!self.options.is_empty())] {
                break;
            }
            small = large;
        }
        Ok(steps)
    }

    fn cost(&self, nodes: usize) -> Result<Cost> {
        let network = self.shape.network(nodes)?;
        let trial = self.on(&network);
        let run = trial.run()?;
        let (json, megabytes) = (run.json()?, run.megabytes);
        let messages = number(&json["messages"]["total"]);
        let stored = number(&json["nodes"]) * (1.0 + number(&json["memory"]["ids"]));
        let timed = if run.seconds < LEAST_SECONDS { trial.sweep(LEAST_SECONDS)? } else { run };
        let items = stored + number(&json["links"]).min(messages);
        Ok(Cost { nodes, messages, nanoseconds: 1e3 / timed.rate()?, megabytes, items })
    }
}
