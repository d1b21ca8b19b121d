//! Runs the protocol's real handlers. The rest of the checker sees only numbers.

use std::num::NonZeroU32;

use election_core::driver::{Delivery, InitiatorSummary, Input, Node, RoleSummary};
use election_core::{AnyElection, AnyEntity, AnyMessage, Id, Limit, Outbox, Port, Verdict, panics};

use super::index::{EntityIdx, MessageIdx, SummaryIdx};
use super::tables::Interner;

/// A message at a port.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Envelope {
    pub port: Port,
    pub message: MessageIdx,
}

impl Envelope {
    pub fn input(self) -> Input<MessageIdx> {
        Input::Message(self.port, self.message)
    }
}

/// What one call of a handler did.
pub(super) struct Response {
    pub coins: Vec<u32>,
    /// `None` if it panicked.
    pub next: Option<EntityIdx>,
    /// The message that it was offered, unless it deferred that.
    pub taken: Option<Envelope>,
    pub sent: Vec<Envelope>,
}

/// The methods of the core's [`Node`] and judge, on numbers. This trait hides the type of the ids,
/// so that the search is compiled once.
pub(super) trait Handlers {
    fn initial(&mut self, node: usize) -> EntityIdx;
    fn message(&self, message: MessageIdx) -> &AnyMessage;
    fn entity_bytes(&self) -> usize;
    fn node(&self, entity: EntityIdx) -> usize;
    fn is_awake(&self, entity: EntityIdx) -> bool;
    fn reacts_to(&self, entity: EntityIdx, envelope: Envelope) -> bool;
    fn breaks_phase(&self, before: EntityIdx, after: EntityIdx, waiting: &[Envelope]) -> bool;
    fn step(
        &mut self,
        entity: EntityIdx,
        input: Input<MessageIdx>,
        coins: &mut ChoiceEnumerator,
    ) -> Result<Response, Limit>;
    /// Adds a node that ended as `entity` to a summary. The default index is the summary of none.
    fn note_end(&mut self, summary: SummaryIdx, entity: EntityIdx, initiated: bool) -> SummaryIdx;
    /// The verdict on a summary of all the nodes. It is incomplete if nobody has woken.
    fn conclude(&self, summary: SummaryIdx, sent: u64) -> Option<Verdict>;
}

/// An election, with the values that the numbers stand for.
pub(super) struct Interned<'e, 'a, I: Id + 'static> {
    election: &'e AnyElection<'a, I>,
    entities: Interner<EntityIdx, (usize, Node<AnyEntity<I>>)>,
    messages: Interner<MessageIdx, AnyMessage>,
    /// With whether any of the nodes is awake.
    summaries: Interner<SummaryIdx, (RoleSummary<I>, InitiatorSummary, bool)>,
}

impl<'e, 'a, I: Id + 'static> Interned<'e, 'a, I> {
    pub fn new(election: &'e AnyElection<'a, I>) -> Self {
        let mut summaries = Interner::new();
        summaries.intern(Default::default());
        Self { election, entities: Interner::new(), messages: Interner::new(), summaries }
    }
}

impl<I: Id + 'static> Handlers for Interned<'_, '_, I> {
    fn initial(&mut self, node: usize) -> EntityIdx {
        self.entities.intern((node, self.election.node(node)))
    }

    fn message(&self, message: MessageIdx) -> &AnyMessage {
        &self.messages[message]
    }

    fn entity_bytes(&self) -> usize {
        self.election.footprint().entity as usize
    }

    fn node(&self, entity: EntityIdx) -> usize {
        self.entities[entity].0
    }

    fn is_awake(&self, entity: EntityIdx) -> bool {
        self.entities[entity].1.is_awake()
    }

    fn reacts_to(&self, entity: EntityIdx, Envelope { port, message }: Envelope) -> bool {
        self.entities[entity].1.reacts_to(port, &self.messages[message])
    }

    fn breaks_phase(&self, before: EntityIdx, after: EntityIdx, waiting: &[Envelope]) -> bool {
        let waiting = waiting.iter().map(|it| (it.port, &self.messages[it.message]));
        self.entities[after].1.breaks_phase(&self.entities[before].1, waiting).is_some()
    }

    fn step(
        &mut self,
        entity: EntityIdx,
        input: Input<MessageIdx>,
        coins: &mut ChoiceEnumerator,
    ) -> Result<Response, Limit> {
        let (node, mut next) = self.entities[entity].clone();
        let mut outbox = Outbox::new(|bound| coins.flip(bound));
        let (offered, input) = match input {
            Input::Wake => (None, Input::Wake),
            Input::Message(port, message) => (
                Some(Envelope { port, message }),
                Input::Message(port, self.message(message).clone()),
            ),
        };
        let delivery = panics::catch(|| next.step(input, &mut outbox));
        let number = |(port, message)| Envelope { port, message: self.messages.intern(message) };
        let sent = outbox.drain().map(number).collect();
        let next = delivery.is_ok().then(|| self.entities.intern((node, next)));
        let is_taken = matches!(delivery, Ok(Some(Delivery::Handled | Delivery::Dropped)));
        Ok(Response { coins: coins.outcomes()?, next, taken: offered.filter(|_| is_taken), sent })
    }

    fn note_end(&mut self, summary: SummaryIdx, entity: EntityIdx, initiated: bool) -> SummaryIdx {
        let (mut roles, mut initiators, has_begun) = self.summaries[summary].clone();
        let (node, state) = &self.entities[entity];
        self.election.note_end(&mut roles, *node, state);
        initiated.then(|| self.election.note_initiator(&mut initiators, *node));
        self.summaries.intern((roles, initiators, has_begun || state.is_awake()))
    }

    fn conclude(&self, summary: SummaryIdx, sent: u64) -> Option<Verdict> {
        match &self.summaries[summary] {
            (roles, initiators, true) => self.election.conclude(roles, *initiators, sent),
            (.., false) => Some(Verdict::Incomplete(Limit::Messages(0))),
        }
    }
}

/// A handler that flips more coins than this is taken to have endlessly many outcomes.
const MOST_FLIPS: usize = 1000;

/// Goes through every way that a handler's coins can fall, one for each time that it is run.
#[derive(Default)]
pub(super) struct ChoiceEnumerator {
    /// Each flip's outcome in this run, and how many outcomes it has.
    flips: Vec<(u32, NonZeroU32)>,
    flipped: usize,
}

impl ChoiceEnumerator {
    fn flip(&mut self, bound: NonZeroU32) -> u32 {
        self.flipped += 1;
        if self.flipped > MOST_FLIPS {
            // Unwinding is the only way out of a handler that flips until it gets heads.
            std::panic::resume_unwind(Box::new(()));
        }
        if self.flipped > self.flips.len() {
            self.flips.push((0, bound));
        }
        self.flips[self.flipped - 1].0
    }

    fn outcomes(&self) -> Result<Vec<u32>, Limit> {
        if self.flipped > MOST_FLIPS {
            return Err(Limit::Flips(MOST_FLIPS));
        }
        Ok(self.flips.iter().map(|flip| flip.0).collect())
    }

    /// Moves on to the next way, as one counts with digits, and says whether there is one.
    pub fn advance(&mut self) -> bool {
        self.flipped = 0;
        while self.flips.pop_if(|(outcome, bound)| *outcome + 1 == bound.get()).is_some() {}
        self.flips.last_mut().map(|(outcome, _)| *outcome += 1).is_some()
    }
}
