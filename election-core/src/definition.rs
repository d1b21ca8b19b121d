//! A protocol as a value.

use alloc::rc::Rc;
use core::{fmt::Debug, hash::Hash, marker::PhantomData};

use crate::{Description, Entity, Local, Message, Protocol};

/// An [`Entity`] whose state is plain data, so that it can be forked and compared.
pub trait State: Entity + Clone + Eq + Hash + Debug {}

impl<E: Entity + Clone + Eq + Hash + Debug> State for E {}

/// A protocol as a value: its description, and a way to make each node's entity.
///
/// Every tool works from this. A [`Protocol`] type is the usual way to get one, through [`Typed`].
/// Implement it yourself for a protocol that is known only at run time.
pub trait Definition {
    /// What runs at each node.
    type Entity: State;

    /// Its names, restrictions and bound.
    fn description(&self) -> &'static Description;

    /// The sleeping entity of one node.
    fn create(&self, local: Local<'_, <Self::Entity as Entity>::Id>) -> Self::Entity;

    /// The same, in place of an old `entity`. Behind a trait object that is faster than a return value.
    fn recreate(&self, local: Local<'_, <Self::Entity as Entity>::Id>, entity: &mut Self::Entity) {
        *entity = self.create(local);
    }

    /// Names for the kinds of message that decide the election.
    fn kinds(&self) -> &'static [&'static str] {
        <Self::Entity as Entity>::Message::KINDS
    }

    /// Roughly how much memory its parts take.
    fn footprint(&self) -> Footprint {
        let message = size_of::<<Self::Entity as Entity>::Message>() as u64;
        Footprint { entity: size_of::<Self::Entity>() as u64, message }
    }
}

/// The bytes that a protocol's parts take, for estimates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Footprint {
    /// One entity.
    pub entity: u64,
    /// One message.
    pub message: u64,
}

/// The [`Definition`] of the protocol `P`.
pub struct Typed<P>(pub(crate) PhantomData<fn() -> P>);

impl<P> Default for Typed<P> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<P: Protocol> Definition for Typed<P> {
    type Entity = P;

    fn description(&self) -> &'static Description {
        &P::DESCRIPTION
    }

    fn create(&self, local: Local<'_, P::Id>) -> P {
        P::create(local)
    }
}

/// A definition behind a pointer is one too.
macro_rules! pointers {
    ($($pointer:ty),*) => {$(
        impl<D: Definition + ?Sized> Definition for $pointer {
            type Entity = D::Entity;

            fn description(&self) -> &'static Description {
                D::description(self)
            }

            fn create(&self, local: Local<'_, <D::Entity as Entity>::Id>) -> D::Entity {
                D::create(self, local)
            }

            fn recreate(&self, local: Local<'_, <D::Entity as Entity>::Id>, entity: &mut D::Entity) {
                D::recreate(self, local, entity);
            }

            fn kinds(&self) -> &'static [&'static str] {
                D::kinds(self)
            }

            fn footprint(&self) -> Footprint {
                D::footprint(self)
            }
        }
    )*};
}

pointers!(&D, Rc<D>);
