//! Adding weights up as the decimal numbers that they were written as.

use std::collections::BTreeMap;

use num_bigint::{BigInt, Sign};

/// The exact sum, in decimal. Adding in binary would make 0.1 + 0.2 come to 0.30000000000000004.
pub(crate) fn exact_sum(weights: impl Iterator<Item = f64>) -> String {
    // The sum of the digits that go with each power of ten.
    let mut sums = BTreeMap::from([(0, 0_i128)]);
    for weight in weights {
        let (digits, power) = decimal(weight);
        *sums.entry(power).or_default() += digits;
    }
    let least = sums.keys().fold(0, |least, &power| power.min(least));
    let scaled = |(power, sum)| BigInt::from(10).pow(i32::abs_diff(power, least)) * sum;
    let sum: BigInt = sums.into_iter().map(scaled).sum();
    let places = least.unsigned_abs() as usize;
    let digits = format!("{:0>1$}", sum.magnitude().to_string(), places + 1);
    let (whole, fraction) = digits.split_at(digits.len() - places);
    let sign = if sum.sign() == Sign::Minus { "-" } else { "" };
    format!("{sign}{whole}.{fraction}").trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// The fewest digits that give `weight`, and the power of ten that the last one counts.
fn decimal(weight: f64) -> (i128, i32) {
    if f64::from(weight as i32) == weight {
        return ((weight as i32).into(), 0);
    }
    let text = format!("{weight:e}");
    let parts = text.split_once('e').and_then(|(mantissa, power)| {
        let places = mantissa.split_once('.').map_or(0, |(_, fraction)| fraction.len());
        Some((mantissa.replace('.', "").parse().ok()?, power.parse::<i32>().ok()? - places as i32))
    });
    parts.expect("a weight is finite")
}

#[test]
fn sums_are_exact() {
    let sum = |weights: &[f64]| exact_sum(weights.iter().copied());
    assert_eq!(sum(&[1000000000001.0, 1000000000002.0]), "2000000000003");
    assert_eq!(sum(&[0.1, 0.2]), "0.3");
    assert_eq!(sum(&[1e20, 0.001, -1e20]), "0.001");
    assert_eq!(sum(&[-0.25, -99.75]), "-100");
    assert_eq!(sum(&[]), "0");
}
