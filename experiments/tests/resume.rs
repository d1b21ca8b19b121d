//! A sweep must make each run once, wherever it is cut.

use std::error::Error;
use std::sync::Mutex;

use election_experiments::{Case, Progress, Shard, Sweep, Tally};

#[test]
fn every_seed_is_run_once_across_shards_and_interruptions() {
    let cases = [1, 7, 5000].map(|runs| Case { nodes: runs as usize, links: 1, runs });
    let (sweep, mut merged) = (Sweep { cases: cases.into(), seed: 3 }, Progress::default());
    let measure = |_, seeds: std::ops::Range<u64>| {
        let mut tally = Tally { runs: seeds.end - seeds.start, ..Tally::default() };
        seeds.for_each(|seed| tally.total.add(seed));
        Ok::<_, Box<dyn Error + Send + Sync>>(tally)
    };
    for index in 0..4 {
        let saved = Mutex::new(String::new());
        let run = |jobs: usize, start, stop_at| {
            let observe = |progress: &Progress, fraction| {
                *saved.lock().unwrap() = serde_json::to_string(progress)?;
                if fraction > stop_at { Err("interrupted".into()) } else { Ok(()) }
            };
            sweep.run(Shard { index, count: 4 }, jobs.try_into().unwrap(), start, measure, observe)
        };
        run(2, Progress::default(), 0.3).unwrap_err();
        let start: Progress = serde_json::from_str(&saved.lock().unwrap()).unwrap();
        assert!(start.runs() > 0);
        merged.merge(run(20, start, 1.0).unwrap());
    }
    for (case, tally) in cases.iter().zip(merged.into_tallies()) {
        let first = case.first_seed(3);
        assert_eq!(tally, measure(0, first..first + case.runs).unwrap());
    }
}
