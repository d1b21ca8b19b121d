//! What one node knows, cut loose from its network.

use alloc::vec::Vec;

use crate::{Candidates, Election, End, Label, Local, Network, Parameters, Port, Protocol, Weight};

/// All that a node knows before it wakes, as plain data that can go to another machine.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Briefing<I> {
    /// Its id.
    pub id: I,
    /// Who stands for election.
    pub candidates: Candidates,
    /// A value for each of the protocol's parameters.
    pub parameters: Parameters,
    /// The [chord structure](Network::chords), if the network is an oriented chordal ring.
    pub chords: Vec<u32>,
    /// For each port, where it leads and what its link weighs, as far as the network says.
    pub ports: Vec<(Option<Label>, Option<Weight>)>,
}

impl<P: Protocol> Election<'_, P> {
    /// What `node` knows before it wakes.
    pub fn briefing(&self, node: usize) -> Briefing<P::Id> {
        let local = self.local(node);
        let ports = Port::all(local.degree()).map(|port| (local.label(port), local.weight(port)));
        Briefing {
            candidates: local.candidates,
            parameters: local.parameters.clone(),
            chords: local.chords().to_vec(),
            ports: ports.collect(),
            id: local.id.clone(),
        }
    }
}

impl<I: Clone> Briefing<I> {
    /// The node's sleeping entity.
    ///
    /// # Panics
    /// It may, unless an [`Election`] of `P` gave this briefing.
    pub fn entity<P: Protocol<Id = I>>(&self) -> P {
        let Self { id, candidates, parameters, chords, ports } = self;
        let network = &Alone { chords, ports };
        P::create(Local { id: id.clone(), candidates: *candidates, parameters, network, node: 0 })
    }
}

/// One node's ports as a network. Each leads back to itself, as nothing lies beyond them.
struct Alone<'a> {
    chords: &'a [u32],
    ports: &'a [(Option<Label>, Option<Weight>)],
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

    fn label(&self, end: End) -> Option<Label> {
        self.ports[end.port.index()].0
    }

    fn chords(&self) -> &[u32] {
        self.chords
    }

    fn weight(&self, end: End) -> Option<Weight> {
        self.ports[end.port.index()].1
    }
}
