//! Every schedule, with any initiators, on unordered links. `checks/graphs` goes further.

use election_universal::election_core::{Candidates, Erasable, Network};
use election_universal::topologies::Topology;
use election_universal::{MegaMerger, Protocol, YoYo};
use election_verify::harness::{permutations, unordered};
use election_verify::{Campaign, Check, IdOrders, Networks, Proof, assert_verified};

use crate::mega_merger::calculate;
use crate::networks::{path, weighted};

/// Checks `networks` of so many `nodes` with the ids 1 to n, and says how many elections that was.
fn verify<P: Erasable + Protocol<Id = u64>>(networks: Networks, nodes: usize) -> (Proof<u64>, u64) {
    let ids = Vec::from_iter(1..=nodes as u64);
    let campaign = Campaign {
        networks,
        ids: IdOrders::These(ids.clone()),
        settings: unordered(Candidates::All),
        ..Campaign::new(path(&[]), ids)
    };
    let findings = campaign.run::<P>(&|_| ()).unwrap();
    match findings.check {
        Check::Verified(proof) => (proof, findings.verified),
        Check::Violated(counterexample) => panic!("{:?}: {counterexample}", findings.instance),
        Check::Incomplete(limit, _) => panic!("{limit}"),
    }
}

/// Holds Mega-Merger to the one winner that the calculation gives.
fn verify_weighted(network: Topology) {
    let nodes = network.nodes();
    let (leader, ..) = calculate(&network, &Vec::from_iter(1..=nodes as u64));
    let (proof, _) = verify::<MegaMerger<_>>(Networks::One(network), nodes);
    assert_eq!(proof.leaders, [leader].into());
}

/// The graphs are numbered in every way, so these are all the orders of ids too.
#[test]
fn both_protocols_are_verified_on_every_connected_graph_of_up_to_5_nodes() {
    for (nodes, graphs) in (1..).zip([1, 1, 4, 38, 728]) {
        assert_eq!(verify::<MegaMerger<_>>(Networks::Connected(nodes), nodes).1, graphs);
        assert_eq!(verify::<YoYo<_>>(Networks::Connected(nodes), nodes).1, graphs);
    }
}

#[test]
fn loops_and_parallel_links_do_no_harm() {
    for ring in ["ring:1", "ring:2"] {
        assert_verified::<MegaMerger<u64>>(ring);
        assert_verified::<YoYo<u64>>(ring);
    }
}

/// Among them are all the paths on which a reading of the source deadlocks, hangs or ends too early.
#[test]
fn mega_merger_is_verified_on_paths_of_up_to_6_nodes_with_weights_in_every_order() {
    for weights in (1..=5).flat_map(permutations) {
        verify_weighted(path(&weights));
    }
}

/// Without the swap of ids, nodes can sleep until a request or a probe reaches them.
#[test]
fn mega_merger_is_verified_with_distinct_and_with_tied_weights() {
    for seed in 0..40 {
        let spec = format!("random:5:{}", 4 + seed % 7).parse().unwrap();
        let network = Topology::generate(&spec, seed).unwrap();
        verify_weighted(weighted(&network, seed, |rank| rank));
        verify_weighted(weighted(&network, seed, |rank| rank % 2.0));
    }
}

/// Node 4 can be absorbed at level 1, hear of level 2 first, and be probing when the old news comes.
#[test]
fn mega_merger_is_verified_where_one_update_can_overtake_another() {
    let links = [(0, 1, 1.0), (2, 3, 2.0), (1, 2, 3.0), (1, 4, 4.0), (2, 4, 5.0)];
    verify_weighted(Topology::from_weighted_links(5, links).unwrap());
}

#[test]
fn mega_merger_is_verified_up_to_level_4() {
    verify_weighted(path(&[1, 5, 2, 7, 3, 6, 4]));
    verify_weighted(path(&[1, 9, 2, 13, 3, 10, 4, 15, 5, 11, 6, 14, 7, 12, 8]));
}
