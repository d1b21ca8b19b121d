//! What one node knows, cut loose from its network.

use alloc::vec::Vec;

use crate::{
    Admitted, Candidates, Definition, End, Entity, Id, Local, Network, Parameters, Port, PortLabel,
    Weight,
};

/// All that a node knows before it wakes, as plain data that can go to another machine.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NodeKnowledge<I> {
    /// Its id.
    pub id: I,
    /// Who stands for election.
    pub candidates: Candidates,
    /// A value for each of the protocol's parameters.
    pub parameters: Parameters,
    /// The [chord structure](Network::chords), if the network is an oriented chordal ring.
    pub chords: Vec<u32>,
    /// For each port, where it leads and what its link weighs, as far as the network says.
    pub ports: Vec<(Option<PortLabel>, Option<Weight>)>,
}

impl<I: Id> Admitted<'_, I> {
    /// What `node` knows before it wakes.
    pub fn knowledge(&self, node: usize) -> NodeKnowledge<I> {
        let local = self.local(node);
        let ports = Port::all(local.degree()).map(|port| (local.label(port), local.weight(port)));
        NodeKnowledge {
            candidates: local.candidates,
            parameters: local.parameters.clone(),
            chords: local.chords().to_vec(),
            ports: ports.collect(),
            id: local.id.clone(),
        }
    }
}

impl<I: Clone> NodeKnowledge<I> {
    /// The node's sleeping entity.
    ///
    /// # Panics
    /// If the protocol lacks this form of `candidates`. Other knowledge that no election of that
    /// protocol gave may make it panic too.
    pub fn entity<D: Definition<Entity: Entity<Id = I>>>(&self, protocol: D) -> D::Entity {
        let Self { id, candidates, parameters, chords, ports } = self;
        let network = &Alone { chords, ports };
        protocol.create(Local {
            id: id.clone(),
            candidates: protocol.description().expect_form(*candidates),
            parameters,
            network,
            node: 0,
        })
    }
}

/// One node's ports as a network. Each leads back to itself, as nothing lies beyond them.
struct Alone<'a> {
    chords: &'a [u32],
    ports: &'a [(Option<PortLabel>, Option<Weight>)],
}

impl Network for Alone<'_> {
    fn nodes(&self) -> usize {
        1
    }

    fn degree(&self, _: usize) -> usize {
        self.ports.len()
    }

    fn peer(&self, end: End) -> End {
        end
    }

    fn label(&self, end: End) -> Option<PortLabel> {
        self.ports[end.port.index()].0
    }

    fn chords(&self) -> &[u32] {
        self.chords
    }

    fn weight(&self, end: End) -> Option<Weight> {
        self.ports[end.port.index()].1
    }
}
