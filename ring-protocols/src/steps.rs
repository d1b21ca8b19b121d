//! What Alternate, UniStages, UniAlternate and MinMax have in common: one message a step.
//!
//! In each step a candidate sends the value that it holds, at first its id, and waits for that
//! step's value from the next candidate. A value of a later step waits its turn, so links may
//! reorder. If its own value comes back, the candidate is alone, and wins. Otherwise the protocol's
//! [`Rule`] says what becomes of it. Every step costs exactly n messages.

use core::{fmt::Debug, hash::Hash};

use election_core::prelude::*;

use crate::count;
use crate::ring::{Contest, OnRing, Outcome};
use crate::stage::{Election, Stage};

/// A node that plays by the rule `R`.
pub type Stepping<I, R> = OnRing<I, Candidate<I, R>>;

/// How a step is decided. The rule's own state lasts from step to step.
pub trait Rule: Clone + Default + Eq + Hash + Debug {
    /// The protocol's names, restrictions and bound.
    const DESCRIPTION: Description;

    /// Where a candidate sends its value in this step.
    fn port(_step: Stage) -> Port {
        Port::RIGHT
    }

    /// Decides a step, given whether the value received `is_smaller` than the one sent.
    fn judge(&mut self, step: Stage, is_smaller: bool) -> Fate;
}

/// How a step ends for a candidate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// It goes on with the value that it sent.
    Keep,
    /// It goes on with the value that it received.
    Adopt,
    /// It is defeated.
    Lose,
}

/// A node that has survived so far.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Candidate<I, R> {
    sent: Election<I>,
    rule: R,
}

impl<I: Id, R: Rule> Contest<I> for Candidate<I, R> {
    type Ballot = Election<I>;

    const DESCRIPTION: Description = R::DESCRIPTION;

    #[inline]
    fn stand(id: &I, cx: &mut impl Context<Election<I>>) -> Self {
        let sent = Election { id: id.clone(), stage: Stage::FIRST };
        cx.send(R::port(sent.stage), sent.clone());
        Self { sent, rule: R::default() }
    }

    #[inline]
    fn accepts(&self, _: Port, rival: &Election<I>) -> bool {
        rival.stage == self.sent.stage
    }

    #[inline]
    fn phase(&self) -> Option<u64> {
        Some(self.sent.stage.into())
    }

    #[inline(always)]
    fn receive(
        &mut self,
        _: &I,
        _: Port,
        rival: Election<I>,
        cx: &mut impl Context<Election<I>>,
    ) -> Outcome {
        if rival.id == self.sent.id {
            return Outcome::Won;
        }
        let id = match self.rule.judge(rival.stage, rival.id < self.sent.id) {
            Fate::Keep => self.sent.id.clone(),
            Fate::Adopt => rival.id,
            Fate::Lose => return Outcome::Defeated,
        };
        self.sent = Election { id, stage: rival.stage.next() };
        cx.send(R::port(self.sent.stage), self.sent.clone());
        Outcome::Open
    }
}

/// The bound of a protocol in which each step has as many candidates as the next two together.
pub(crate) const FIBONACCI_BOUND: Bound = Bound::at_most("nS + n, S about 1.44 log2 k", |facts| {
    facts.nodes * (count::fibonacci_stages(facts.candidates) + 1)
});
