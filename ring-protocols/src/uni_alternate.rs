//! **UniAlternate**: Alternate on a one-way ring.
//!
//! In odd steps a candidate compares its value with the one from its left, as in
//! Alternate. It cannot hear from its right, so in even steps the candidate on the right makes that
//! comparison, and takes the value over if it survives.
//!
//! - **Restrictions.** A directed or oriented ring. Distinct ids. Links may reorder.
//! - **Winner.** The node that holds the smallest candidate's id in the end.
//! - **Cost.** The same as [Alternate](crate::alternate)'s on the same ids: exactly n messages a
//!   step, at most about 1.44 log₂ k steps for k candidates, and n messages to announce the leader.
//! - **Origin.** Section 3.7.2 and Figures 26 and 27 of Santoro's chapter.
//! - **Departures.** The survivor of an even step adopts the value that it received, as the text
//!   says and the figures do not. They need FIFO links; here a message waits for its step.
//!   Figure 26 is the minimum-initiator form; by default, a node that a message wakes stands too.
//!
//! ```
//! use election_ring_protocols::{UniAlternate, simulator::simulate, topologies::Topology};
//!
//! let ring: Topology = "directed-ring:4".parse()?;
//! let report = simulate::<UniAlternate<_>>(&ring, [1, 3, 2, 4])?;
//! assert_eq!(report.leader, Some(2));
//! assert_eq!(report.messages.election(), 3 * 4); // the value 1 moved in step 2
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use core::cmp::Ordering;

use election_core::prelude::*;

use crate::count::FIBONACCI_BOUND;
use crate::ring::{BOTH_FORMS, Contest, NextState, ONE_WAY, OnRing, described};
use crate::stage::{Election, Stage};
use crate::worst;

/// A node that runs UniAlternate.
pub type UniAlternate<I> = OnRing<I, Candidate<I>>;

/// The state CANDIDATE of Figure 26. The figure's `direction` is "right" when the step is odd.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Candidate<I> {
    value: I,
    step: Stage,
}

impl<I: Id> Candidate<I> {
    #[inline(always)]
    fn enter(step: Stage, value: I, cx: &mut impl Context<Election<I>>) -> Self {
        cx.send(Port::RIGHT, Election { id: value.clone(), stage: step });
        Self { value, step }
    }
}

impl<I: Id> Contest<I> for Candidate<I> {
    type Message = Election<I>;

    const DESCRIPTION: Description = Description {
        summary: "Alternate on a one-way ring: in even steps the next candidate judges each value",
        origin: "Santoro's chapter",
        forms: BOTH_FORMS,
        winner: Winner::Other("the last holder of the smallest id"),
        bound: FIBONACCI_BOUND,
        worst_ids: Some(worst::alternating),
        ..described("uni-alternate", ONE_WAY)
    };

    #[inline]
    fn stand(id: &I, cx: &mut impl Context<Election<I>>) -> Self {
        Self::enter(Stage::FIRST, id.clone(), cx)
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
        Election { id: received, .. }: Election<I>,
        cx: &mut impl Context<Election<I>>,
    ) -> NextState {
        let survivor = match received.cmp(&self.value) {
            // Figure 26: its value has come back, so no other candidate is left.
            Ordering::Equal => return NextState::Leader,
            // Figure 27, "right": its own value survives if it is the smaller.
            Ordering::Greater if self.step.is_odd() => self.value.clone(),
            // Figure 27, "left": the received value survives if it is the smaller, and moves here.
            Ordering::Less if !self.step.is_odd() => received,
            // Figure 27: the value that was being judged is the larger.
            Ordering::Less | Ordering::Greater => return NextState::Defeated,
        };
        *self = Self::enter(self.step.next(), survivor, cx);
        NextState::Same
    }
}
