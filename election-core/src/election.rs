//! A protocol, a network and ids that have been found to fit together.

use alloc::vec::Vec;

use crate::driver::Node;
use crate::terms::Terms;
use crate::{Candidates, Facts, Links, Local, Network, Protocol, Refusal, Settings, Unmet};

/// The protocol `P` on one network with one assignment of ids, its restrictions checked.
///
/// Drivers of whole networks take nothing else, so none can skip the check.
#[derive(Clone)]
pub struct Election<'a, P: Protocol> {
    terms: Terms<'a>,
    ids: Vec<P::Id>,
}

impl<'a, P: Protocol> Election<'a, P> {
    /// An election with default [`Settings`]. `ids` are in node order.
    pub fn new(network: &'a dyn Network, ids: impl Into<Vec<P::Id>>) -> Result<Self, Refusal> {
        Self::with_settings(network, ids, Settings::default())
    }

    /// An election with the given settings. `ids` are in node order.
    pub fn with_settings(
        network: &'a dyn Network,
        ids: impl Into<Vec<P::Id>>,
        settings: Settings,
    ) -> Result<Self, Refusal> {
        let ids = ids.into();
        Ok(Self { terms: Terms::new(&P::DESCRIPTION, network, &ids, settings)?, ids })
    }

    /// Moves the same ids to other nodes, by swapping those of each pair of nodes in turn.
    /// That is cheaper than a new election. After an error, rearrange again before running.
    pub fn rearrange(
        &mut self,
        swaps: impl IntoIterator<Item = (usize, usize)>,
    ) -> Result<(), Refusal> {
        swaps.into_iter().for_each(|(a, b)| self.ids.swap(a, b));
        self.terms.settle(&self.ids)
    }

    fn facts(&self, initiators: usize) -> Facts<'_> {
        self.terms.facts(&self.ids, initiators as u64)
    }

    /// The network.
    pub fn network(&self) -> &'a dyn Network {
        self.terms.network
    }

    /// The ids, in node order.
    pub fn ids(&self) -> &[P::Id] {
        &self.ids
    }

    /// Whether links keep order.
    pub fn links(&self) -> Links {
        self.terms.settings.links
    }

    /// Who stands for election.
    pub fn candidates(&self) -> Candidates {
        self.terms.settings.candidates
    }

    /// The settings in effect, with a value for every parameter.
    pub fn settings(&self) -> Settings {
        self.terms.settings()
    }

    /// The restriction that a forced election does not meet.
    pub fn unmet(&self) -> Option<&Unmet> {
        self.terms.unmet()
    }

    /// The most messages that a run with so many initiators may send. `None` if the protocol has no
    /// worst case, or a restriction is not met.
    pub fn bound(&self, initiators: usize) -> Option<u64> {
        let messages = P::DESCRIPTION.bound.messages.filter(|_| self.unmet().is_none())?;
        Some(messages(&self.facts(initiators)))
    }

    /// How many messages can be under way at once, if the protocol says.
    pub fn most_in_flight(&self) -> Option<u64> {
        P::DESCRIPTION.most_in_flight.map(|messages| messages(&self.facts(self.ids.len())))
    }

    /// The sleeping entity of `node`.
    #[inline]
    pub fn entity(&self, node: usize) -> P {
        P::create(self.local(node))
    }

    #[inline]
    pub(crate) fn local(&self, node: usize) -> Local<'_, P::Id> {
        Local {
            id: self.ids[node].clone(),
            candidates: self.terms.settings.candidates,
            parameters: &self.terms.parameters,
            network: self.terms.network,
            node,
        }
    }

    /// That entity under the model's rules.
    #[inline]
    pub fn node(&self, node: usize) -> Node<P> {
        Node::new(self.entity(node), !P::DESCRIPTION.promise.roles_are_final())
    }
}
