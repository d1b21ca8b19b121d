//! The mesh protocols against their exact counts, and their known pitfalls.

use election_mesh_torus::election_core::{Election, Settings};
use election_mesh_torus::simulator::{Initiators, Schedule, Simulator};
use election_mesh_torus::{ElectMesh, OrientedMesh};

use crate::common::{grid, run, shuffled_ids};

/// Every pair of sides from `least` to 8, several times over, each with its own seed.
fn sizes(least: u64) -> impl Iterator<Item = (u64, u64, u64)> {
    let sides = (least..=8).flat_map(move |a| (least..=8).map(move |b| (a, b)));
    sides.cycle().zip(0..400).map(|((a, b), seed)| (a, b, seed))
}

#[test]
fn the_smallest_corner_wins_at_the_exact_cost() {
    for (a, b, seed) in sizes(2) {
        let mesh = grid("mesh", a, b).shuffle_ports(seed);
        let (ids, n) = (shuffled_ids(&mesh, seed), a * b);
        let report = run::<ElectMesh<_>>(&mesh, &ids, Initiators::Staggered, seed);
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

fn told(ladder: u64, force: bool) -> Settings {
    Settings { parameters: [("ladder".into(), ladder)].into(), force, ..Settings::default() }
}

#[test]
fn a_single_row_and_false_knowledge_are_refused() {
    let refusal = |a, b, settings| {
        let mesh = grid("mesh", a, b);
        let election =
            Election::<ElectMesh<_>>::with_settings(&mesh, shuffled_ids(&mesh, 0), settings);
        election.err().map(|refusal| refusal.to_string()).unwrap_or_default()
    };
    for (a, b) in [(1, 1), (1, 2), (6, 1)] {
        assert!(refusal(a, b, Settings::default()).contains("use tree-min"));
    }
    assert!(refusal(3, 2, told(0, false)).contains("needs ladder=1"));
    assert!(refusal(3, 3, told(1, false)).contains("needs ladder=0"));
    assert_eq!(refusal(2, 2, told(0, false)), "");
}

#[test]
fn the_printed_rules_fail_on_a_ladder_and_on_a_row() {
    for (a, b) in [(2, 3), (1, 2)] {
        let mesh = grid("mesh", a, b);
        let election =
            Election::<ElectMesh<_>>::with_settings(&mesh, shuffled_ids(&mesh, 0), told(0, true));
        let mut simulator = Simulator::new(election.unwrap()).unwrap();
        let mut run = |seed| simulator.run(&Schedule { seed, ..Schedule::default() }).unwrap();
        assert!((0..20).any(|seed| !run(seed).verdict.is_success()), "{a} x {b}");
    }
}

#[test]
fn an_oriented_mesh_pays_only_for_the_way_up_and_the_announcement() {
    for (a, b, seed) in sizes(1) {
        let mesh = grid("mesh", a, b);
        let (ids, n) = (shuffled_ids(&mesh, seed), a * b);
        let everyone = run::<OrientedMesh<_>>(&mesh, &ids, Initiators::All, seed);
        assert_eq!((everyone.leader, everyone.messages.total()), (ids.last().copied(), 2 * n - 2));

        let start = seed % n;
        let alone = run::<OrientedMesh<_>>(&mesh, &ids, Initiators::nodes([start as usize]), seed);
        let climb = (a - 1 - start / b) + (b - 1 - start % b);
        assert_eq!((alone.messages.election(), alone.messages.notification()), (climb, n - 1));
    }
}

#[test]
fn messages_survive_serialisation() {
    use election_mesh_torus::elect_mesh::{Signal, Stage};
    use election_mesh_torus::oriented_mesh;
    let messages = (
        [
            Signal::Hello { id: 1_u64, border: true },
            Signal::Neighbours(vec![2, 3]),
            Signal::Elect(Stage::Second, 4),
        ],
        [oriented_mesh::Signal::Wake, oriented_mesh::Signal::Notify(5_u64)],
    );
    assert_eq!(messages, postcard::from_bytes(&postcard::to_allocvec(&messages).unwrap()).unwrap());
}
