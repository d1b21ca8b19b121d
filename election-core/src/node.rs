//! The model's rules for one node: waking, holding messages, and dropping late ones.

use crate::deferred::{DeferredPool, DeferredQueue};
use crate::{Context, Entity, Port, Role, Wake, panics};

/// An entity under the model's rules. Every driver reaches its entities through this.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Node<E> {
    entity: E,
    held: DeferredQueue,
    awake: bool,
    may_change_role: bool,
    changed_decision: bool,
}

/// What makes a node take a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Input<M> {
    /// It wakes by itself.
    Wake,
    /// It is offered a message on this port.
    Message(Port, M),
}

/// What became of a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Delivery<M> {
    /// The entity handled it.
    Handled,
    /// The entity had halted.
    Dropped,
    /// The entity does not want it yet.
    Deferred(M),
}

impl<M> Delivery<M> {
    /// The same outcome, letting a deferred message go.
    pub fn without_message(self) -> Delivery<()> {
        match self {
            Self::Handled => Delivery::Handled,
            Self::Dropped => Delivery::Dropped,
            Self::Deferred(_) => Delivery::Deferred(()),
        }
    }
}

impl<E: Entity> Node<E> {
    /// A sleeping node. If it `may_change_role`, a change of role is not held against it.
    pub fn new(entity: E, may_change_role: bool) -> Self {
        Self {
            entity,
            held: DeferredQueue::EMPTY,
            awake: false,
            may_change_role,
            changed_decision: false,
        }
    }

    /// Puts it back to sleep, with an entity that `recreate` has made new.
    #[inline]
    pub(crate) fn reset(&mut self, recreate: impl FnOnce(&mut E)) {
        recreate(&mut self.entity);
        (self.held, self.awake, self.changed_decision) = (DeferredQueue::EMPTY, false, false);
    }

    /// The state machine inside.
    pub fn entity(&self) -> &E {
        &self.entity
    }

    /// Whether it has woken.
    pub fn is_awake(&self) -> bool {
        self.awake
    }

    /// What it has decided. A sleeper has decided nothing.
    pub fn role(&self) -> Option<Role<&E::Id>> {
        self.entity.role().filter(|_| self.awake)
    }

    /// Whether it ever went back on a role that should have been final.
    pub fn has_changed_decision(&self) -> bool {
        self.changed_decision
    }

    /// Its [`phase`](Entity::phase), if it has one and is neither asleep nor halted.
    pub fn phase(&self) -> Option<u64> {
        (self.awake && !self.entity.is_halted()).then(|| self.entity.phase())?
    }

    /// Wakes the node unless it is awake, and says whether it did.
    #[inline]
    pub fn wake(&mut self, cause: Wake, cx: &mut impl Context<E::Message>) -> bool {
        let asleep = !core::mem::replace(&mut self.awake, true);
        if asleep {
            self.entity.wake(cause, cx);
        }
        asleep
    }

    /// Takes a step, and says what became of its message if it has one.
    pub fn step(
        &mut self,
        input: Input<E::Message>,
        cx: &mut impl Context<E::Message>,
    ) -> Option<Delivery<()>> {
        match input {
            Input::Wake => {
                self.wake(Wake::Spontaneous, cx);
                None
            }
            Input::Message(port, message) => Some(self.offer(port, message, cx).without_message()),
        }
    }

    /// Whether offering this message would do anything: wake the node, or be handled or dropped. If
    /// asking panics, so will the offer.
    pub fn reacts_to(&self, port: Port, message: &E::Message) -> bool {
        !self.awake || panics::catch(|| self.wants(port, message)).unwrap_or(true)
    }

    /// The first of the `waiting` messages about which the node has changed its mind, although it is
    /// in the [phase](Entity::phase) that it was in `before`. That breaks its promise.
    pub fn breaks_phase<'m>(
        &self,
        before: &Self,
        waiting: impl IntoIterator<Item = (Port, &'m E::Message)>,
    ) -> Option<Port>
    where
        E::Message: 'm,
    {
        self.phase().filter(|&phase| before.phase() == Some(phase))?;
        let differs = |&(port, it): &_| before.reacts_to(port, it) != self.reacts_to(port, it);
        waiting.into_iter().find(differs).map(|(port, _)| port)
    }

    /// Whether the node, once awake, would handle or drop this message rather than defer it.
    #[inline]
    pub fn wants(&self, port: Port, message: &E::Message) -> bool {
        self.entity.is_halted() || self.entity.accepts(port, message)
    }

    /// Offers one message, waking the node first. A deferred one goes back to the caller.
    #[inline(always)]
    pub fn offer(
        &mut self,
        port: Port,
        message: E::Message,
        cx: &mut impl Context<E::Message>,
    ) -> Delivery<E::Message> {
        if !self.awake {
            self.wake_by(port, cx);
        }
        if self.entity.is_halted() {
            return Delivery::Dropped;
        }
        if !self.entity.accepts(port, &message) {
            return Delivery::Deferred(message);
        }
        let decided = self.entity.role().map(Role::cloned);
        self.entity.receive(port, message, cx);
        if decided.is_some() && !self.may_change_role {
            self.changed_decision |= self.entity.role().map(Role::cloned) != decided;
        }
        Delivery::Handled
    }

    /// Offers one message, and keeps it if it is deferred. Then offers the deferred ones that the
    /// node has come to want, oldest first, showing each to `on_release` beforehand.
    #[inline(always)]
    pub fn deliver<C: Context<E::Message>>(
        &mut self,
        port: Port,
        message: E::Message,
        pool: &mut DeferredPool<E::Message>,
        cx: &mut C,
        on_release: impl Fn(&mut C, &E, Port, &E::Message),
    ) {
        if self.held == DeferredQueue::EMPTY {
            self.offer_or_hold(port, message, pool, cx);
        } else {
            core::hint::cold_path();
            let phase = self.entity.phase();
            self.offer_or_hold(port, message, pool, cx);
            if self.has_left(phase) {
                self.release(pool, cx, on_release);
            }
        }
    }

    #[inline(always)]
    fn offer_or_hold(
        &mut self,
        port: Port,
        message: E::Message,
        pool: &mut DeferredPool<E::Message>,
        cx: &mut impl Context<E::Message>,
    ) {
        if let Delivery::Deferred(message) = self.offer(port, message, cx) {
            *pool.append(&mut self.held) = Some((port, message));
        }
    }

    #[cold]
    fn wake_by(&mut self, port: Port, cx: &mut impl Context<E::Message>) {
        self.wake(Wake::By(port), cx);
    }

    /// Whether messages that were refused in `phase` may be wanted now.
    fn has_left(&self, phase: Option<u64>) -> bool {
        phase.is_none() || phase != self.entity.phase() || self.entity.is_halted()
    }

    #[inline(never)]
    fn release<C: Context<E::Message>>(
        &mut self,
        pool: &mut DeferredPool<E::Message>,
        cx: &mut C,
        on_release: impl Fn(&mut C, &E, Port, &E::Message),
    ) {
        let (mut held, mut passed) = (self.held, None);
        while let Some((port, message)) =
            pool.take(&mut held, &mut passed, |port, message| self.wants(port, message))
        {
            on_release(cx, &self.entity, port, &message);
            let phase = self.entity.phase();
            self.offer(port, message, cx);
            if self.has_left(phase) {
                passed = None;
            }
        }
        self.held = held;
    }
}
