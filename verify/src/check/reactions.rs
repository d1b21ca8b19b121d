//! What each state does with each input, found once by running the real handler.

use std::ops::Range;

use election_core::{End, Limit, Network};
use rustc_hash::FxHashMap;

use super::budget::Budget;
use super::intern::Lists;
use super::machine::{Letter, Machine, Odometer, Response};
use super::order::Order;
use super::stale::Staleness;

/// One outcome of one handler call.
pub(super) struct Reaction {
    /// `None` for a spontaneous waking.
    pub input: Option<Letter>,
    pub coins: Vec<u32>,
    /// `None` if the handler panicked or sent on a link that is not there.
    pub state: Option<u32>,
    pub consumed: bool,
    pub sent: u32,
    /// What the other nodes see of it.
    pub event: u32,
    /// The parcel that it sent to itself, on a ring of one.
    pub echo: Option<u32>,
}

/// The letters that one step sends to the node at one level.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Delivery {
    pub level: u32,
    pub parcel: u32,
}

/// A step as other nodes see it: who acts, and who gets what.
pub(super) struct Event {
    pub actor: u32,
    /// The highest and the lowest level that it touches.
    pub top: u32,
    pub bottom: u32,
    /// By level.
    pub deliveries: Box<[Delivery]>,
}

pub(super) struct Reactions<'a> {
    pub machine: &'a mut dyn Machine,
    network: &'a dyn Network,
    pub order: Order,
    pub all: Vec<Reaction>,
    by_input: FxHashMap<(u32, Option<Letter>), Range<u32>>,
    pub events: Vec<Event>,
    event_numbers: FxHashMap<(u32, Box<[Delivery]>), u32>,
    /// Parcels and inboxes.
    pub mail: Lists<Letter>,
    pub has_coins: bool,
    pub staleness: Staleness,
}

impl<'a> Reactions<'a> {
    pub fn new(machine: &'a mut dyn Machine, network: &'a dyn Network, order: Order) -> Self {
        let (by_input, event_numbers) = Default::default();
        let (all, events) = Default::default();
        Self {
            machine,
            network,
            order,
            all,
            by_input,
            events,
            event_numbers,
            mail: Lists::default(),
            has_coins: false,
            staleness: Staleness::default(),
        }
    }

    /// The reactions of `state` to `input`, one for each way that its coins can fall.
    pub fn of(
        &mut self,
        state: u32,
        input: Option<Letter>,
        budget: &mut Budget,
    ) -> Result<Range<u32>, Limit> {
        if let Some(known) = self.by_input.get(&(state, input)) {
            return Ok(known.clone());
        }
        let (node, first, mut odometer) =
            (self.machine.node(state), self.all.len() as u32, Odometer::default());
        loop {
            budget.spend(8 + self.network.degree(node))?;
            let Response { coins, state: next, consumed, mut sent } =
                self.machine.respond(state, input, &mut odometer)?;
            let next = next.filter(|_| {
                sent.iter().all(|letter| letter.port.index() < self.network.out_degree(node))
            });
            match next {
                Some(next) => self.staleness.note_step(self.machine, state, next, budget)?,
                None => sent.clear(),
            }
            let (event, echo) = self.event(node, &sent);
            self.has_coins |= !coins.is_empty();
            self.all.push(Reaction {
                input,
                coins,
                state: next,
                consumed,
                sent: sent.len() as u32,
                event,
                echo,
            });
            if !odometer.advance() {
                break;
            }
        }
        Ok(self.by_input.entry((state, input)).or_insert(first..self.all.len() as u32).clone())
    }

    /// How many ports the node in `state` has.
    pub fn degree(&self, state: u32) -> usize {
        self.network.degree(self.machine.node(state))
    }

    /// The event of a step that sends nothing to others.
    pub fn silence(&mut self, state: u32) -> u32 {
        self.event(self.machine.node(state), &[]).0
    }

    /// The event in which `node` sends these letters, and the parcel that it sends itself.
    fn event(&mut self, node: usize, sent: &[Letter]) -> (u32, Option<u32>) {
        let arrival = |letter: &Letter| {
            let to = self.network.peer(End { node, port: letter.port });
            (self.order.level(to.node), Letter { port: to.port, ..*letter })
        };
        let mut arrivals: Vec<_> = sent.iter().map(arrival).collect();
        arrivals.sort_by_key(|&(level, letter)| (level, letter.port));
        let delivery = |arrivals: &[(u32, Letter)]| Delivery {
            level: arrivals[0].0,
            parcel: self.mail.intern(&Vec::from_iter(arrivals.iter().map(|arrival| arrival.1))),
        };
        let mut deliveries: Vec<_> = arrivals.chunk_by(|a, b| a.0 == b.0).map(delivery).collect();
        let actor = self.order.level(node);
        let echo = deliveries
            .extract_if(.., |delivery| delivery.level == actor)
            .next()
            .map(|own| own.parcel);
        let event = self.event_numbers.entry((actor, deliveries.into())).or_insert_with_key(
            |(_, deliveries)| {
                let levels = deliveries.iter().map(|delivery| delivery.level);
                let (top, bottom) =
                    (levels.clone().fold(actor, u32::max), levels.fold(actor, u32::min));
                self.events.push(Event { actor, top, bottom, deliveries: deliveries.clone() });
                self.events.len() as u32 - 1
            },
        );
        (*event, echo)
    }
}

impl Event {
    /// The parcel for the node at `level`.
    #[inline]
    pub fn parcel(&self, level: u32) -> Option<u32> {
        let place = self.deliveries.binary_search_by_key(&level, |delivery| delivery.level).ok()?;
        Some(self.deliveries[place].parcel)
    }
}
