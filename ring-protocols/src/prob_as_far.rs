//! **ProbAsFar**: AsFar, with each id setting out in a random direction.
//!
//! Ids that travel towards each other meet sooner than ids that chase each other, so the larger is
//! stopped earlier. All else is as in [AsFar](crate::as_far).
//!
//! - **Restrictions.** A two-way ring, oriented or not. Distinct ids. Links may reorder.
//! - **Winner.** The smallest id; in the minimum-initiator form, the smallest initiator.
//! - **Cost.** AsFar's worst case, which ascending ids reach only if every coin says right. The mean
//!   tends to n H(k) / √2, but slowly: at n = 1,024 that is 5,437, and runs average about 6,100.
//!   The count depends on the schedule, even on FIFO links.
//! - **Origin.** Korach, Rotem and Santoro; section 3.2.1 of Santoro's chapter.
//! - **Departures.** Those of AsFar.
//!
//! ```
//! use election_ring_protocols::{ProbAsFar, simulator::simulate, topologies::Topology};
//!
//! let ring: Topology = "ring:4".parse()?;
//! let report = simulate::<ProbAsFar<_>>(&ring, [1, 2, 3, 4])?;
//! assert_eq!(report.leader, Some(1));
//! assert!(report.messages.election() <= 4 + 3 + 2 + 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use core::num::NonZeroU32;

use election_core::prelude::*;

use crate::as_far::{Awake, Election};
use crate::ring::{Contest, NextState, OnRing, TWO_WAY};

/// A node that runs ProbAsFar.
pub type ProbAsFar<I> = OnRing<I, EitherWay<I>>;

/// AsFar's state, at a node that flips a coin when it stands.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct EitherWay<I>(Awake<I>);

const PORTS: NonZeroU32 = NonZeroU32::new(2).unwrap();

impl<I: Id> Contest<I> for EitherWay<I> {
    type Message = Election<I>;

    const DESCRIPTION: Description = Description {
        name: "prob-as-far",
        aliases: &[],
        summary: "Each id travels in a random direction until it meets a smaller one",
        origin: "Korach, Rotem and Santoro",
        restrictions: TWO_WAY,
        average: None,
        ..Awake::<I>::DESCRIPTION
    };

    #[inline]
    fn stand(id: &I, cx: &mut impl Context<Election<I>>) -> Self {
        Self(Awake::initialize(id, Port(cx.choose(PORTS)), cx))
    }

    fn abstain() -> Option<Self> {
        Awake::abstain().map(Self)
    }

    #[inline(always)]
    fn receive(
        &mut self,
        id: &I,
        port: Port,
        rival: Election<I>,
        cx: &mut impl Context<Election<I>>,
    ) -> NextState {
        self.0.receive(id, port, rival, cx)
    }
}
