//! From a request to its cases, and from their runs to a result.

use std::{num::NonZeroUsize, ops::Range, thread};

use election_core::{Candidates, Links};
use election_experiments::{Case, Point, Progress, Shard, Sweep, Tally, results, rings};
use election_simulator::{Faults, Initiators, Schedule};
use election_topologies::{Ids, Topology};
use serde::{Serialize, Serializer};

use super::case::{Source, SweepCase, SweepNetwork};
use super::series::repeat;
use crate::catalogue::{Catalogue, alias};
use crate::error::{Error, ensure};
use crate::network::{NetworkRequest, Ports};
use crate::setup::{ElectionRequest, Setup};

/// The worst ids are often quadratic, and only coins and delays tell their runs apart.
const WORST_RUNS: u64 = 20;

/// Every one of some protocols, on every one of some networks, many times.
#[derive(Clone, Debug)]
pub struct SweepRequest {
    /// Each protocol's name, and the form to run it in.
    pub protocols: Vec<(String, Candidates)>,
    /// Files, and shapes whose sizes may be ranges, such as `ring:8..64`.
    pub networks: Vec<NetworkRequest>,
    /// All else about each election. Of its network only the ports count, and the seed, which fixes the runs'.
    pub election: ElectionRequest,
    /// How each run goes, but for its seed.
    pub schedule: Schedule,
    /// How many runs of each protocol on each network.
    pub runs: u64,
    /// On rings: whether to run the worst ids too, and fit each protocol's growth.
    pub summary: bool,
}

impl SweepRequest {
    /// A thousand runs of each of the `protocols` on each of the `networks`, with every default.
    pub fn new(protocols: &[&str], networks: &[&str]) -> Self {
        Self {
            protocols: protocols.iter().map(|&name| (name.into(), Candidates::Usual)).collect(),
            networks: networks.iter().map(|&source| source.into()).collect(),
            election: ElectionRequest::default(),
            schedule: Schedule::default(),
            runs: 1000,
            summary: false,
        }
    }
}

type DescribeRun<'c> = dyn Fn(&SweepCase<'_>, u64) -> String + Sync + 'c;

/// A sweep that is ready to run.
pub struct SweepJob<'c> {
    catalogue: &'c Catalogue,
    request: SweepRequest,
    cases: Vec<SweepCase<'c>>,
    /// Says how to make the run of a case with some seed again. By default it names them.
    pub replay: Box<DescribeRun<'c>>,
    /// What the user should know of how the networks were read.
    pub notes: Vec<String>,
}

/// What a sweep came to.
#[derive(Clone, Debug)]
pub struct SweepResult {
    /// Each protocol on each network.
    pub points: Vec<Point>,
    has_summary: bool,
}

impl SweepResult {
    /// How the costs grow, if a summary was asked for.
    pub fn summary(&self) -> Option<Vec<rings::Table<'_>>> {
        self.has_summary.then(|| rings::tables(&self.points))
    }
}

impl Serialize for SweepResult {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        results::json(&self.points, self.summary().as_deref()).serialize(out)
    }
}

impl Catalogue {
    /// Gets a sweep ready.
    pub fn sweep(&self, request: SweepRequest) -> Result<SweepJob<'_>, Error> {
        let (template, mut notes) = (&request.election, Vec::new());
        let (mut networks, mut cases) = (Vec::new(), Vec::<SweepCase<'_>>::new());
        let entries: Result<Vec<_>, _> =
            request.protocols.iter().map(|(name, _)| self.find(name)).collect();
        let entries = entries?;
        template.network.ensure_one_numbering()?;
        for network in &request.networks {
            networks.extend(SweepNetwork::all(network, &mut notes)?);
        }
        let is_alike = |it: &SweepNetwork| it.is_ring() && it.shape() == networks[0].shape();
        ensure(
            !request.summary || (networks.len() >= 3 && networks.iter().all(is_alike)),
            "--summary needs one kind of ring in three sizes or more, such as ring:8..1024",
        )?;
        for (entry, (name, asked)) in entries.into_iter().zip(&request.protocols) {
            let about = entry.description();
            if cases.iter().any(|case| case.entry.description().name == about.name) {
                continue;
            }
            let advice = "leave out --candidates, or that protocol".to_owned();
            let form = about.form(*asked).map_err(|refusal| Error::Refused { refusal, advice })?;
            let election = ElectionRequest { protocol: name.clone(), ..template.clone() };
            let case = |network, is_extra| {
                SweepCase::new(entry, election.clone(), form, network, is_extra)
            };
            cases.extend(networks.iter().map(|network| case(network, false)));
            if request.summary && about.worst_ids.is_some() {
                cases.extend(networks.iter().map(|network| case(network, true)));
            }
        }
        let replay = Box::new(|case: &SweepCase<'_>, seed| {
            format!("{} on {} with seed {seed}", case.request.protocol, case.request.network.source)
        });
        Ok(SweepJob { catalogue: self, request, cases, replay, notes })
    }
}

impl SweepJob<'_> {
    /// Makes all the runs, on all cores.
    pub fn run(&self) -> Result<SweepResult, Error> {
        let jobs = thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
        self.vet()?;
        self.resume(Shard::WHOLE, jobs, Progress::default(), |_, _| Ok(()))
            .map(|it| self.result(it))
    }

    /// Starts each case's first run, so that one that cannot be made is refused before any is.
    pub fn vet(&self) -> Result<(), Error> {
        let sweep = self.sizes();
        // Backwards, so that a network that is too large is met early.
        self.cases.iter().zip(&sweep.cases).rev().try_for_each(|(case, size)| {
            let schedule =
                Schedule { budget: Some(0), ..self.schedule(size.first_seed(sweep.seed)) };
            self.repeat(case, schedule, 1, &mut Tally::default())
        })
    }

    /// Makes those runs of `shard` that its `progress` lacks, on `jobs` threads. Now and then `observe`
    /// sees the progress, and what fraction of the shard that is.
    pub fn resume(
        &self,
        shard: Shard,
        jobs: NonZeroUsize,
        progress: Progress,
        observe: impl FnMut(&Progress, f64) -> Result<(), Error> + Send,
    ) -> Result<Progress, Error> {
        self.sizes().run(
            shard,
            jobs,
            progress,
            |case, seeds| self.measure(&self.cases[case], seeds),
            observe,
        )
    }

    /// The result of the runs in `progress`.
    pub fn result(&self, progress: Progress) -> SweepResult {
        let (Schedule { initiators, faults, budget, .. }, election) =
            (self.schedule(0), &self.request.election);
        let is_plain = (election.network.ports, election.settings.links)
            == (Ports::Oriented, Links::Fifo)
            && (initiators, faults, budget) == (Initiators::All, Faults::default(), None);
        let point = |(case, tally): (&SweepCase<'_>, Tally)| {
            let (protocol, SweepCase { request, network, .. }) = (*case.entry.description(), case);
            // A protocol has no bound outside its restrictions.
            let is_fit = tally.bound.is_some() || protocol.bound.messages.is_none();
            let average = protocol.average.filter(|_| is_plain && is_fit && case.has_random_ids());
            Point {
                protocol,
                alias: alias(&protocol, &request.protocol),
                candidates: request.settings.candidates,
                network: network.name.clone(),
                shape: network.shape(),
                ids: match &request.ids {
                    Some(Ids::List(_) | Ids::Counted(_)) | None => "listed".into(),
                    Some(ids) => ids.to_string(),
                },
                nodes: network.nodes,
                links: network.links,
                average: average.map(|average| (average.messages)(network.nodes)),
                replay: tally
                    .first_failure
                    .as_ref()
                    .map(|failure| (self.replay)(case, failure.seed)),
                tally,
            }
        };
        let points = self.cases.iter().zip(progress.into_tallies()).map(point).collect();
        SweepResult { points, has_summary: self.request.summary }
    }

    fn sizes(&self) -> Sweep {
        let size = |SweepCase { network, is_extra, .. }: &SweepCase<'_>| Case {
            nodes: network.nodes,
            links: network.links,
            runs: if *is_extra { self.request.runs.min(WORST_RUNS) } else { self.request.runs },
        };
        Sweep {
            cases: self.cases.iter().map(size).collect(),
            seed: self.request.election.network.seed,
        }
    }

    fn schedule(&self, seed: u64) -> Schedule {
        Schedule { seed, ..self.request.schedule.clone() }
    }

    /// Makes the runs that single requests with these seeds would make.
    fn measure(&self, case: &SweepCase<'_>, seeds: Range<u64>) -> Result<Tally, Error> {
        let mut tally = Tally::default();
        if case.is_drawn() || case.request.network.ports == Ports::Shuffled {
            seeds
                .into_iter()
                .try_for_each(|seed| self.repeat(case, self.schedule(seed), 1, &mut tally))?;
        } else {
            self.repeat(case, self.schedule(seeds.start), seeds.end - seeds.start, &mut tally)?;
        }
        Ok(tally)
    }

    /// Makes so many `runs`, from the seed of `schedule` on, on the network of that seed.
    fn repeat(
        &self,
        case: &SweepCase<'_>,
        mut schedule: Schedule,
        runs: u64,
        tally: &mut Tally,
    ) -> Result<(), Error> {
        let setup =
            self.set_up(case, schedule.seed).map_err(|error| error.within(&case.network.name))?;
        repeat(&setup, &mut schedule, runs, case.has_random_ids(), tally).map_err(|error| {
            setup.advise(error).within(format_args!("in `{}`", (self.replay)(case, schedule.seed)))
        })
    }

    fn set_up<'a>(&'a self, case: &SweepCase<'a>, seed: u64) -> Result<Setup<'a>, Error> {
        let mut request = case.request.clone();
        request.network.seed = seed;
        let topology = match &case.network.source {
            Source::Shape(spec) => Topology::generate(spec, seed)?,
            Source::File(file) => file.clone(),
        };
        self.catalogue.set_up_entry(case.entry, &request, request.network.wire(topology))
    }
}
