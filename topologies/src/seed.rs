//! One seed fixes every random choice, on every platform.

use rand::SeedableRng;

/// The generator. Its output is specified, so it is the same in every release.
pub type Rng = rand::rngs::Xoshiro256PlusPlus;

/// What random numbers are drawn for. Each use has its own, so changing one leaves the rest alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stream {
    /// The links of a random network.
    Network,
    /// The order of each node's ports.
    Ports,
    /// The order of the ids.
    Ids,
    /// Who wakes unprompted.
    Initiators,
    /// Delays and coin flips.
    Schedule,
    /// Which messages are lost or duplicated.
    Faults,
}

/// The generator of one stream of one seed.
#[inline]
pub fn rng(seed: u64, stream: Stream) -> Rng {
    Rng::seed_from_u64(mix(seed) ^ stream as u64)
}

/// The swaps that shuffle `len` items uniformly (Fisher and Yates).
#[inline]
pub fn swaps(len: usize, mut rng: impl rand::Rng) -> impl Iterator<Item = (usize, usize)> {
    (1..len).map(move |last| (last, below(last as u64 + 1, &mut rng) as usize))
}

/// Puts `items` in a uniformly random order.
pub fn shuffle<T>(items: &mut [T], rng: impl rand::Rng) {
    swaps(items.len(), rng).for_each(|(a, b)| items.swap(a, b));
}

/// A uniformly random number below `bound`, which must not be 0 (Lemire's method).
/// The ranges of `rand` itself change between releases.
#[inline]
pub fn below(bound: u64, rng: &mut impl rand::Rng) -> u64 {
    loop {
        let product = u128::from(rng.next_u64()) * u128::from(bound);
        let fraction = product as u64;
        if fraction >= bound || fraction >= bound.wrapping_neg() % bound {
            return (product >> 64) as u64;
        }
    }
}

/// The finaliser of SplitMix64: a bijection in which every bit affects every other.
#[inline]
pub(crate) fn mix(mut bits: u64) -> u64 {
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}
