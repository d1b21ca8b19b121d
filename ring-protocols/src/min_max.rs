//! **MinMax**: the smaller value survives an odd stage, and the larger an even one.
//!
//! Each stage is one of the [`steps`](crate::steps): a value travels to the next candidate, and is
//! compared with the value that this candidate sent. If it survives, the candidate takes it into
//! the next stage. If not, value and candidate both drop out.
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

use crate::ring::{BOTH_FORMS, ONE_WAY, described};
use crate::stage::Stage;
use crate::steps::{FIBONACCI_BOUND, Fate, Rule, Stepping};
use crate::worst;

/// A node that runs MinMax.
pub type MinMax<I> = Stepping<I, MinThenMax>;

/// MinMax's rule.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct MinThenMax;

impl Rule for MinThenMax {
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
    fn judge(&mut self, stage: Stage, is_smaller: bool) -> Fate {
        if survives(stage, is_smaller) { Fate::Adopt } else { Fate::Lose }
    }
}

/// Whether a value survives `stage`, given whether it `is_smaller` than the one that it meets.
#[inline]
pub(crate) fn survives(stage: Stage, is_smaller: bool) -> bool {
    is_smaller == stage.is_odd()
}
