//! How territories grow, and the limit on messages that follows.

use election_core::InstanceInfo;

use crate::grid::sides;

/// ⌈1.1795^stage⌉, up to the first stage that wraps round any side that fits in 32 bits.
const SIDES: [u64; 136] = {
    // The power has 64 bits after the point.
    let (mut sides, mut power, mut stage) = ([0; _], 1_u128 << 64, 0);
    while stage < sides.len() {
        sides[stage] = power.div_ceil(1 << 64) as u64;
        (power, stage) = (power * 11_795 / 10_000, stage + 1);
    }
    sides
};

/// How many nodes lie along one side of a territory of `stage`, which counts from 1.
#[inline]
pub(super) fn side(stage: u8) -> u64 {
    SIDES[usize::from(stage)]
}

/// The most messages that MarkBoundary sends.
pub(crate) fn most_messages(facts: &InstanceInfo<'_>) -> u64 {
    let (a, b) = sides(facts);
    let (mut candidates, mut total) = (facts.candidates, facts.nodes - 1);
    for side in (1..).map(side).take_while(|&side| side <= b) {
        // Each `Mark` pays for at most one `Seen`.
        total += 4 * candidates * ((side - 1).min(a) + (side - 1).min(b));
        // So many territories fit without touching. Any other survivor has stopped a rival.
        let (x, y) = (side.min(a), side.min(b));
        let apart = (a * (b / y) / x).min(b * (a / x) / y);
        candidates = candidates.min((candidates + apart) / 2);
    }
    total + 2 * candidates * (a + b)
}

#[cfg(test)]
mod tests {
    use alloc::vec;

    /// In digits of base 10,000, the fraction of 11,795^i / 10,000^i is the lowest i of them.
    #[test]
    fn sides_equal_exact_powers_rounded_up() {
        let mut digits = vec![1_u64];
        for (stage, &side) in super::SIDES.iter().enumerate().skip(1) {
            digits.extend([0, 0]);
            digits.iter_mut().fold(0, |carry, digit| {
                let product = *digit * 11_795 + carry;
                *digit = product % 10_000;
                product / 10_000
            });
            let whole = digits[stage..].iter().rfold(0, |whole, digit| whole * 10_000 + digit);
            assert_eq!(side, whole + 1, "stage {stage}");
        }
        assert!(super::SIDES[135] > u32::MAX.into());
    }
}
