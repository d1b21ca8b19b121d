//! **Control**: a candidate probes both ways, farther in each stage, until its probes come round.
//!
//! In stage i a probe may go c^(i-1) hops. A node with a smaller id swallows it. If none does, it
//! turns into a reply and goes back, and a candidate with a reply from each side starts the next
//! stage. Seeing a smaller id defeats a candidate at any time.
//!
//! - **Restrictions.** A two-way ring, oriented or not. Distinct ids. Links may reorder. The
//!   parameter `c` is at least 2, and 2 by default.
//! - **Winner.** The smallest id; in the minimum-initiator form, the smallest initiator.
//! - **Cost.** Stage i has distance d(i) and at most m(i) candidates, where m(1) = k and m(i + 1) is
//!   ⌊n / (d(i) + 1)⌋ or k if that is less. It costs at most (3 m(i) + m(i + 1)) d(i), or 2n m(i) once
//!   d(i) reaches n. The announcement adds n. The count depends on the schedule, and no arrangement
//!   is known to reach the bound.
//! - **Origin.** Hirschberg and Sinclair; section 3.3 and Figures 11 and 12 of Santoro's chapter.
//! - **Departures.** In the figures a defeated node relays probes without counting their hops, which
//!   makes the cost quadratic, and one reply is enough to advance or one probe to win. In Figure 11,
//!   a node that a smaller id wakes is defeated without probing; here it sends its first two probes
//!   like any other. In the minimum-initiator form, a node that does not stand swallows no probe.
//!
//! ```
//! use election_ring_protocols::{Control, simulator::simulate, topologies::Topology};
//!
//! let ring: Topology = "ring:4".parse()?;
//! let report = simulate::<Control<_>>(&ring, [1, 3, 2, 4])?;
//! assert_eq!(report.leader, Some(1));
//! assert!((28..=32).contains(&report.messages.election()));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use core::mem;

use election_core::prelude::*;

use crate::ring::{
    BOTH_FORMS, Contest, Knowledge, NextState, OnRing, TWO_WAY, described, send_both_ways,
};

/// A node that runs Control.
///
/// ```
/// use election_ring_protocols::{Candidates, Control, control::Prober};
///
/// let node = Control::new(Prober::new("ant", 3), Candidates::All);
/// ```
pub type Control<I> = OnRing<I, Status, Prober<I>>;

/// A node's id, and the base of its distances.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Prober<I> {
    id: I,
    base: u32,
}

impl<I> Prober<I> {
    /// The node `id`, whose probes go `base` times as far in each stage.
    ///
    /// # Panics
    /// If `base` is below 2.
    pub fn new(id: I, base: u32) -> Self {
        assert!(base >= 2, "distances must grow, so their base must be at least 2");
        Self { id, base }
    }
}

impl<I: Id> Knowledge<I> for Prober<I> {
    fn of(local: Local<'_, I>) -> Self {
        let base = local.parameter(BASE.name).try_into().expect("a value that `BASE` allows");
        Self::new(local.id, base)
    }

    fn id(&self) -> &I {
        &self.id
    }
}

const BASE: Parameter = Parameter {
    name: "c",
    about: "how many times as far the probes go in each stage",
    default: |_| 2,
    allowed: |_| 2..=u32::MAX.into(),
};

/// A candidate's id, going out or coming back.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Message)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Probe<I> {
    /// On its way out.
    Forth {
        /// The candidate.
        id: I,
        /// The hops that it may still make, this one included.
        hops: u32,
    },
    /// It met no smaller id.
    Back(I),
}

/// The states of Figure 11.
#[derive(Clone, Debug, PartialEq, Eq, Hash, StateName)]
pub enum Status {
    /// It waits for two probes.
    Candidate {
        /// How far they go: the figure's dis(stage).
        limit: u32,
        /// Whether one of them is home: the figure's `count`.
        has_one: bool,
    },
    /// It has seen a smaller id, and still swallows larger ones.
    Defeated,
    /// It never stood, and swallows nothing.
    Bystander,
}

impl Status {
    #[inline]
    fn probe<I: Id>(id: &I, limit: u32, cx: &mut impl Context<Probe<I>>) -> Self {
        send_both_ways(Probe::Forth { id: id.clone(), hops: limit }, cx);
        Self::Candidate { limit, has_one: false }
    }

    /// CHECK: counts one of a candidate's own probes as home. If both are, gives their limit.
    #[inline]
    fn check(&mut self) -> Option<u32> {
        let Self::Candidate { limit, has_one } = self else { return None };
        mem::replace(has_one, true).then_some(*limit)
    }
}

impl<I: Id> Contest<I, Prober<I>> for Status {
    type Message = Probe<I>;

    const DESCRIPTION: Description = Description {
        aliases: &["hirschberg-sinclair", "hs"],
        summary: "A candidate probes both ways, c times as far in each stage",
        origin: "Hirschberg and Sinclair",
        forms: BOTH_FORMS,
        parameters: &[BASE],
        winner: Winner::Smallest,
        bound: Bound::at_most("about (3c+1) n log_c n", most_messages),
        ..described("control", TWO_WAY)
    };

    #[inline]
    fn stand(node: &Prober<I>, cx: &mut impl Context<Probe<I>>) -> Self {
        Self::probe(&node.id, 1, cx)
    }

    fn abstain() -> Option<Self> {
        Some(Self::Bystander)
    }

    #[inline(always)]
    fn receive(
        &mut self,
        node: &Prober<I>,
        port: Port,
        probe: Probe<I>,
        cx: &mut impl Context<Probe<I>>,
    ) -> NextState {
        match probe {
            // Its own probe has been all the way round. When the other has too, it is the leader.
            Probe::Forth { id, .. } if id == node.id => {
                return if self.check().is_some() { NextState::Leader } else { NextState::Same };
            }
            // CANDIDATE or DEFEATED: it swallows the probe of a larger id.
            Probe::Forth { id, .. } if *self != Self::Bystander && id > node.id => {}
            // PROCESS-MESSAGE: a smaller id defeats it, and goes on until its limit turns it round.
            Probe::Forth { id, hops } => {
                if *self != Self::Bystander {
                    *self = Self::Defeated;
                }
                if hops > 1 {
                    cx.send(port.opposite(), Probe::Forth { id, hops: hops - 1 });
                } else {
                    cx.send(port, Probe::Back(id));
                }
            }
            // CANDIDATE: two replies start the next stage. DEFEATED: its own replies end here.
            Probe::Back(id) if id == node.id => {
                if let Some(limit) = self.check() {
                    *self = Self::probe(&id, limit.saturating_mul(node.base), cx);
                }
            }
            // DEFEATED: it relays another node's reply.
            Probe::Back(id) => cx.send(port.opposite(), Probe::Back(id)),
        }
        NextState::Same
    }

    fn state_name(&self) -> Option<&'static str> {
        Some(Self::state_name(self))
    }
}

fn most_messages(facts: &InstanceInfo<'_>) -> u64 {
    let (n, base) = (facts.nodes, facts.parameter(BASE.name));
    let (mut messages, mut candidates, mut distance) = (0, facts.candidates, 1);
    while distance < n {
        let survivors = candidates.min(n / (distance + 1));
        messages += (3 * candidates + survivors) * distance;
        (candidates, distance) = (survivors, distance.saturating_mul(base));
    }
    messages + 2 * n * candidates + n
}
