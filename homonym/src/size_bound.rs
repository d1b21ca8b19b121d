//! **Size bound**: read twice as far as the ring can be long, then elect or agree that none can.
//!
//! Nodes know only that n ≤ M. Each reads 2M labels of its view, whose shortest period p is then
//! the ring's. If 2p > M, the ring has p nodes and is asymmetric, so the Lyndon process leads.
//! Otherwise it may be two copies of those p labels, and every node finds election impossible.
//!
//! - **Restrictions.** A directed or oriented FIFO ring, symmetric or not. Nodes know M ≥ n, the
//!   parameter `max`.
//! - **Winner.** The Lyndon process if M < 2p. So with M ≥ 2n even distinct labels elect nobody.
//! - **Cost.** Exactly n(2M-1) messages and time 2M-1. Each node works the result out for itself,
//!   from 2M labels in memory, so there is no announcement.
//! - **Origin.** The problem and its Θ(nM) cost are Dobrev and Pelc's (2004). The slides give only
//!   that result, so the rules are our own.
//! - **Departures.** Their nodes also know a lower bound on n. It would tell a ring that is surely
//!   symmetric from one that only may be, and the answer is the same for both.
//!
//! ```
//! use election_homonym::election_core::Verdict;
//! use election_homonym::{SizeBound, simulator::simulate, topologies::Topology};
//!
//! let ring: Topology = "directed-ring:4".parse()?;
//! assert_eq!(simulate::<SizeBound<_>>(&ring, [2, 1, 1, 3])?.verdict, Verdict::Elected(2));
//! assert_eq!(simulate::<SizeBound<_>>(&ring, [2, 1, 2, 1])?.verdict, Verdict::Impossible);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use alloc::{format, string::String};
use core::num::NonZeroU32;

use election_core::{Promise, prelude::*};

use crate::knowledge::{N, RING, bound, described, told};
use crate::view::{Label, View};

const MAX: Parameter =
    Parameter { name: "max", about: "an upper bound on the ring's size; by default n", ..N };

/// A node that runs the size-bound election.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SizeBound<I> {
    max: usize,
    view: View<I>,
}

impl<I: Id> SizeBound<I> {
    /// A sleeping node, which sends on [`Port::RIGHT`]. Every node must have the same `max`.
    pub fn new(label: I, max: NonZeroU32) -> Self {
        Self { max: max.get() as usize, view: View::new(label) }
    }

    fn has_read_enough(&self) -> bool {
        self.view.labels().len() / 2 == self.max
    }
}

impl<I: Id> Entity for SizeBound<I> {
    type Id = I;
    type Message = Label<I>;

    fn wake(&mut self, _: Wake, cx: &mut impl Context<Label<I>>) {
        cx.send(Port::RIGHT, Label(self.view.labels()[0].clone()));
    }

    /// It relays every label but its last, which its successor does not need.
    #[inline]
    fn receive(&mut self, _: Port, label: Label<I>, cx: &mut impl Context<Label<I>>) {
        self.view.push(label.0.clone());
        if !self.has_read_enough() {
            cx.send(Port::RIGHT, label);
        }
    }

    #[inline]
    fn role(&self) -> Option<Role<&I>> {
        self.has_read_enough().then(|| {
            if 2 * self.view.period() > self.max { self.view.role() } else { Role::Impossible }
        })
    }

    #[inline]
    fn memory(&self) -> Option<Size> {
        Some(self.view.memory())
    }
}

impl<I: Id> Protocol for SizeBound<I> {
    const DESCRIPTION: Description = Description {
        summary: "Each node reads 2 max labels, then all elect or all find it impossible",
        origin: "our own rules, for a result of Dobrev and Pelc",
        restrictions: RING.provided("a known upper bound on n", within_max),
        parameters: &[MAX],
        promise: Promise::ElectionIfPossible,
        winner: Winner::Other("the Lyndon process, if the ring's period exceeds max/2"),
        bound: Bound::at_most("n(2 max - 1)", |facts| {
            bound(facts, &MAX, |n, max| n * (2 * max - 1))
        }),
        ..described("homonym-size-bound")
    };

    fn create(local: Local<'_, I>) -> Self {
        let max = told(&local, &MAX);
        Self::new(local.id, max)
    }
}

fn within_max(facts: &InstanceInfo<'_>) -> Result<(), String> {
    let (max, n) = (facts.parameter(MAX.name), facts.nodes);
    if max < n {
        return Err(format!(
            "needs an upper bound on the ring's size, and max={max} is too small: \
             set max={n} or more"
        ));
    }
    Ok(())
}
