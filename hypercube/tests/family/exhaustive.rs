//! Every schedule, on unordered links. `checks/grids` goes further.

use election_hypercube::election_core::Candidates;
use election_hypercube::{HyperElect, UnorientedHypercube};
use election_verify::assert_verified;
use election_verify::harness::{check, shuffled, unordered};

use crate::hyper_elect::matches;
use crate::networks::cube;

/// HyperElect's figures hang on one dimension, and on two with the ids 1,2,3,4 and 1,2,4,3.
#[test]
fn the_smallest_cubes_with_any_ids_and_initiators() {
    for cube in ["hypercube:0", "hypercube:1", "hypercube:2"] {
        assert_verified::<HyperElect<u64>>(cube);
        assert_verified::<UnorientedHypercube<u64>>(cube);
    }
}

#[test]
fn hyper_elect_has_the_calculated_count_in_four_dimensions() {
    for ids in (0..10).map(|seed| shuffled(16, seed)) {
        let check = check::<HyperElect<_>>(&cube(4), &ids, unordered(Candidates::All), None);
        let (proof, total) = (check.expect_verified(), matches(&ids) + 15);
        assert_eq!((proof.fewest, proof.most), (total, Some(total)));
    }
}

/// Three dimensions have the first near stage, and four the second.
#[test]
fn a_few_initiators_duel_on_an_unoriented_cube() {
    for (dimensions, initiators) in [(3, vec![0, 1, 3, 6]), (4, vec![0, 3])] {
        for seed in 0..8 {
            let (cube, ids) =
                (cube(dimensions).shuffle_ports(seed), shuffled(1 << dimensions, seed));
            let standing = initiators.iter().map(|&node| ids[node]).collect();
            let (settings, initiators) = (unordered(Candidates::Initiators), initiators.clone());
            let check = check::<UnorientedHypercube<_>>(&cube, &ids, settings, Some(initiators));
            assert!(check.expect_verified().leaders.is_subset(&standing));
        }
    }
}
