//! **MinMax**: the smaller value survives an odd stage, and the larger an even one.
//!
//! In each stage a value travels to the next candidate, and is compared with the value that this
//! candidate sent. If it survives, the candidate takes it into the next stage. If not, value and
//! candidate both drop out.
//!
//! - **Restrictions.** A directed or oriented ring. Distinct ids. Links may reorder.
//! - **Winner.** The node that holds the last value. The order of the candidates' ids fixes which.
//! - **Cost.** Exactly n messages a stage, and n to announce the leader. k candidates need at most S
//!   stages, the largest S whose Fibonacci number F(S + 1) is at most k: about 1.44 log₂ k. The
//!   schedule does not change the count.
//! - **Origin.** Peterson; section 3.7.3 and Figures 29 and 30 of Santoro's chapter.
//! - **Departures.** The text has both comparisons backwards; these are Figure 30's. A node that
//!   starts becomes a candidate. The figures need FIFO links; here a message waits for its stage.
//!   Figure 29 is the minimum-initiator form; by default, a node that a message wakes stands too.
//!
//! ```
//! use election_ring_protocols::{MinMax, simulator::simulate, topologies::Topology};
//!
//! let ring: Topology = "directed-ring:4".parse()?;
//! let report = simulate::<MinMax<_>>(&ring, [1, 3, 2, 4])?;
//! assert_eq!(report.leader, Some(3));
//! assert_eq!(report.messages.election(), 3 * 4); // 1 and 2 survive stage 1, and 2 stage 2
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use election_core::prelude::*;

use crate::count::FIBONACCI_BOUND;
use crate::ring::{BOTH_FORMS, Contest, NextState, ONE_WAY, OnRing, described};
use crate::stage::{Election, Stage};
use crate::worst;

/// A node that runs MinMax.
pub type MinMax<I> = OnRing<I, Candidate<I>>;

/// The state CANDIDATE of Figure 29, with the value and stage that the node sent last.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Candidate<I> {
    value: I,
    stage: Stage,
}

impl<I: Id> Candidate<I> {
    #[inline(always)]
    fn originate(value: I, stage: Stage, cx: &mut impl Context<Election<I>>) -> Self {
        cx.send(Port::RIGHT, Election { id: value.clone(), stage });
        Self { value, stage }
    }
}

impl<I: Id> Contest<I> for Candidate<I> {
    type Message = Election<I>;

    const DESCRIPTION: Description = Description {
        aliases: &["peterson"],
        summary: "The smaller of two values survives an odd stage, and the larger an even one",
        origin: "Peterson",
        forms: BOTH_FORMS,
        winner: Winner::Other("the holder of the last value"),
        bound: FIBONACCI_BOUND,
        worst_ids: Some(worst::min_max),
        ..described("min-max", ONE_WAY)
    };

    #[inline]
    fn stand(id: &I, cx: &mut impl Context<Election<I>>) -> Self {
        Self::originate(id.clone(), Stage::FIRST, cx)
    }

    /// A message of a later stage waits for that stage, so links may reorder.
    #[inline]
    fn accepts(&self, _: Port, election: &Election<I>) -> bool {
        election.stage == self.stage
    }

    #[inline]
    fn phase(&self) -> Option<u64> {
        Some(self.stage.into())
    }

    #[inline(always)]
    fn receive(
        &mut self,
        _: &I,
        _: Port,
        Election { id: value, stage }: Election<I>,
        cx: &mut impl Context<Election<I>>,
    ) -> NextState {
        if value == self.value {
            // Rule 2(a): its value has been all the way round.
            NextState::Leader
        } else if survives(&value, &self.value, stage) {
            // Rule 2(b), Figure 30: it takes the received value into the next stage.
            *self = Self::originate(value, stage.next(), cx);
            NextState::Same
        } else {
            // Rule 2(b), Figure 30: it discards the value, and drops out.
            NextState::Defeated
        }
    }
}

/// Whether `value` survives meeting `other`: the smaller does in an odd stage, the larger in an even.
#[inline(always)]
pub(crate) fn survives<I: Ord>(value: &I, other: &I, stage: Stage) -> bool {
    (value < other) == stage.is_odd()
}
