//! The most stages that k candidates can need, the winner's last lap included.

use election_core::Bound;

/// The bound of a protocol that sends n messages in each of its [`fibonacci_stages`].
pub(crate) const FIBONACCI_BOUND: Bound = Bound::at_most("nS + n, S about 1.44 log2 k", |facts| {
    facts.nodes * (fibonacci_stages(facts.candidates) + 1)
});

/// F(0) = 0, F(1) = F(2) = 1, and so on, as far as they fit.
const FIBONACCI: [u64; 94] = {
    let (mut numbers, mut i) = ([1; 94], 2);
    numbers[0] = 0;
    while i < numbers.len() {
        numbers[i] = numbers[i - 1] + numbers[i - 2];
        i += 1;
    }
    numbers
};

/// F(i), or the largest `u64` if that is less.
#[inline]
pub(crate) fn fibonacci(i: u64) -> u64 {
    usize::try_from(i).ok().and_then(|i| FIBONACCI.get(i)).copied().unwrap_or(u64::MAX)
}

/// If one candidate in two survives a stage: ⌊log₂ k⌋ + 1.
pub(crate) fn halving_stages(k: u64) -> u64 {
    u64::from(k.max(1).ilog2()) + 1
}

/// If one candidate in three survives a stage, or one of the last two: ⌊log₃ (3k/2)⌋ + 1.
pub(crate) fn thirding_stages(k: u64) -> u64 {
    u64::from((k.max(1) * 3 / 2).ilog(3)) + 1
}

/// If each stage has at least as many candidates as the next two together: the largest s
/// with F(s + 1) ≤ k.
pub(crate) fn fibonacci_stages(k: u64) -> u64 {
    FIBONACCI[2..].partition_point(|&number| number <= k.max(1)) as u64
}
