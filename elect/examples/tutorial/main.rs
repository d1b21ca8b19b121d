//! The whole command line, with the two protocols of `docs/tutorial.md` beside the built-in ones.

mod counted_lap;
mod lap;

fn main() -> std::process::ExitCode {
    elect::Catalogue::built_in().with::<lap::Lap>().with::<counted_lap::CountedLap>().main()
}

#[cfg(test)]
mod tests {
    use elect::simulator::{Schedule, Simulator};
    use elect::topologies::Topology;
    use elect::verify::{assert_passes_suite, assert_verified};
    use elect::{Election, Key};

    use crate::{counted_lap::CountedLap, lap::Lap};

    #[test]
    fn the_first_attempt_passes_many_random_runs() {
        let ring: Topology = "ring:8".parse().unwrap();
        let election = Election::<Lap>::new(&ring, Vec::from_iter((1..=8).map(Key::from))).unwrap();
        let mut simulator = Simulator::new(election).unwrap();
        for seed in 0..10_000 {
            simulator.shuffle_ids(seed).unwrap();
            let report = simulator.run(&Schedule { seed, ..Schedule::default() }).unwrap();
            assert_eq!(report.leader, Some(1.into()));
        }
    }

    #[test]
    #[should_panic(expected = "lap on ring:2")]
    fn the_checker_refutes_it() {
        assert_verified::<Lap>("ring:2");
    }

    #[test]
    fn the_fix_is_right() {
        assert_verified::<CountedLap>("ring:4");
        assert_passes_suite::<CountedLap>();
    }

    #[test]
    fn the_tutorial_shows_this_code() {
        let (page, first) = (include_str!("../../../docs/tutorial.md"), include_str!("lap.rs"));
        assert!(page.contains(first));
        let fix = include_str!("counted_lap.rs")
            .replace("CountedLap", "Lap")
            .replace("counted-lap", "lap");
        for line in fix.lines().skip(1).filter(|line| !first.lines().any(|old| old == *line)) {
            assert!(page.contains(&format!("\n+{line}\n")), "{line}");
        }
    }
}
