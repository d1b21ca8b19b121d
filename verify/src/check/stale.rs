//! A partial-order reduction for messages that can no longer matter.
//!
//! A message is *stale* for an entity that would take it and do nothing, now and in every state
//! that can follow. Its delivery commutes with every other step, so the search need only try
//! delivering it at once. That spares it every subset of such messages that could wait in an inbox.
//!
//! What can follow is known only when the search is over. So a message is presumed stale from the
//! steps seen so far, and each new step puts the presumption to the test.

use election_core::Limit;
use rustc_hash::FxHashMap;

use super::budget::Budget;
use super::handlers::{ChoiceEnumerator, Envelope, Handlers};
use super::index::{EntityIdx, IndexVec};

#[derive(Default)]
pub(super) struct Staleness {
    known: IndexVec<EntityIdx, Known>,
    is_stale: FxHashMap<(EntityIdx, Envelope), bool>,
    /// Whether a presumption has turned out wrong.
    is_refuted: bool,
}

#[derive(Clone, Default)]
struct Known {
    successors: Vec<EntityIdx>,
    presumed_stale: Vec<Envelope>,
}

impl Staleness {
    /// Whether `envelope` is stale for `entity`, as far as is known. The answer stays the same until
    /// [`retract`](Self::retract).
    pub fn presume(
        &mut self,
        handlers: &mut dyn Handlers,
        entity: EntityIdx,
        envelope: Envelope,
        budget: &mut Budget,
    ) -> Result<bool, Limit> {
        if let Some(&known) = self.is_stale.get(&(entity, envelope)) {
            return Ok(known);
        }
        // Search depth first for a successor that does not ignore the message. Each entry of the
        // path holds the successors that are still to be visited.
        let (mut path, mut visited, mut next) = (Vec::new(), Vec::new(), Some(entity));
        loop {
            if let Some(entity) = next {
                budget.spend(8)?;
                let is_new = !self.is_stale.contains_key(&(entity, envelope));
                let answer = self.is_stale.entry((entity, envelope));
                if !*answer.or_insert_with(|| ignores(handlers, entity, envelope)) {
                    break;
                } else if is_new {
                    budget.bytes.table += 32;
                    visited.push(entity);
                    path.push((entity, 0..self.known.entry(entity).successors.len()));
                }
            }
            let Some((entity, unvisited)) = path.last_mut() else {
                visited.into_iter().for_each(|it| self.known[it].presumed_stale.push(envelope));
                return Ok(true);
            };
            next = unvisited.next().map(|place| self.known[*entity].successors[place]);
            path.pop_if(|_| next.is_none());
        }
        // There is one, so the message is not stale anywhere on the path. Of the other entities
        // that were visited, nothing has been shown.
        visited.into_iter().for_each(|entity| _ = self.is_stale.remove(&(entity, envelope)));
        self.is_stale.extend(path.into_iter().map(|(entity, _)| ((entity, envelope), false)));
        Ok(false)
    }

    /// Notes that `entity` can become `next`, for which its stale messages must be stale too.
    pub fn note_step(
        &mut self,
        handlers: &mut dyn Handlers,
        entity: EntityIdx,
        next: EntityIdx,
        budget: &mut Budget,
    ) -> Result<(), Limit> {
        if entity != next {
            self.known.entry(entity).successors.push(next);
            for place in 0..self.known[entity].presumed_stale.len() {
                let envelope = self.known[entity].presumed_stale[place];
                self.is_refuted |= !self.presume(handlers, next, envelope, budget)?;
            }
        }
        Ok(())
    }

    /// If a presumption has proved wrong, forgets them all and says so. The steps are kept, so the
    /// same mistake is not made twice.
    pub fn retract(&mut self) -> bool {
        if self.is_refuted {
            self.is_stale.retain(|_, is_stale| !*is_stale);
            self.known.iter_mut().for_each(|known| known.presumed_stale.clear());
        }
        std::mem::take(&mut self.is_refuted)
    }
}

/// Whether `entity` would take `envelope` and do nothing. Perhaps no run brings the two together,
/// so a panic here is no violation, and only means no.
fn ignores(handlers: &mut dyn Handlers, entity: EntityIdx, envelope: Envelope) -> bool {
    if !(handlers.is_awake(entity) && handlers.reacts_to(entity, envelope)) {
        return false;
    }
    handlers.step(entity, envelope.input(), &mut ChoiceEnumerator::default()).is_ok_and(|it| {
        it.taken.is_some() && it.next == Some(entity) && it.sent.is_empty() && it.coins.is_empty()
    })
}
