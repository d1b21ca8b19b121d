//! The survey: how each protocol's cost grows with its network, on every shape and under every option.

use std::path::Path;

use anyhow::{Result, ensure};

use crate::measure::{Sample, build_elect};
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
const LARGE: usize = 100_000;
/// The most that a cost may grow from one size to the next.
const MOST_GROWTH: f64 = 3.0;
/// A sweep has at least so many runs and messages, so that starting it counts for little.
const LEAST_RUNS: f64 = 10.0;
const LEAST_MESSAGES: f64 = 500_000.0;
/// A run or sweep is left out if it would take longer than this: with no option, and with one.
const MOST_SECONDS: [f64; 2] = [1.0, 0.2];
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

/// What a case costs at one size, through one command.
#[derive(Clone, Copy)]
struct Cost {
    nodes: usize,
    /// For each message.
    nanoseconds: f64,
    megabytes: f64,
    /// The megabytes beyond those of the smallest size, for each item that has to be stored.
    per_item: f64,
}

/// From one size of a case to the next.
struct Step {
    case: String,
    costs: [Cost; 2],
}

impl Step {
    fn growth(&self, of: fn(Cost) -> f64) -> f64 {
        of(self.costs[1]) / of(self.costs[0])
    }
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
    let time = worst(&mut steps, "Growth of the time for a message", |step| {
        step.growth(|cost| cost.nanoseconds)
    });
    let memory = worst(&mut steps, "Growth of the memory for an item", |step| {
        step.growth(|cost| cost.per_item)
    });
    // A small run is mostly the start of the program.
    steps.retain(|step| step.case.starts_with("sweep") || step.costs[1].nodes >= LARGE);
    worst(&mut steps, "Nanoseconds for a message", |step| step.costs[1].nanoseconds);
    ensure!(time.max(memory) <= MOST_GROWTH, "a cost grows more than {MOST_GROWTH} times");
    Ok(())
}

/// Prints the steps with the highest `score`, and gives the highest.
fn worst(steps: &mut [Step], title: &str, score: fn(&Step) -> f64) -> f64 {
    steps.sort_by(|a, b| score(b).total_cmp(&score(a)));
    println!("\n{title}: median {:.1}", steps.get(steps.len() / 2).map_or(0.0, score));
    for step in steps.iter().take(SHOWN) {
        let [small, large] = step.costs.map(|Cost { nodes, nanoseconds, megabytes, .. }| {
            format!("{nodes} nodes {nanoseconds:.0} ns {megabytes:.0} MB")
        });
        println!("{:6.1}  {}: {small}, {large}", score(step), step.case);
    }
    steps.first().map_or(0.0, score)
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
    fn climb(&self) -> Result<Vec<Step>> {
        let (mut runs, mut sweeps) = (Vec::new(), Vec::new());
        let (limit, mut before) = (MOST_SECONDS[usize::from(!self.options.is_empty())], f64::MAX);
        for nodes in SIZES {
            let network = self.shape.network(nodes)?;
            let trial = self.on(&network);
            let run = trial.run()?;
            let (json, seconds) = (run.json()?, run.seconds);
            let messages = number(&json["messages"]["total"]);
            // Nodes, the ids that they hold, and the links that can have been used.
            let items = number(&json["nodes"]) * (1.0 + number(&json["memory"]["ids"]))
                + number(&json["links"]).min(messages);
            add(&mut runs, (nodes, items), run, || trial.run())?;
            if nodes == SIZES[sweeps.len()] && LEAST_RUNS * seconds < limit {
                let sweep = || trial.sweep(LEAST_RUNS.max(LEAST_MESSAGES / messages));
                add(&mut sweeps, (nodes, items), sweep()?, sweep)?;
            }
            if seconds * messages / before > limit {
                break;
            }
            before = messages;
        }
        let steps = |verb, costs: &[Cost]| {
            let step = |&costs| Step { case: format!("{verb} {}", self.name()), costs };
            Vec::from_iter(costs.array_windows().map(step))
        };
        Ok([("run", runs), ("sweep", sweeps)].iter().flat_map(|it| steps(it.0, &it.1)).collect())
    }
}

/// Adds the cost of a `sample` to those of the smaller sizes. One that has doubled is taken `again`:
/// a busy machine only ever adds time, so the quicker of the two is the truer.
fn add(
    costs: &mut Vec<Cost>,
    (nodes, items): (usize, f64),
    sample: Sample,
    again: impl Fn() -> Result<Sample>,
) -> Result<()> {
    let (mut nanoseconds, megabytes) = (1e3 / sample.rate()?, sample.megabytes);
    if costs.last().is_some_and(|last| nanoseconds > 2.0 * last.nanoseconds) {
        nanoseconds = nanoseconds.min(1e3 / again()?.rate()?);
    }
    let idle = costs.first().map_or(megabytes, |first| first.megabytes);
    let per_item = (megabytes - idle).max(LEAST_MEGABYTES) / items;
    costs.push(Cost { nodes, nanoseconds, megabytes, per_item });
    Ok(())
}
