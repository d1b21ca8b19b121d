//! **Stages with Feedback**: a candidate survives only if both its neighbours vote for it.
//!
//! Candidates swap ids as in [Stages](crate::stages). Each then sends feedback to the smaller of its
//! two neighbours, if that one is below itself. So a survivor is the least within two candidates on
//! either side, and at most one in three survives. Nobody sends a refusal: a candidate that waits in
//! vain learns that it has lost when a smaller id comes by in the next stage.
//!
//! - **Restrictions.** A two-way ring, oriented or not. Distinct ids. Links may reorder.
//! - **Winner.** The smallest id; in the minimum-initiator form, the smallest initiator.
//! - **Cost.** At most 3n messages a stage but 2n in the last, at most ⌊log₃ (3k/2)⌋ + 1 stages for k
//!   candidates, and n messages to announce the leader. The count depends on the schedule. With
//!   unit delays the worst ids force the most stages, though not always the most messages.
//! - **Origin.** Korach, Rotem and Santoro; section 3.5 of Santoro's chapter.
//! - **Departures.** With two candidates left, the larger sends feedback both ways. An id of the next
//!   stage defeats a waiting candidate only if it is smaller. A node swallows feedback of the stage
//!   that it lost in. The text assumes FIFO links; here every message carries its stage.
//!
//! ```
//! use election_ring_protocols::{StagesFeedback, simulator::simulate, topologies::Topology};
//!
//! let ring: Topology = "ring:4".parse()?;
//! let report = simulate::<StagesFeedback<_>>(&ring, [1, 3, 2, 4])?;
//! assert_eq!(report.leader, Some(1));
//! assert_eq!(report.messages.election(), 8 + 2 + 8); // ids, two votes for 1, and its lap
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use core::{cmp::Ordering, mem};

use election_core::prelude::*;

use crate::ring::{BOTH_FORMS, Contest, NextState, OnRing, TWO_WAY, described, send_both_ways};
use crate::stage::Stage;
use crate::{count, worst};

/// A node that runs Stages with Feedback.
pub type StagesFeedback<I> = OnRing<I, Status<I>>;

/// A message from one candidate to the next.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Message)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Signal<I> {
    /// The sender's id, in this stage.
    Election(I, Stage),
    /// A vote for the receiver, in this stage.
    Feedback(Stage),
}

/// A node's part in the contest.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Status<I> {
    stage: Stage,
    state: State<I>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, StateName)]
enum State<I> {
    /// It waits for its neighbours' ids, and may have the first.
    Comparing(Option<I>),
    /// Its id is below both, and it waits for their feedback.
    Waiting {
        id: I,
        has_feedback: bool,
    },
    Defeated,
}

impl<I: Id> Status<I> {
    #[inline]
    fn enter(stage: Stage, id: &I, cx: &mut impl Context<Signal<I>>) -> Self {
        send_both_ways(Signal::Election(id.clone(), stage), cx);
        Self { stage, state: State::Comparing(None) }
    }

    /// Acts on both neighbours' ids. The `second` came in on `port`.
    #[inline]
    fn vote(
        &mut self,
        id: &I,
        [first, second]: [I; 2],
        port: Port,
        cx: &mut impl Context<Signal<I>>,
    ) -> NextState {
        let least = (&first).min(&second);
        self.state = match least.cmp(id) {
            // Its own id has come back, so no other candidate is left.
            Ordering::Equal => return NextState::Leader,
            // It is below both, and survives if both send feedback.
            Ordering::Greater => State::Waiting { id: id.clone(), has_feedback: false },
            // It has lost, and sends feedback to the smaller neighbour.
            Ordering::Less => {
                for (port, rival) in [(port.opposite(), &first), (port, &second)] {
                    if rival == least {
                        cx.send(port, Signal::Feedback(self.stage));
                    }
                }
                State::Defeated
            }
        };
        NextState::Same
    }
}

impl<I: Id> Contest<I> for Status<I> {
    type Message = Signal<I>;

    const DESCRIPTION: Description = Description {
        summary: "A candidate survives a stage if both neighbouring candidates vote for it",
        origin: "Korach, Rotem and Santoro",
        forms: BOTH_FORMS,
        winner: Winner::Smallest,
        bound: Bound::at_most("3n(floor(log3(3k/2)) + 1)", |facts| {
            3 * facts.nodes * count::thirding_stages(facts.candidates)
        }),
        worst_ids: Some(worst::thirding),
        ..described("stages-feedback", TWO_WAY)
    };

    #[inline]
    fn stand(id: &I, cx: &mut impl Context<Signal<I>>) -> Self {
        Self::enter(Stage::FIRST, id, cx)
    }

    /// Feedback waits until the node has both ids. While the node waits for feedback, a larger id of
    /// the next stage waits too.
    #[inline]
    fn accepts(&self, _: Port, signal: &Signal<I>) -> bool {
        match (&self.state, signal) {
            (State::Comparing(_), Signal::Election(_, stage)) => *stage == self.stage,
            (State::Comparing(_), Signal::Feedback(_)) => false,
            (State::Waiting { id, .. }, Signal::Election(rival, _)) => rival < id,
            (State::Waiting { .. }, Signal::Feedback(_)) | (State::Defeated, _) => true,
        }
    }

    #[inline]
    fn phase(&self) -> Option<u64> {
        Some(match self.state {
            State::Defeated => 0,
            State::Comparing(_) => 2 * u64::from(self.stage),
            State::Waiting { .. } => 2 * u64::from(self.stage) + 1,
        })
    }

    #[inline(always)]
    fn receive(
        &mut self,
        id: &I,
        port: Port,
        signal: Signal<I>,
        cx: &mut impl Context<Signal<I>>,
    ) -> NextState {
        match (&mut self.state, signal) {
            // A candidate votes once it has an id from each side.
            (State::Comparing(first), Signal::Election(rival, _)) => match first.take() {
                None => *first = Some(rival),
                Some(first) => return self.vote(id, [first, rival], port, cx),
            },
            (State::Comparing(_), Signal::Feedback(_)) => unreachable!("early feedback is held"),
            // Feedback from both sides takes it into the next stage.
            (State::Waiting { has_feedback, .. }, Signal::Feedback(_)) => {
                if mem::replace(has_feedback, true) {
                    *self = Self::enter(self.stage.next(), id, cx);
                }
            }
            // This feedback was meant for the node itself, which has already lost.
            (State::Defeated, Signal::Feedback(stage)) if stage == self.stage => {}
            // A smaller id of the next stage defeats a waiting node, and a defeated node relays.
            (State::Waiting { .. }, signal @ Signal::Election(..)) | (State::Defeated, signal) => {
                self.state = State::Defeated;
                cx.send(port.opposite(), signal);
            }
        }
        NextState::Same
    }

    fn state_name(&self) -> Option<&'static str> {
        Some(self.state.state_name())
    }
}
