//! One entity on a transport of the user's own.

use crate::driver::{DeferredPool, Node};
use crate::{Context, Entity, Port, Role, Wake};

/// An entity with the model's rules around it: hand it what arrives, and carry off what it sends.
///
/// The transport must deliver each message exactly once, and in order if the protocol needs FIFO
/// links.
#[derive(Clone, Debug)]
pub struct Process<E: Entity> {
    node: Node<E>,
    pool: DeferredPool<E::Message>,
}

impl<E: Entity> Process<E> {
    /// A process that sleeps until it is started or a message comes.
    pub fn new(entity: E) -> Self {
        Self { node: Node::new(entity, true), pool: DeferredPool::default() }
    }

    /// Makes this node an initiator. Does nothing if it is awake.
    pub fn start(&mut self, cx: &mut impl Context<E::Message>) {
        self.node.wake(Wake::Spontaneous, cx);
    }

    /// Hands over a message. The process keeps it if the entity does not want it yet.
    pub fn deliver(&mut self, port: Port, message: E::Message, cx: &mut impl Context<E::Message>) {
        self.node.deliver(port, message, &mut self.pool, cx, |_, _, _, _| ());
    }

    /// What the entity has decided.
    pub fn role(&self) -> Option<Role<&E::Id>> {
        self.node.role()
    }

    /// Whether it needs no more messages. Some entities go on forwarding after they decide.
    pub fn is_halted(&self) -> bool {
        self.node.is_awake() && self.entity().is_halted()
    }

    /// The state machine inside.
    pub fn entity(&self) -> &E {
        self.node.entity()
    }
}
