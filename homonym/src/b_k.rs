//! **B_k**: the views are compared one symbol at a time, so a node needs almost no memory.
//!
//! In phase j each remaining candidate knows the j-th symbol of its view, and those without the
//! smallest drop out. At most k candidates share a symbol, so one that has received its own k times
//! has missed no smaller one. Then every node passes its symbol one step downstream. A candidate
//! that meets its own label for the (k+1)-th time has been through n phases, and is the only one.
//!
//! - **Restrictions.** A directed or oriented FIFO ring in A ∩ K_k: asymmetric, with no label more
//!   than k times. Nodes know k, and not n.
//! - **Winner.** The Lyndon process, as in [`a_k`](crate::a_k).
//! - **Cost.** From n to kn phases. At most k(k+1)n² + n(n+1)/2 messages and time k(k+1)n² + n,
//!   reached by ascending labels. A node holds two labels and 2⌈log k⌉ + 3 bits.
//! - **Origin.** Altisen, Datta, Devismes, Durand and Larmore, IPDPS 2017. The rules are
//!   reconstructed from their slides.
//! - **Departures.** Both of the slides' counts to k+1 are taken to include the node's own copy.
//!   The leader's label takes the place of the last symbol, which saves the slides' third label.
//!
//! ```
//! use election_homonym::{HomonymB, simulator::simulate, topologies::Topology};
//!
//! let ring: Topology = "directed-ring:5".parse()?;
//! let report = simulate::<HomonymB<_>>(&ring, [1, 2, 1, 2, 2])?;
//! assert_eq!((report.verdict.leader(), report.messages.total()), (Some(2), 151));
//! assert_eq!(report.memory.map(|memory| memory.in_bits(8)), Some(2 * 8 + 2 * 2 + 3));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use core::cmp::Ordering;

use election_core::prelude::*;

use crate::knowledge::{ASYMMETRIC_WITHIN_K, K, LYNDON, SLIDES, bound, described};
use crate::rules::{Homonym, Reply, Rules};

/// A node that runs B_k.
pub type HomonymB<I> = Homonym<I, Phase<I>>;

/// One symbol of a view.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Message)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Symbol<I> {
    /// A candidate's symbol in this phase.
    Value(I),
    /// The sender's symbol in this phase, which is the receiver's in the next.
    Shift(I),
}

/// A node's part in B_k.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Phase<I> {
    /// It compares its symbol with the other candidates'.
    Compare {
        /// Its symbol in this phase.
        known: I,
        /// How often it has sent that symbol, from 1 to k.
        inner: u32,
        /// In how many phases the symbol was its own label, from 1 to k.
        outer: u32,
    },
    /// It has survived the phase, and waits for its next symbol.
    Shift {
        /// In how many phases the symbol was its own label.
        outer: u32,
    },
    /// It has lost, and still passes symbols along.
    Passive {
        /// Its symbol in this phase.
        known: I,
    },
}

impl<I: Id> Phase<I> {
    fn begin(known: I, outer: u32) -> (Self, Symbol<I>) {
        (Self::Compare { known: known.clone(), inner: 1, outer }, Symbol::Value(known))
    }
}

impl<I: Id> Rules<I> for Phase<I> {
    type Message = Symbol<I>;

    const DESCRIPTION: Description = Description {
        summary: "B_k: candidates compare their views one symbol a phase; small but slow",
        origin: SLIDES,
        restrictions: ASYMMETRIC_WITHIN_K,
        parameters: &[K],
        winner: LYNDON,
        bound: Bound::at_most("k(k+1)n^2 + n(n+1)/2", |facts| {
            bound(facts, &K, |n, k| k * (k + 1) * n * n + n * (n + 1) / 2)
        }),
        worst_ids: Some(|n| (1..=n as u64).collect()),
        ..described("homonym-b")
    };

    fn start(label: &I) -> (Self, Symbol<I>) {
        Self::begin(label.clone(), 1)
    }

    #[inline(always)]
    fn receive(&mut self, label: &I, k: u32, symbol: Symbol<I>) -> Reply<Symbol<I>> {
        match (&mut *self, symbol) {
            (Self::Compare { known, inner, outer }, Symbol::Value(x)) => match x.cmp(known) {
                // A larger symbol ends here.
                Ordering::Greater => Reply::Discard,
                // A smaller symbol defeats the node, and goes on.
                Ordering::Less => {
                    *self = Self::Passive { known: known.clone() };
                    Reply::Send(Symbol::Value(x))
                }
                // Its own symbol: a smaller one may still be on the way.
                Ordering::Equal if *inner < k => {
                    *inner += 1;
                    Reply::Send(Symbol::Value(x))
                }
                // Its own symbol for the k-th time: it has survived the phase.
                Ordering::Equal => {
                    *self = Self::Shift { outer: *outer };
                    Reply::Send(Symbol::Shift(x))
                }
            },
            // Its view has shown its own label k + 1 times, so n phases have passed.
            (Self::Shift { outer }, Symbol::Shift(x)) if x == *label && *outer == k => Reply::Win,
            // It starts the next phase with the next symbol of its view.
            (Self::Shift { outer }, Symbol::Shift(x)) => {
                let outer = *outer + u32::from(x == *label);
                let (next, value) = Self::begin(x, outer);
                *self = next;
                Reply::Send(value)
            }
            // A passive node relays values, and swaps its symbol for the next one in each shift.
            (Self::Passive { .. }, value @ Symbol::Value(_)) => Reply::Send(value),
            (Self::Passive { known }, Symbol::Shift(x)) => {
                Reply::Send(Symbol::Shift(core::mem::replace(known, x)))
            }
            (Self::Compare { .. }, symbol @ Symbol::Shift(_))
            | (Self::Shift { .. }, symbol @ Symbol::Value(_)) => Reply::Unexpected(symbol),
        }
    }

    #[inline]
    fn memory(&self, k: u32) -> Size {
        let counter = || Size::bits(u64::from(k).next_power_of_two().ilog2().into());
        match self {
            Self::Compare { .. } => Size::ID + counter() + counter(),
            Self::Shift { .. } => counter(),
            Self::Passive { .. } => Size::ID,
        }
    }
}
