//! **Alternate**: a candidate faces its left neighbour in one step, and its right in the next.
//!
//! Stages compares both ways before anyone drops out. Here a candidate that loses on one side sends
//! nothing to the other. Odd steps send ids to the right and even steps to the left, and a
//! candidate survives if the id that it gets is larger than its own. The [`steps`](crate::steps)
//! module has the rest.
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

use election_core::prelude::*;

use crate::ring::{BOTH_FORMS, TWO_WAY, described};
use crate::stage::Stage;
use crate::steps::{FIBONACCI_BOUND, Fate, Rule, Stepping};
use crate::worst;

/// A node that runs Alternate.
pub type Alternate<I> = Stepping<I, LeftThenRight>;

/// Alternate's rule.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct LeftThenRight;

impl Rule for LeftThenRight {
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
    fn port(step: Stage) -> Port {
        if step.is_odd() { Port::RIGHT } else { Port::LEFT }
    }

    #[inline]
    fn judge(&mut self, _: Stage, is_smaller: bool) -> Fate {
        if is_smaller { Fate::Lose } else { Fate::Keep }
    }
}
