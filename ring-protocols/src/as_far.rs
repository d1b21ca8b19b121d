//! **AsFar**: each id travels round the ring as far as it can.
//!
//! A node passes an id on only if it is the smallest that the node has seen. So one id alone gets
//! all the way home, and its owner is the leader.
//!
//! - **Restrictions.** Any ring, directed or not, oriented or not. Distinct ids. Links may reorder.
//! - **Winner.** The smallest id; in the minimum-initiator form, the smallest initiator.
//! - **Cost.** With k candidates, at most nk - k(k-1)/2 messages, reached when they are adjacent
//!   and ascending, and n more to announce the leader. On an oriented FIFO ring each id pays the
//!   distance to the next smaller one, which is n H(k) on average.
//! - **Origin.** Chang and Roberts; section 3.2 and Figure 8 of Santoro's chapter.
//! - **Departures.** The figure's test for the leader has lost its operator: it is equality. In
//!   the minimum-initiator form, a node that does not stand has seen no id, not even its own.
//!
//! ```
//! use election_ring_protocols::{AsFar, simulator::simulate, topologies::Topology};
//!
//! let ring: Topology = "directed-ring:4".parse()?;
//! let report = simulate::<AsFar<_>>(&ring, [1, 2, 3, 4])?;
//! assert_eq!(report.leader, Some(1));
//! assert_eq!(report.messages.election(), 4 + 3 + 2 + 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use election_core::{Average, prelude::*};

use crate::ring::{ANY, BOTH_FORMS, Contest, NextState, OnRing, described};
use crate::worst;

/// A node that runs AsFar.
pub type AsFar<I> = OnRing<I, Awake<I>>;

/// A candidate's id, on its way round.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Message)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Election<I>(pub I);

/// The state AWAKE of Figure 8.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Awake<I> {
    /// The smallest id seen so far. A node that does not stand starts with none.
    min: Option<I>,
}

impl<I: Id> Awake<I> {
    /// INITIALIZE: the node stands, and sends its `id` out on `port`.
    #[inline]
    pub(crate) fn initialize(id: &I, port: Port, cx: &mut impl Context<Election<I>>) -> Self {
        cx.send(port, Election(id.clone()));
        Self { min: Some(id.clone()) }
    }
}

impl<I: Id> Contest<I> for Awake<I> {
    type Message = Election<I>;

    const DESCRIPTION: Description = Description {
        aliases: &["chang-roberts", "lcr"],
        summary: "Each id travels until it meets a smaller one",
        origin: "Chang and Roberts",
        forms: BOTH_FORMS,
        winner: Winner::Smallest,
        bound: Bound::at_most("nk - k(k-1)/2 + n", |facts| {
            let (n, k) = (facts.nodes, facts.candidates);
            n * k - k * k.saturating_sub(1) / 2 + n
        }),
        average: Some(Average {
            formula: "n H(n) + n",
            messages: |n| (1..=n).map(|rank| n as f64 / rank as f64 + 1.0).sum(),
        }),
        worst_ids: Some(worst::ascending),
        ..described("as-far", ANY)
    };

    #[inline]
    fn stand(id: &I, cx: &mut impl Context<Election<I>>) -> Self {
        Self::initialize(id, Port::RIGHT, cx)
    }

    fn abstain() -> Option<Self> {
        Some(Self { min: None })
    }

    #[inline(always)]
    fn receive(
        &mut self,
        id: &I,
        port: Port,
        Election(value): Election<I>,
        cx: &mut impl Context<Election<I>>,
    ) -> NextState {
        match &self.min {
            // Figure 8, value ≥ min: the id stops here. If it is the node's own, the node has won.
            Some(min) if value >= *min => {
                if value == *id {
                    NextState::Leader
                } else {
                    NextState::Same
                }
            }
            // Figure 8, value < min: the smallest id so far goes on.
            Some(_) | None => {
                self.min = Some(value.clone());
                cx.send(port.opposite(), Election(value));
                NextState::Same
            }
        }
    }
}
