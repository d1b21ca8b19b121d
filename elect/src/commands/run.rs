//! `elect run`.

use std::path::PathBuf;

use anyhow::Result;
use election_core::Protocol;
use election_simulator::{Opening, Recording, Schedule, Simulator};

use crate::cli::{Exit, Output};
use crate::files::check_outputs;
use crate::outcome::{Outcome, Timing};
use crate::setup::{self, Setup};
use crate::story::Story;
use crate::{Catalogue, Key, conditions, export};

#[derive(clap::Args)]
#[group(id = "run")]
pub(crate) struct Args {
    #[command(flatten)]
    setup: setup::Args,
    #[command(flatten)]
    conditions: conditions::Args,
    /// Steps to take first, such as "wake 0, 0>1, 1>2#2": node 0 wakes, its oldest message to node 1
    /// is delivered, then the second oldest from node 1 to node 2
    #[arg(long, value_name = "STEPS")]
    schedule: Option<Opening>,
    /// Print the run, one delivery to a line
    #[arg(long)]
    steps: bool,
    /// Save the run, for `elect replay`
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    #[command(flatten)]
    view: crate::view::Args,
    /// Hold one election for each line of ids in FILE. A NETWORK with no size, such as `ring`, takes
    /// each line's
    #[arg(long, value_name = "FILE", conflicts_with_all = ["ids", "steps", "trace", "view", "out"])]
    batch: Option<PathBuf>,
    #[command(flatten)]
    export: export::Args,
}

pub(crate) fn execute(catalogue: &Catalogue, args: &Args, out: &mut Output) -> Result<Exit> {
    let opening = args.schedule.clone().unwrap_or_default();
    let schedule = Schedule { opening, ..args.conditions.schedule(args.setup.network.seed) };
    let links = args.conditions.links;
    let networks = [&args.setup.network.source];
    args.setup.vet(&networks)?;
    if let Some(file) = &args.batch {
        return super::batch::execute(catalogue, &args.setup, links, &schedule, file, out);
    }
    let entry = catalogue.find(&args.setup.protocol)?;
    let (trace, export) = (args.trace.as_deref(), args.export.out.as_deref());
    let outputs = [("--trace", trace), ("--view", args.view.path()?), ("--out", export)];
    check_outputs(&outputs, args.setup.inputs(&networks))?;
    let setup = args.setup.load(&entry.about, links)?;
    args.view.request().map(|request| request.camera(&setup)).transpose()?;
    let mut story =
        Story::new(args.steps.then_some(out), args.trace.as_deref()).viewed(args.view.request());
    let outcome = (entry.run)(&setup, &schedule, &mut story)
        .map_err(|error| setup.advise(error, catalogue))?;
    let (steps, saved) = story.finish(&setup, &outcome);
    let exported = args.export.save(&setup, Some(&outcome));
    outcome.print(&setup, steps, Timing::Simulated(&schedule), out);
    saved.and(exported).map(|()| outcome.exit())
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
