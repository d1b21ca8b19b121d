//! **Stages\***: Stages, where a message that comes early counts at once instead of waiting.
//!
//! If a larger id of a later stage arrives, the ids that it overtook are larger too. So the
//! candidate has won on that side for every stage up to the message's: it has *credit*. A smaller
//! id of its stage or later defeats it on the spot.
//!
//! - **Restrictions.** A two-way ring, oriented or not. Distinct ids. Links may reorder.
//! - **Winner.** The smallest id.
//! - **Cost.** Never more than [Stages](crate::stages) on the same ids: 2n messages for each of at
//!   most ⌊log₂ n⌋ + 1 stages, and n to announce the leader. The count depends on the schedule.
//! - **Origin.** Section 3.4.2 of Santoro's chapter, which leaves the rules as Exercise 9.12.
//! - **Departures.** The text has a candidate that loses forward only the message that beat it. It
//!   must also forward each message that it still has credit from, or the ring can deadlock.
//!
//! ```
//! use election_ring_protocols::{StagesStar, simulator::simulate, topologies::Topology};
//!
//! let ring: Topology = "ring:4".parse()?;
//! let report = simulate::<StagesStar<_>>(&ring, [1, 3, 2, 4])?;
//! assert_eq!(report.leader, Some(1));
//! assert!(report.messages.election() <= 3 * 8);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use election_core::prelude::*;

use crate::ring::{Contest, NextState, OnRing, send_both_ways};
use crate::stage::{Election, Stage};
use crate::stages;

/// A node that runs Stages*.
pub type StagesStar<I> = OnRing<I, Status<I>>;

/// A node's part in the contest.
#[derive(Clone, Debug, PartialEq, Eq, Hash, StateName)]
pub enum Status<I> {
    /// It has survived so far.
    Candidate {
        /// Its stage.
        stage: Stage,
        /// For each port, the message that gives it credit: the one of the highest stage received.
        kept: [Option<Election<I>>; 2],
    },
    /// It lost in this stage, and relays only later ones.
    Defeated(Stage),
}

impl<I: Id> Contest<I> for Status<I> {
    type Message = Election<I>;

    const DESCRIPTION: Description = Description {
        name: "stages-star",
        aliases: &[],
        summary: "Stages, where a message from a later stage gives credit instead of waiting",
        origin: "Santoro's chapter",
        forms: &[Candidates::All],
        ..<stages::Survivor as Contest<I>>::DESCRIPTION
    };

    #[inline]
    fn stand(id: &I, cx: &mut impl Context<Election<I>>) -> Self {
        send_both_ways(Election { id: id.clone(), stage: Stage::FIRST }, cx);
        Self::Candidate { stage: Stage::FIRST, kept: [None, None] }
    }

    #[inline(always)]
    fn receive(
        &mut self,
        id: &I,
        port: Port,
        rival: Election<I>,
        cx: &mut impl Context<Election<I>>,
    ) -> NextState {
        let (stage, kept) = match self {
            Self::Candidate { stage, kept } => (stage, kept),
            // DEFEATED: it relays the stages after the one that it lost.
            Self::Defeated(lost_in) => {
                relay_if_after(*lost_in, port, rival, cx);
                return NextState::Same;
            }
        };
        // CANDIDATE, an earlier stage: the node has already won that one on credit.
        if rival.stage < *stage {
            return NextState::Same;
        }
        // CANDIDATE, its own id: no other candidate is left.
        if rival.id == *id {
            return NextState::Leader;
        }
        let is_beaten = rival.id < *id;
        let slot = &mut kept[port.index()];
        if slot.as_ref().is_none_or(|earlier| earlier.stage < rival.stage) {
            *slot = Some(rival);
        }
        // CANDIDATE, a smaller id: it is defeated, and relays what it kept for later stages.
        if is_beaten {
            for (port, slot) in Port::all(2).zip(kept) {
                slot.take().into_iter().for_each(|rival| relay_if_after(*stage, port, rival, cx));
            }
            *self = Self::Defeated(*stage);
            return NextState::Same;
        }
        // CANDIDATE, a larger id: it advances for as long as it has credit on both sides.
        while kept.iter().all(Option::is_some) {
            kept.iter_mut().for_each(|slot| drop(slot.take_if(|rival| rival.stage == *stage)));
            *stage = stage.next();
            send_both_ways(Election { id: id.clone(), stage: *stage }, cx);
        }
        NextState::Same
    }

    fn state_name(&self) -> Option<&'static str> {
        Some(Self::state_name(self))
    }
}

/// Passes on what came in on `port`, unless it was meant for this node, which lost in `stage`.
#[inline(always)]
fn relay_if_after<I>(
    stage: Stage,
    port: Port,
    rival: Election<I>,
    cx: &mut impl Context<Election<I>>,
) {
    if rival.stage > stage {
        cx.send(port.opposite(), rival);
    }
}
