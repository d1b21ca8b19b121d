//! Many runs on one simulator.

use std::ops::Range;

use election_core::Protocol;
use election_experiments::Tally;
use election_simulator::{Error, Report, Schedule, Simulator};
use election_topologies::seed::{self, Stream};

use crate::Key;
use crate::outcome::id_bits;
use crate::setup::Setup;

/// Runs that differ only in their schedule and, perhaps, the order of their ids.
pub(crate) struct Series<'t> {
    /// The schedule of the run in hand.
    pub(super) schedule: Schedule,
    seeds: Range<u64>,
    /// If ids are random, the swaps from one run's to the next's. The later half of them makes that
    /// run's order from the ascending one, as `--ids random` does with the same seed.
    swaps: Vec<(usize, usize)>,
    /// How many ids are shuffled: all or none.
    shuffled: usize,
    id_bits: u64,
    tally: &'t mut Tally,
}

impl<'t> Series<'t> {
    /// So many `runs`, with one seed after another. `setup` and `schedule` are those of the first.
    pub(super) fn new(
        setup: &Setup,
        schedule: Schedule,
        runs: u64,
        shuffles_ids: bool,
        tally: &'t mut Tally,
    ) -> Self {
        let seeds = schedule.seed..schedule.seed + runs;
        let shuffled = if shuffles_ids { setup.keys.len() } else { 0 };
        let swaps = shuffle(shuffled, seeds.start).collect();
        Self { schedule, seeds, swaps, shuffled, id_bits: id_bits(setup), tally }
    }

    /// Moves on to the next run, if there is one.
    fn advance(&mut self) -> bool {
        let Some(seed) = self.seeds.next() else { return false };
        self.schedule.seed = seed;
        // Undo the last shuffle, and do the new one.
        self.swaps.reverse();
        self.swaps.truncate(self.shuffled.saturating_sub(1));
        self.swaps.extend(shuffle(self.shuffled, seed));
        true
    }

    fn record(&mut self, report: &Report<Key>) {
        self.tally.record(self.schedule.seed, report, self.id_bits);
    }
}

fn shuffle(nodes: usize, seed: u64) -> impl Iterator<Item = (usize, usize)> {
    seed::swaps(nodes, seed::rng(seed, Stream::Ids))
}

pub(crate) type Repeat = fn(&Setup, &mut Series<'_>) -> Result<(), Error>;

pub(crate) fn repeat<P: Protocol<Id = Key>>(
    setup: &Setup,
    series: &mut Series<'_>,
) -> Result<(), Error> {
    let mut simulator = Simulator::new(setup.election::<P>()?)?;
    while series.advance() {
        if !series.swaps.is_empty() {
            simulator.swap_ids(series.swaps.iter().copied())?;
        }
        let report = simulator.run(&series.schedule)?;
        series.record(&report);
    }
    Ok(())
}
