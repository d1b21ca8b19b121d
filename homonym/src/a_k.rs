//! **A_k**: every node reads the ring, and the one that reads the smallest word wins.
//!
//! Each node sends its label and relays the others, so it reads its own view: the labels upstream,
//! lap after lap. Once some label has come 2k+1 times, what it has read spans more than two laps,
//! and its shortest period is the ring. The node wins if that word is the smallest of its
//! rotations: a Lyndon word.
//!
//! - **Restrictions.** A directed or oriented FIFO ring in A ∩ K_k: asymmetric, with no label more
//!   than k times. Nodes know k, and not n.
//! - **Winner.** The Lyndon process; see [`Labelling`](crate::Labelling).
//! - **Cost.** If the winner decides after reading m labels, nm + n(n-1)/2 messages and time
//!   m - 1 + n. That is at most 2kn² + n(n+1)/2 and (2k+1)n, reached by distinct labels. The winner
//!   holds n labels, and a tally for each different one. A message takes amortised O(log n) work.
//! - **Origin.** Altisen, Datta, Devismes, Durand and Larmore, IPDPS 2017. The rules are
//!   reconstructed from their slides.
//! - **Departures.** A node keeps one period of what it has read, and gives up as soon as it sees
//!   a smaller rotation, as in Duval's algorithm. The traffic is the same as if it kept all
//!   (2k+1)n labels and searched them. The slides' tables give O(n² + kn) messages, which these
//!   rules do not meet.
//!
//! ```
//! use election_homonym::{HomonymA, simulator::simulate, topologies::Topology};
//!
//! let ring: Topology = "directed-ring:5".parse()?;
//! let report = simulate::<HomonymA<_>>(&ring, [1, 2, 1, 2, 2])?;
//! assert_eq!((report.verdict.leader(), report.messages.total()), (Some(2), 70));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use alloc::{boxed::Box, collections::BTreeMap, vec, vec::Vec};
use core::cmp::Ordering;

use election_core::prelude::*;

use crate::knowledge::{ASYMMETRIC_WITHIN_K, K, LYNDON, SLIDES, bound, described};
use crate::rules::{Homonym, Reply, Rules};
use crate::view::Label;

/// A node that runs A_k.
pub type HomonymA<I> = Homonym<I, Reader<I>>;

/// A node's part in A_k.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Reader<I> {
    /// No rotation of what it has read is smaller.
    Active(Box<Reading<I>>),
    /// It has lost, and only relays.
    Passive,
}

/// The start of a node's view: a Lyndon word, repeated until there are `length` labels.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Reading<I> {
    word: Vec<I>,
    length: usize,
    tally: BTreeMap<I, u64>,
}

impl<I: Id> Reading<I> {
    /// Adds `x`, and says how often it has come. `None` if it shows a smaller rotation.
    fn add(&mut self, x: &I) -> Option<u64> {
        let period = self.word.len();
        match x.cmp(&self.word[self.length % period]) {
            // A rotation that starts later is smaller than the node's own word.
            Ordering::Less => return None,
            // The word goes on repeating.
            Ordering::Equal => {}
            // The repetition ends, and all that has been read is one longer Lyndon word.
            Ordering::Greater => {
                (period..self.length).for_each(|at| self.word.push(self.word[at - period].clone()));
                self.word.push(x.clone());
            }
        }
        self.length += 1;
        Some(*self.tally.entry(x.clone()).and_modify(|copies| *copies += 1).or_insert(1))
    }
}

impl<I: Id> Rules<I> for Reader<I> {
    type Message = Label<I>;

    const DESCRIPTION: Description = Description {
        summary: "A_k: each node reads the ring until a label has come 2k+1 times; fast but large",
        origin: SLIDES,
        restrictions: ASYMMETRIC_WITHIN_K,
        parameters: &[K],
        winner: LYNDON,
        bound: Bound::at_most("2kn^2 + n(n+1)/2", |facts| {
            bound(facts, &K, |n, k| 2 * k * n * n + n * (n + 1) / 2)
        }),
        worst_ids: Some(|n| (1..=n as u64).collect()),
        ..described("homonym-a")
    };

    fn start(label: &I) -> (Self, Label<I>) {
        let (word, tally) = (vec![label.clone()], [(label.clone(), 1)].into());
        (Self::Active(Box::new(Reading { word, length: 1, tally })), Label(label.clone()))
    }

    #[inline(always)]
    fn receive(&mut self, _: &I, k: u32, Label(x): Label<I>) -> Reply<Label<I>> {
        if let Self::Active(reading) = self {
            match reading.add(&x) {
                // Another node reads a smaller word.
                None => *self = Self::Passive,
                // It has read more than two laps, and its word is the smallest rotation.
                Some(copies) if copies > 2 * u64::from(k) => return Reply::Win,
                // It may not have read two laps yet.
                Some(_) => {}
            }
        }
        Reply::Send(Label(x))
    }

    #[inline]
    fn memory(&self, k: u32) -> Size {
        let Self::Active(reading) = self else { return Size::NOTHING };
        let (word, tallies) = (reading.word.len() as u64, reading.tally.len() as u64);
        let counters = tallies * Size::number(2 * u64::from(k)).bits;
        Size { ids: word + tallies, bits: counters } + Size::number(reading.length as u64)
    }
}
