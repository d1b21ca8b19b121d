//! What drivers rely on, and no verdict shows.

use std::collections::BTreeSet;

use election_core::driver::Delivery;
use election_core::{Codec, End, Entity, Erasable, LinkState, Port, Protocol, Registry, erased};
use serde::{Serialize, de::DeserializeOwned};

use super::Tested;
use super::samples::{Run, Samples, for_each_run};

/// Holds each protocol, on fixed runs, to these rules:
///
/// - Every declared kind of message is sent, and every message survives serialisation.
/// - A node made from its [`NodeKnowledge`](election_core::NodeKnowledge) is the node that was simulated.
/// - A node that refuses a message has a [`phase`](election_core::Entity::phase), and leaves it
///   before it accepts that message.
/// - In the end, the [links](election_core::Entity::link) that are drawn as a tree are the tree.
pub struct Contract;

impl Registry for Contract {
    type Id = u64;

    fn add<P: Protocol<Id = u64, Message: Serialize + DeserializeOwned> + Erasable>(&mut self) {
        test(erased::<P>(), Codec::of::<P::Message>());
    }
}

fn test(protocol: &Tested, codec: Codec) {
    let mut unsent = BTreeSet::from_iter(protocol.kinds().iter().copied());
    for name in Samples::of(protocol.description()).varied {
        for_each_run(protocol, name, &mut |run| {
            for (kind, _) in run.report.messages.by_kind().filter(|&(_, count)| count > 0) {
                unsent.remove(kind);
            }
            travels_as_bytes(protocol, codec, &run);
            keeps_to_its_phases(&run);
            draws_its_tree(&run);
        });
    }
    assert!(unsent.is_empty(), "{} never sends {unsent:?}", protocol.description().name);
}

fn travels_as_bytes(protocol: &Tested, Codec { encode, decode }: Codec, run: &Run<'_>) {
    let (election, case) = (run.simulator.election(), &run.case);
    for node in 0..election.ids().len() {
        assert_eq!(election.knowledge(node).entity(protocol), election.entity(node), "{case}");
    }
    run.watch(&mut |event| {
        event
            .messages()
            .for_each(|(.., it)| assert_eq!(decode(&encode(it)).as_ref(), Some(it), "{case}"));
    });
}

fn keeps_to_its_phases(run: &Run<'_>) {
    // For each node, what it has deferred since its phase last changed.
    let mut deferrals = vec![(None, Vec::new()); run.case.ids.len()];
    run.watch(&mut |event| {
        let (node, state) = (event.step.node, event.node());
        let (phase, deferred) = &mut deferrals[node];
        if std::mem::replace(phase, state.phase()) != state.phase() {
            deferred.clear();
        }
        if let (Some((port, _)), Some(arrival)) = (event.step.action.message(), &event.arrival)
            && arrival.delivery == Some(Delivery::Deferred(()))
        {
            assert!(phase.is_some(), "node {node} defers without a phase: {}", run.case);
            deferred.push((port, arrival.message.clone()));
        }
        let wanted = deferred.iter().find(|(port, message)| state.wants(*port, message));
        assert_eq!(wanted, None, "node {node} is still in its phase: {}", run.case);
    });
}

fn draws_its_tree(run: &Run<'_>) {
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
