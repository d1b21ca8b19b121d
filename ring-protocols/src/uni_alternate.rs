//! **UniAlternate**: Alternate on a one-way ring.
//!
//! In odd [`steps`](crate::steps) a candidate compares its value with the one from its left, as in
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

use election_core::prelude::*;

use crate::ring::{BOTH_FORMS, ONE_WAY, described};
use crate::stage::Stage;
use crate::steps::{FIBONACCI_BOUND, Fate, Rule, Stepping};
use crate::worst;

/// A node that runs UniAlternate.
pub type UniAlternate<I> = Stepping<I, OwnThenReceived>;

/// UniAlternate's rule.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct OwnThenReceived;

impl Rule for OwnThenReceived {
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
    fn judge(&mut self, step: Stage, is_smaller: bool) -> Fate {
        match (step.is_odd(), is_smaller) {
            (true, false) => Fate::Keep,
            (false, true) => Fate::Adopt,
            (true, true) | (false, false) => Fate::Lose,
        }
    }
}
