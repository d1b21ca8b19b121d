//! From a sweep's arguments to its cases, and from a case and a seed to a run.

use std::ops::Range;

use anyhow::{Context, Result, anyhow, ensure};
use election_core::{Candidates, Links, Network};
use election_experiments::slurm::shell_words;
use election_experiments::{self as experiments, Point, Progress, Sweep, Tally, expand_sizes};
use election_simulator::{Faults, Initiators, Schedule};
use election_topologies::{Ids, LinkCount, Spec, Topology};

use super::series::Series;
use super::{Args, NOT_FOR_A_RUN};
use crate::Catalogue;
use crate::catalogue::{Entry, alias};
use crate::commands::shards;
use crate::commands::typed::Typed;
use crate::network::{self, Ports};
use crate::setup::Setup;

/// The worst ids are often quadratic, and only coins and delays tell their runs apart.
const WORST_RUNS: u64 = 20;

/// Every protocol on every network.
pub(super) struct Cases<'a> {
    catalogue: &'a Catalogue,
    args: &'a Typed<Args>,
    cases: Vec<Case<'a>>,
}

struct Case<'a> {
    entry: &'a Entry,
    /// What it was called, and the form that it runs in.
    typed: &'a str,
    candidates: Candidates,
    site: Site,
    /// Whether `--summary` added it, to run the worst ids.
    is_extra: bool,
}

/// One network of a sweep.
#[derive(Clone)]
struct Site {
    name: String,
    source: Source,
    nodes: usize,
    links: u64,
    ids: Ids,
}

#[derive(Clone)]
enum Source {
    Shape(Spec),
    File(Topology),
}

impl Site {
    /// The networks that one argument stands for.
    fn all(text: &str, args: &Args, version: u32) -> Result<Vec<Self>> {
        // A plan of version 1 is only ever merged, which needs no more of a file than its size.
        let ids = match args.setup.ids.as_deref() {
            Some(ids) if version == 1 && ids.starts_with('@') => Some(Ids::List(Vec::new())),
            ids => ids.map(network::ids).transpose()?,
        };
        if network::is_file(text) {
            let mut options = args.setup.network.clone();
            options.source = text.to_owned();
            let (nodes, links, file) = match options.planned(version).load() {
                Err(error) if version == 1 => {
                    say!("note: {error}; its runs are merged, with 0 for its nodes and links");
                    (0, 0, Topology::from_links(1, [])?)
                }
                file => file.map(|file| (file.nodes(), file.links(), file))?,
            };
            let ids = ids.unwrap_or_else(|| file.default_ids());
            return Ok(vec![Self {
                name: options.source,
                source: Source::File(file),
                nodes,
                links,
                ids,
            }]);
        }
        let site = |name: &String| {
            let spec: Spec = name.parse()?;
            let ((nodes, links), ids) = (spec.size()?, ids.clone().unwrap_or_default());
            Ok(Self { name: spec.to_string(), source: Source::Shape(spec), nodes, links, ids })
        };
        expand_sizes(text)?.iter().map(site).collect()
    }

    /// Its name without its size.
    fn shape(&self) -> String {
        let mut fields = self.name.split(':');
        let (first, last) =
            (fields.next().unwrap_or_default(), fields.next_back().unwrap_or_default());
        match self.source {
            Source::File(_) => self.name.clone(),
            Source::Shape(Spec::Random { links: LinkCount::Exactly(_), .. }) => first.to_owned(),
            Source::Shape(Spec::Random { .. } | Spec::Chordal { .. }) => {
                format!("{first}:N:{last}")
            }
            Source::Shape(_) => first.to_owned(),
        }
    }

    /// Whether the seed decides its links or its set of ids.
    fn is_drawn(&self) -> bool {
        matches!(self.source, Source::Shape(Spec::Tree(_) | Spec::Random { .. }))
            || matches!(self.ids, Ids::Homonyms(..))
    }

    fn is_ring(&self) -> bool {
        matches!(self.source, Source::Shape(Spec::Ring(_) | Spec::DirectedRing(_)))
    }
}

impl<'a> Cases<'a> {
    /// The cases that `args` stand for in a plan of this `version`.
    pub fn new(catalogue: &'a Catalogue, args: &'a Typed<Args>, version: u32) -> Result<Self> {
        shards::inputs(&args.setup, &args.networks())?;
        let mut entries: Vec<(&Entry, &str)> = Vec::new();
        for name in args.setup.protocol.split(',') {
            let entry = catalogue.find(name)?;
            if entries.iter().all(|(other, _)| other.about.name != entry.about.name) {
                entries.push((entry, name));
            }
        }
        let mut sites = Vec::new();
        for text in args.networks() {
            sites.extend(Site::all(text, args, version)?);
        }
        if args.summary {
            let is_alike = |site: &Site| site.is_ring() && site.shape() == sites[0].shape();
            ensure!(
                sites.len() >= 3 && sites.iter().all(is_alike),
                "--summary needs one kind of ring in three sizes or more, such as ring:8..1024"
            );
        }
        let mut cases = Vec::new();
        for (entry, typed) in entries {
            let asked = shards::planned_form(version, &entry.about, args.setup.candidates);
            let candidates = (entry.about.form(asked.unwrap_or_default())).map_err(|refusal| {
                anyhow!("{refusal}\nhelp: leave out --candidates, or that protocol")
            })?;
            let case = |site, is_extra| Case { entry, typed, candidates, site, is_extra };
            cases.extend(sites.iter().map(|site| case(site.clone(), false)));
            if args.summary && entry.about.worst_ids.is_some() {
                let worst = |site: &Site| case(Site { ids: Ids::Worst, ..site.clone() }, true);
                cases.extend(sites.iter().map(worst));
            }
        }
        Ok(Self { catalogue, args, cases })
    }

    pub fn sweep(&self) -> Sweep {
        let size = |Case { site, is_extra, .. }: &Case<'_>| experiments::Case {
            nodes: site.nodes,
            links: site.links,
            runs: if *is_extra { self.args.runs.min(WORST_RUNS) } else { self.args.runs },
        };
        Sweep { cases: self.cases.iter().map(size).collect(), seed: self.args.setup.network.seed }
    }

    /// Starts each case's first run, so that one that cannot be made is refused before any is.
    pub fn vet(&self) -> Result<()> {
        let sweep = self.sweep();
        // Backwards, so that a network that is too large is met early.
        self.cases.iter().zip(&sweep.cases).rev().try_for_each(|(case, size)| {
            let schedule = self.args.conditions.schedule(size.first_seed(sweep.seed));
            self.repeat(case, Schedule { budget: Some(0), ..schedule }, 1, &mut Tally::default())
        })
    }

    /// Makes the runs that `elect run` would make with these seeds.
    pub fn measure(&self, case: usize, seeds: Range<u64>) -> Result<Tally> {
        let (case, mut tally) = (&self.cases[case], Tally::default());
        let schedule = |seed| self.args.conditions.schedule(seed);
        if case.site.is_drawn() || self.args.setup.network.ports == Ports::Shuffled {
            seeds.map(schedule).try_for_each(|run| self.repeat(case, run, 1, &mut tally))?;
        } else {
            self.repeat(case, schedule(seeds.start), seeds.end - seeds.start, &mut tally)?;
        }
        Ok(tally)
    }

    /// Makes so many `runs`, from the seed of `first` on, on the network of that seed.
    fn repeat(&self, case: &Case<'_>, first: Schedule, runs: u64, tally: &mut Tally) -> Result<()> {
        let setup = self.setup(case, first.seed).with_context(|| case.site.name.clone())?;
        let mut series = Series::new(&setup, first, runs, case.site.ids == Ids::Random, tally);
        (case.entry.repeat)(&setup, &mut series).map_err(|error| {
            let command = self.replay(case, series.schedule.seed);
            setup.advise(error.into(), self.catalogue).context(format!("in `{command}`"))
        })
    }

    fn setup(&self, case: &Case<'_>, seed: u64) -> Result<Setup> {
        let mut options = self.args.setup.clone();
        (options.network.source, options.network.seed) = (case.site.name.clone(), seed);
        options.candidates = Some(case.candidates);
        let topology = match &case.site.source {
            Source::Shape(spec) => Topology::generate(spec, seed)?,
            Source::File(file) => file.clone(),
        };
        options.network.refuse_all_ports()?;
        let topology = options.network.wire(topology);
        options.assigning(
            topology,
            Some(&case.site.ids),
            &case.entry.about,
            self.args.conditions.links,
        )
    }

    /// The command that makes one run of a case.
    fn replay(&self, case: &Case<'_>, seed: u64) -> String {
        let name = &case.site.name;
        let network = if name.starts_with('-') { format!("./{name}") } else { name.clone() };
        let start = [shards::program(), "run".into(), case.entry.about.name.into(), network];
        let mut left_out = NOT_FOR_A_RUN.to_vec();
        if let Source::Shape(_) = case.site.source {
            left_out.extend(["format", "weight", "encoding"]);
        }
        if case.entry.about.form(Candidates::Usual) == Ok(case.candidates) {
            left_out.push("candidates");
        }
        let options = self.args.options(&left_out);
        let ids = case.is_extra.then(|| "--ids=worst".to_owned());
        shell_words(start.into_iter().chain(options).chain(ids).chain([format!("--seed={seed}")]))
    }

    pub fn points(&self, progress: Progress) -> Vec<Point> {
        let Schedule { initiators, faults, budget, .. } = self.args.conditions.schedule(0);
        let is_plain = self.args.setup.network.ports == Ports::Oriented
            && self.args.conditions.links == Links::Fifo
            && (initiators, faults, budget) == (Initiators::All, Faults::default(), None);
        let point = |(case, tally): (&Case<'_>, Tally)| {
            let (protocol, site) = (case.entry.about, &case.site);
            // A protocol has no bound outside its restrictions.
            let is_fit = tally.bound.is_some() || protocol.bound.messages.is_none();
            let average =
                protocol.average.filter(|_| is_plain && is_fit && site.ids == Ids::Random);
            Point {
                protocol,
                alias: alias(&protocol, case.typed),
                candidates: case.candidates,
                network: site.name.clone(),
                shape: site.shape(),
                ids: if let Ids::List(_) | Ids::Counted(_) = site.ids {
                    "listed".into()
                } else {
                    site.ids.to_string()
                },
                nodes: site.nodes,
                links: site.links,
                average: average.map(|average| (average.messages)(site.nodes)),
                replay: tally.mishap.as_ref().map(|mishap| self.replay(case, mishap.seed)),
                tally,
            }
        };
        self.cases.iter().zip(progress.into_tallies()).map(point).collect()
    }
}
