//! **Elect Minimum**: the least id flows in from the leaves, and is announced back out.
//!
//! A wake-up floods the tree. A node that has heard from all its neighbours but one sends that
//! one the least id that it has seen. These reports meet on one link, whose two ends then know the
//! minimum, and each announces it on its own side.
//!
//! - **Restrictions.** A tree. Distinct ids. Links may reorder.
//! - **Winner.** The smallest id; in the minimum-initiator form, the smallest initiator.
//! - **Cost.** Exactly 3n + k - 4 messages, if k nodes wake before any message reaches them:
//!   n + k - 2 to wake, n reports and n - 2 to announce. The n reports carry an id, where
//!   [Elect Root](crate::tree_root) needs two ids in all.
//! - **Origin.** Section 2 of Santoro's chapter. The minimum-initiator form is its Exercise 9.1.
//! - **Departures.** The announcement carries the id: from the bare signal of equation 1, the
//!   winner could not tell that it has won. Any message wakes a node, so links may reorder.
//!
//! ```
//! use election_tree_protocols::{TreeMin, simulator::simulate, topologies::Topology};
//!
//! let star: Topology = "star:4".parse()?;
//! let report = simulate::<TreeMin<_>>(&star, ["oak", "elm", "ash", "fir"])?;
//! assert_eq!(report.leader, Some("ash"));
//! assert_eq!(report.messages.total(), 6 + 4 + 2);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use election_core::prelude::*;

use crate::saturation::{Saturation, State, described};

/// A node that runs Elect Minimum.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TreeMin<I> {
    id: I,
    candidates: Candidates,
    saturation: Saturation,
    /// The least candidate that it knows of.
    least: Option<I>,
    is_done: bool,
}

/// Elect Minimum's messages.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Message)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Signal<I> {
    /// The election has begun.
    Wake,
    /// The least candidate on the sender's side of the link.
    Least(I),
    /// Nobody stands on the sender's side of the link.
    Nobody,
    /// The leader's id.
    Notify(I),
}

impl<I: Id> TreeMin<I> {
    /// A sleeping node with `degree` ports.
    pub fn new(id: I, degree: usize, candidates: Candidates) -> Self {
        let candidates = Self::DESCRIPTION.expect_form(candidates);
        Self { id, candidates, saturation: Saturation::new(degree), least: None, is_done: false }
    }

    /// Takes in the report from `port`.
    fn gather(&mut self, port: Port, least: Option<I>, cx: &mut impl Context<Signal<I>>) {
        self.least = self.least.take().into_iter().chain(least).min();
        self.saturation.hear(port);
        self.advance(cx);
    }

    fn advance(&mut self, cx: &mut impl Context<Signal<I>>) {
        match self.saturation.state() {
            // ACTIVE: it waits for more reports.
            State::Active => {}
            // PROCESSING: it reports the least id of its subtree.
            State::Processing(parent) => {
                cx.send(parent, self.least.clone().map_or(Signal::Nobody, Signal::Least));
            }
            // SATURATED: it has heard from the whole tree, so it knows the minimum.
            State::Saturated => {
                let leader = self.least.take().expect("the node that woke first stands");
                self.announce(leader, cx);
            }
        }
    }

    fn announce(&mut self, leader: I, cx: &mut impl Context<Signal<I>>) {
        self.saturation.tell_children(Signal::Notify(leader.clone()), cx);
        (self.least, self.is_done) = (Some(leader), true);
    }
}

impl<I: Id> Entity for TreeMin<I> {
    type Id = I;
    type Message = Signal<I>;

    fn wake(&mut self, cause: Wake, cx: &mut impl Context<Signal<I>>) {
        self.least = self.candidates.include(cause).then(|| self.id.clone());
        self.saturation.spread(cause, Signal::Wake, cx);
        self.advance(cx);
    }

    #[inline]
    fn receive(&mut self, port: Port, signal: Signal<I>, cx: &mut impl Context<Signal<I>>) {
        match signal {
            Signal::Wake => {} // the driver has already woken the node
            Signal::Least(id) => self.gather(port, Some(id), cx),
            Signal::Nobody => self.gather(port, None, cx),
            Signal::Notify(leader) => self.announce(leader, cx),
        }
    }

    #[inline]
    fn role(&self) -> Option<Role<&I>> {
        let leader = self.least.as_ref().filter(|_| self.is_done)?;
        Some(if *leader == self.id { Role::Leader } else { Role::Follower(leader) })
    }
}

impl<I: Id> Protocol for TreeMin<I> {
    const DESCRIPTION: Description = Description {
        summary: "The least id flows in from the leaves, and is announced back out",
        forms: &[Candidates::All, Candidates::Initiators],
        winner: Winner::Smallest,
        bound: Bound::at_most("3n + k - 4, for k initiators", |facts| {
            (3 * facts.nodes + facts.initiators).saturating_sub(4)
        }),
        ..described("tree-min")
    };

    fn create(local: Local<'_, I>) -> Self {
        let degree = local.degree();
        Self::new(local.id, degree, local.candidates)
    }
}
