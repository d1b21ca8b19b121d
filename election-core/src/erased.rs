//! Any protocol behind one type.
//!
//! Code that is generic over the protocol is compiled again for each one. That pays only in the
//! simulator's event loop. Every other tool takes an [`AnyEntity`], and is compiled once.

use alloc::boxed::Box;
use core::any::Any;
use core::fmt::{self, Debug};
use core::hash::{Hash, Hasher};
use core::marker::PhantomData;
use core::num::NonZeroU32;

use crate::{
    Context, Definition, Description, Election, Entity, Footprint, Id, Kind, LinkState, Local,
    Message, Port, Protocol, Role, Size, State, Typed, Wake,
};

/// An entity whose type can be erased: it borrows nothing, and can go to another thread.
pub trait Erasable:
    State<Id: Send + Sync + 'static, Message: Send + 'static> + Send + 'static
{
}

impl<E: State<Id: Send + Sync + 'static, Message: Send + 'static> + Send + 'static> Erasable for E {}

/// The entity of any protocol whose ids are `I`.
pub struct AnyEntity<I>(Box<dyn DynEntity<I>>);

/// The message of any protocol.
pub struct AnyMessage(Box<dyn DynMessage>);

/// The definition of any protocol whose ids are `I`.
pub type AnyDefinition<'a, I> = dyn Definition<Entity = AnyEntity<I>> + Sync + 'a;

/// An election of any protocol whose ids are `I`.
pub type AnyElection<'a, I> = Election<'a, AnyEntity<I>>;

/// The definition `D`, with the types of its entities and messages erased.
pub struct Erased<D>(pub D);

/// The definition of the protocol `P`, with its types erased.
pub fn erased<P: Protocol + Erasable>() -> &'static AnyDefinition<'static, P::Id> {
    const { &Erased(Typed::<P>(PhantomData)) }
}

impl<D: Definition<Entity: Erasable>> Definition for Erased<D> {
    type Entity = AnyEntity<<D::Entity as Entity>::Id>;

    fn description(&self) -> &'static Description {
        self.0.description()
    }

    fn create(&self, local: Local<'_, <D::Entity as Entity>::Id>) -> Self::Entity {
        AnyEntity::new(self.0.create(local))
    }

    fn kinds(&self) -> &'static [&'static str] {
        self.0.kinds()
    }

    fn footprint(&self) -> Footprint {
        /// A pointer, and the allocator's own share.
        const BOX: u64 = 40;
        let Footprint { entity, message } = self.0.footprint();
        Footprint { entity: entity + BOX, message: message + BOX }
    }
}

impl<I> AnyEntity<I> {
    /// Erases the type of `entity`.
    pub fn new(entity: impl Erasable<Id = I>) -> Self {
        Self(Box::new(entity))
    }
}

impl AnyMessage {
    /// Erases the type of `message`.
    pub fn new(message: impl Message + Send + 'static) -> Self {
        Self(Box::new(message))
    }

    /// The message inside.
    ///
    /// # Panics
    /// Unless it is an `M`.
    pub fn get<M: 'static>(&self) -> &M {
        (&*self.0 as &dyn Any).downcast_ref().expect("a message of this protocol")
    }

    fn take<M: 'static>(self) -> M {
        *(self.0 as Box<dyn Any>).downcast().expect("a message of this protocol")
    }
}

/// `Eq` and `Hash`, in a form that a trait object can have.
trait Value: Any + Debug + Send {
    fn equals(&self, other: &dyn Any) -> bool;
    fn feed(&self, hasher: &mut dyn Hasher);
}

impl<T: Any + Debug + Send + Eq + Hash> Value for T {
    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }

    fn feed(&self, mut hasher: &mut dyn Hasher) {
        self.hash(&mut hasher);
    }
}

/// Gives an erased type the standard traits of the one inside.
macro_rules! like_its_content {
    ($erased:ty $(, $id:ident)?) => {
        impl$(<$id: 'static>)? Clone for $erased {
            fn clone(&self) -> Self {
                self.0.copy()
            }
        }

        impl$(<$id: 'static>)? PartialEq for $erased {
            fn eq(&self, other: &Self) -> bool {
                (*self.0).equals(&*other.0)
            }
        }

        impl$(<$id: 'static>)? Eq for $erased {}

        impl$(<$id: 'static>)? Hash for $erased {
            fn hash<H: Hasher>(&self, hasher: &mut H) {
                (*self.0).feed(hasher);
            }
        }

        impl$(<$id: 'static>)? Debug for $erased {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    };
}

like_its_content!(AnyEntity<I>, I);
like_its_content!(AnyMessage);

trait DynMessage: Value {
    fn copy(&self) -> AnyMessage;
    fn dyn_kind(&self) -> Kind;
    fn dyn_size(&self) -> Size;
    fn dyn_brief(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result;
}

impl<M: Message + Send + 'static> DynMessage for M {
    fn copy(&self) -> AnyMessage {
        AnyMessage::new(self.clone())
    }

    fn dyn_kind(&self) -> Kind {
        self.kind()
    }

    fn dyn_size(&self) -> Size {
        self.size()
    }

    fn dyn_brief(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.brief(f)
    }
}

impl Message for AnyMessage {
    /// They are in the [`Definition`].
    const KINDS: &'static [&'static str] = &[];

    fn kind(&self) -> Kind {
        self.0.dyn_kind()
    }

    fn size(&self) -> Size {
        self.0.dyn_size()
    }

    fn brief(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.dyn_brief(f)
    }
}

/// Writes the erased form of [`Entity`]. The methods that are listed pass through it unchanged.
macro_rules! erase_entity {
    ($(fn $query:ident($($name:ident: $type:ty),*) -> $answer:ty;)*) => {
        trait DynEntity<I>: Value {
            fn copy(&self) -> AnyEntity<I>;
            fn wake(&mut self, cause: Wake, cx: &mut dyn Context<AnyMessage>);
            fn receive(&mut self, port: Port, message: AnyMessage, cx: &mut dyn Context<AnyMessage>);
            fn accepts(&self, port: Port, message: &AnyMessage) -> bool;
            $(fn $query(&self, $($name: $type),*) -> $answer;)*
        }

        impl<I, E: Erasable<Id = I>> DynEntity<I> for E {
            fn copy(&self) -> AnyEntity<I> {
                AnyEntity::new(self.clone())
            }

            fn wake(&mut self, cause: Wake, cx: &mut dyn Context<AnyMessage>) {
                Entity::wake(self, cause, &mut Erasing(cx));
            }

            fn receive(&mut self, port: Port, message: AnyMessage, cx: &mut dyn Context<AnyMessage>) {
                Entity::receive(self, port, message.take(), &mut Erasing(cx));
            }

            fn accepts(&self, port: Port, message: &AnyMessage) -> bool {
                Entity::accepts(self, port, message.get())
            }

            $(fn $query(&self, $($name: $type),*) -> $answer {
                Entity::$query(self, $($name),*)
            })*
        }

        impl<I: Id + 'static> Entity for AnyEntity<I> {
            type Id = I;
            type Message = AnyMessage;

            fn wake(&mut self, cause: Wake, cx: &mut impl Context<AnyMessage>) {
                self.0.wake(cause, cx);
            }

            fn receive(&mut self, port: Port, message: AnyMessage, cx: &mut impl Context<AnyMessage>) {
                self.0.receive(port, message, cx);
            }

            fn accepts(&self, port: Port, message: &AnyMessage) -> bool {
                self.0.accepts(port, message)
            }

            $(fn $query(&self, $($name: $type),*) -> $answer {
                self.0.$query($($name),*)
            })*
        }
    };
}

erase_entity! {
    fn role() -> Option<Role<&I>>;
    fn phase() -> Option<u64>;
    fn is_halted() -> bool;
    fn parent() -> Option<Port>;
    fn link(port: Port) -> Option<LinkState>;
    fn state_name() -> Option<&'static str>;
    fn memory() -> Option<Size>;
    fn random_rank() -> Option<u64>;
}

/// A context that erases the type of what is sent.
struct Erasing<'a>(&'a mut dyn Context<AnyMessage>);

impl<M: Message + Send + 'static> Context<M> for Erasing<'_> {
    #[inline(never)]
    fn send(&mut self, port: Port, message: M) {
        self.0.send(port, AnyMessage::new(message));
    }

    fn choose(&mut self, bound: NonZeroU32) -> u32 {
        self.0.choose(bound)
    }
}
