//! `elect run`.

use std::path::PathBuf;

use anyhow::Result;
use election_core::{Links, Protocol};
use election_simulator::{
    Chance, Delays, Faults, Initiators, Opening, Recording, Schedule, Simulator, Start,
};

use crate::cli::{Exit, Output, keyword};
use crate::outcome::Outcome;
use crate::setup::{self, Setup};
use crate::story::Story;
use crate::{Catalogue, Key, export};

#[derive(clap::Args)]
#[group(id = "run")]
pub(crate) struct Args {
    #[command(flatten)]
    setup: setup::Args,
    /// Who wakes by itself: all, random, staggered (all, at random times), or nodes such as 0,3@50
    /// (node 3 at time 50)
    #[arg(long, default_value = "all")]
    initiators: Initiators,
    /// Whether a link keeps its messages in order
    #[arg(long, default_value = "fifo", value_parser = keyword::<Links>(), ignore_case = true)]
    links: Links,
    /// How long messages take; unit gives the ideal time
    #[arg(long, default_value = "random", value_parser = keyword::<Delays>(), ignore_case = true)]
    delays: Delays,
    /// Stop after so many messages [default: four times the protocol's bound, plus 10,000]
    #[arg(long, value_name = "COUNT")]
    max_messages: Option<u64>,
    /// Steps to take first, such as "wake 0, 0>1, 1>2#2": node 0 wakes, its oldest message to node 1
    /// is delivered, then the second oldest from node 1 to node 2
    #[arg(long, value_name = "STEPS")]
    schedule: Option<Opening>,
    /// Lose each message with this probability
    #[arg(long, value_name = "P", default_value = "0", allow_negative_numbers = true)]
    lose: Chance,
    /// Deliver each message twice with this probability
    #[arg(long, value_name = "P", default_value = "0", allow_negative_numbers = true)]
    duplicate: Chance,
    /// Stop a node for good at a time; give it again for more
    #[arg(long, value_name = "NODE@TIME", value_delimiter = ',')]
    crash: Vec<Start>,
    /// Print the run, one delivery to a line
    #[arg(long)]
    steps: bool,
    /// Save the run, for `elect replay`
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Hold one election for each line of ids in FILE. A NETWORK with no size, such as `ring`, takes
    /// each line's
    #[arg(long, value_name = "FILE", conflicts_with_all = ["ids", "steps", "trace", "out"])]
    batch: Option<PathBuf>,
    #[command(flatten)]
    export: export::Args,
}

pub(crate) fn execute(catalogue: &Catalogue, args: &Args, out: &mut Output) -> Result<Exit> {
    let schedule = Schedule {
        seed: args.setup.network.seed,
        delays: args.delays,
        initiators: args.initiators.clone(),
        budget: args.max_messages,
        opening: args.schedule.clone().unwrap_or_default(),
        faults: Faults { lose: args.lose, duplicate: args.duplicate, crashes: args.crash.clone() },
    };
    if let Some(file) = &args.batch {
        return super::batch::execute(catalogue, &args.setup, args.links, &schedule, file, out);
    }
    let entry = catalogue.find(&args.setup.protocol)?;
    let setup = args.setup.load(&entry.about, args.links)?;
    let mut story = Story::new(args.steps.then_some(out), args.trace.as_deref());
    let outcome = (entry.run)(&setup, &schedule, &mut story)
        .map_err(|error| setup.advise(error, catalogue))?;
    let steps = story.finish(&setup, &outcome)?;
    args.export.save(&setup, Some(&outcome))?;
    outcome.print(&setup, steps, Some(&schedule), out);
    Ok(outcome.exit())
}

pub(crate) type Simulate = fn(&Setup, &Schedule, &mut Story<'_>) -> Result<Outcome>;

pub(crate) fn simulate<P: Protocol<Id = Key>>(
    setup: &Setup,
    schedule: &Schedule,
    story: &mut Story<'_>,
) -> Result<Outcome> {
    let mut simulator = Simulator::new(setup.election::<P>()?)?;
    let report = if story.is_wanted() {
        let mut recording = Recording::default();
        let report = simulator.record(schedule, &mut recording)?;
        story.retell(setup, simulator.election(), &recording)?;
        report
    } else {
        simulator.run(schedule)?
    };
    Ok(Outcome::new(setup, simulator.election(), report, &|node| simulator.node(node)))
}
