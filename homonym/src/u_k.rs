//! **U_k**: the smallest unique label outlasts the others.
//!
//! Each node sends its label in a token with a counter, which rises whenever the token passes an
//! active holder of that label. A repeated label's counter rises more than once a lap, so a unique
//! label's token lags behind and retires its holders. On the second lap every unique label counts
//! 1, and the smallest retires the rest. A counter that comes back at k has had time for both.
//!
//! - **Restrictions.** A directed or oriented FIFO ring in U\* ∩ K_k: some label occurs once, and
//!   none more than k times. Nodes know k, and not n.
//! - **Winner.** The smallest unique label.
//! - **Cost.** At most 2n² + kn messages, reached by distinct labels, and time (k+2)n exactly.
//!   A node holds two labels and ⌈log(k+1)⌉ + 3 bits.
//! - **Origin.** Altisen, Datta, Devismes, Durand and Larmore, SSS 2016. The rules are
//!   reconstructed from their slides.
//! - **Departures.** The slides' tables give O(kn) messages, which these rules do not meet. The
//!   second label in memory is the leader's, which the slides leave out.
//!
//! ```
//! use election_homonym::{HomonymU, simulator::simulate, topologies::Topology};
//!
//! let ring: Topology = "directed-ring:4".parse()?;
//! let report = simulate::<HomonymU<_>>(&ring, [2, 1, 1, 3])?;
//! assert_eq!((report.leader, report.messages.total()), (Some(2), 33));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use alloc::{format, string::String};

use election_core::prelude::*;

use crate::knowledge::{K, RING, SLIDES, asymmetric, bound, described, within_k};
use crate::rules::{Homonym, Reply, Rules};

/// A node that runs U_k.
pub type HomonymU<I> = Homonym<I, Counter>;

/// A label and its counter.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Message)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Token<I>(pub I, pub u32);

/// A node's part in U_k.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Counter {
    /// It can still win.
    Active {
        /// How often its label has come by, from 0 to k.
        count: u32,
    },
    /// It has lost.
    Passive,
}

impl<I: Id> Rules<I> for Counter {
    type Message = Token<I>;

    const DESCRIPTION: Description = Description {
        summary: "U_k: counting tokens retire the repeated labels, then all but one of the rest",
        origin: SLIDES,
        restrictions: RING.provided("a unique label, none more than k times", unique_within_k),
        parameters: &[K],
        winner: Winner::Other("the smallest unique label"),
        bound: Bound::at_most("2n^2 + kn", |facts| bound(facts, &K, |n, k| 2 * n * n + k * n)),
        worst_ids: Some(|n| (1..=n as u64).collect()),
        ..described("homonym-u")
    };

    fn start(label: &I) -> (Self, Token<I>) {
        (Self::Active { count: 0 }, Token(label.clone(), 0))
    }

    #[inline(always)]
    fn receive(&mut self, label: &I, k: u32, Token(x, c): Token<I>) -> Reply<Token<I>> {
        match (*self, x == *label) {
            // Within the restrictions, a token with an active node's label has that node's count.
            (Self::Active { count }, true) if c != count => Reply::Unexpected(Token(x, c)),
            // Its label has come back with the counter at k, so every rival has retired.
            (Self::Active { count }, true) if count == k => Reply::Win,
            // Its label has come back earlier than that: node and token both count one more.
            (Self::Active { count }, true) => {
                *self = Self::Active { count: count + 1 };
                Reply::Send(Token(x, count + 1))
            }
            // Another label goes on. It retires the node if its counter lags, which shows that the
            // node's label is repeated, or if it ties and is smaller.
            (Self::Active { count }, false) => {
                let is_repeated = c < count;
                // A tie at 0 does not count, as the smaller label may be a repeated one.
                let is_outranked = c == count && count >= 1 && x < *label;
                if is_repeated || is_outranked {
                    *self = Self::Passive;
                }
                Reply::Send(Token(x, c))
            }
            // A passive node ends the tokens of its own label, and relays the rest.
            (Self::Passive, true) => Reply::Discard,
            (Self::Passive, false) => Reply::Send(Token(x, c)),
        }
    }

    #[inline]
    fn memory(&self, k: u32) -> Size {
        if *self == Self::Passive { Size::NOTHING } else { Size::number(k) }
    }
}

fn unique_within_k(facts: &InstanceInfo<'_>) -> Result<(), String> {
    let ring =
        asymmetric(facts).map_err(|symmetry| format!("needs a unique label, so it {symmetry}"))?;
    if ring.smallest_unique.is_none() {
        return Err("needs a unique label, and every label on this ring is repeated".into());
    }
    within_k(facts, ring)
}
