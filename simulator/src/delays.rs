//! How long messages take.

use election_core::{End, Keyword, Network, Port};
use election_topologies::seed::{Rng, below};
use rand::Rng as _;

/// How long messages take, in whole ticks. Handlers take no time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Delays {
    /// From 1 to 100, each as likely.
    #[default]
    Random,
    /// Always 1, so that a run's time is the protocol's ideal time.
    Unit,
    /// From 1 to 2^20, and at least t with probability 1/t.
    HeavyTail,
    /// Random, but 1,000 times as long on one link, which the seed picks.
    SlowLink,
    /// Random, but 1,000 times as long to and from one node, which the seed picks.
    SlowNode,
}

impl Keyword for Delays {
    const ALL: &[Self] =
        &[Self::Random, Self::Unit, Self::HeavyTail, Self::SlowLink, Self::SlowNode];

    fn keyword(self) -> &'static str {
        match self {
            Self::Random => "random",
            Self::Unit => "unit",
            Self::HeavyTail => "heavy-tail",
            Self::SlowLink => "slow-link",
            Self::SlowNode => "slow-node",
        }
    }
}

const LONGEST_RANDOM: u64 = 100;
const LONGEST_TAIL: u64 = 1 << 20;
const SLOWDOWN: u64 = 1000;

/// A delay model with its slow link or node chosen.
#[derive(Clone, Copy)]
pub(crate) struct DelayModel {
    delays: Delays,
    slow_end: End,
}

impl DelayModel {
    pub(crate) fn new(delays: Delays, network: &dyn Network, rng: &mut Rng) -> Self {
        let mut slow_end = End { node: 0, port: Port(0) };
        if matches!(delays, Delays::SlowLink | Delays::SlowNode) {
            slow_end.node = below(network.nodes() as u64, rng) as usize;
            slow_end.port = Port(below(network.degree(slow_end.node).max(1) as u64, rng) as u32);
        }
        Self { delays, slow_end }
    }

    /// The delay of one message between two `ends`.
    #[inline(always)]
    pub(crate) fn delay(&self, ends: impl FnOnce() -> [End; 2], rng: &mut Rng) -> u64 {
        // Scaling 64 random bits is uniform to within 2^-44, and needs no retry.
        let random = rng.next_u64();
        let up_to = |longest: u64| 1 + ((u128::from(random) * u128::from(longest)) >> 64) as u64;
        if self.delays == Delays::Random {
            return up_to(LONGEST_RANDOM);
        }
        std::hint::cold_path();
        let slow = match self.delays {
            Delays::Unit => return 1,
            Delays::HeavyTail => return LONGEST_TAIL / up_to(LONGEST_TAIL),
            Delays::Random => false,
            Delays::SlowLink => ends().contains(&self.slow_end),
            Delays::SlowNode => ends().iter().any(|end| end.node == self.slow_end.node),
        };
        up_to(LONGEST_RANDOM) * if slow { SLOWDOWN } else { 1 }
    }
}
