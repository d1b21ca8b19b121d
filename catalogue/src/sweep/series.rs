//! Many runs on one simulator.

use election_experiments::Tally;
use election_simulator::{Error, Schedule};
use election_topologies::seed::{self, Stream};

use crate::setup::Setup;

/// Adds so many `runs` of `setup` to `tally`, with one seed after another from that of `schedule`, which
/// is left as the last run had it. If it `shuffles_ids`, each run has the random ids of its own seed.
pub(super) fn repeat(
    setup: &Setup<'_>,
    schedule: &mut Schedule,
    runs: u64,
    shuffles_ids: bool,
    tally: &mut Tally,
) -> Result<(), Error> {
    let (mut simulator, id_bits) = (setup.simulator(&|_| ())?, setup.id_bits());
    let shuffled = if shuffles_ids { setup.keys.len() } else { 0 };
    let shuffle = |seed| seed::swaps(shuffled, seed::rng(seed, Stream::Ids));
    let mut swaps = Vec::from_iter(shuffle(schedule.seed));
    for seed in schedule.seed..schedule.seed + runs {
        schedule.seed = seed;
        // Undo the last shuffle, back to ascending ids, and do the new one.
        swaps.reverse();
        swaps.truncate(shuffled.saturating_sub(1));
        swaps.extend(shuffle(seed));
        if !swaps.is_empty() {
            simulator.swap_ids(&swaps)?;
        }
        tally.record(seed, &simulator.run(schedule)?, id_bits);
    }
    Ok(())
}
