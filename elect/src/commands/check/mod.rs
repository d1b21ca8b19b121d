//! `elect check`.

mod report;
mod shard;
mod verdict;
mod watchdog;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use election_core::{Description, Limit, Links, Network};
use election_experiments::Plan;
use election_simulator::Initiators;
use election_topologies::Topology;
use election_verify::{Campaign, Checker, Engine, IdOrders, Networks};
use serde_json::Value;

use super::shards;
use super::typed::Typed;
use super::workers::{self, Bar};
use crate::catalogue::Entry;
use crate::cli::{Exit, Output, keyword, seconds};
use crate::files::{Destination, check_outputs};
use crate::network::Ports;
use crate::setup::{self, Setup};
use crate::story::Story;
use crate::{Catalogue, Key};
use report::Coverage;
pub(crate) use shard::{merge, shard};
use verdict::{Checked, Verdict};
pub(crate) use verdict::{Verify, verify};

#[derive(clap::Args)]
#[group(id = "check")]
#[command(after_help = "\
Campaigns check many elections, on all cores, and combine freely:
  --ids all     every order of ids, up to the network's symmetries
  --ports all   every port numbering
  graphs:N      as the NETWORK, every connected graph of N nodes")]
pub(crate) struct Args {
    #[command(flatten)]
    setup: setup::Args,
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
    view: crate::view::Args,
    /// Give up, incomplete, after so long
    #[arg(long, value_name = "SECONDS", default_value = "300", value_parser = seconds)]
    time_limit: Duration,
    /// Give up, incomplete, past so much memory [default: 4000, or half of what is available]
    #[arg(long, value_name = "MEGABYTES")]
    memory_limit: Option<u64>,
    /// How many threads a campaign uses [default: one for each core; with --shards, one for each task]
    #[arg(long)]
    jobs: Option<NonZeroUsize>,
    /// How to search. The default delivers at once what can no longer matter; the others visit
    /// every state, and are slower second opinions
    #[arg(long, default_value = "diagram", value_parser = keyword::<Engine>(), ignore_case = true)]
    engine: Engine,
    /// Check nothing, but write a campaign's plan and a Slurm job array of so many tasks. The limits
    /// are then for each task
    #[arg(long, value_name = "COUNT", requires = "out", conflicts_with_all = ["trace", "view"])]
    #[arg(value_parser = shards::count())]
    shards: Option<u32>,
    /// The folder for --shards
    #[arg(long, value_name = "DIR", requires = "shards")]
    out: Option<PathBuf>,
}

pub(crate) fn execute(catalogue: &Catalogue, args: &Typed<Args>, out: &mut Output) -> Result<Exit> {
    let networks = [&args.setup.network.source];
    args.setup.vet(&networks)?;
    if let (Some(path), Some(count)) = (&args.out, args.shards) {
        return shard::plan(catalogue, args, path, count, out);
    }
    let trace = args.trace.as_deref();
    let outputs = [("--trace", trace), ("--view", args.view.path()?)];
    check_outputs(&outputs, args.setup.inputs(&networks))?;
    let (about, started) = (&catalogue.find(&args.setup.protocol)?.about, Instant::now());
    let build = || Job::new(catalogue, args, Plan::VERSION);
    let mut job = watchdog::within_limits(args, about, out.json, build)?;
    job.campaign.checker.time_limit = args.time_limit.saturating_sub(started.elapsed());
    let (mut checked, steps, saved) = job.check_aloud(trace, out)?;
    if let Verdict::Incomplete(Limit::Time(limit), _) = &mut checked.verdict {
        *limit = args.time_limit;
    }
    let exit = job.print(&checked, steps, &outputs, out);
    saved.map(|()| exit)
}

/// A protocol and the campaign that it is to pass.
struct Job<'a> {
    catalogue: &'a Catalogue,
    args: &'a Args,
    entry: &'a Entry,
    setup: Setup,
    campaign: Campaign<Key>,
}

impl<'a> Job<'a> {
    /// The job that `args` stand for in a plan of this `version`.
    fn new(catalogue: &'a Catalogue, args: &'a Args, version: u32) -> Result<Self> {
        let entry = catalogue.find(&args.setup.protocol)?;
        let links = args.links.unwrap_or(entry.about.restrictions.weakest_links());
        let (setup, campaign) = args.campaign(&entry.about, links, version)?;
        Ok(Self { catalogue, args, entry, setup, campaign })
    }

    fn coverage(&self) -> Coverage<'_> {
        Coverage::new(&self.entry.about, &self.setup, &self.campaign, &self.args.setup)
    }

    fn check(&self, story: &mut Story<'_>) -> Result<Checked> {
        let bar = Bar::new("checking", self.coverage().is_campaign());
        (self.entry.check)(&self.setup, &self.campaign, bar, story)
            .map_err(|error| self.setup.advise(error, self.catalogue))
    }

    /// Checks, and tells and saves any counterexample. Its steps are for the JSON document.
    fn check_aloud(
        &self,
        trace: Option<&Path>,
        out: &mut Output,
    ) -> Result<(Checked, Option<Value>, Result<()>)> {
        let mut story = Story::new(Some(out), trace).viewed(self.args.view.request());
        let checked = self.check(&mut story)?;
        let (steps, saved) = match &checked.verdict {
            Verdict::Violated(it) => story.finish(&it.instance, &it.outcome),
            Verdict::Verified(_) | Verdict::Incomplete(..) => (None, Ok(())),
        };
        Ok((checked, steps, saved))
    }

    fn print(
        &self,
        checked: &Checked,
        steps: Option<Value>,
        outputs: &[Destination<'_>],
        out: &mut Output,
    ) -> Exit {
        let (coverage, (_, trace)) = (self.coverage(), outputs[0]);
        let paths = outputs.iter().filter_map(|&(_, path)| path);
        for path in paths.filter(|_| !matches!(checked.verdict, Verdict::Violated(_))) {
            let state =
                if path.is_file() { "is an old file, left as it was" } else { "was not written" };
            say!("note: no counterexample was found, so {} {state}", path.display());
        }
        out.result(|| coverage.json(checked, steps), || coverage.text(checked, trace));
        match checked.verdict {
            Verdict::Verified(_) => Exit::Success,
            Verdict::Violated(_) => Exit::Failed,
            Verdict::Incomplete(..) => Exit::Incomplete,
        }
    }
}

impl Args {
    /// The campaign, and one of its elections to stand for it.
    fn campaign(
        &self,
        about: &Description,
        links: Links,
        version: u32,
    ) -> Result<(Setup, Campaign<Key>)> {
        let network = &self.setup.network;
        let every_order =
            self.setup.ids.as_deref().is_some_and(|ids| ids.trim().eq_ignore_ascii_case("all"));
        let graph_nodes = graph_nodes(&network.source)?;
        let every_order = every_order || (graph_nodes.is_some() && self.setup.ids.is_none());
        let topology = match graph_nodes {
            Some(nodes) => {
                ensure!(
                    network.ports != Ports::Shuffled,
                    "graphs:N takes --ports oriented or --ports all"
                );
                format!("complete:{nodes}").parse()?
            }
            None => network.planned(version).load_unnumbered()?,
        };
        let ids = if every_order { Some("ascending") } else { self.setup.ids.as_deref() };
        let mut setup = self.setup.on(topology, ids, about, links)?;
        setup.settings.candidates =
            shards::planned_form(version, about, self.setup.candidates).unwrap_or_default();
        for &(name, value) in about.checked_with {
            setup.settings.parameters.entry(name.into()).or_insert(value);
        }
        let default = Campaign::new(setup.topology.clone(), setup.keys.clone());
        let initiators = self.initiators(&setup.topology)?;
        // In version 1, each numbered graph had just one order of distinct ids.
        let has_one_order = version == 1
            && graph_nodes.is_some()
            && about.restrictions.distinct_ids
            && initiators
                .as_ref()
                .is_none_or(|some| (0..setup.keys.len()).all(|node| some.contains(&node)));
        let mut keys = setup.keys.clone();
        if every_order {
            keys.sort_unstable();
        }
        let campaign = Campaign {
            checker: Checker {
                initiators,
                engine: self.engine,
                time_limit: self.time_limit,
                memory_limit: self.memory_bytes(),
            },
            networks: graph_nodes.map_or(default.networks, Networks::Connected),
            every_port_numbering: network.ports == Ports::All,
            ids: if every_order && !has_one_order { default.ids } else { IdOrders::These(keys) },
            settings: setup.settings.clone(),
            jobs: workers::jobs(self.jobs),
            part: default.part,
        };
        Ok((setup, campaign))
    }

    fn memory_bytes(&self) -> u64 {
        self.memory_limit.map_or(Checker::default().memory_limit, |mb| mb.saturating_mul(1_000_000))
    }

    fn initiators(&self, network: &Topology) -> Result<Option<Vec<usize>>> {
        if self.initiators.trim().eq_ignore_ascii_case("any") {
            return Ok(None);
        }
        let starts = self
            .initiators
            .parse::<Initiators>()?
            .starts(network.nodes(), self.setup.network.seed)?;
        if starts.iter().any(|start| start.time > 0) {
            bail!(
                "a check has no clock, so initiators take no times; --initiators any covers every late wake-up"
            );
        }
        Ok(Some(starts.into_iter().map(|start| start.node).collect()))
    }
}

/// The N of `graphs:N`.
fn graph_nodes(source: &str) -> Result<Option<usize>> {
    let Some((_, size)) =
        source.split_once(':').filter(|(name, _)| name.trim().eq_ignore_ascii_case("graphs"))
    else {
        return Ok(None);
    };
    let most = Networks::MOST_GRAPH_NODES;
    let nodes = size.trim().parse().ok().filter(|nodes| (1..=most).contains(nodes));
    nodes.map(Some).with_context(|| format!("in graphs:N, N must be from 1 to {most}"))
}
