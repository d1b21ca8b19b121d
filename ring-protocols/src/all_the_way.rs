//! **All the Way**: every id goes all the way round, so every node sees them all.
//!
//! Each id counts the candidates that it passes. When its own id is home, a candidate knows how
//! many to expect, and once it has seen that many it knows the smallest. Nothing needs announcing,
//! except in the minimum-initiator form: there the other nodes have no id of their own to count
//! with, so the winner tells them the number.
//!
//! - **Restrictions.** Any ring, directed or not, oriented or not. Distinct ids. Links may reorder.
//! - **Winner.** The smallest id; in the minimum-initiator form, the smallest initiator.
//! - **Cost.** Exactly n² messages. In the minimum-initiator form, exactly nk + n for k initiators.
//! - **Origin.** Le Lann; section 3.1 and Figures 5 and 6 of Santoro's chapter.
//! - **Departures.** The figures leave a node's own id out of its tally, so that no node ever
//!   finishes. The minimum-initiator form is Exercise 9.4.
//!
//! ```
//! use election_ring_protocols::{AllTheWay, simulator::simulate, topologies::Topology};
//!
//! let ring: Topology = "directed-ring:4".parse()?;
//! let report = simulate::<AllTheWay<_>>(&ring, [3, 1, 4, 2])?;
//! assert_eq!(report.leader, Some(1));
//! assert_eq!(report.messages.total(), 4 * 4);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use election_core::prelude::*;

use crate::ring::{ANY, BOTH_FORMS, described};
use crate::worst;

/// A node that runs All the Way.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AllTheWay<I> {
    id: I,
    form: Candidates,
    stands: bool,
    /// How many ids have come, its own included.
    count: u32,
    /// The smallest of them.
    min: Option<I>,
    /// How many candidates there are. The figure's `known` says whether its own id has told it yet.
    ring_size: Option<u32>,
    is_done: bool,
}

/// All the Way's messages.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Message)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Signal<I> {
    /// A candidate's id, on its lap.
    Election {
        /// The candidate.
        id: I,
        /// How many candidates it has passed, its owner included.
        passed: u32,
    },
    /// How many candidates there are.
    Notify(u32),
}

impl<I: Id> AllTheWay<I> {
    /// A sleeping node. Its two ports are [`Port::RIGHT`] and [`Port::LEFT`].
    pub fn new(id: I, form: Candidates) -> Self {
        let form = Self::DESCRIPTION.expect_form(form);
        Self { id, form, stands: false, count: 0, min: None, ring_size: None, is_done: false }
    }

    /// CHECK, once the node has seen every id. If only initiators stand, the winner announces.
    fn conclude(&mut self, cx: &mut impl Context<Signal<I>>) {
        if self.form == Candidates::All {
            self.is_done = true;
        } else if self.min.as_ref() == Some(&self.id) {
            self.announce(Port::RIGHT, cx);
        }
    }

    fn announce(&mut self, port: Port, cx: &mut impl Context<Signal<I>>) {
        self.is_done = true;
        cx.send(port, Signal::Notify(self.count));
    }
}

impl<I: Id> Entity for AllTheWay<I> {
    type Id = I;
    type Message = Signal<I>;

    fn wake(&mut self, cause: Wake, cx: &mut impl Context<Signal<I>>) {
        self.stands = self.form.include(cause);
        if self.stands {
            cx.send(Port::RIGHT, Signal::Election { id: self.id.clone(), passed: 1 });
        }
    }

    #[inline]
    fn receive(&mut self, port: Port, signal: Signal<I>, cx: &mut impl Context<Signal<I>>) {
        // Exercise 9.4: the announcement ends a node that has seen every id.
        let Signal::Election { id, passed } = signal else {
            return self.announce(port.opposite(), cx);
        };
        self.count += 1;
        if self.min.as_ref().is_none_or(|min| id < *min) {
            self.min = Some(id.clone());
        }
        // AWAKE: its own id brings the number of candidates. Any other is counted, and goes on.
        if id == self.id {
            self.ring_size = Some(passed);
        } else {
            let passed = passed.saturating_add(self.stands.into());
            cx.send(port.opposite(), Signal::Election { id, passed });
        }
        // CHECK: has it seen them all?
        if self.ring_size == Some(self.count) {
            self.conclude(cx);
        }
    }

    #[inline]
    fn role(&self) -> Option<Role<&I>> {
        let min = self.min.as_ref().filter(|_| self.is_done)?;
        Some(if *min == self.id { Role::Leader } else { Role::Follower(min) })
    }

    /// The announcement waits for any id that it has overtaken.
    #[inline]
    fn accepts(&self, _: Port, signal: &Signal<I>) -> bool {
        !matches!(*signal, Signal::Notify(candidates) if self.count < candidates)
    }

    #[inline]
    fn phase(&self) -> Option<u64> {
        Some(self.count.into())
    }
}

impl<I: Id> Protocol for AllTheWay<I> {
    const DESCRIPTION: Description = Description {
        aliases: &["le-lann", "lelann"],
        summary: "Every id goes all the way round",
        origin: "Le Lann",
        forms: BOTH_FORMS,
        winner: Winner::Smallest,
        bound: Bound::at_most("n^2, or nk + n if only initiators stand", |facts| {
            facts.nodes * (facts.candidates + u64::from(facts.form == Candidates::Initiators))
        }),
        // Every arrangement costs the same.
        worst_ids: Some(worst::ascending),
        ..described("all-the-way", ANY)
    };

    fn create(local: Local<'_, I>) -> Self {
        Self::new(local.id, local.candidates)
    }
}
