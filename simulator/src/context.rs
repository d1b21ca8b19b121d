//! What happens to a message between a handler's `send` and its arrival.

use std::num::NonZeroU32;

use election_core::{Action, Context, Message, Port, Step};
use election_topologies::seed::below;

use crate::Observer;
use crate::link_layer::LinkLayer;
use crate::queue::EventQueue;
use crate::wiring::Address;

/// A message in flight.
pub(crate) struct Envelope<M> {
    pub(crate) to: Address,
    pub(crate) message: M,
}

/// The simulator's [`Context`]: it counts each message, draws its delay and queues it.
pub(crate) struct SimContext<'r, M, A> {
    pub(crate) queue: A,
    pub(crate) link_layer: LinkLayer<'r>,
    pub(crate) observer: Option<&'r mut dyn Observer<M>>,
}

impl<M: Message, A: EventQueue<Envelope<M>>> SimContext<'_, M, A> {
    /// Where and when the sender's next message on `port` arrives.
    #[inline(always)]
    pub(crate) fn route(&mut self, port: Port) -> Option<(Address, u64)> {
        self.link_layer.route(port, self.queue.now(), A::LOCKSTEP)
    }

    /// Frees the queue's spare capacity, and estimates the bytes that the messages and the observer
    /// hold. `held` is the most messages that nodes have deferred at once.
    #[cold]
    pub(crate) fn trim_and_measure(
        &mut self,
        delivered: u64,
        held: usize,
        message_bytes: u64,
    ) -> u64 {
        self.queue.trim();
        let envelopes =
            self.link_layer.tally.messages.total().saturating_sub(delivered) + held as u64;
        let observed = self.observer.as_ref().map_or(0, |observer| observer.bytes());
        envelopes * (size_of::<Address>() as u64 + message_bytes) + observed
    }

    /// Notes the sender's next step, if the run is observed.
    #[inline(always)]
    pub(crate) fn record(&mut self, action: impl FnOnce() -> Action<M>) {
        if let Some(observer) = &mut self.observer {
            std::hint::cold_path();
            let (time, node) = (self.queue.now(), self.link_layer.sender as usize);
            observer.step(time, Step { node, action: action() });
        }
    }
}

impl<M: Message, A: EventQueue<Envelope<M>>> Context<M> for SimContext<'_, M, A> {
    #[inline(always)]
    fn send(&mut self, port: Port, message: M) {
        let Some((to, arrival)) = self.route(port) else { return };
        self.link_layer.tally.messages.count(&message);
        self.queue.bucket(arrival).push(Some(Envelope { to, message }));
    }

    fn choose(&mut self, bound: NonZeroU32) -> u32 {
        let coin = below(bound.get().into(), &mut self.link_layer.rng) as u32;
        self.observer.iter_mut().for_each(|observer| observer.coin(coin));
        coin
    }
}
