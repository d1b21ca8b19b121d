//! The event loop.

use std::ops::Range;

use election_core::driver::{DeferredPool, Node};
use election_core::{Action, Election, End, Fault, Limit, State, Wake};

use crate::budget::Budget;
use crate::context::{Envelope, SimContext};
use crate::link_layer::LinkLayer;
use crate::prefetch::prefetch;
use crate::queue::EventQueue;
use crate::schedule::{Driven, Ending, Impulse, drive};
use crate::wiring::Span;
use crate::{Observer, Start};

/// How many deliveries ahead a node is prefetched. Its wires follow when it is half as near.
const LOOKAHEAD: usize = 16;

/// A node beside its span of wires, so that one cache miss brings both.
pub(crate) struct NodeSlot<E> {
    pub(crate) node: Node<E>,
    pub(crate) span: Span,
}

/// A run that is about to begin.
pub(crate) struct RunSetup<'r, E: State> {
    pub(crate) election: &'r Election<'r, E>,
    pub(crate) slots: &'r mut [NodeSlot<E>],
    pub(crate) deferred: &'r mut DeferredPool<E::Message>,
    /// The messages that a typed prefix has left under way.
    pub(crate) waiting: &'r [(End, E::Message)],
    pub(crate) budget: Budget<'r>,
    pub(crate) impulses: Option<&'r [(Start, Impulse)]>,
}

/// A run in progress.
struct Run<'r, 'c, E: State, A> {
    setup: RunSetup<'r, E>,
    cx: SimContext<'c, E::Message, A>,
}

impl<E: State> RunSetup<'_, E> {
    /// Runs to the end on a queue, which is `kept` for the next run.
    #[inline(never)]
    pub(crate) fn run<'c, A: EventQueue<Envelope<E::Message>>>(
        self,
        kept: &mut Option<A>,
        link_layer: LinkLayer<'c>,
        observer: Option<&'c mut dyn Observer<E::Message>>,
    ) -> (Ending, LinkLayer<'c>) {
        let (queue, impulses) = (kept.take().unwrap_or_default(), self.impulses);
        let mut run = Run { setup: self, cx: SimContext { queue, link_layer, observer } };
        run.cx.queue.reset(run.cx.link_layer.time);
        for (end, message) in run.setup.waiting {
            resend(run.setup.slots, &mut run.cx, *end, message.clone());
        }
        let ending = drive(&mut run, impulses);
        if ending.is_err() {
            run.cx.link_layer.time = run.cx.queue.now();
        }
        *kept = Some(run.cx.queue);
        (ending, run.cx.link_layer)
    }
}

impl<E: State, A: EventQueue<Envelope<E::Message>>> Driven for Run<'_, '_, E, A> {
    fn nodes(&self) -> usize {
        self.setup.slots.len()
    }

    fn wake(&mut self, nodes: Range<usize>) {
        let Self { setup: RunSetup { election, slots, .. }, cx } = self;
        for node in nodes {
            let (slot, link_layer) = (&mut slots[node], &mut cx.link_layer);
            if slot.node.is_awake() || link_layer.has_crashed(node) {
                continue;
            }
            (link_layer.sender, link_layer.span) = (node as u32, slot.span);
            link_layer.time = cx.queue.now();
            election.note_initiator(&mut link_layer.tally.initiators, node);
            cx.record(|| Action::Wake);
            slot.node.wake(Wake::Spontaneous, cx);
            cx.link_layer.tally.messages.weigh(slot.node.entity());
        }
    }

    fn crash(&mut self, node: usize) {
        if self.cx.link_layer.crash(node, self.cx.queue.now()) {
            self.cx.record(|| Action::Crash);
        }
    }

    fn advance(&mut self, time: Option<u64>) -> Result<(), Limit> {
        let Self { setup: RunSetup { slots, deferred, budget, .. }, cx } = self;
        let (limit, before) = (time.unwrap_or(u64::MAX), budget.used);
        if limit <= cx.queue.now() {
            return Ok(());
        }
        let ending = Self::deliver(slots, deferred, cx, budget, limit);
        if budget.used > before {
            cx.link_layer.time = cx.queue.now();
        }
        if let (Ok(()), Some(time)) = (ending, time) {
            cx.queue.skip_to(time);
        }
        ending
    }
}

impl<E: State, A: EventQueue<Envelope<E::Message>>> Run<'_, '_, E, A> {
    /// The hot loop: delivers every message that arrives before `limit`.
    /// Separate arguments tell the compiler that they do not overlap.
    #[inline(never)]
    fn deliver(
        slots: &mut [NodeSlot<E>],
        deferred: &mut DeferredPool<E::Message>,
        cx: &mut SimContext<'_, E::Message, A>,
        budget: &mut Budget<'_>,
        limit: u64,
    ) -> Result<(), Limit> {
        let plain = cx.link_layer.hints.is_none()
            && cx.observer.is_none()
            && cx.link_layer.injector.is_none();
        // How many deliveries the budget has reserved. A run that is not `plain` reserves one at a time,
        // so that the branch below can observe it, inject a fault or prefetch.
        let mut reserved = 0;
        while let Some(Envelope { to, message }) = cx.queue.pop(limit) {
            let to = to.end();
            cx.link_layer.sender = to.node as u32;
            if reserved == 0 {
                std::hint::cold_path();
                let wanted = if plain { u64::MAX } else { 1 };
                reserved = budget.take(wanted, |delivered, message_bytes| {
                    cx.trim_and_measure(delivered, deferred.peak(), message_bytes)
                        + stored_bytes(slots)
                })?;
                if cx.link_layer.injector.is_some() && is_lost(slots, cx, to, message.clone()) {
                    reserved -= 1;
                    continue;
                }
                cx.record(|| Action::Offer(to.port, message.clone()));
                look_ahead(slots, cx);
            }
            reserved -= 1;
            let slot = &mut slots[to.node];
            cx.link_layer.span = slot.span;
            slot.node.deliver(to.port, message, deferred, cx, |cx, entity, port, message| {
                cx.link_layer.tally.messages.weigh(entity);
                cx.record(|| Action::Offer(port, message.clone()));
            });
            cx.link_layer.tally.messages.weigh(slot.node.entity());
        }
        budget.used -= reserved;
        Ok(())
    }
}

/// Applies any fault to a `message` that arrives at `end`, and says whether it is lost.
#[cold]
fn is_lost<E: State, A: EventQueue<Envelope<E::Message>>>(
    slots: &[NodeSlot<E>],
    cx: &mut SimContext<'_, E::Message, A>,
    end: End,
    message: E::Message,
) -> bool {
    let LinkLayer { injector, tally, .. } = &mut cx.link_layer;
    let fault = injector.as_mut().and_then(|it| it.strike(cx.queue.now(), end, &mut tally.faults));
    match fault {
        Some(Fault::Lost) => cx.record(|| Action::Lose(end.port, message)),
        Some(Fault::Duplicated) => {
            cx.record(|| Action::Duplicate(end.port, message.clone()));
            let arrival = resend(slots, cx, end, message);
            cx.link_layer
                .injector
                .iter_mut()
                .for_each(|injector| injector.expect_copy(arrival, end));
            cx.link_layer.sender = end.node as u32;
        }
        Some(Fault::Crashed) | None => {}
    }
    fault == Some(Fault::Lost)
}

/// Puts a message that is counted already on the link to `end`, and says when it arrives.
#[cold]
fn resend<E: State, A: EventQueue<Envelope<E::Message>>>(
    slots: &[NodeSlot<E>],
    cx: &mut SimContext<'_, E::Message, A>,
    end: End,
    message: E::Message,
) -> u64 {
    let from = cx.link_layer.wiring.network.peer(end);
    (cx.link_layer.sender, cx.link_layer.span) = (from.node as u32, slots[from.node].span);
    let (to, arrival) = cx.route(from.port).expect("the message came by this link");
    cx.queue.bucket(arrival).push(Some(Envelope { to, message }));
    arrival
}

/// Roughly what the nodes that count their memory hold in all, judged from a thousand of them.
#[inline(always)]
fn stored_bytes<E: State>(slots: &[NodeSlot<E>]) -> u64 {
    let stride = slots.len() / 1000 + 1;
    let memory = |sample: usize| slots.get(sample * stride)?.node.entity().memory();
    let bits = (0..1000).filter_map(memory).map(|size| size.in_bits(8 * size_of::<E::Id>() as u64));
    bits.sum::<u64>() / 8 * stride as u64
}

/// Prefetches what the deliveries to come in this tick will need.
#[inline(always)]
fn look_ahead<E, M, A: EventQueue<Envelope<M>>>(slots: &[NodeSlot<E>], cx: &SimContext<'_, M, A>) {
    let wiring = &cx.link_layer.wiring;
    if let Some(envelope) = cx.queue.peek(LOOKAHEAD) {
        prefetch(slots, envelope.to.end().node);
    }
    if let Some(envelope) = cx.queue.peek(LOOKAHEAD / 2) {
        let to = envelope.to.end();
        wiring.prefetch(to, slots[to.node].span);
    }
}
