//! **Stages**: in each stage, a candidate survives only if it beats the next one on either side.
//!
//! A candidate sends its id both ways, and defeated nodes relay it to the next candidate. Of two
//! neighbouring candidates at most one survives, so each stage at least halves their number. The
//! last one left gets its own id back.
//!
//! - **Restrictions.** A two-way ring, oriented or not. Distinct ids. Links may reorder.
//! - **Winner.** The smallest id; in the minimum-initiator form, the smallest initiator.
//! - **Cost.** Exactly 2n messages a stage, at most ⌊log₂ k⌋ + 1 stages for k candidates, and n
//!   messages to announce the leader. The schedule does not change the count.
//! - **Origin.** Franklin; section 3.4 and Figures 14 and 15 of Santoro's chapter.
//! - **Departures.** The figures need FIFO links to keep their bound; here a message of a later
//!   stage waits for that stage. The winner waits for both of its last messages, not the first, and
//!   announces itself one way, not both. The printed bound rounds the logarithm up; down is exact.
//!
//! ```
//! use election_ring_protocols::{Stages, simulator::simulate, topologies::Topology};
//!
//! let ring: Topology = "ring:4".parse()?;
//! let report = simulate::<Stages<_>>(&ring, ["ant", "cat", "bee", "dog"])?;
//! assert_eq!(report.leader, Some("ant"));
//! assert_eq!(report.messages.election(), 3 * 8); // four candidates, then two, then one
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use core::cmp::Ordering;

use election_core::prelude::*;

use crate::ring::{BOTH_FORMS, Contest, NextState, OnRing, TWO_WAY, described, send_both_ways};
use crate::stage::{Election, Stage};
use crate::{count, worst};

/// A node that runs Stages.
pub type Stages<I> = OnRing<I, Survivor>;

/// A node that has survived so far.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Survivor {
    stage: Stage,
    state: State,
}

/// The states of Figure 14.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, StateName)]
enum State {
    /// Neither id of this stage has come.
    Candidate,
    /// The first has. In place of the figure's `min`, the node keeps how it compared with its own.
    Waiting(Ordering),
}

impl Survivor {
    #[inline(always)]
    fn enter<I: Id>(stage: Stage, id: &I, cx: &mut impl Context<Election<I>>) -> Self {
        send_both_ways(Election { id: id.clone(), stage }, cx);
        Self { stage, state: State::Candidate }
    }
}

impl<I: Id> Contest<I> for Survivor {
    type Message = Election<I>;

    const DESCRIPTION: Description = Description {
        aliases: &["franklin"],
        summary: "A candidate survives a stage by beating both neighbouring candidates",
        origin: "Franklin",
        forms: BOTH_FORMS,
        winner: Winner::Smallest,
        bound: Bound::at_most("2n(floor(log2 k) + 1) + n", |facts| {
            facts.nodes * (2 * count::halving_stages(facts.candidates) + 1)
        }),
        worst_ids: Some(worst::halving),
        ..described("stages", TWO_WAY)
    };

    #[inline]
    fn stand(id: &I, cx: &mut impl Context<Election<I>>) -> Self {
        Self::enter(Stage::FIRST, id, cx)
    }

    /// A message of a later stage waits for that stage, so links may reorder.
    #[inline]
    fn accepts(&self, _: Port, rival: &Election<I>) -> bool {
        rival.stage == self.stage
    }

    #[inline]
    fn phase(&self) -> Option<u64> {
        Some(self.stage.into())
    }

    #[inline(always)]
    fn receive(
        &mut self,
        id: &I,
        _: Port,
        rival: Election<I>,
        cx: &mut impl Context<Election<I>>,
    ) -> NextState {
        let received = rival.id.cmp(id);
        match self.state {
            // CANDIDATE: the first id of the stage decides nothing yet.
            State::Candidate => self.state = State::Waiting(received),
            // WAITING: the smaller of the two ids decides. Its own id means that it is alone.
            State::Waiting(first) => match first.min(received) {
                Ordering::Less => return NextState::Defeated,
                Ordering::Equal => return NextState::Leader,
                Ordering::Greater => *self = Self::enter(self.stage.next(), id, cx),
            },
        }
        NextState::Same
    }

    fn state_name(&self) -> Option<&'static str> {
        Some(self.state.state_name())
    }
}
