//! The mesh protocols against their exact counts, and their known pitfalls.

use election_mesh_torus::election_core::{Election, Network, Settings};
use election_mesh_torus::simulator::{Initiators, Schedule};
use election_mesh_torus::{ElectMesh, OrientedMesh};
use election_verify::harness::{ascending, forced, shuffled, simulator, told};

use crate::networks::{grid, run_hostile};

/// Every pair of sides from `least` to 8, several times over, each with its own seed.
fn sizes(least: u64) -> impl Iterator<Item = (u64, u64, u64)> {
    let sides = (least..=8).flat_map(move |a| (least..=8).map(move |b| (a, b)));
    sides.cycle().zip(0..400).map(|((a, b), seed)| (a, b, seed))
}

#[test]
fn the_smallest_corner_wins_at_the_exact_cost() {
    for (a, b, seed) in sizes(2) {
        let mesh = grid("mesh", a, b).shuffle_ports(seed);
        let (ids, n) = (shuffled(mesh.nodes(), seed), a * b);
        let report = run_hostile::<ElectMesh<_>>(&mesh, &ids, Initiators::Staggered, seed);
        let corners = [0, b - 1, n - b, n - 1].map(|node| ids[node as usize]);
        assert_eq!(report.leader, corners.into_iter().min());

        let (links, ring) = (2 * n - a - b, 2 * (a + b - 2));
        let (borders, started) = (ring - 4, report.initiators as u64);
        let expected = if a.min(b) == 2 {
            [2 * links, 3 * borders, 4 * ring, 2 * links - n + 1]
        } else {
            // The wave crosses each link once, but for those along the two far sides.
            [2 * links - n + started, 0, 4 * ring + borders, links - ring / 2]
        };
        assert_eq!(Vec::from_iter(report.messages.by_kind().map(|kind| kind.1)), expected);
        assert_eq!(Some(report.messages.total()), report.bound);
    }
}

#[test]
fn a_single_row_and_false_knowledge_are_refused() {
    let refusal = |a, b, settings| {
        let mesh = grid("mesh", a, b);
        let election = Election::<ElectMesh<_>>::with_settings(&mesh, ascending(&mesh), settings);
        election.err().map(|refusal| refusal.to_string()).unwrap_or_default()
    };
    for (a, b) in [(1, 1), (1, 2), (6, 1)] {
        assert!(refusal(a, b, Settings::default()).contains("use tree-min"));
    }
    assert!(refusal(3, 2, told(&[("ladder", 0)])).contains("needs ladder=1"));
    assert!(refusal(3, 3, told(&[("ladder", 1)])).contains("needs ladder=0"));
    assert_eq!(refusal(2, 2, told(&[("ladder", 0)])), "");
}

#[test]
fn the_printed_rules_fail_on_a_ladder_and_on_a_row() {
    for (a, b) in [(2, 3), (1, 2)] {
        let mesh = grid("mesh", a, b);
        let ids = shuffled(mesh.nodes(), 0);
        let mut simulator = simulator::<ElectMesh<_>>(&mesh, &ids, forced(&[("ladder", 0)]));
        let mut run = |seed| simulator.run(&Schedule { seed, ..Schedule::default() }).unwrap();
        assert!((0..20).any(|seed| !run(seed).verdict.is_success()), "{a} x {b}");
    }
}

#[test]
fn an_oriented_mesh_pays_only_for_the_way_up_and_the_announcement() {
    for (a, b, seed) in sizes(1) {
        let mesh = grid("mesh", a, b);
        let (ids, n) = (shuffled(mesh.nodes(), seed), a * b);
        let everyone = run_hostile::<OrientedMesh<_>>(&mesh, &ids, Initiators::All, seed);
        assert_eq!((everyone.leader, everyone.messages.total()), (ids.last().copied(), 2 * n - 2));

        let start = seed % n;
        let alone =
            run_hostile::<OrientedMesh<_>>(&mesh, &ids, Initiators::nodes([start as usize]), seed);
        let climb = (a - 1 - start / b) + (b - 1 - start % b);
        assert_eq!((alone.messages.election(), alone.messages.notification()), (climb, n - 1));
    }
}
