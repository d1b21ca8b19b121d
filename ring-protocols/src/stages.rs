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

use alloc::{vec, vec::Vec};
use core::{cmp::Ordering, num::NonZeroU32};

use election_core::{
    Bound, Candidates, Class, Context, Description, Id, Kind, Message, Port, Size, Winner,
};

use crate::ring::{Contest, OnRing, Outcome, described};

/// A node that runs Stages.
pub type Stages<I> = OnRing<I, Candidate>;

/// A candidate's id, on its way to the next candidate.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Election<I> {
    /// The candidate.
    pub id: I,
    /// Its stage, from 1.
    pub stage: NonZeroU32,
}

/// A node that has survived so far.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Candidate {
    stage: NonZeroU32,
    /// How the first id of this stage compared with its own.
    first: Option<Ordering>,
}

impl Candidate {
    #[inline(always)]
    fn enter<I: Id>(stage: NonZeroU32, id: &I, cx: &mut impl Context<Election<I>>) -> Self {
        cx.send(Port::RIGHT, Election { id: id.clone(), stage });
        cx.send(Port::LEFT, Election { id: id.clone(), stage });
        Self { stage, first: None }
    }
}

impl<I: Id> Contest<I> for Candidate {
    type Ballot = Election<I>;

    const DESCRIPTION: Description = Description {
        aliases: &["franklin"],
        summary: "A candidate survives a stage by beating both neighbouring candidates",
        origin: "Franklin",
        forms: &[Candidates::All, Candidates::Initiators],
        winner: Winner::Smallest,
        bound: Bound::at_most("2n(floor(log2 k) + 1) + n", |facts| {
            let stages = u64::from(facts.candidates.max(1).ilog2()) + 1;
            2 * facts.nodes * stages + facts.nodes
        }),
        worst_ids: Some(worst_ids),
        ..described("stages", Class::TwoWayRing)
    };

    #[inline]
    fn stand(id: &I, cx: &mut impl Context<Election<I>>) -> Self {
        Self::enter(NonZeroU32::MIN, id, cx)
    }

    #[inline]
    fn accepts(&self, _: Port, rival: &Election<I>) -> bool {
        rival.stage == self.stage
    }

    #[inline]
    fn phase(&self) -> Option<u64> {
        Some(self.stage.get().into())
    }

    #[inline(always)]
    fn receive(
        &mut self,
        id: &I,
        _: Port,
        rival: Election<I>,
        cx: &mut impl Context<Election<I>>,
    ) -> Outcome {
        let latest = rival.id.cmp(id);
        let Some(first) = self.first.replace(latest) else {
            return Outcome::Open;
        };
        match first.min(latest) {
            Ordering::Less => Outcome::Defeated,
            Ordering::Equal => Outcome::Won,
            Ordering::Greater => {
                *self = Self::enter(self.stage.saturating_add(1), id, cx);
                Outcome::Open
            }
        }
    }
}

/// The ring for half as many nodes, with a fresh, larger id after each: only those are defeated.
fn worst_ids(n: usize) -> Vec<u64> {
    if n <= 1 {
        return vec![1; n];
    }
    let mut fresh = n as u64 / 2 + 1..=n as u64;
    let mut ring: Vec<_> =
        worst_ids(n / 2).into_iter().zip(&mut fresh).flat_map(<[_; 2]>::from).collect();
    ring.extend(fresh);
    ring
}

impl<I: Id> Message for Election<I> {
    const KINDS: &'static [&'static str] = &["election"];

    fn kind(&self) -> Kind {
        Kind::Election(0)
    }

    fn size(&self) -> Size {
        Size::ID + Size::number(self.stage.get())
    }
}
