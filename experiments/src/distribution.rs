//! Statistics of any number of values, in bounded memory.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize, Serializer};

/// The most bins that a histogram keeps.
const MOST_BINS: usize = 4096;

/// Whole numbers, added up so that the order in which they come makes no difference.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Distribution {
    count: u64,
    min: u64,
    max: u64,
    sum: u128,
    /// Modulo 2^128, which leaves the squared deviations exact.
    squares: u128,
    /// How many of a value's 64 significant bits its bin ignores: as few as [`MOST_BINS`] allows.
    blur: u32,
    /// How many values each bin holds, by the least that it could hold.
    bins: FxHashMap<u64, u64>,
}

/// What a [`Distribution`] comes to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Statistics {
    /// The least value.
    pub min: u64,
    /// The mean.
    pub mean: f64,
    /// The middle value, or the mean of the middle two.
    #[serde(serialize_with = "whole_if_possible")]
    pub median: f64,
    /// The greatest value.
    pub max: u64,
    /// Student's 95% confidence interval for the mean, cut off at 0. One value gives none.
    pub ci95: Option<[f64; 2]>,
    /// False if there were over 4,096 distinct values. The median is then the middle of its bin.
    pub median_is_exact: bool,
}

fn whole_if_possible<S: Serializer>(value: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    if value.fract() == 0.0 {
        serializer.serialize_u64(*value as u64)
    } else {
        serializer.serialize_f64(*value)
    }
}

impl Distribution {
    /// Takes in one value.
    #[inline]
    pub fn add(&mut self, value: u64) {
        self.min = if self.count == 0 { value } else { self.min.min(value) };
        self.max = self.max.max(value);
        self.count += 1;
        self.sum += u128::from(value);
        self.squares = self.squares.wrapping_add(u128::from(value).pow(2));
        *self.bins.entry(value & !self.ignored_bits(value)).or_default() += 1;
        if self.bins.len() > MOST_BINS {
            self.coarsen(self.blur + 1);
        }
    }

    /// Takes in all the values of `other`.
    pub fn merge(&mut self, other: Self) {
        if self.count == 0 {
            *self = other;
        } else if other.count > 0 {
            (self.min, self.max) = (self.min.min(other.min), self.max.max(other.max));
            self.count += other.count;
            self.sum += other.sum;
            self.squares = self.squares.wrapping_add(other.squares);
            let is_alike = self.blur == other.blur;
            self.pour(other.bins);
            if !is_alike || self.bins.len() > MOST_BINS {
                self.coarsen(self.blur.max(other.blur));
            }
        }
    }

    /// The low bits in which `value` may differ from others in its bin.
    #[inline]
    fn ignored_bits(&self, value: u64) -> u64 {
        (1 << self.blur.saturating_sub(value.leading_zeros())) - 1
    }

    fn pour(&mut self, bins: FxHashMap<u64, u64>) {
        for (value, count) in bins {
            *self.bins.entry(value & !self.ignored_bits(value)).or_default() += count;
        }
    }

    /// Blurs by `at_least` so much, and further until the bins are few enough.
    #[cold]
    fn coarsen(&mut self, at_least: u32) {
        for blur in at_least.. {
            self.blur = blur;
            let bins = std::mem::take(&mut self.bins);
            self.pour(bins);
            if self.bins.len() <= MOST_BINS {
                return;
            }
        }
    }

    /// The statistics of the values so far. With none, they are all 0.
    pub fn statistics(&self) -> Statistics {
        if self.count == 0 {
            return Statistics::default();
        }
        let mean = self.sum as f64 / self.count as f64;
        let ci95 = (self.count > 1).then(|| {
            let margin = student(self.count - 1) * (self.variance() / self.count as f64).sqrt();
            [(mean - margin).max(0.0), mean + margin]
        });
        let (min, max, median_is_exact) = (self.min, self.max, self.blur == 0);
        Statistics { min, mean, median: self.median(), max, ci95, median_is_exact }
    }

    /// The sample variance. Whole numbers are subtracted, so nothing cancels in floating point.
    fn variance(&self) -> f64 {
        let count = u128::from(self.count);
        let (floor, rest) = (self.sum / count, self.sum % count);
        let about_floor = self.squares.wrapping_sub(floor.wrapping_mul(self.sum + rest));
        (about_floor as f64 - rest.pow(2) as f64 / count as f64).max(0.0) / (count - 1) as f64
    }

    fn median(&self) -> f64 {
        let mut bins = Vec::from_iter(self.bins.iter().map(|(&value, &count)| (value, count)));
        bins.sort_unstable();
        let ranked = |rank: u64| {
            let mut seen = 0;
            let bin = bins.iter().find(|(_, count)| {
                seen += count;
                seen > rank
            });
            let middle = bin.map_or(self.max, |&(low, _)| low + self.ignored_bits(low) / 2);
            middle.clamp(self.min, self.max) as f64
        };
        ranked((self.count - 1) / 2).midpoint(ranked(self.count / 2))
    }
}

/// The 97.5th percentile of Student's t, to within 0.001: past the table, by Fisher's expansion.
fn student(degrees_of_freedom: u64) -> f64 {
    const FEW: [f64; 4] = [12.7062, 4.3027, 3.1824, 2.7764];
    const EXPANSION: [f64; 5] = [1.959_964, 2.372_271, 2.822_499, 2.555_850, 1.589_534];
    match degrees_of_freedom {
        few @ 1..=4 => FEW[few as usize - 1],
        many => EXPANSION.iter().rfold(0.0, |sum, term| sum / many as f64 + term),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(values: impl IntoIterator<Item = u64>) -> Distribution {
        let mut distribution = Distribution::default();
        values.into_iter().for_each(|value| distribution.add(value));
        distribution
    }

    #[test]
    fn a_textbook_sample_has_its_statistics_however_large_its_values() {
        for offset in [0, 1 << 40] {
            let found = of([2, 4, 4, 4, 5, 5, 7, 9].map(|value| value + offset)).statistics();
            assert_eq!((found.min, found.max), (2 + offset, 9 + offset));
            assert_eq!([found.mean, found.median], [5.0, 4.5].map(|value| value + offset as f64));
            // 2.3646 sqrt(32 / 7 / 8)
            assert!((found.ci95.unwrap()[1] - found.mean - 1.7875).abs() < 1e-3);
        }
        assert_eq!(of([3]).statistics().ci95, None);
    }

    #[test]
    fn percentiles_match_the_tables() {
        for (freedom, table) in [(1, 12.706), (5, 2.571), (10, 2.228), (30, 2.042), (999, 1.962)] {
            assert!((student(freedom) - table).abs() < 1e-3, "{freedom}");
        }
    }

    #[test]
    fn many_values_take_few_bins_and_merge_in_any_order() {
        let values = Vec::from_iter((0..100_000).map(|i| i * 7919 % 100_000));
        let whole = of(values.iter().copied());
        assert!(whole.bins.len() <= MOST_BINS);
        let found = whole.statistics();
        assert!(!found.median_is_exact && (found.median / 49_999.5 - 1.0).abs() < 0.002);
        for size in [1000, 5000, 99_999] {
            let mut merged = Distribution::default();
            values.chunks(size).rev().for_each(|part| merged.merge(of(part.iter().copied())));
            assert_eq!(merged, whole);
        }
    }
}
