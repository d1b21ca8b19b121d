//! Every schedule, on unordered links. `checks/grids` goes further.

use election_mesh_torus::election_core::{Candidates, Erasable, Network};
use election_mesh_torus::topologies::Topology;
use election_mesh_torus::{ElectMesh, MarkBoundary, OrientedMesh, Protocol, UnorientedTorus};
use election_verify::harness::{check, shuffled, unordered};
use election_verify::{Proof, assert_verified};

use crate::networks::grid;

/// Without `initiators`, it covers every set of them.
fn proof<P: Erasable + Protocol<Id = u64>>(
    grid: &Topology,
    ids: &[u64],
    initiators: Option<Vec<usize>>,
) -> Proof<u64> {
    check::<P>(grid, ids, unordered(Candidates::Usual), initiators).expect_verified()
}

/// MarkBoundary with these `initiators`, whose ids are 1, 2, 3, ... in that order.
fn marking(rows: u64, columns: u64, initiators: &[usize]) -> Proof<u64> {
    let mut ids = Vec::from_iter(100..100 + rows * columns);
    initiators.iter().zip(1..).for_each(|(&node, id)| ids[node] = id);
    proof::<MarkBoundary<_>>(&grid("torus", rows, columns), &ids, Some(initiators.into()))
}

#[test]
fn the_smallest_meshes_with_any_ids_and_initiators() {
    assert_verified::<ElectMesh<u64>>("mesh:2x2");
    assert_verified::<ElectMesh<u64>>("mesh:2x3");
    for mesh in ["mesh:1x1", "mesh:1x3", "mesh:3x1", "mesh:2x2"] {
        assert_verified::<OrientedMesh<u64>>(mesh);
    }
}

#[test]
fn the_wave_costs_the_same_whether_one_corner_survives_or_two() {
    let mesh = grid("mesh", 3, 3).shuffle_ports(0);
    for ids in [[1, 5, 2, 6, 7, 8, 3, 9, 4], [1, 5, 3, 6, 7, 8, 4, 9, 2]] {
        let proof = proof::<ElectMesh<_>>(&mesh, &ids, Some((0..9).collect()));
        assert_eq!((proof.leaders, proof.fewest, proof.most), ([1].into(), 68, Some(68)));
    }
}

/// The torus looks the same from every node, so the smallest may as well be node 0. Nodes 0, 1 and
/// 7 deadlock under rule V, and nodes 0 and 1 if reports go forwards.
#[test]
fn every_placement_of_two_or_three_initiators_on_the_smallest_torus() {
    for second in 1..9 {
        assert!(marking(3, 3, &[0, second]).leaders.is_subset(&[1, 2].into()));
        for third in (1..9).filter(|&third| third != second) {
            assert!(marking(3, 3, &[0, second, third]).leaders.is_subset(&[1, 2, 3].into()));
        }
    }
}

#[test]
fn the_smallest_id_can_lose() {
    assert_eq!(marking(3, 3, &[0, 1]).leaders, [1, 2].into());
}

/// The short side wraps long before the other, and that must not end the election.
#[test]
fn a_long_torus_has_one_leader() {
    assert_eq!(marking(3, 12, &[0, 6]).leaders, [1, 2].into());
}

#[test]
fn handrails_lead_round_sides_of_three_and_four() {
    for (rows, columns) in [(3, 3), (3, 4)] {
        let torus = grid("torus", rows, columns).shuffle_ports(0);
        let (ids, n) = (shuffled(torus.nodes(), 0), rows * columns);
        let proof = proof::<UnorientedTorus<_>>(&torus, &ids, Some((0..ids.len()).collect()));
        assert!(proof.fewest > 16 * n);
    }
}
