//! What happens to a message between a handler's `send` and its arrival.

use std::num::NonZeroU32;

use election_core::{Context, End, Message, Port};
use election_topologies::seed::{Rng, below};

use crate::agenda::Agenda;
use crate::delays::Pace;
use crate::faults::Saboteur;
use crate::prefetch::Region;
use crate::wiring::{Address, Span, Wiring};
use crate::{Action, Costs, Recording, Step};

/// A message in flight.
pub(crate) struct Letter<M> {
    pub(crate) to: Address,
    pub(crate) message: M,
}

/// The simulator's [`Context`]: it counts each message, draws its delay and files it.
pub(crate) struct Post<'r, M, A> {
    pub(crate) agenda: A,
    pub(crate) wiring: Wiring<'r>,
    /// The node whose handler runs, and its wires.
    pub(crate) sender: u32,
    pub(crate) span: Span,
    /// On a large network, where a receiver's state lies and, if degrees are even, its wires.
    pub(crate) hints: Option<[Region; 2]>,
    pub(crate) pace: Pace,
    pub(crate) fifo: bool,
    pub(crate) rng: Rng,
    pub(crate) costs: Costs,
    /// The first port that was sent on and leads nowhere.
    pub(crate) dead_end: Option<End>,
    pub(crate) saboteur: Option<Box<Saboteur>>,
    pub(crate) recording: Option<&'r mut Recording<M>>,
}

impl<M: Message, A: Agenda<Letter<M>>> Post<'_, M, A> {
    /// Where and when the sender's next message on `port` arrives.
    #[inline(always)]
    pub(crate) fn route(&mut self, port: Port) -> Option<(Address, u64)> {
        let (from, now) = (End { node: self.sender as usize, port }, self.agenda.now());
        let Some(wire) = self.wiring.wire(from, self.span, now) else {
            self.dead_end.get_or_insert(from);
            return None;
        };
        let (to, mut arrival) = (wire.to, now + 1);
        if !A::LOCKSTEP {
            let ends = || [from, to.end()];
            arrival = wire.busy_until.max(now + self.pace.delay(ends, &mut self.rng));
            wire.busy_until = if self.fifo { arrival } else { 0 };
            self.hints.iter().flatten().for_each(|region| region.prefetch(to.end().node));
        }
        Some((to, arrival))
    }

    /// Notes the sender's next step, if the run is recorded.
    #[inline(always)]
    pub(crate) fn record(&mut self, action: impl FnOnce() -> Action<M>) {
        if let Some(recording) = &mut self.recording {
            std::hint::cold_path();
            recording.steps.push(Step {
                time: self.agenda.now(),
                node: self.sender as usize,
                action: action(),
            });
        }
    }
}

impl<M: Message, A: Agenda<Letter<M>>> Context<M> for Post<'_, M, A> {
    #[inline(always)]
    fn send(&mut self, port: Port, message: M) {
        let Some((to, arrival)) = self.route(port) else { return };
        self.costs.count(&message);
        self.agenda.bucket(arrival).push(Some(Letter { to, message }));
    }

    fn choose(&mut self, bound: NonZeroU32) -> u32 {
        let coin = below(bound.get().into(), &mut self.rng) as u32;
        if let Some(recording) = &mut self.recording {
            recording.coins.push(coin);
        }
        coin
    }
}
