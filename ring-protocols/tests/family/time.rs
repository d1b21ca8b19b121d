//! Ideal time: the bounds of `docs/time.md`, and rings that reach them.

use election_ring_protocols::election_core::{Erasable, Network, Settings};
use election_ring_protocols::simulator::{Initiators, Report, Schedule, Start};
use election_ring_protocols::topologies::{Spec, Topology};
use election_ring_protocols::*;
use election_verify::harness::{permutations, run, unit_delays};

use crate::networks::{Reversed, random_rings, run_ring};

fn unit(seed: u64, initiators: Initiators) -> Schedule {
    Schedule { seed, initiators, ..unit_delays() }
}

fn form(candidates: Candidates) -> Settings {
    Settings { candidates, ..Settings::default() }
}

/// The ideal time on an oriented ring.
fn time<P: Erasable + Protocol<Id = u64>>(
    ids: &[u64],
    settings: Settings,
    initiators: Initiators,
) -> u64 {
    run_ring::<P>("ring", ids, settings, &unit(0, initiators)).time
}

/// What a row of the table is about.
#[derive(Clone, Copy)]
struct Case {
    n: u64,
    is_oriented: bool,
    form: Candidates,
    /// Whether some initiator may start after time 0, or some candidate be woken by a message.
    is_late: bool,
}

/// The table of `docs/time.md`. `None` where it claims only that time is at most messages.
fn bound(protocol: &str, Case { n, is_oriented, form, is_late }: Case) -> Option<u64> {
    let late = |wake_up| if is_late { wake_up } else { 0 };
    Some(match (protocol, form) {
        ("all-the-way", Candidates::All) => n + late(n - 1),
        ("all-the-way", Candidates::Initiators) => 2 * n + late(n - 1),
        ("as-far", _) if is_oriented => 2 * n + late(n - 1),
        ("as-far" | "prob-as-far", _) => 2 * n + late(n * (n - 1) / 2),
        ("control", Candidates::Initiators) if is_late => return None,
        ("control", _) => control_time(n, 2) + late(n / 2),
        ("stages" | "stages-star", _) => n * u64::from(n.ilog2() + 2) + late(n / 2),
        ("stages-feedback" | "alternate", _) => return None,
        ("bi-min-max", _) if !is_oriented => return None,
        ("uni-stages" | "uni-alternate" | "min-max" | "min-max-plus" | "bi-min-max", _) => {
            4 * n - 2 + late(n - 1)
        }
        _ => panic!("{protocol} has no row"),
    })
}

/// Out and back for each distance below n, one lap of probes, and one of the announcement.
fn control_time(n: u64, base: u64) -> u64 {
    2 * (0..).map(|i| base.pow(i)).take_while(|&distance| distance < n).sum::<u64>() + 2 * n
}

struct Audit;

impl election_core::Registry for Audit {
    type Id = u64;

    fn add<P: Erasable + Protocol<Id = u64>>(&mut self) {
        let about = P::DESCRIPTION;
        for (seed, ids) in (0..).zip((1..=6).flat_map(permutations)).chain(random_rings()) {
            let oriented = Topology::generate(&Spec::Ring(ids.len()), 0).unwrap();
            let shuffled = (!about.restrictions.oriented).then(|| oriented.shuffle_ports(seed));
            for ring in shuffled.iter().chain([&oriented]) {
                for &candidates in about.forms {
                    audit(about.name, ring, seed, candidates, &|schedule| {
                        run::<P>(ring, &ids, form(candidates), schedule)
                    });
                }
            }
        }
    }
}

fn audit(
    protocol: &str,
    ring: &Topology,
    seed: u64,
    form: Candidates,
    run: &dyn Fn(&Schedule) -> Report<u64>,
) {
    let (n, is_oriented) = (ring.nodes() as u64, ring.is_oriented());
    let last_moment = Start { time: n as u32 - 1, node: n as usize - 1 };
    for (initiators, is_late) in [
        (Initiators::All, false),
        (Initiators::Random, form == Candidates::All),
        (Initiators::List(vec![Start { time: 0, node: 0 }, last_moment]), true),
        (Initiators::nodes([0]), true),
    ] {
        let report = run(&unit(seed, initiators));
        let bound = bound(protocol, Case { n, is_oriented, form, is_late });
        let (time, limit) = (report.time, bound.unwrap_or(u64::MAX).min(report.messages.total()));
        assert!(time <= limit, "{protocol} takes {time}, not {limit}: n = {n}, seed {seed}");
    }
}

#[test]
fn every_protocol_keeps_its_time_bounds() {
    register(&mut Audit);
}

#[test]
fn the_smallest_id_waking_last_reaches_the_linear_bounds() {
    for n in 2..40 {
        let (ids, alone) = (Vec::from_iter((1..=n).rev()), || Initiators::nodes([0]));
        assert_eq!(time::<AllTheWay<_>>(&ids, Settings::default(), Initiators::All), n);
        assert_eq!(time::<AllTheWay<_>>(&ids, Settings::default(), alone()), 2 * n - 1);
        assert_eq!(time::<AsFar<_>>(&ids, Settings::default(), Initiators::All), 2 * n);
        assert_eq!(time::<AsFar<_>>(&ids, Settings::default(), alone()), 3 * n - 1);
        let late = format!("0,{0}@{0}", n - 1).parse().unwrap();
        assert_eq!(time::<AllTheWay<_>>(&ids, form(Candidates::Initiators), late), 3 * n - 1);
    }
}

#[test]
fn controls_time_is_exact() {
    for (_, ids) in random_rings() {
        let n = ids.len();
        let opposite = (ids.iter().position(|&id| id == 1).unwrap() + n / 2) % n;
        for base in [2, 3] {
            let settings =
                Settings { parameters: [("c".into(), base)].into(), ..Settings::default() };
            let together = time::<Control<_>>(&ids, settings.clone(), Initiators::All);
            let woken = time::<Control<_>>(&ids, settings, Initiators::nodes([opposite]));
            assert_eq!((together, woken - together), (control_time(n as u64, base), n as u64 / 2));
        }
    }
}

/// The awake nodes are an arc. Each new one is the smallest, and sends its id back across the arc.
#[test]
fn as_far_takes_quadratic_time_to_wake_an_unoriented_ring() {
    for n in 2..40_usize {
        let (mut ids, mut reversed) = (vec![0; n], vec![false; n]);
        for turn in 0..n {
            let node = if turn % 2 == 1 { turn.div_ceil(2) } else { (n - turn / 2) % n };
            (ids[node], reversed[node]) = (n - turn, turn % 2 == 1);
        }
        let schedule = unit(0, Initiators::nodes([0]));
        let report = run::<AsFar<_>>(&Reversed(reversed), &ids, Settings::default(), &schedule);
        assert_eq!(report.time as usize, n * (n - 1) / 2 + 2 * n);
    }
}

/// A ring of `n` on which one in `factor` survives each of `stages`. The ids that matter are close
/// together, and in each stage the survivor next to the long gap is on its other side.
fn zigzag(n: u64, factor: usize, stages: u32) -> Vec<u64> {
    let mut ring = vec![1];
    for stage in (1..=stages).rev() {
        let (mut fresh, mut grown) = (ring.len() as u64 + 1.., Vec::new());
        for id in ring {
            grown.push(id);
            grown.extend(fresh.by_ref().take(factor - 1));
        }
        grown.rotate_right(if stage % 2 == 0 { factor - 1 } else { 0 });
        ring = grown;
    }
    ring.extend(ring.len() as u64 + 1..=n);
    ring
}

fn assert_crosses_the_gap_in_every_stage<P: Erasable + Protocol<Id = u64>>(factor: usize) {
    for stages in 2..=7 {
        let gap = 3 * factor.pow(stages) as u64;
        let ids = zigzag(gap / 3 * 4, factor, stages);
        let time = time::<P>(&ids, Settings::default(), Initiators::All);
        // The first stage makes the gap, and the last lap and the announcement cross it too.
        assert!(time >= gap * u64::from(stages + 1), "{}: {time}", P::DESCRIPTION.name);
    }
}

#[test]
fn two_way_stages_can_take_n_log_n_time_though_everyone_starts() {
    assert_crosses_the_gap_in_every_stage::<Stages<_>>(2);
    assert_crosses_the_gap_in_every_stage::<Alternate<_>>(2);
    assert_crosses_the_gap_in_every_stage::<StagesFeedback<_>>(3);
}
