//! Rings to test on, and short ways to run them.

use election_homonym::Protocol;
use election_homonym::election_core::driver::Delivery;
use election_homonym::election_core::{
    AnyEntity, Election, Entity, Erasable, Refusal, Settings, erased,
};
use election_homonym::simulator::{Recording, Replay, Report, Schedule, Simulator};
use election_homonym::topologies::{Ids, Topology};
use election_verify::harness::{network, unit_delays};

/// Every labelling of 1 to `most` nodes, up to renaming that keeps the labels' order.
pub fn labellings(most: u32) -> impl Iterator<Item = Vec<u64>> {
    let words = |n: u32| {
        let base = u64::from(n);
        (0..base.pow(n)).map(move |code| (0..n).map(|at| code / base.pow(at) % base).collect())
    };
    let has_no_gap = |word: &Vec<u64>| word.iter().all(|&x| x == 0 || word.contains(&(x - 1)));
    (1..=most).flat_map(words).filter(has_no_gap)
}

/// One rotation of each of those, and then random rings of up to 24 nodes.
pub fn rings() -> impl Iterator<Item = Vec<u64>> {
    let is_first =
        |ring: &Vec<u64>| (1..ring.len()).all(|by| *ring <= [&ring[by..], &ring[..by]].concat());
    let random = (0..54).map(|seed| {
        let ids: Ids = format!("repeated:{}", 1 + seed % 5).parse().unwrap();
        ids.assign(7 + seed as usize % 18, seed, None).unwrap()
    });
    labellings(6).filter(is_first).chain(random)
}

pub fn ring(nodes: usize) -> Topology {
    network(format!("directed-ring:{nodes}"))
}

/// A protocol whose type can be erased, so that the simulator is not compiled again for each.
pub trait Tested: Protocol<Id = u64> + Erasable {}

impl<P: Protocol<Id = u64> + Erasable> Tested for P {}

pub fn simulator<'a, P: Tested>(
    ring: &'a Topology,
    labels: &[u64],
    settings: Settings,
) -> Simulator<'a, AnyEntity<u64>> {
    Simulator::new(Election::of(erased::<P>(), ring, labels.to_vec(), settings).unwrap()).unwrap()
}

/// Why `P` refuses the directed ring with these labels.
pub fn refusal<P: Tested>(labels: &[u64], settings: Settings) -> Option<Refusal> {
    Election::<P>::with_settings(&ring(labels.len()), labels, settings).err()
}

/// One run on a directed ring, with everyone starting and unit delays. It may fail.
pub fn run<P: Tested>(labels: &[u64], settings: Settings) -> Report<u64> {
    simulator::<P>(&ring(labels.len()), labels, settings).run(&unit_delays()).unwrap()
}

/// A run that must end cleanly: every node halts, and none gets a message afterwards.
pub fn run_cleanly<P: Tested>(
    labels: &[u64],
    settings: Settings,
    schedule: &Schedule,
) -> Report<u64> {
    let (ring, mut recording) = (ring(labels.len()), Recording::default());
    let mut simulator = simulator::<P>(&ring, labels, settings);
    let report = simulator.record(schedule, &mut recording).unwrap();
    assert!((0..labels.len()).all(|node| simulator.node(node).entity().is_halted()), "{labels:?}");
    Replay::new(simulator.election())
        .play(&recording, |event| {
            let is_handled =
                event.arrival.as_ref().is_none_or(|got| got.delivery == Some(Delivery::Handled));
            assert!(is_handled, "{labels:?}: a message reached a node that had halted");
        })
        .unwrap();
    report
}
