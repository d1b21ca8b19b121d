//! The event loop.

use election_core::driver::{Node, Shelf, Starters};
use election_core::{Election, End, Limit, Protocol, Wake};

use crate::agenda::Agenda;
use crate::meter::Meter;
use crate::post::{Letter, Post};
use crate::prefetch::Region;
use crate::wiring::Span;
use crate::{Action, Fault, Replay, Start};

/// A node beside its span of wires, so that one cache miss brings both.
pub(crate) struct Station<P> {
    pub(crate) node: Node<P>,
    pub(crate) span: Span,
}

/// What comes to a node from outside the protocol. At one time, crashes come first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Impulse {
    Crash,
    Wake,
}

/// A run in progress.
pub(crate) struct Run<'r, P: Protocol, A> {
    pub(crate) stations: &'r mut [Station<P>],
    pub(crate) shelf: &'r mut Shelf<P::Message>,
    pub(crate) post: Post<'r, P::Message, A>,
    pub(crate) starters: Starters,
    pub(crate) time: u64,
    pub(crate) meter: Meter,
}

/// Nodes of more bytes than this do not stay in a core's cache, and are worth prefetching.
pub(crate) const CACHE: usize = 1 << 20;
/// How many deliveries ahead a node is prefetched. Its wires follow when it is half as near.
const LOOKAHEAD: usize = 16;

impl<P: Protocol, A: Agenda<Letter<P::Message>>> Run<'_, P, A> {
    /// Goes on from where a typed opening has led.
    pub(crate) fn resume(&mut self, opening: Replay<'_, '_, P>) {
        self.stations.iter_mut().zip(opening.nodes).for_each(|(station, node)| station.node = node);
        (self.post.costs, self.starters, self.time) =
            (opening.costs, opening.starters, opening.time);
        if self.time > 0 {
            self.post.agenda.skip_to(self.time);
        }
        let mut waiting = Vec::from_iter(opening.waiting);
        waiting.sort_unstable_by_key(|(end, _)| *end);
        for (end, queue) in waiting {
            queue
                .into_iter()
                .for_each(|message| _ = resend(self.stations, &mut self.post, end, message));
        }
    }

    /// Runs to the end. With no `impulses`, everyone wakes at once.
    pub(crate) fn finish(
        &mut self,
        election: &Election<'_, P>,
        impulses: Option<Vec<(Start, Impulse)>>,
    ) -> Result<(), Limit> {
        match impulses {
            None => (0..self.stations.len()).for_each(|node| self.wake(election, node)),
            Some(impulses) => impulses
                .into_iter()
                .try_for_each(|(start, impulse)| self.give(election, start, impulse))?,
        }
        self.deliver_until(u64::MAX)
    }

    fn give(
        &mut self,
        election: &Election<'_, P>,
        Start { time, node }: Start,
        impulse: Impulse,
    ) -> Result<(), Limit> {
        if self.post.agenda.now() < time.into() {
            self.deliver_until(time.into())?;
            self.post.agenda.skip_to(time.into());
        }
        match (impulse, &mut self.post.saboteur) {
            (_, Some(saboteur)) if saboteur.damage.crashed.contains(&node) => {}
            (Impulse::Crash, Some(saboteur)) => {
                saboteur.damage.note(Fault::Crashed, node);
                (self.post.sender, self.time) = (node as u32, self.post.agenda.now());
                self.post.record(|| Action::Crash);
            }
            (Impulse::Crash, None) => unreachable!("a crash is a fault"),
            (Impulse::Wake, _) => self.wake(election, node),
        }
        Ok(())
    }

    #[inline(always)]
    fn wake(&mut self, election: &Election<'_, P>, node: usize) {
        let station = &mut self.stations[node];
        if !station.node.is_awake() {
            (self.post.sender, self.post.span, self.time) =
                (node as u32, station.span, self.post.agenda.now());
            self.post.record(|| Action::Wake);
            election.note_starter(&mut self.starters, node);
            station.node.wake(Wake::Spontaneous, &mut self.post);
            self.post.costs.weigh(station.node.entity());
        }
    }

    /// Delivers every message that arrives before `limit`.
    fn deliver_until(&mut self, limit: u64) -> Result<(), Limit> {
        let before = self.meter.used;
        let ending =
            Self::deliver(self.stations, self.shelf, &mut self.post, &mut self.meter, limit);
        if self.meter.used > before {
            self.time = self.post.agenda.now();
        }
        ending
    }

    /// The hot loop. Separate arguments tell the compiler that they do not overlap.
    #[inline(never)]
    fn deliver(
        stations: &mut [Station<P>],
        shelf: &mut Shelf<P::Message>,
        post: &mut Post<'_, P::Message, A>,
        meter: &mut Meter,
        limit: u64,
    ) -> Result<(), Limit> {
        let plain = post.hints.is_none() && post.recording.is_none() && post.saboteur.is_none();
        // How many deliveries are paid for, and need nothing done beforehand.
        let mut free = 0;
        while let Some(Letter { to, message }) = post.agenda.pop(limit) {
            let to = to.end();
            post.sender = to.node as u32;
            if free == 0 {
                std::hint::cold_path();
                let wanted = if plain { u64::MAX } else { 1 };
                free = meter.take(wanted, post, shelf, || stored_bytes(stations))?;
                if post.saboteur.is_some() && is_lost(stations, post, to, message.clone()) {
                    free -= 1;
                    continue;
                }
                post.record(|| Action::Offer(to.port, message.clone()));
                look_ahead(stations, post);
            }
            free -= 1;
            let station = &mut stations[to.node];
            post.span = station.span;
            station.node.deliver(to.port, message, shelf, post, |post, entity, port, message| {
                post.costs.weigh(entity);
                post.record(|| Action::Offer(port, message.clone()));
            });
            post.costs.weigh(station.node.entity());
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
    let fault = post.saboteur.as_mut().and_then(|saboteur| saboteur.strike(post.agenda.now(), end));
    match fault {
        Some(Fault::Lost) => post.record(|| Action::Lose(end.port, message)),
        Some(Fault::Duplicated) => {
            post.record(|| Action::Duplicate(end.port, message.clone()));
            let arrival = resend(stations, post, end, message);
            post.saboteur.iter_mut().for_each(|saboteur| saboteur.expect_copy(arrival, end));
            post.sender = end.node as u32;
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
    let from = post.wiring.network.peer(end);
    (post.sender, post.span) = (from.node as u32, stations[from.node].span);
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
    if let Some(letter) = post.agenda.peek(LOOKAHEAD) {
        Region::of(stations, 1).prefetch(letter.to.end().node);
    }
    if let Some(letter) = post.agenda.peek(LOOKAHEAD / 2) {
        Region::of(post.wiring.table, 1)
            .prefetch(stations[letter.to.end().node].span.first as usize);
    }
}
