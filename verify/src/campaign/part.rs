//! Cutting a campaign into parts, and adding their proofs up.

use crate::Proof;

/// Some of the elections of a [`Campaign`](super::Campaign), which are numbered from 0.
///
/// A part, unlike the whole, may have no election that fits. Its proof is then
/// [vacuous](Proof::vacuous).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Part {
    first: usize,
    step: usize,
    count: usize,
}

impl Part {
    /// All of them.
    pub const WHOLE: Self = Self { first: 0, step: 1, count: usize::MAX };

    /// Those that fall to shard `index` when they are dealt out in turn to `shards`.
    ///
    /// # Panics
    /// Unless `index` is below `shards`.
    pub fn shard(index: usize, shards: usize) -> Self {
        assert!(index < shards, "there is no shard {index} of {shards}");
        Self { first: index, step: shards, ..Self::WHOLE }
    }

    /// The one with this [`number`](super::Instance::number).
    pub fn only(number: usize) -> Self {
        Self { first: number, step: 1, count: 1 }
    }

    /// Roughly what fraction of the whole it is.
    pub(super) fn share(self) -> f64 {
        1.0 / self.step as f64
    }

    /// Its items among `all`, with their numbers.
    pub(super) fn of<T>(self, all: impl Iterator<Item = T>) -> impl Iterator<Item = (usize, T)> {
        all.enumerate().skip(self.first).step_by(self.step).take(self.count)
    }
}

impl<I: Ord> Proof<I> {
    /// The proof about no runs at all, which changes nothing in a [`merge`](Self::merge).
    pub fn vacuous() -> Self {
        let (leaders, states) = Default::default();
        Self { leaders, leaderless: false, fewest: u64::MAX, most: Some(0), states }
    }

    /// Makes this cover the runs of `other` too.
    pub fn merge(&mut self, other: Self) {
        self.leaders.extend(other.leaders);
        self.leaderless |= other.leaderless;
        self.fewest = self.fewest.min(other.fewest);
        self.most = self.most.zip(other.most).map(|(a, b)| a.max(b));
        self.states += other.states;
    }
}
