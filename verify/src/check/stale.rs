//! Letters that can no longer matter.
//!
//! A letter is *stale* in a state if the node would take it and do nothing, there and in every state
//! that can follow. When such a letter is delivered makes no difference, so the search need only try
//! delivering it at once. That spares it every subset of them that could wait in an inbox.
//!
//! What can follow a state is known only when the search is over. So a letter is presumed stale from
//! the steps seen so far, and each new step puts the presumption to the test.

use election_core::Limit;
use rustc_hash::FxHashMap;

use super::budget::Budget;
use super::machine::{Letter, Machine, Odometer};

#[derive(Default)]
pub(super) struct Staleness {
    /// By state.
    states: Vec<Known>,
    verdicts: FxHashMap<(u32, Letter), bool>,
    is_refuted: bool,
}

#[derive(Default)]
struct Known {
    successors: Vec<u32>,
    presumed_stale: Vec<Letter>,
}

impl Staleness {
    /// Whether `letter` is stale in `state`, as far as is known. The answer stays the same until
    /// [`retract`](Self::retract).
    pub fn presume(
        &mut self,
        machine: &mut dyn Machine,
        state: u32,
        letter: Letter,
        budget: &mut Budget,
    ) -> Result<bool, Limit> {
        if let Some(&known) = self.verdicts.get(&(state, letter)) {
            return Ok(known);
        }
        // Depth first through the successors. Each state on the path has some left to visit.
        let (mut path, mut visited, mut next) = (Vec::new(), Vec::new(), Some(state));
        loop {
            if let Some(state) = next {
                budget.spend(8)?;
                let is_new = !self.verdicts.contains_key(&(state, letter));
                let verdict = self.verdicts.entry((state, letter));
                if !*verdict.or_insert_with(|| ignores(machine, state, letter)) {
                    break;
                } else if is_new {
                    visited.push(state);
                    path.push((state, 0..self.known(state).successors.len()));
                }
            }
            let Some((state, unvisited)) = path.last_mut() else {
                visited.into_iter().for_each(|state| self.known(state).presumed_stale.push(letter));
                return Ok(true);
            };
            next = unvisited.next().map(|place| self.states[*state as usize].successors[place]);
            path.pop_if(|_| next.is_none());
        }
        // The path leads to a state that heeds the letter. Of the others, nothing has been shown.
        visited.into_iter().for_each(|state| _ = self.verdicts.remove(&(state, letter)));
        self.verdicts.extend(path.into_iter().map(|(state, _)| ((state, letter), false)));
        Ok(false)
    }

    /// Notes that `state` can lead to `next`, where its stale letters must be stale too.
    pub fn note_step(
        &mut self,
        machine: &mut dyn Machine,
        state: u32,
        next: u32,
        budget: &mut Budget,
    ) -> Result<(), Limit> {
        if state != next {
            self.known(state).successors.push(next);
            for place in 0..self.known(state).presumed_stale.len() {
                let letter = self.known(state).presumed_stale[place];
                self.is_refuted |= !self.presume(machine, next, letter, budget)?;
            }
        }
        Ok(())
    }

    /// If a presumption has proved wrong, forgets them all and says so. The steps are kept, so the
    /// same mistake is not made twice.
    pub fn retract(&mut self) -> bool {
        if self.is_refuted {
            self.verdicts.retain(|_, is_stale| !*is_stale);
            self.states.iter_mut().for_each(|known| known.presumed_stale.clear());
        }
        std::mem::take(&mut self.is_refuted)
    }

    fn known(&mut self, state: u32) -> &mut Known {
        if self.states.len() <= state as usize {
            self.states.resize_with(state as usize + 1, Known::default);
        }
        &mut self.states[state as usize]
    }
}

/// Whether a node in `state` would take `letter` and do nothing. No run need bring the two together,
/// so a panic only means no.
fn ignores(machine: &mut dyn Machine, state: u32, letter: Letter) -> bool {
    cfg!(panic = "unwind")
        && machine.is_awake(state)
        && machine.respond(state, Some(letter), &mut Odometer::default()).is_ok_and(|it| {
            it.consumed && it.state == Some(state) && it.sent.is_empty() && it.coins.is_empty()
        })
}
