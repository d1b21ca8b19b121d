//! What happens to a message between a handler's `send` and its arrival.

use std::num::NonZeroU32;

use election_core::{Context, Message, Port};
use election_topologies::seed::below;

use crate::agenda::Agenda;
use crate::courier::Courier;
use crate::wiring::Address;
use crate::{Action, Recording, Step};

/// A message in flight.
pub(crate) struct Letter<M> {
    pub(crate) to: Address,
    pub(crate) message: M,
}

/// The simulator's [`Context`]: it counts each message, draws its delay and files it.
pub(crate) struct Post<'r, M, A> {
    pub(crate) agenda: A,
    pub(crate) courier: Courier<'r>,
    pub(crate) recording: Option<&'r mut Recording<M>>,
}

impl<M: Message, A: Agenda<Letter<M>>> Post<'_, M, A> {
    /// Where and when the sender's next message on `port` arrives.
    #[inline(always)]
    pub(crate) fn route(&mut self, port: Port) -> Option<(Address, u64)> {
        self.courier.route(port, self.agenda.now(), A::LOCKSTEP)
    }

    /// Gives back spare room, and says how many bytes its messages and steps take when so many
    /// have been `delivered` and so many `held`.
    #[cold]
    pub(crate) fn take_stock(&mut self, delivered: u64, held: usize) -> u64 {
        self.agenda.trim();
        let letters = self.courier.costs.total().saturating_sub(delivered) + held as u64;
        let steps = self.recording.as_ref().map_or(0, |recording| recording.steps.len());
        letters * size_of::<Letter<M>>() as u64 + (steps * size_of::<Step<M>>()) as u64
    }

    /// Notes the sender's next step, if the run is recorded.
    #[inline(always)]
    pub(crate) fn record(&mut self, action: impl FnOnce() -> Action<M>) {
        if let Some(recording) = &mut self.recording {
            std::hint::cold_path();
            let (time, node) = (self.agenda.now(), self.courier.sender as usize);
            recording.steps.push(Step { time, node, action: action() });
        }
    }
}

impl<M: Message, A: Agenda<Letter<M>>> Context<M> for Post<'_, M, A> {
    #[inline(always)]
    fn send(&mut self, port: Port, message: M) {
        let Some((to, arrival)) = self.route(port) else { return };
        self.courier.costs.count(&message);
        self.agenda.bucket(arrival).push(Some(Letter { to, message }));
    }

    fn choose(&mut self, bound: NonZeroU32) -> u32 {
        let coin = below(bound.get().into(), &mut self.courier.rng) as u32;
        if let Some(recording) = &mut self.recording {
            recording.coins.push(coin);
        }
        coin
    }
}
