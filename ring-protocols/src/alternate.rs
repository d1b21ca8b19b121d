//! **Alternate**: a candidate faces its left neighbour in one step, and its right in the next.
//!
//! Stages compares both ways before anyone drops out. Here a candidate that loses on one side sends
//! nothing to the other. Odd steps send ids to the right and even steps to the left, and a
//! candidate survives if the id that it gets is larger than its own. The last candidate gets its
//! own id back.
//!
//! - **Restrictions.** An oriented two-way ring. Distinct ids. Links may reorder.
//! - **Winner.** The smallest id; in the minimum-initiator form, the smallest initiator.
//! - **Cost.** Exactly n messages a step, and n to announce the leader. k candidates need at most S
//!   steps, the largest S whose Fibonacci number F(S + 1) is at most k: about 1.44 log₂ k. The
//!   schedule does not change the count.
//! - **Origin.** Section 3.6 and Figures 20 and 21 of Santoro's chapter.
//! - **Departures.** Messages wait by step number, where the figures close a port. The winner
//!   announces itself one way, not both.
//!
//! ```
//! use election_ring_protocols::{Alternate, simulator::simulate, topologies::Topology};
//!
//! let ring: Topology = "ring:4".parse()?;
//! let report = simulate::<Alternate<_>>(&ring, [1, 3, 2, 4])?;
//! assert_eq!(report.leader, Some(1));
//! assert_eq!(report.messages.election(), 3 * 4); // four candidates, then two, then one
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use core::cmp::Ordering;

use election_core::prelude::*;

use crate::count::FIBONACCI_BOUND;
use crate::ring::{BOTH_FORMS, Contest, NextState, OnRing, TWO_WAY, described};
use crate::stage::{Election, Stage};
use crate::worst;

/// A node that runs Alternate.
pub type Alternate<I> = OnRing<I, Candidate>;

/// The state CANDIDATE of Figure 20.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Candidate {
    step: Stage,
}

impl Candidate {
    #[inline(always)]
    fn enter<I: Id>(step: Stage, id: &I, cx: &mut impl Context<Election<I>>) -> Self {
        let port = if step.is_odd() { Port::RIGHT } else { Port::LEFT };
        cx.send(port, Election { id: id.clone(), stage: step });
        Self { step }
    }
}

impl<I: Id> Contest<I> for Candidate {
    type Message = Election<I>;

    const DESCRIPTION: Description = Description {
        summary: "A candidate must beat its left and its right neighbour in turn",
        origin: "Santoro's chapter",
        forms: BOTH_FORMS,
        winner: Winner::Smallest,
        bound: FIBONACCI_BOUND,
        worst_ids: Some(worst::alternating),
        ..described("alternate", TWO_WAY.oriented())
    };

    #[inline]
    fn stand(id: &I, cx: &mut impl Context<Election<I>>) -> Self {
        Self::enter(Stage::FIRST, id, cx)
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
        id: &I,
        _: Port,
        election: Election<I>,
        cx: &mut impl Context<Election<I>>,
    ) -> NextState {
        match election.id.cmp(id) {
            // Figure 20: its own id has come back, so no other candidate is left.
            Ordering::Equal => return NextState::Leader,
            // Figure 21: a smaller id defeats it.
            Ordering::Less => return NextState::Defeated,
            // Figure 21: it survives a larger id, and sends its own the other way.
            Ordering::Greater => *self = Self::enter(self.step.next(), id, cx),
        }
        NextState::Same
    }
}
