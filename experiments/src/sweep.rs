//! Dealing out runs to shards and threads.

use std::num::NonZeroUsize;
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{panic, thread};

use election_topologies::seed::{self, Stream};
use serde::{Deserialize, Serialize};

use crate::{Error, Tally};

/// The most runs that a thread takes at once.
const LARGEST_BATCH: u64 = 1024;
/// The fewest, unless threads would idle. Setting a batch up can take as long as several runs.
const SMALLEST_BATCH: u64 = 16;

/// Some cases, each to be run many times.
#[derive(Clone, Debug)]
pub struct Sweep {
    /// The cases.
    pub cases: Vec<Case>,
    /// With its case, this fixes each run's seed.
    pub seed: u64,
}

/// One protocol on one size of network.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Case {
    /// How many nodes.
    pub nodes: usize,
    /// How many links.
    pub links: u64,
    /// How many runs.
    pub runs: u64,
}

impl Case {
    /// The seed of its first run in a sweep with this `seed`. The others follow on. Protocols on
    /// one network thus meet the same ids. It is small enough for any reader of JSON.
    pub fn first_seed(&self, seed: u64) -> u64 {
        let stir = |state, word| seed::below(1 << 52, &mut seed::rng(state ^ word, Stream::Ids));
        [seed, self.nodes as u64, self.links].into_iter().fold(0, stir)
    }
}

/// One of some equal parts of the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// Which, from 0.
    pub index: u32,
    /// Of how many.
    pub count: u32,
}

impl Shard {
    /// All the work.
    pub const WHOLE: Self = Self { index: 0, count: 1 };
}

/// The runs that have been made, and what they come to.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress {
    cases: Vec<Done>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
struct Done {
    /// In order, and not touching. Batches end nearly in order, so these are few.
    seeds: Vec<Range<u64>>,
    tally: Tally,
}

impl Done {
    fn add(&mut self, seeds: impl IntoIterator<Item = Range<u64>>, tally: Tally) {
        self.tally.merge(tally);
        self.seeds.extend(seeds);
        self.seeds.sort_unstable_by_key(|seeds| seeds.start);
        self.seeds.dedup_by(|next, last| {
            let touches = last.end == next.start;
            last.end = if touches { next.end } else { last.end };
            touches
        });
    }

    /// The parts of `wanted` that are still to do.
    fn gaps(&self, wanted: Range<u64>) -> Vec<Range<u64>> {
        let starts = [wanted.start].into_iter().chain(self.seeds.iter().map(|seeds| seeds.end));
        let ends = self.seeds.iter().map(|seeds| seeds.start).chain([wanted.end]);
        starts.zip(ends).map(|(start, end)| start..end).filter(|gap| !gap.is_empty()).collect()
    }
}

impl Progress {
    /// How many runs have been made.
    pub fn runs(&self) -> u64 {
        self.cases.iter().map(|done| done.tally.runs).sum()
    }

    /// Takes in another shard of the same sweep.
    pub fn merge(&mut self, other: Self) {
        self.cases.resize_with(self.cases.len().max(other.cases.len()), Done::default);
        for (done, more) in self.cases.iter_mut().zip(other.cases) {
            done.add(more.seeds, more.tally);
        }
    }

    /// What each case comes to.
    pub fn into_tallies(self) -> Vec<Tally> {
        self.cases.into_iter().map(|done| done.tally).collect()
    }
}

impl Sweep {
    /// Makes those runs of `shard` that its `progress` lacks, on `jobs` threads.
    ///
    /// `measure` makes the runs of one case, given by its place, for some seeds. After each such
    /// batch, `observe` sees the progress and what fraction of the shard that is.
    pub fn run<E: From<Error> + Send>(
        &self,
        shard: Shard,
        jobs: NonZeroUsize,
        mut progress: Progress,
        measure: impl Fn(usize, Range<u64>) -> Result<Tally, E> + Sync,
        observe: impl FnMut(&Progress, f64) -> Result<(), E> + Send,
    ) -> Result<Progress, E> {
        progress.cases.resize_with(self.cases.len(), Done::default);
        let shares = Vec::from_iter((0..self.cases.len()).map(|case| self.share(case, shard)));
        let lengths = shares.iter().map(|seeds| seeds.end - seeds.start);
        let (all, longest) = (lengths.clone().sum::<u64>(), lengths.max().unwrap_or(0));
        let even = longest / (4 * jobs.get() as u64);
        let size = (longest / 100).clamp(SMALLEST_BATCH, LARGEST_BATCH).min(even).max(1);

        // The cases take turns, so the fraction of runs made is also the fraction of time spent.
        let gaps = progress.cases.iter().zip(shares).map(|(done, share)| done.gaps(share));
        let mut queues = Vec::from_iter(gaps.enumerate().map(|(case, gaps)| {
            gaps.into_iter().flat_map(move |Range { start, end }| {
                (start..end).step_by(size as usize).map(move |at| (case, at..end.min(at + size)))
            })
        }));
        let round = || Some(Vec::from_iter(queues.iter_mut().filter_map(Iterator::next)));
        let batches = std::iter::from_fn(round).take_while(|round| !round.is_empty()).flatten();

        let batches = Mutex::new(Some(batches));
        let ledger = Mutex::new((progress.runs(), progress, observe));
        let make = |(case, seeds): (usize, Range<u64>)| {
            let tally = measure(case, seeds.clone())?;
            let (runs, progress, observe) = &mut *lock(&ledger);
            *runs += tally.runs;
            progress.cases[case].add([seeds], tally);
            observe(progress, *runs as f64 / all as f64)
        };
        // An error takes the batches away, which stops the other threads.
        let stop = |_: &_| *lock(&batches) = None;
        let next = || lock(&batches).as_mut()?.next();
        let work = || std::iter::from_fn(next).try_for_each(make).inspect_err(stop);
        thread::scope(|scope| {
            let spawn =
                |_| thread::Builder::new().spawn_scoped(scope, work).map_err(Error::Threads);
            let others: Result<Vec<_>, _> = (1..jobs.get()).map(spawn).collect();
            let others = others.map_err(E::from).inspect_err(stop)?;
            others.into_iter().fold(work(), |ended, other| {
                ended.and(other.join().unwrap_or_else(|cause| panic::resume_unwind(cause)))
            })
        })?;
        Ok(ledger.into_inner().unwrap_or_else(PoisonError::into_inner).1)
    }

    /// The seeds of a case that fall to `shard`. The runs that are left over go round the shards.
    fn share(&self, place: usize, Shard { index, count }: Shard) -> Range<u64> {
        let (case, count) = (self.cases[place], u128::from(count));
        let (first, slot) = (case.first_seed(self.seed), (index as u128 + place as u128) % count);
        let edge = |slot| first + (u128::from(case.runs) * slot / count) as u64;
        edge(slot)..edge(slot + 1)
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
