//! The event loop.

use std::ops::Range;

use election_core::driver::{Node, Shelf};
use election_core::{Election, End, Limit, Protocol, Wake};

use crate::agenda::Agenda;
use crate::courier::Courier;
use crate::meter::Meter;
use crate::post::{Letter, Post};
use crate::prefetch::prefetch;
use crate::schedule::{Driven, Ending, Impulse, drive};
use crate::wiring::Span;
use crate::{Action, Fault, Recording, Start};

/// How many deliveries ahead a node is prefetched. Its wires follow when it is half as near.
const LOOKAHEAD: usize = 16;

/// A node beside its span of wires, so that one cache miss brings both.
pub(crate) struct Station<P> {
    pub(crate) node: Node<P>,
    pub(crate) span: Span,
}

/// A run that is about to begin.
pub(crate) struct Outset<'r, P: Protocol> {
    pub(crate) election: &'r Election<'r, P>,
    pub(crate) stations: &'r mut [Station<P>],
    pub(crate) shelf: &'r mut Shelf<P::Message>,
    /// The messages that a typed opening has left under way.
    pub(crate) waiting: &'r [(End, P::Message)],
    pub(crate) meter: Meter,
    pub(crate) impulses: Option<&'r [(Start, Impulse)]>,
}

/// A run in progress.
struct Run<'r, 'c, P: Protocol, A> {
    outset: Outset<'r, P>,
    post: Post<'c, P::Message, A>,
}

impl<P: Protocol> Outset<'_, P> {
    /// Runs to the end on an agenda, which is `kept` for the next run.
    #[inline(never)]
    pub(crate) fn run<'c, A: Agenda<Letter<P::Message>>>(
        self,
        kept: &mut Option<A>,
        courier: Courier<'c>,
        recording: Option<&'c mut Recording<P::Message>>,
    ) -> (Ending, Courier<'c>) {
        let (agenda, impulses) = (kept.take().unwrap_or_default(), self.impulses);
        let mut run = Run { outset: self, post: Post { agenda, courier, recording } };
        run.post.agenda.reset(run.post.courier.time);
        for (end, message) in run.outset.waiting {
            resend(run.outset.stations, &mut run.post, *end, message.clone());
        }
        let ending = drive(&mut run, impulses);
        if ending.is_err() {
            run.post.courier.time = run.post.agenda.now();
        }
        *kept = Some(run.post.agenda);
        (ending, run.post.courier)
    }
}

impl<P: Protocol, A: Agenda<Letter<P::Message>>> Driven for Run<'_, '_, P, A> {
    fn nodes(&self) -> usize {
        self.outset.stations.len()
    }

    fn wake(&mut self, nodes: Range<usize>) {
        let Self { outset: Outset { election, stations, .. }, post } = self;
        for node in nodes {
            let (station, courier) = (&mut stations[node], &mut post.courier);
            if station.node.is_awake() || courier.has_crashed(node) {
                continue;
            }
            (courier.sender, courier.span) = (node as u32, station.span);
            courier.time = post.agenda.now();
            election.note_starter(&mut courier.starters, node);
            post.record(|| Action::Wake);
            station.node.wake(Wake::Spontaneous, post);
            post.courier.costs.weigh(station.node.entity());
        }
    }

    fn crash(&mut self, node: usize) {
        if self.post.courier.crash(node, self.post.agenda.now()) {
            self.post.record(|| Action::Crash);
        }
    }

    fn advance(&mut self, time: Option<u64>) -> Result<(), Limit> {
        let Self { outset: Outset { stations, shelf, meter, .. }, post } = self;
        let (limit, before) = (time.unwrap_or(u64::MAX), meter.used);
        if limit <= post.agenda.now() {
            return Ok(());
        }
        let ending = Self::deliver(stations, shelf, post, meter, limit);
        if meter.used > before {
            post.courier.time = post.agenda.now();
        }
        if let (Ok(()), Some(time)) = (ending, time) {
            post.agenda.skip_to(time);
        }
        ending
    }
}

impl<P: Protocol, A: Agenda<Letter<P::Message>>> Run<'_, '_, P, A> {
    /// The hot loop: delivers every message that arrives before `limit`.
    /// Separate arguments tell the compiler that they do not overlap.
    #[inline(never)]
    fn deliver(
        stations: &mut [Station<P>],
        shelf: &mut Shelf<P::Message>,
        post: &mut Post<'_, P::Message, A>,
        meter: &mut Meter,
        limit: u64,
    ) -> Result<(), Limit> {
        let plain = post.courier.hints.is_none()
            && post.recording.is_none()
            && post.courier.saboteur.is_none();
        // How many deliveries are paid for, and need nothing done beforehand.
        let mut free = 0;
        while let Some(Letter { to, message }) = post.agenda.pop(limit) {
            let to = to.end();
            post.courier.sender = to.node as u32;
            if free == 0 {
                std::hint::cold_path();
                let wanted = if plain { u64::MAX } else { 1 };
                free = meter.take(wanted, |delivered| {
                    post.take_stock(delivered, shelf.peak()) + stored_bytes(stations)
                })?;
                if post.courier.saboteur.is_some() && is_lost(stations, post, to, message.clone()) {
                    free -= 1;
                    continue;
                }
                post.record(|| Action::Offer(to.port, message.clone()));
                look_ahead(stations, post);
            }
            free -= 1;
            let station = &mut stations[to.node];
            post.courier.span = station.span;
            station.node.deliver(to.port, message, shelf, post, |post, entity, port, message| {
                post.courier.costs.weigh(entity);
                post.record(|| Action::Offer(port, message.clone()));
            });
            post.courier.costs.weigh(station.node.entity());
        }
        meter.used -= free;
        Ok(())
    }
}

/// Lets the saboteur strike a `message` that arrives at `end`, and says whether it is gone.
#[cold]
fn is_lost<P: Protocol, A: Agenda<Letter<P::Message>>>(
    stations: &[Station<P>],
    post: &mut Post<'_, P::Message, A>,
    end: End,
    message: P::Message,
) -> bool {
    let fault =
        post.courier.saboteur.as_mut().and_then(|saboteur| saboteur.strike(post.agenda.now(), end));
    match fault {
        Some(Fault::Lost) => post.record(|| Action::Lose(end.port, message)),
        Some(Fault::Duplicated) => {
            post.record(|| Action::Duplicate(end.port, message.clone()));
            let arrival = resend(stations, post, end, message);
            post.courier
                .saboteur
                .iter_mut()
                .for_each(|saboteur| saboteur.expect_copy(arrival, end));
            post.courier.sender = end.node as u32;
        }
        Some(Fault::Crashed) | None => {}
    }
    fault == Some(Fault::Lost)
}

/// Puts a message that is counted already on the link to `end`, and says when it arrives.
#[cold]
fn resend<P: Protocol, A: Agenda<Letter<P::Message>>>(
    stations: &[Station<P>],
    post: &mut Post<'_, P::Message, A>,
    end: End,
    message: P::Message,
) -> u64 {
    let from = post.courier.wiring.network.peer(end);
    (post.courier.sender, post.courier.span) = (from.node as u32, stations[from.node].span);
    let (to, arrival) = post.route(from.port).expect("the message came by this link");
    post.agenda.bucket(arrival).push(Some(Letter { to, message }));
    arrival
}

/// Roughly what the nodes that count their memory hold in all, judged from a thousand of them.
#[inline(always)]
fn stored_bytes<P: Protocol>(stations: &[Station<P>]) -> u64 {
    let stride = stations.len() / 1000 + 1;
    let memory = |sample: usize| stations.get(sample * stride)?.node.entity().memory();
    let bits = (0..1000).filter_map(memory).map(|size| size.in_bits(8 * size_of::<P::Id>() as u64));
    bits.sum::<u64>() / 8 * stride as u64
}

/// Prefetches what the deliveries to come in this tick will need.
#[inline(always)]
fn look_ahead<P, M, A: Agenda<Letter<M>>>(stations: &[Station<P>], post: &Post<'_, M, A>) {
    let wiring = &post.courier.wiring;
    if let Some(letter) = post.agenda.peek(LOOKAHEAD) {
        prefetch(stations, letter.to.end().node);
    }
    if let Some(letter) = post.agenda.peek(LOOKAHEAD / 2) {
        let to = letter.to.end();
        wiring.prefetch(to, stations[to.node].span);
    }
}
