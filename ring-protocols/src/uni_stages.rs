//! **UniStages**: Stages on a one-way ring, with each value judged by the next candidate along.
//!
//! A stage takes two steps. A candidate sends its value, and then passes on the
//! one that it received. It now knows three values in a row, its own being the last. If the middle
//! one is the least, it takes that value into the next stage. Otherwise it is defeated.
//!
//! - **Restrictions.** A directed or oriented ring. Distinct ids. Links may reorder.
//! - **Winner.** The node that holds the smallest candidate's id in the end. Values move on by one
//!   candidate in each stage, so that is seldom the node whose id it is.
//! - **Cost.** Exactly 2n messages a stage but n in the last, at most ⌊log₂ k⌋ + 1 stages for k
//!   candidates, and n messages to announce the leader. The schedule does not change the count.
//! - **Origin.** Dolev, Klawe and Rodeh; section 3.7.1 and Figures 23 and 24 of Santoro's chapter.
//! - **Departures.** As printed, the last two candidates both win, as each gets its own value back
//!   in a stage's second step. Here a candidate wins only on the value that it sent last. The
//!   figures also need FIFO links, though the text says not; here a message waits for its step.
//!   Figure 23 is the minimum-initiator form; by default, a node that a message wakes stands too.
//!
//! ```
//! use election_ring_protocols::{UniStages, simulator::simulate, topologies::Topology};
//!
//! let ring: Topology = "directed-ring:4".parse()?;
//! let report = simulate::<UniStages<_>>(&ring, [1, 3, 2, 4])?;
//! assert_eq!(report.leader, Some(4));
//! assert_eq!(report.messages.election(), 8 + 8 + 4); // the value 1 has moved twice
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use election_core::prelude::*;

use crate::ring::{BOTH_FORMS, Contest, NextState, ONE_WAY, OnRing, described};
use crate::stage::{Election, Stage};
use crate::{count, worst};

/// A node that runs UniStages.
pub type UniStages<I> = OnRing<I, Candidate<I>>;

/// The state CANDIDATE of Figure 23.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Candidate<I> {
    /// What messages are numbered by: the figure's stage s has the steps 2s - 1 and 2s.
    step: Stage,
    order: Order,
    /// The value that the node holds in this stage.
    value1: I,
    /// The value that it sent last: `value1` at first, and then the previous candidate's.
    envelope: I,
}

/// Which of a stage's two messages a candidate waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Order {
    First,
    Second,
}

impl<I: Id> Candidate<I> {
    #[inline(always)]
    fn start_stage(step: Stage, value1: I, cx: &mut impl Context<Election<I>>) -> Self {
        cx.send(Port::RIGHT, Election { id: value1.clone(), stage: step });
        Self { step, order: Order::First, envelope: value1.clone(), value1 }
    }
}

impl<I: Id> Contest<I> for Candidate<I> {
    type Message = Election<I>;

    const DESCRIPTION: Description = Description {
        aliases: &["dolev-klawe-rodeh", "dkr"],
        summary: "Stages on a one-way ring: the next candidate judges each value and takes it over",
        origin: "Dolev, Klawe and Rodeh",
        forms: BOTH_FORMS,
        winner: Winner::Other("the last holder of the smallest id"),
        bound: Bound::at_most("2n(floor(log2 k) + 1)", |facts| {
            2 * facts.nodes * count::halving_stages(facts.candidates)
        }),
        worst_ids: Some(worst::halving),
        ..described("uni-stages", ONE_WAY)
    };

    #[inline]
    fn stand(id: &I, cx: &mut impl Context<Election<I>>) -> Self {
        Self::start_stage(Stage::FIRST, id.clone(), cx)
    }

    /// A message of a later step waits for that step, so links may reorder.
    #[inline]
    fn accepts(&self, _: Port, election: &Election<I>) -> bool {
        election.stage == self.step
    }

    #[inline]
    fn phase(&self) -> Option<u64> {
        Some(self.step.into())
    }

    #[inline(always)]
    fn receive(
        &mut self,
        _: &I,
        _: Port,
        Election { id: value, .. }: Election<I>,
        cx: &mut impl Context<Election<I>>,
    ) -> NextState {
        match self.order {
            // Figure 23: what it sent has come back, so no other candidate is left.
            _ if value == self.envelope => return NextState::Leader,
            // Figure 24, order 0: it keeps the previous candidate's value, and passes it on.
            Order::First => {
                (self.step, self.order) = (self.step.next(), Order::Second);
                self.envelope = value.clone();
                cx.send(Port::RIGHT, Election { id: value, stage: self.step });
            }
            // Figure 24, order 1: `value` is value2. The envelope survives if it is below both.
            Order::Second if self.envelope < self.value1 && self.envelope < value => {
                *self = Self::start_stage(self.step.next(), self.envelope.clone(), cx);
            }
            Order::Second => return NextState::Defeated,
        }
        NextState::Same
    }
}
