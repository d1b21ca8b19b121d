//! `elect run`.

use std::path::PathBuf;

use anyhow::Result;
use election_catalogue::{Catalogue, Event};
use election_core::Keyword;
use election_simulator::Prefix;

use crate::files::check_outputs;
use crate::options::{election, export, schedule};
use crate::output::{Exit, Output};
use crate::progress::Bar;
use crate::steps::StepSink;
use crate::{drawing, print};

#[derive(clap::Args)]
#[group(id = "run")]
pub(crate) struct Args {
    #[command(flatten)]
    election: election::Args,
    #[command(flatten)]
    conditions: schedule::Args,
    /// Steps to take first, such as "wake 0, 0>1, 1>2#2": node 0 wakes, its oldest message to node 1
    /// is delivered, then the second oldest from node 1 to node 2
    #[arg(long, value_name = "STEPS")]
    schedule: Option<Prefix>,
    /// Print the run, one delivery to a line
    #[arg(long)]
    steps: bool,
    /// Save the run, for `elect replay`
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    #[command(flatten)]
    view: drawing::Args,
    /// Hold one election for each line of ids in FILE. A NETWORK with no size, such as `ring`, takes
    /// each line's
    #[arg(long, value_name = "FILE", conflicts_with_all = ["ids", "steps", "trace", "view", "out"])]
    batch: Option<PathBuf>,
    #[command(flatten)]
    export: export::Args,
}

pub(crate) fn execute(catalogue: &Catalogue, args: &Args, out: &mut Output) -> Result<Exit> {
    let (trace, export) = (args.trace.as_deref(), args.export.out.as_deref());
    let outputs = [("--trace", trace), ("--view", args.view.path()?), ("--out", export)];
    check_outputs(&outputs, args.election.inputs(&[]))?;
    let request = args.election.request(args.conditions.links)?;
    let (prefix, seed) = (&args.schedule.clone().unwrap_or_default(), request.network.seed);
    let schedule = &args.conditions.schedule(seed);
    if let Some(file) = &args.batch {
        let bar = Bar::new("running", true);
        let batch =
            catalogue.batch(&request, file, (prefix, schedule), &move |done| bar.show(done))?;
        print::notes(&batch.notes);
        out.result(&batch, || print::batch::text(&batch));
        return Ok(Exit::of_many(batch.failures > 0, batch.incomplete > 0));
    }
    let setup = catalogue.set_up(&request)?;
    print::notes(&setup.notes);
    // Steps that are printed show the progress themselves.
    let bar = (!args.steps).then(|| Bar::new("running", false));
    let mut sink = StepSink::new(&setup, args.steps.then_some(out), trace, args.view.request())?;
    let mut watch = sink.is_wanted().then_some(|event: Event<'_>| sink.take(&event));
    let progress = move |messages| bar.iter().for_each(|bar| bar.count(messages));
    let outcome =
        setup.run_watched(prefix, schedule, watch.as_mut().map(|it| it as _), &progress)?;
    drop(progress);
    // A file that cannot be saved does not cost the result.
    let (saved, exported) =
        (sink.finish(&outcome), args.export.save(&setup.topology, &setup.keys, Some(&outcome)));
    let timing = format!("{} delays, seed {seed}", schedule.delays.keyword());
    out.result(&outcome, || print::outcome::simulated(&outcome, &timing));
    saved.and(exported).map(|()| Exit::of(&outcome.verdict))
}
