//! What drivers rely on, and no verdict shows.

use std::collections::BTreeSet;

use election_core::{End, LinkState, Message, Port, Protocol, Registry};
use serde::{Serialize, de::DeserializeOwned};

use super::samples::{Moment, Run, Samples, for_each_run};

/// Holds each protocol, on fixed runs, to these rules:
///
/// - Every declared kind of message is sent, and every message survives serialisation.
/// - A node made from its [`Briefing`](election_core::Briefing) is the node that was simulated.
/// - A node that refuses a message has a [`phase`](election_core::Entity::phase), and leaves it
///   before it accepts that message.
/// - In the end, the [links](election_core::Entity::link) that are drawn as a tree are the tree.
pub struct Contract;

impl Registry for Contract {
    type Id = u64;

    fn add<P>(&mut self)
    where
        P: Protocol<Id = u64, Message: Serialize + DeserializeOwned>,
    {
        let mut unsent = BTreeSet::from_iter(P::Message::KINDS.iter().copied());
        for name in Samples::of(&P::DESCRIPTION).varied {
            for_each_run::<P>(name, &mut |run| {
                for (kind, _) in run.report.messages.by_kind().filter(|&(_, count)| count > 0) {
                    unsent.remove(kind);
                }
                travels_as_bytes(&run);
                keeps_to_its_phases(&run);
                draws_its_tree(&run);
            });
        }
        assert!(unsent.is_empty(), "{} never sends {unsent:?}", P::DESCRIPTION.name);
    }
}

fn travels_as_bytes<P: Protocol<Message: Serialize + DeserializeOwned>>(run: &Run<'_, P>) {
    let (election, case) = (run.simulator.election(), &run.case);
    for node in 0..election.ids().len() {
        assert_eq!(election.briefing(node).entity::<P>(), election.entity(node), "{case}");
    }
    run.watch(&mut |Moment { sent, .. }| {
        let bytes = postcard::to_allocvec(&sent).expect("messages serialise");
        assert_eq!(postcard::from_bytes(&bytes), Ok(sent), "{case}");
    });
}

fn keeps_to_its_phases<P: Protocol>(run: &Run<'_, P>) {
    // For each node, what it has refused since its phase last changed.
    let mut refusals = vec![(None, Vec::new()); run.case.ids.len()];
    run.watch(&mut |Moment { node, state, offered, .. }| {
        let (phase, refused) = &mut refusals[node];
        if std::mem::replace(phase, state.phase()) != state.phase() {
            refused.clear();
        }
        if let Some((port, message, true)) = offered {
            assert!(phase.is_some(), "node {node} refuses without a phase: {}", run.case);
            refused.push((port, message.clone()));
        }
        let wanted = refused.iter().find(|(port, message)| state.wants(*port, message));
        assert_eq!(wanted, None, "node {node} is still in its phase: {}", run.case);
    });
}

fn draws_its_tree<P: Protocol>(run: &Run<'_, P>) {
    let network = run.simulator.election().network();
    let entity = |node| run.simulator.node(node).entity();
    let leads_up = |end: End| entity(end.node).parent() == Some(end.port);
    for node in 0..network.nodes() {
        for end in Port::all(network.degree(node)).map(|port| End { node, port }) {
            let look = entity(node).link(end.port);
            assert_eq!(look == Some(LinkState::Parent), leads_up(end), "{end:?}: {}", run.case);
            if look == Some(LinkState::Child) {
                assert!(leads_up(network.peer(end)), "{end:?}: {}", run.case);
            }
        }
    }
}
