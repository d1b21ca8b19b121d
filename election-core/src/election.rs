//! A protocol, a network and ids that have been found to fit together.

use alloc::{rc::Rc, vec::Vec};
use core::ops::{Deref, DerefMut};

use crate::driver::Node;
use crate::{
    Admitted, AnyElection, Definition, Erasable, Erased, Footprint, Network, Protocol, Refusal,
    Settings, State, Typed,
};

/// A protocol whose entities are `E`, on one network with one assignment of ids, its restrictions
/// checked. It dereferences to all that does not depend on `E`.
///
/// Drivers of whole networks take nothing else, so none can skip the check.
#[derive(Clone)]
pub struct Election<'a, E: State> {
    definition: Rc<dyn Definition<Entity = E> + 'a>,
    admitted: Admitted<'a, E::Id>,
}

impl<'a, P: Protocol + 'a> Election<'a, P> {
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
        Self::of(Typed::default(), network, ids.into(), settings)
    }
}

impl<'a, E: State> Election<'a, E> {
    /// An election of the protocol with this `definition`. `ids` are in node order.
    pub fn of(
        definition: impl Definition<Entity = E> + 'a,
        network: &'a dyn Network,
        ids: Vec<E::Id>,
        settings: Settings,
    ) -> Result<Self, Refusal> {
        let admitted = definition.description().admit(network, ids, settings)?;
        Ok(Self { definition: Rc::new(definition), admitted })
    }

    /// The same election, with the protocol's types erased.
    pub fn erased(&self) -> AnyElection<'a, E::Id>
    where
        E: Erasable,
    {
        let definition = Rc::new(Erased(Rc::clone(&self.definition)));
        Election { definition, admitted: self.admitted.clone() }
    }

    /// The protocol's [kinds of message](Definition::kinds).
    pub fn kinds(&self) -> &'static [&'static str] {
        self.definition.kinds()
    }

    /// The protocol's [`Footprint`].
    pub fn footprint(&self) -> Footprint {
        self.definition.footprint()
    }

    /// The sleeping entity of `node`.
    #[inline]
    pub fn entity(&self, node: usize) -> E {
        self.definition.create(self.local(node))
    }

    /// That entity under the model's rules.
    #[inline]
    pub fn node(&self, node: usize) -> Node<E> {
        Node::new(self.entity(node), !self.description().promise.roles_are_final())
    }

    /// Makes each of `nodes`, which are in node order, what [`node`](Self::node) would give.
    #[inline]
    pub fn reset<'n>(&self, nodes: impl Iterator<Item = &'n mut Node<E>>)
    where
        E: 'n,
    {
        let definition = &*self.definition;
        for (index, node) in nodes.enumerate() {
            node.reset(|entity| definition.recreate(self.local(index), entity));
        }
    }
}

impl<'a, E: State> Deref for Election<'a, E> {
    type Target = Admitted<'a, E::Id>;

    fn deref(&self) -> &Self::Target {
        &self.admitted
    }
}

impl<E: State> DerefMut for Election<'_, E> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.admitted
    }
}
