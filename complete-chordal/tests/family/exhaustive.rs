//! Every schedule, with any initiators, on unordered links. `checks/graphs` goes further.

use election_complete_chordal::election_core::Settings;
use election_complete_chordal::{
    Candidates, ChordalElect, CompleteElect, Kelect, Protocol, TradeOff,
};
use election_core::Erasable;
use election_verify::harness::{ascending, unordered};
use election_verify::{Campaign, IdOrders, Proof, assert_verified};

use crate::captures::with_k;
use crate::networks::complete;

/// On a complete graph, every numbering of the ports gives every order of the ids too.
fn with_any_ports<P: Erasable + Protocol<Id = u64>>(
    nodes: usize,
    settings: Settings,
) -> Proof<u64> {
    let network = complete(nodes);
    let ids = ascending(&network);
    let campaign = Campaign {
        every_port_numbering: true,
        ids: IdOrders::These(ids.clone()),
        settings,
        ..Campaign::new(network, ids)
    };
    campaign.run::<P>(&|_| ()).unwrap().check.expect_verified()
}

/// Equation 37 allows 3 messages at n = 2, and 16 at n = 4.
#[test]
fn complete_elect_is_verified_with_any_ports_and_reaches_its_bound() {
    for (nodes, most) in (1..).zip([0, 5, 8, 19]) {
        let proof = with_any_ports::<CompleteElect<_>>(nodes, unordered(Candidates::Initiators));
        assert_eq!((proof.most, proof.leaders.len()), (Some(most), nodes));
    }
}

/// As printed, a node can miss the announcement at n = 5.
#[test]
fn complete_elect_is_verified_with_every_order_of_ids() {
    assert_verified::<CompleteElect<u64>>("complete:5");
    assert_verified::<CompleteElect<u64>>("complete:6");
}

#[test]
fn the_trade_off_is_verified_with_any_ports_and_every_k() {
    for nodes in 1..=3 {
        for k in 1..=nodes {
            let proof = with_any_ports::<TradeOff<_>>(nodes, with_k(k as u64));
            assert_eq!(proof.leaders.len(), nodes);
        }
    }
    assert_verified::<TradeOff<u64>>("complete:4");
    assert_verified::<TradeOff<u64>>("complete:5");
}

/// Without directions n = 2 elects nobody, and without stages the count varies from n = 6.
#[test]
fn kelect_is_verified() {
    for nodes in 1..=6 {
        assert_verified::<Kelect<u64>>(&format!("complete:{nodes}"));
    }
}

#[test]
fn chordal_elect_is_verified() {
    for network in [
        "double-cube:1",
        "double-cube:2",
        "complete:4",
        "chordal:5:1",
        "double-cube:5",
        "chordal:6:1,3",
    ] {
        assert_verified::<ChordalElect<u64>>(network);
    }
}
