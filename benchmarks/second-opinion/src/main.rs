//! Checks every protocol on a small network twice, with our checker and with Stateright, and
//! requires the same states, winners and message counts.

mod adapter;

use std::collections::BTreeSet;

use adapter::Adapter;
use election_core::{Class, Election, Keyword, Network, Promise, Protocol, Registry, Settings};
use election_topologies::{Ids, Topology};
use election_verify::{Checker, Engine, Proof};
use stateright::{Checker as _, Model};

/// Stateright stores every state, so larger elections are left out.
const MOST_STATES: u32 = 300_000;

fn compare<P: Protocol<Id = u64, Message: Send + Sync> + Send + Sync + 'static>() {
    let about = P::DESCRIPTION;
    let spec = match about.restrictions.class {
        Class::Ring | Class::TwoWayRing => "ring:4",
        Class::Tree => "tree:4",
        Class::Mesh => "mesh:2x2",
        // The smallest torus has far too many states.
        Class::Torus => return,
        Class::Hypercube => "hypercube:2",
        Class::Complete | Class::Chordal => "complete:3",
        Class::Any => "random:4:4",
    };
    let network: Topology = spec.parse().unwrap();
    for &candidates in about.forms {
        let ids = Ids::Random.assign(network.nodes(), 0, None).unwrap();
        let settings = Settings {
            links: about.restrictions.weakest_links(),
            candidates,
            ..Settings::default()
        };
        let election = Election::<P>::with_settings(&network, ids, settings).unwrap();
        let [reduced, proof] = [Engine::Diagram, Engine::FullDiagram].map(|engine| {
            Checker { engine, ..Checker::default() }.check(&election).unwrap().expect_verified()
        });
        assert_eq!(Proof { states: proof.states.clone(), ..reduced }, proof);
        print!("| {} | {spec} | {} | {} | ", about.name, candidates.keyword(), proof.states);
        if proof.states > MOST_STATES.into() {
            println!("too large |");
            continue;
        }
        let peer = Adapter::new(&election).checker().spawn_dfs().join();
        peer.assert_properties();
        let (leaders, sent): (BTreeSet<_>, BTreeSet<_>) =
            peer.model().endings.lock().unwrap().iter().copied().unzip();
        assert_eq!((proof.states, proof.leaders), (peer.unique_state_count().into(), leaders));
        assert_eq!((Some(proof.fewest), proof.most), (sent.first().copied(), sent.last().copied()));
        println!("agrees |");
    }
}

struct Comparison;

impl Registry for Comparison {
    type Id = u64;

    fn add<P: Protocol<Id = u64, Message: Send + Sync> + Send + Sync + 'static>(&mut self) {
        // Counters never end on a protocol with no worst case, and a tie is no election to the adapter.
        let about = P::DESCRIPTION;
        if about.bound.messages.is_some() && about.promise != Promise::EventualUnlessTied {
            compare::<P>();
        }
    }
}

fn main() {
    println!("| Protocol | Network | Candidates | States | Stateright |\n|---|---|---|---|---|");
    election_ring_protocols::register(&mut Comparison);
    election_tree_protocols::register(&mut Comparison);
    election_mesh_torus::register(&mut Comparison);
    election_hypercube::register(&mut Comparison);
    election_complete_chordal::register(&mut Comparison);
    election_universal::register(&mut Comparison);
    election_homonym::register(&mut Comparison);
}
