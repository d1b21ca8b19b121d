//! The model's rules for one node: waking, holding messages, and dropping late ones.

use crate::shelf::{Pile, Shelf};
use crate::{Context, Entity, Port, Role, Wake};

/// An entity under the model's rules. Every driver reaches its entities through this.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Node<E> {
    entity: E,
    held: Pile,
    awake: bool,
    may_recant: bool,
    recanted: bool,
}

/// What became of a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Offer<M> {
    /// The entity handled it.
    Handled,
    /// The entity had halted.
    Dropped,
    /// The entity does not want it yet.
    Refused(M),
}

impl<M> Offer<M> {
    /// The same outcome, letting a refused message go.
    pub fn without_message(self) -> Offer<()> {
        match self {
            Self::Handled => Offer::Handled,
            Self::Dropped => Offer::Dropped,
            Self::Refused(_) => Offer::Refused(()),
        }
    }
}

impl<E: Entity> Node<E> {
    /// A sleeping node. If it `may_recant`, a change of role is not held against it.
    pub fn new(entity: E, may_recant: bool) -> Self {
        Self { entity, held: Pile::EMPTY, awake: false, may_recant, recanted: false }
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
    pub fn has_recanted(&self) -> bool {
        self.recanted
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

    /// Whether the node, once awake, would handle or drop this message rather than refuse it.
    #[inline]
    pub fn wants(&self, port: Port, message: &E::Message) -> bool {
        self.entity.is_halted() || self.entity.accepts(port, message)
    }

    /// Offers one message, waking the node first. A refused one goes back to the caller.
    #[inline(always)]
    pub fn offer(
        &mut self,
        port: Port,
        message: E::Message,
        cx: &mut impl Context<E::Message>,
    ) -> Offer<E::Message> {
        if !self.awake {
            self.wake_by(port, cx);
        }
        if self.entity.is_halted() {
            return Offer::Dropped;
        }
        if !self.entity.accepts(port, &message) {
            return Offer::Refused(message);
        }
        let decided = self.entity.role().map(Role::cloned);
        self.entity.receive(port, message, cx);
        if decided.is_some() && !self.may_recant {
            self.recanted |= self.entity.role().map(Role::cloned) != decided;
        }
        Offer::Handled
    }

    /// Offers one message and shelves it if it is refused. Then offers the shelved ones that the
    /// node has come to want, oldest first, showing each to `on_release` beforehand.
    #[inline(always)]
    pub fn deliver<C: Context<E::Message>>(
        &mut self,
        port: Port,
        message: E::Message,
        shelf: &mut Shelf<E::Message>,
        cx: &mut C,
        on_release: impl Fn(&mut C, &E, Port, &E::Message),
    ) {
        if self.held == Pile::EMPTY {
            self.offer_or_hold(port, message, shelf, cx);
        } else {
            core::hint::cold_path();
            let phase = self.entity.phase();
            self.offer_or_hold(port, message, shelf, cx);
            if self.has_left(phase) {
                self.release(shelf, cx, on_release);
            }
        }
    }

    #[inline(always)]
    fn offer_or_hold(
        &mut self,
        port: Port,
        message: E::Message,
        shelf: &mut Shelf<E::Message>,
        cx: &mut impl Context<E::Message>,
    ) {
        if let Offer::Refused(message) = self.offer(port, message, cx) {
            *shelf.append(&mut self.held) = Some((port, message));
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
        shelf: &mut Shelf<E::Message>,
        cx: &mut C,
        on_release: impl Fn(&mut C, &E, Port, &E::Message),
    ) {
        let (mut held, mut passed) = (self.held, None);
        while let Some((port, message)) =
            shelf.take(&mut held, &mut passed, |port, message| self.wants(port, message))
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
