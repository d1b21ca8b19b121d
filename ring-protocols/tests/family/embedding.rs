//! What a program relies on when it brings its own ids and transport.

use std::cmp::Reverse;
use std::collections::VecDeque;

use election_ring_protocols::control::Prober;
use election_ring_protocols::*;
use serde::{Serialize, de::DeserializeOwned};

use crate::networks::run_plainly;

/// Runs a ring of plain entities, with every message sent as bytes. They must agree on a leader.
fn elects_over_bytes<E>(new: fn(String, Candidates) -> E)
where
    E: Protocol<Id = String, Message: Serialize + DeserializeOwned>,
{
    assert_eq!(new(String::new(), Candidates::Usual), new(String::new(), Candidates::All));
    let form = E::DESCRIPTION.form(Candidates::Initiators).unwrap_or(Candidates::All);
    let ids = ["elm", "ash", "oak", "fir", "yew", "box", "lime"].map(String::from);
    let mut nodes = ids.clone().map(|id| Process::new(new(id, form)));
    let mut outbox = Outbox::new(|_| 0);
    let mut events: VecDeque<_> = [0, 2, 3, 5].map(|node| (node, None::<(Port, Vec<u8>)>)).into();
    while let Some((node, packet)) = events.pop_front() {
        match packet {
            None => nodes[node].start(&mut outbox),
            Some((port, bytes)) => {
                nodes[node].deliver(port, postcard::from_bytes(&bytes).unwrap(), &mut outbox)
            }
        }
        for (port, message) in outbox.drain() {
            let bytes = postcard::to_allocvec(&message).unwrap();
            assert_eq!(postcard::from_bytes(&bytes), Ok(message));
            let neighbour = (node + [1, ids.len() - 1][port.index()]) % ids.len();
            events.push_back((neighbour, Some((port.opposite(), bytes))));
        }
    }
    let leader = nodes.iter().position(|node| node.role() == Some(Role::Leader)).unwrap();
    let followers = nodes.iter().filter(|node| node.role() == Some(Role::Follower(&ids[leader])));
    assert_eq!(followers.count(), ids.len() - 1);
}

#[test]
fn messages_survive_serialisation() {
    elects_over_bytes(AllTheWay::new);
    elects_over_bytes(AsFar::new);
    elects_over_bytes(ProbAsFar::new);
    elects_over_bytes(|id, candidates| Control::new(Prober::new(id, 3), candidates));
    elects_over_bytes(Stages::new);
    elects_over_bytes(StagesStar::new);
    elects_over_bytes(StagesFeedback::new);
    elects_over_bytes(Alternate::new);
    elects_over_bytes(UniStages::new);
    elects_over_bytes(UniAlternate::new);
    elects_over_bytes(MinMax::new);
    elects_over_bytes(MinMaxPlus::new);
    elects_over_bytes(BiMinMax::new);
}

#[test]
#[should_panic = "min-max-plus"]
fn a_protocol_with_one_form_refuses_the_other() {
    assert_ne!(Stages::new(7, Candidates::Initiators), Stages::new(7, Candidates::All));
    MinMaxPlus::new(7, Candidates::Initiators);
}

#[test]
fn the_reversed_order_elects_the_maximum() {
    let report = run_plainly::<Stages<_>>(&["b", "d", "a", "c"].map(Reverse));
    assert_eq!(report.leader, Some(Reverse("d")));
}

/// Large simulations are bound by memory, so these sizes set their speed.
#[test]
fn messages_and_the_most_used_entities_are_small() {
    struct SmallMessages;
    impl election_core::Registry for SmallMessages {
        type Id = u64;

        fn add<P: Protocol>(&mut self) {
            assert_eq!(size_of::<P::Message>(), 16, "{}", P::DESCRIPTION.name);
        }
    }
    register(&mut SmallMessages);
    assert_eq!((size_of::<AsFar<u64>>(), size_of::<Stages<u64>>()), (24, 24));
}
