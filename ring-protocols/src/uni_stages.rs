//! **UniStages**: Stages on a one-way ring, with each value judged by the next candidate along.
//!
//! A stage takes two [`steps`](crate::steps). A candidate sends its value, and then passes on the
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

use core::mem;

use election_core::prelude::*;

use crate::ring::{BOTH_FORMS, ONE_WAY, described};
use crate::stage::Stage;
use crate::steps::{Fate, Rule, Stepping};
use crate::{count, worst};

/// A node that runs UniStages.
pub type UniStages<I> = Stepping<I, MiddleOfThree>;

/// UniStages's rule.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct MiddleOfThree {
    /// Between a stage's two steps: whether the middle value is below the candidate's own.
    beats_own: bool,
}

impl Rule for MiddleOfThree {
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
    fn judge(&mut self, step: Stage, is_smaller: bool) -> Fate {
        if step.is_odd() {
            self.beats_own = is_smaller;
            Fate::Adopt
        } else if mem::take(&mut self.beats_own) && !is_smaller {
            Fate::Keep
        } else {
            Fate::Lose
        }
    }
}
