//! **Known size**: candidates compare the stretches of ring between them, and half drop out.
//!
//! In each round a candidate collects the *segment* before it: the labels from the previous
//! candidate up to itself. It then learns the two segments before that, and stays if the middle one
//! of the three is a local minimum. Two neighbouring candidates never both stay, and one does
//! unless all segments are equal, which means symmetry. A segment of n labels is the whole ring.
//!
//! - **Restrictions.** A directed or oriented FIFO ring that is asymmetric. Nodes know n.
//! - **Winner.** The last candidate, which need not be the Lyndon process.
//! - **Cost.** At most 3n⌊log n⌋ + 2n messages, but a message, like a node, holds up to n labels.
//! - **Origin.** Delporte-Gallet, Fauconnier and Tran-The (2014) showed that O(n log n) messages
//!   suffice when n is known. The slides give only that result, so the rules are our own:
//!   Dolev, Klawe and Rodeh's election, with segments for ids.
//! - **Departures.** Their result is for two-way rings with more labels than n's greatest proper
//!   divisor. This needs an orientation, and takes every asymmetric ring.
//!
//! ```
//! use election_homonym::{KnownSize, simulator::simulate, topologies::Topology};
//!
//! let ring: Topology = "directed-ring:5".parse()?;
//! let report = simulate::<KnownSize<_>>(&ring, [1, 2, 1, 2, 2])?;
//! assert_eq!((report.verdict.leader(), report.messages.total()), (Some(2), 40));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use alloc::{vec, vec::Vec};

use election_core::prelude::*;

use crate::knowledge::{N, RING, asymmetric, described, true_size};
use crate::rules::{Homonym, Reply, Rules};

/// A node that runs the known-size election.
pub type KnownSize<I> = Homonym<I, Round<I>>;

/// The labels from one candidate up to the next. A proper prefix is the smaller segment.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Message)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Segment<I> {
    /// The segment that ends at the next candidate. Passive nodes add their labels.
    Collect(#[size(size(_0))] Vec<I>),
    /// The segment before the receiving candidate's own.
    First(#[size(size(_0))] Vec<I>),
    /// The segment before the `First`.
    Second(#[size(size(_0))] Vec<I>),
}

/// What a node waits for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Round<I> {
    /// Its own segment.
    Collecting,
    /// The first segment upstream, to compare with this, its own.
    AwaitingFirst(Vec<I>),
    /// The second. It has kept the first only if that was smaller than its own.
    AwaitingSecond(Option<Vec<I>>),
    /// The leader's label: it has lost.
    Passive,
}

impl<I: Id> Rules<I> for Round<I> {
    type Message = Segment<I>;

    const DESCRIPTION: Description = Description {
        summary: "Candidates compare the segments between them, until one spans all n nodes",
        origin: "our own rules, for a result of Delporte-Gallet, Fauconnier and Tran-The",
        restrictions: RING.provided("asymmetric labels, known size", |facts| {
            asymmetric(facts).and_then(|_| true_size(facts))
        }),
        parameters: &[N],
        winner: Winner::Other("the last candidate left"),
        bound: Bound::at_most("3n floor(log2 n) + 2n", |facts| {
            facts.nodes * (3 * u64::from(facts.nodes.ilog2()) + 2)
        }),
        ..described("homonym-known-size")
    };

    fn start(label: &I) -> (Self, Segment<I>) {
        (Self::Collecting, Segment::Collect(vec![label.clone()]))
    }

    #[inline]
    fn receive(&mut self, label: &I, n: u32, segment: Segment<I>) -> Reply<Segment<I>> {
        let (next, segment) = match (&*self, segment) {
            // Its segment is the whole ring, so no other candidate is left.
            (Self::Collecting, Segment::Collect(own)) if own.len() == n as usize => {
                return Reply::Win;
            }
            // It passes on its own segment, and then the one before.
            (Self::Collecting, Segment::Collect(own)) => {
                (Self::AwaitingFirst(own.clone()), Segment::First(own))
            }
            (Self::AwaitingFirst(own), Segment::First(first)) => {
                let kept = (first < *own).then(|| first.clone());
                (Self::AwaitingSecond(kept), Segment::Second(first))
            }
            // It starts another round if the middle segment is the least, and drops out if not.
            (Self::AwaitingSecond(Some(first)), Segment::Second(second)) if *first <= second => {
                Self::start(label)
            }
            (Self::AwaitingSecond(_), Segment::Second(_)) => {
                *self = Self::Passive;
                return Reply::Discard;
            }
            // A passive node adds its label to a segment being collected, and relays the others.
            (Self::Passive, Segment::Collect(mut labels)) if labels.len() < n as usize => {
                labels.push(label.clone());
                (Self::Passive, Segment::Collect(labels))
            }
            (Self::Passive, relayed @ (Segment::First(_) | Segment::Second(_))) => {
                (Self::Passive, relayed)
            }
            // FIFO links keep a round's messages in turn, and no segment is longer than the ring.
            (_, segment) => return Reply::Unexpected(segment),
        };
        *self = next;
        Reply::Send(segment)
    }

    #[inline]
    fn memory(&self, _: u32) -> Size {
        match self {
            Self::AwaitingFirst(labels) | Self::AwaitingSecond(Some(labels)) => size(labels),
            Self::Collecting | Self::AwaitingSecond(None) | Self::Passive => Size::NOTHING,
        }
    }
}

/// A segment's labels, and its length.
fn size<I>(labels: &[I]) -> Size {
    Size { ids: labels.len() as u64, ..Size::number(labels.len() as u64) }
}
