//! Every schedule on small rings. `checks/rings` goes further.

use election_core::Erasable;
use election_ring_protocols::*;
use election_verify::harness::unordered;
use election_verify::{Campaign, Check};

/// Every order of ids on up to `most` nodes, in each form, on unordered links, and with every
/// orientation that the protocol allows.
fn verify<P: Erasable + Protocol<Id = u64>>(most: u64) {
    let about = P::DESCRIPTION;
    for n in 1..=most {
        let mut campaign = Campaign::new(format!("ring:{n}").parse().unwrap(), (1..=n).collect());
        campaign.every_port_numbering = !about.restrictions.oriented;
        for &candidates in about.forms {
            campaign.settings = unordered(candidates);
            let findings = campaign.run::<P>(&|_| ()).unwrap();
            assert!(matches!(findings.check, Check::Verified(_)), "{}: {findings:?}", about.name);
        }
    }
}

#[test]
fn protocols_that_send_ids_round_the_ring() {
    verify::<AllTheWay<_>>(3);
    verify::<AsFar<_>>(4);
    verify::<ProbAsFar<_>>(3);
    verify::<Control<_>>(3);
}

#[test]
fn protocols_with_two_way_stages() {
    verify::<Stages<_>>(4);
    verify::<StagesStar<_>>(4);
    verify::<StagesFeedback<_>>(4);
    verify::<Alternate<_>>(5);
}

#[test]
fn protocols_that_move_values() {
    verify::<UniStages<_>>(5);
    verify::<UniAlternate<_>>(5);
    verify::<MinMax<_>>(5);
    verify::<MinMaxPlus<_>>(5);
    verify::<BiMinMax<_>>(4);
}
