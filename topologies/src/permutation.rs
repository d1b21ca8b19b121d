//! A random order of one node's ports that is computed, never stored.

use std::hint::select_unpredictable;

use election_core::Port;

use crate::seed::mix;

/// Degrees up to this are shuffled exactly.
const MOST_EXACT: u32 = 16;
/// The rounds of the Feistel network that shuffles higher ones.
const ROUNDS: u32 = 8;

/// A series of steps, each its own inverse, so that the reversed series undoes it.
pub(crate) struct Permutation {
    key: u64,
    degree: u32,
}

impl Permutation {
    #[inline]
    pub fn new(key: u64, node: usize, degree: usize) -> Self {
        Self { key: key.wrapping_add(node as u64 * u64::from(MOST_EXACT)), degree: degree as u32 }
    }

    #[inline]
    pub fn apply(&self, Port(port): Port) -> Port {
        Port(if self.degree <= MOST_EXACT {
            (1..self.degree).fold(port, |port, step| self.swap(step, port))
        } else {
            self.reflect(2, self.walk(self.reflect(1, port), 0..ROUNDS))
        })
    }

    #[inline]
    pub fn undo(&self, Port(port): Port) -> Port {
        Port(if self.degree <= MOST_EXACT {
            (1..self.degree).rfold(port, |port, step| self.swap(step, port))
        } else {
            self.reflect(1, self.walk(self.reflect(2, port), (0..ROUNDS).rev()))
        })
    }

    /// The random bits of one `step`.
    #[inline]
    fn random(&self, step: u32) -> u64 {
        mix(mix(self.key.wrapping_add(step.into())))
    }

    #[inline]
    fn below(&self, step: u32, bound: u32) -> u32 {
        ((u128::from(self.random(step)) * u128::from(bound)) >> 64) as u32
    }

    /// One swap of a Fisher-Yates shuffle.
    #[inline]
    fn swap(&self, step: u32, port: u32) -> u32 {
        let other = self.below(step, step + 1);
        select_unpredictable((port == step) | (port == other), port ^ step ^ other, port)
    }

    /// A reflection about a random point, after which any one port is exactly uniform.
    #[inline]
    fn reflect(&self, step: u32, port: u32) -> u32 {
        let pivot = self.below(step, self.degree);
        pivot.wrapping_sub(port).wrapping_add(select_unpredictable(port > pivot, self.degree, 0))
    }

    /// A Feistel network on the bits of `port`, gone through until the result is a port again.
    /// In each of its `rounds` every other bit is flipped by a hash of the rest.
    #[inline]
    fn walk(&self, mut port: u32, rounds: impl Iterator<Item = u32> + Clone) -> u32 {
        let (key, bits) = (self.random(0), u32::MAX >> (self.degree - 1).leading_zeros());
        loop {
            port = rounds.clone().fold(port, |port, round| {
                let half = 0x5555_5555 << (round % 2);
                let hash = mix(key ^ u64::from(round) << 32 ^ u64::from(port & !half));
                port ^ (hash >> 32) as u32 & half & bits
            });
            if port < self.degree {
                return port;
            }
        }
    }
}
