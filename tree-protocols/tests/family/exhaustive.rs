//! Every schedule on small trees. `checks/trees` goes further.

use election_core::Erasable;
use election_tree_protocols::{Protocol, TreeMin, TreeRoot};
use election_verify::harness::unordered;
use election_verify::{Campaign, Check, Networks};

use crate::networks::Tree;

/// Every tree of up to four nodes, with every order of ids and of ports, on unordered links.
fn verify<P: Erasable + Protocol<Id = u64>>() {
    for (nodes, trees) in [(1, 1), (2, 1), (3, 3 * 2), (4, 12 * 4 + 4 * 6)] {
        let Tree { network, ids } = Tree::path(nodes);
        let mut campaign = Campaign::new(network, ids);
        (campaign.networks, campaign.every_port_numbering) = (Networks::Connected(nodes), true);
        for &candidates in P::DESCRIPTION.forms {
            campaign.settings = unordered(candidates);
            let findings = campaign.run::<P>(&|_| ()).unwrap();
            assert!(matches!(findings.check, Check::Verified(_)), "{findings:?}");
            assert_eq!(findings.verified, trees);
        }
    }
}

#[test]
fn elect_minimum_is_right_on_every_small_tree() {
    verify::<TreeMin<_>>();
}

#[test]
fn elect_root_is_right_on_every_small_tree() {
    verify::<TreeRoot<_>>();
}
