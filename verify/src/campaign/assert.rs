//! The checker as one line of a test.

use election_core::{AnyDefinition, Erasable, Id, Keyword, Network, Protocol, Settings, erased};
use election_topologies::Topology;

use super::Campaign;
use crate::Check;

/// Checks `P` on a generated `network`, such as `"ring:4"`: under every schedule, with every order
/// of ids, in each of its forms, and on the weakest links that it claims to survive.
///
/// # Panics
/// Unless all of that is verified. A counterexample is printed step by step.
#[track_caller]
pub fn assert_verified<P: Protocol<Id: From<u32>> + Erasable>(network: &str) {
    assert_any_verified(erased::<P>(), network);
}

#[track_caller]
fn assert_any_verified<I: Id + From<u32> + Send + Sync + 'static>(
    protocol: &AnyDefinition<'_, I>,
    network: &str,
) {
    let about = protocol.description();
    let topology: Topology = network.parse().unwrap_or_else(|error| panic!("{error}"));
    let ids = (1..=topology.nodes() as u32).map(I::from).collect();
    let mut campaign = Campaign::new(topology, ids);
    for &candidates in about.forms {
        let links = about.restrictions.weakest_links();
        let parameters = about.checked_with.iter().map(|&(name, it)| (name.into(), it)).collect();
        campaign.settings = Settings { links, candidates, parameters, force: false };
        let findings =
            campaign.run_any(protocol, &|_| ()).unwrap_or_else(|error| panic!("{error}"));
        let ids = findings.instance.map(|instance| instance.ids).unwrap_or_default();
        let (links, form) = (links.keyword(), candidates.keyword());
        let case =
            format!("{} on {network} (ids {ids:?}, {links} links, candidates: {form})", about.name);
        match findings.check {
            Check::Verified(_) => {}
            Check::Violated(counterexample) => panic!("{case} fails: {counterexample}"),
            Check::Incomplete(limit, _) => panic!("the check of {case} is incomplete: {limit}"),
        }
    }
}
