//! An entity together with its description: all that the tools need to run it anywhere.

use core::{fmt::Debug, hash::Hash};

#[cfg(feature = "serde")]
use serde::{Serialize, de::DeserializeOwned};

use crate::{Candidates, Description, End, Entity, Network, Parameters, Port, PortLabel, Weight};

/// An [`Entity`] that says what it needs and promises, and can be set up at any node.
///
/// Its state is plain data, so that the checker can fork and compare it.
///
/// It can be derived. `#[description(..)]` takes fields of the [`Description`], and may be repeated; the
/// name is by default the type's, in lower case with hyphens. `#[create(..)]` takes a closure for
/// [`create`](Self::create).
pub trait Protocol: Entity + Clone + Eq + Hash + Debug {
    /// Its names, restrictions and bound.
    const DESCRIPTION: Description;

    /// The sleeping entity of one node.
    fn create(local: Local<'_, Self::Id>) -> Self;
}

/// All that a node knows before it wakes.
pub struct Local<'a, I> {
    /// Its id.
    pub id: I,
    /// Who stands for election.
    pub candidates: Candidates,
    pub(crate) parameters: &'a Parameters,
    pub(crate) network: &'a dyn Network,
    pub(crate) node: usize,
}

impl<I> Local<'_, I> {
    /// How many ports it has.
    pub fn degree(&self) -> usize {
        self.network.degree(self.node)
    }

    /// Where `port` leads, if the network is oriented.
    pub fn label(&self, port: Port) -> Option<PortLabel> {
        self.network.label(End { node: self.node, port })
    }

    /// The [chord structure](Network::chords), if the network is an oriented chordal ring.
    pub fn chords(&self) -> &[u32] {
        if self.network.is_oriented() { self.network.chords() } else { &[] }
    }

    /// The weight of the link at `port`, if links have weights.
    pub fn weight(&self, port: Port) -> Option<Weight> {
        self.network.weight(End { node: self.node, port })
    }

    /// The value of a [`Parameter`](crate::Parameter).
    ///
    /// # Panics
    /// If the protocol does not declare it.
    pub fn parameter(&self, name: &str) -> u64 {
        crate::description::declared(self.parameters, name)
    }
}

/// Something to be done for each protocol of a family, such as testing it or listing it.
///
/// Each family has one function, `register`, that adds all its protocols to any registry. It comes
/// with the `serde` feature, as a registry may send the protocols' messages over a wire.
#[cfg(feature = "serde")]
pub trait Registry {
    /// The id type that the protocols are used with.
    type Id: crate::Id + Serialize + DeserializeOwned + Send + Sync + 'static;

    /// Takes note of the protocol `P`.
    fn add<P>(&mut self)
    where
        P: Protocol<Id = Self::Id> + crate::Erasable + Sync,
        P::Message: Serialize + DeserializeOwned + Sync;
}
