//! What an entity does with an input. Each case is found once, by running the real handler.

use std::ops::Range;

use election_core::driver::Input;
use election_core::{End, Limit, Network};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::budget::Budget;
use super::handlers::{ChoiceEnumerator, Envelope, Handlers, Response};
use super::index::{BatchIdx, EntityIdx, EventIdx, IndexVec, Level, MessageIdx, TransitionIdx};
use super::order::Order;
use super::stale::Staleness;
use super::tables::{Interner, Lists};

/// One outcome of one call of a handler.
pub(super) struct LocalTransition {
    pub input: Input<MessageIdx>,
    pub coins: Vec<u32>,
    /// `None` if the handler panicked, or sent on a link that is not there.
    pub next: Option<EntityIdx>,
    /// The message that leaves the node's inbox.
    pub taken: Option<Envelope>,
    /// How many messages it sends.
    pub sent: u32,
    pub event: EventIdx,
    /// What the node sends to itself, on a ring of one.
    pub self_send: Option<BatchIdx>,
}

/// A step as the other nodes see it: who acts, and who is sent what.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Event {
    pub actor: Level,
    /// The highest and the lowest level that it touches.
    pub top: Level,
    pub bottom: Level,
    /// Sorted by the level of the receiver.
    pub batches: Box<[(Level, BatchIdx)]>,
}

impl Event {
    #[inline]
    pub fn batch_for(&self, level: Level) -> Option<BatchIdx> {
        let place = self.batches.binary_search_by_key(&level, |batch| batch.0).ok()?;
        Some(self.batches[place].1)
    }
}

/// The local transitions found so far. All the searches of one check share them.
pub(super) struct TransitionTable<'a> {
    pub handlers: &'a mut dyn Handlers,
    pub network: &'a dyn Network,
    pub order: Order,
    pub transitions: IndexVec<TransitionIdx, LocalTransition>,
    by_input: FxHashMap<(EntityIdx, Input<MessageIdx>), Range<u32>>,
    pub events: Interner<EventIdx, Event>,
    pub batches: Lists<BatchIdx, Envelope>,
    pub staleness: Staleness,
}

impl<'a> TransitionTable<'a> {
    pub fn new(handlers: &'a mut dyn Handlers, network: &'a dyn Network, order: Order) -> Self {
        let (transitions, by_input, batches, staleness) = Default::default();
        let events = Interner::new();
        Self { handlers, network, order, transitions, by_input, events, batches, staleness }
    }

    /// The transitions of `entity` on `input`, one for each way that its coins can fall.
    pub fn of(
        &mut self,
        entity: EntityIdx,
        input: Input<MessageIdx>,
        budget: &mut Budget,
    ) -> Result<impl Iterator<Item = TransitionIdx> + use<>, Limit> {
        if let Some(known) = self.by_input.get(&(entity, input)) {
            return Ok(known.clone().map(TransitionIdx));
        }
        let (node, first) = (self.handlers.node(entity), self.transitions.len() as u32);
        let mut choices = ChoiceEnumerator::default();
        loop {
            budget.spend(8 + self.network.degree(node))?;
            let Response { coins, next, taken, sent } =
                self.handlers.step(entity, input, &mut choices)?;
            let arrival = |&Envelope { port, message }| {
                let to = self.network.destination(End { node, port })?;
                Some((self.order.level(to.node), Envelope { port: to.port, message }))
            };
            let (next, arrivals): (_, Option<Vec<_>>) =
                next.zip(sent.iter().map(arrival).collect()).unzip();
            if let Some(next) = next {
                self.staleness.note_step(self.handlers, entity, next, budget)?;
            }
            let sent = arrivals.as_ref().map_or(0, Vec::len) as u32;
            let (event, self_send) = self.event(node, arrivals.unwrap_or_default(), budget);
            let transition = LocalTransition { input, coins, next, taken, sent, event, self_send };
            self.transitions.push(transition);
            budget.bytes.table += 160 + self.handlers.entity_bytes();
            if !choices.advance() {
                break;
            }
        }
        let found = first..self.transitions.len() as u32;
        self.by_input.insert((entity, input), found.clone());
        Ok(found.map(TransitionIdx))
    }

    /// The event in which `node` sends these messages to these levels, and what it sends to itself.
    pub fn event(
        &mut self,
        node: usize,
        mut arrivals: Vec<(Level, Envelope)>,
        budget: &mut Budget,
    ) -> (EventIdx, Option<BatchIdx>) {
        arrivals.sort_by_key(|&(level, envelope)| (level, envelope.port));
        let batch = |arrivals: &[(Level, Envelope)]| {
            let envelopes = SmallVec::<[_; 4]>::from_iter(arrivals.iter().map(|it| it.1));
            (arrivals[0].0, self.batches.intern(&envelopes, &mut budget.bytes.table))
        };
        let mut batches: Vec<_> = arrivals.chunk_by(|a, b| a.0 == b.0).map(batch).collect();
        let actor = self.order.level(node);
        let self_send = batches.extract_if(.., |batch| batch.0 == actor).next().map(|own| own.1);
        let levels = batches.iter().map(|batch| batch.0);
        let (top, bottom) = (levels.clone().fold(actor, Ord::max), levels.fold(actor, Ord::min));
        (self.events.intern(Event { actor, top, bottom, batches: batches.into() }), self_send)
    }
}
