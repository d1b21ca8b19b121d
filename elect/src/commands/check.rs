//! `elect check`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Result;
use election_catalogue::{Catalogue, CheckJob, CheckRequest, CheckResult, Finding};
use election_core::{Keyword, Limit, Links};
use election_verify::{Checker, Engine};

use crate::files::{Destination, check_outputs, note_unwritten};
use crate::options::election;
use crate::options::values::{keyword, seconds};
use crate::output::{Exit, Output};
use crate::progress::{self, Bar};
use crate::steps::StepSink;
use crate::{drawing, plans, print, watchdog};

#[derive(clap::Args)]
#[group(id = "check")]
#[command(after_help = "\
Campaigns check many elections, on all cores, and combine freely:
  --ids all     every order of ids, up to the network's symmetries
  --ports all   every port numbering
  graphs:N      as the NETWORK, every connected graph of N nodes")]
pub(crate) struct Args {
    #[command(flatten)]
    pub(super) election: election::Args,
    /// Who wakes by itself: any (every set of nodes, at any time), or all, random or a list of
    /// nodes, which wake before any delivery
    #[arg(long, default_value = "any")]
    initiators: String,
    /// Whether a link keeps its messages in order [default: the weakest that the protocol claims to
    /// survive]
    #[arg(long, value_parser = keyword::<Links>(), ignore_case = true)]
    links: Option<Links>,
    /// Save the counterexample, if there is one
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    #[command(flatten)]
    view: drawing::Args,
    /// Give up, incomplete, after so long
    #[arg(long, value_name = "SECONDS", default_value = "300", value_parser = seconds)]
    time_limit: Duration,
    /// Give up, incomplete, past so much memory [default: 4000, or half of what is available]
    #[arg(long, value_name = "MEGABYTES")]
    memory_limit: Option<u64>,
    /// How many threads a campaign uses [default: one for each core; with --shards, one for each task]
    #[arg(long)]
    pub(super) jobs: Option<NonZeroUsize>,
    /// How to search. The default delivers at once what can no longer matter; the others visit
    /// every state, and are slower second opinions
    #[arg(long, default_value = Engine::default().keyword(), value_parser = keyword::<Engine>(), ignore_case = true)]
    engine: Engine,
    /// Check nothing, but write a campaign's plan and a Slurm job array of so many tasks. The limits
    /// are then for each task
    #[arg(long, value_name = "COUNT", requires = "out", conflicts_with_all = ["trace", "view"])]
    #[arg(value_parser = plans::shard_count())]
    pub(crate) shards: Option<u32>,
    /// The folder for --shards
    #[arg(long, value_name = "DIR", requires = "shards")]
    pub(crate) out: Option<PathBuf>,
}

impl Args {
    fn checker(&self) -> Checker {
        let usual = Checker::default();
        let memory_limit =
            self.memory_limit.map_or(usual.memory_limit, |mb| mb.saturating_mul(1_000_000));
        Checker { engine: self.engine, time_limit: self.time_limit, memory_limit, ..usual }
    }

    pub(super) fn request(&self) -> Result<CheckRequest> {
        let is = |value: &str, word| value.trim().eq_ignore_ascii_case(word);
        let every_order = self.election.ids.as_deref().is_some_and(|ids| is(ids, "all"));
        let election =
            if every_order { election::Args::without_ids } else { election::Args::request };
        Ok(CheckRequest {
            election: election(&self.election, Links::default())?,
            every_order,
            links: self.links,
            initiators: (!is(&self.initiators, "any"))
                .then(|| self.initiators.parse())
                .transpose()?,
            checker: self.checker(),
        })
    }
}

pub(crate) fn execute(catalogue: &Catalogue, args: &Args, out: &mut Output) -> Result<Exit> {
    let outputs = [("--trace", args.trace.as_deref()), ("--view", args.view.path()?)];
    check_outputs(&outputs, args.election.inputs(&[]))?;
    let (entry, started) = (catalogue.find(&args.election.protocol)?, Instant::now());
    let subject = (entry.description().name, &*args.election.network.source);
    let build = || anyhow::Ok(catalogue.check(&args.request()?)?);
    let mut job = watchdog::within_limits(&args.checker(), subject, &outputs, out.json, build)?;
    print::notes(&job.setup.notes);
    job.campaign.jobs = progress::jobs(args.jobs);
    job.campaign.checker.time_limit = args.time_limit.saturating_sub(started.elapsed());
    let bar = Bar::new("checking", job.is_campaign());
    let mut result = job.run(&move |done| bar.show(done))?;
    if let Finding::Incomplete { limit: Limit::Time(limit), .. } = &mut result.finding {
        *limit = args.time_limit;
    }
    deliver(&job, &result, &outputs, args.view.request(), out)
}

/// Prints a `result`, and saves any counterexample: at the first of the `outputs`, and as a `drawing`.
pub(super) fn deliver(
    job: &CheckJob<'_>,
    result: &CheckResult<'_>,
    outputs: &[Destination<'_>],
    drawing: Option<drawing::Request>,
    out: &mut Output,
) -> Result<Exit> {
    let (_, trace) = outputs[0];
    let replay = |path: &Path| format!("{} replay {}", plans::program(), path.display());
    let text = || {
        print::check::text(job, result, &trace.map_or("--trace FILE saves this run".into(), replay))
    };
    let Finding::Violated { counterexample: run, .. } = &result.finding else {
        note_unwritten(outputs);
        out.result(result, text);
        return Ok(Exit::of_many(false, result.leaders.is_none()));
    };
    if !out.json {
        run.steps.iter().for_each(|step| out.step(step));
    }
    out.result(result, text);
    // One at a time, so that a network too large to draw does not cost the trace.
    let save = |trace, drawing| {
        let mut sink = StepSink::new(&run.trace.setup, None, trace, drawing)?;
        if sink.is_wanted() {
            run.trace.replay(&mut |event| sink.take(&event))?;
        }
        sink.finish(&run.outcome)
    };
    save(trace, None).and(save(None, drawing)).map(|()| Exit::Failed)
}
