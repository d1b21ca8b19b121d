//! Where an entity's effects go.

use alloc::vec::Vec;
use core::num::NonZeroU32;

use crate::Port;

/// All that a handler can do besides changing its own state.
pub trait Context<M> {
    /// Sends `message` on `port`.
    fn send(&mut self, port: Port, message: M);

    /// A uniformly random number below `bound`. The checker tries every one.
    fn choose(&mut self, bound: NonZeroU32) -> u32;

    /// A context for an inner protocol, whose messages travel inside `wrap`.
    fn wrapping<N>(&mut self, wrap: impl Fn(N) -> M) -> impl Context<N>
    where
        Self: Sized,
    {
        Wrapping { outer: self, wrap }
    }
}

struct Wrapping<'a, C, F> {
    outer: &'a mut C,
    wrap: F,
}

impl<M, N, C: Context<M>, F: Fn(N) -> M> Context<N> for Wrapping<'_, C, F> {
    #[inline(always)]
    fn send(&mut self, port: Port, message: N) {
        self.outer.send(port, (self.wrap)(message));
    }

    fn choose(&mut self, bound: NonZeroU32) -> u32 {
        self.outer.choose(bound)
    }
}

/// A [`Context`] that keeps what was sent until its owner drains it.
#[derive(Debug)]
pub struct Outbox<M, R = fn(NonZeroU32) -> u32> {
    sent: Vec<(Port, M)>,
    random: R,
}

impl<M> Outbox<M> {
    /// An outbox for a protocol that flips no coins. It panics if asked for one.
    pub fn deterministic() -> Self {
        Self::new(|_| panic!("this protocol flips coins: give `Outbox::new` a random source"))
    }
}

impl<M, R: FnMut(NonZeroU32) -> u32> Outbox<M, R> {
    /// An outbox that answers [`Context::choose`] with `random`.
    pub fn new(random: R) -> Self {
        Self { sent: Vec::new(), random }
    }

    /// Takes the messages out, in the order they were sent.
    pub fn drain(&mut self) -> impl Iterator<Item = (Port, M)> {
        self.sent.drain(..)
    }
}

impl<M, R: FnMut(NonZeroU32) -> u32> Context<M> for Outbox<M, R> {
    fn send(&mut self, port: Port, message: M) {
        self.sent.push((port, message));
    }

    fn choose(&mut self, bound: NonZeroU32) -> u32 {
        (self.random)(bound)
    }
}
