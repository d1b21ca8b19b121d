//! **BiMinMax**: MinMax on a ring whose nodes do not agree which way is right.
//!
//! Each value keeps the direction that it set out in. Every node remembers the last value that it
//! sent or relayed, and judges any other of that stage against it. So two values that meet head-on
//! are compared at both ends of one link, and only the better goes on.
//!
//! - **Restrictions.** Any ring, directed or not, oriented or not. Distinct ids. Links may reorder.
//! - **Winner.** The holder of the last value. On an oriented FIFO ring that is
//!   [MinMax](crate::min_max)'s winner; otherwise it depends on the schedule.
//! - **Cost.** At most n messages a stage, as a node sends once in each, and n to announce the
//!   leader. The bound on the stages is MinMax's: about 1.44 log₂ n.
//! - **Origin.** Our own derivation. Santoro's chapter lists such a protocol in Figure 33 and sets
//!   it as Problem 9.4, but gives no rules. It credits Moran, Shalom and Zaks, and van Leeuwen and
//!   Tan.
//! - **Departures.** Unknown: these rules have not been compared with theirs.
//!
//! ```
//! use election_ring_protocols::{BiMinMax, simulator::simulate, topologies::Topology};
//!
//! let ring: Topology = "ring:4".parse()?;
//! let report = simulate::<BiMinMax<_>>(&ring, [1, 3, 2, 4])?;
//! assert_eq!(report.leader, Some(3));
//! assert_eq!(report.messages.election(), 3 * 4); // as MinMax, on an oriented FIFO ring
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use core::cmp::Ordering;

use election_core::prelude::*;

use crate::count::FIBONACCI_BOUND;
use crate::min_max::survives;
use crate::ring::{ANY, Contest, NextState, OnRing, described};
use crate::stage::{Election, Stage};
use crate::worst;

/// A node that runs BiMinMax.
pub type BiMinMax<I> = OnRing<I, LastSent<I>>;

/// What a node last sent or relayed.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct LastSent<I>(Election<I>);

impl<I: Id> LastSent<I> {
    #[inline(always)]
    fn send(port: Port, election: Election<I>, cx: &mut impl Context<Election<I>>) -> Self {
        cx.send(port, election.clone());
        Self(election)
    }
}

impl<I: Id> Contest<I> for LastSent<I> {
    type Message = Election<I>;

    const DESCRIPTION: Description = Description {
        summary: "MinMax without orientation: every node judges by the last value that it sent",
        origin: "Our own derivation, from Peterson's MinMax",
        winner: Winner::Other("the holder of the last value"),
        bound: FIBONACCI_BOUND,
        worst_ids: Some(worst::min_max),
        ..described("bi-min-max", ANY)
    };

    #[inline]
    fn stand(id: &I, cx: &mut impl Context<Election<I>>) -> Self {
        Self::send(Port::RIGHT, Election { id: id.clone(), stage: Stage::FIRST }, cx)
    }

    #[inline(always)]
    fn receive(
        &mut self,
        _: &I,
        port: Port,
        Election { id, stage }: Election<I>,
        cx: &mut impl Context<Election<I>>,
    ) -> NextState {
        let Self(last) = self;
        let stage = match stage.cmp(&last.stage) {
            // It has met no value of this stage, so it relays this one.
            Ordering::Greater => stage,
            // MinMax's rule 2(a): the value has been all the way round.
            Ordering::Equal if id == last.id => return NextState::Leader,
            // MinMax's rule 2(b): the value survives, and enters the next stage.
            Ordering::Equal if survives(&id, &last.id, stage) => stage.next(),
            // The value has lost here, or a later stage has overtaken it.
            Ordering::Equal | Ordering::Less => return NextState::Same,
        };
        *self = Self::send(port.opposite(), Election { id, stage }, cx);
        NextState::Same
    }
}
