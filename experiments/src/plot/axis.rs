//! Axes with round numbers on them.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};

/// How an axis is spaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scale {
    /// Evenly, from 0.
    FromZero,
    /// By powers of 2.
    Log2,
    /// By powers of 10.
    Log10,
}

impl Scale {
    /// This scale if the values span more than `factor`, and else an even one.
    pub(super) fn if_wider_than(self, factor: f64, values: impl Iterator<Item = f64>) -> Self {
        let (least, most) = extremes(values.filter(|&value| value > 0.0 && value.is_finite()));
        if most > factor * least { self } else { Self::FromZero }
    }

    pub(super) fn can_show(self, value: f64) -> bool {
        value.is_finite() && (self == Self::FromZero || value > 0.0)
    }

    fn place(self, value: f64) -> f64 {
        if self == Self::FromZero { value } else { value.ln() }
    }
}

fn extremes(values: impl Iterator<Item = f64>) -> (f64, f64) {
    values.fold((f64::INFINITY, 0.0), |(least, most), value| (least.min(value), most.max(value)))
}

const MOST_TICKS: usize = 10;

#[derive(Clone)]
pub(super) struct Axis {
    scale: Scale,
    range: Range<f64>,
    ticks: Vec<f64>,
}

impl Axis {
    /// An axis with room for all `values`, each of which its scale can show.
    pub(super) fn new(scale: Scale, values: impl Iterator<Item = f64>) -> Self {
        let (least, most) = Some(extremes(values)).filter(|ends| ends.1 > 0.0).unwrap_or((1., 1.));
        if scale == Scale::FromZero {
            let unit = 10_f64.powf((most / MOST_TICKS as f64).log10().floor());
            let fits = |step: &f64| most / step <= MOST_TICKS as f64;
            let step =
                [1.0, 2.0, 5.0].map(|m| m * unit).into_iter().find(fits).unwrap_or(10. * unit);
            let end = most * 1.05;
            let ticks = (0..).map(|i| f64::from(i) * step).take_while(|&tick| tick <= end);
            return Self { scale, range: 0.0..end, ticks: ticks.collect() };
        }
        let base: f64 = if scale == Scale::Log2 { 2.0 } else { 10.0 };
        let margin = (most / least).powf(0.03).max(1.05);
        let range = least / margin..most * margin;
        let powers = range.start.log(base).ceil() as i32..range.end.log(base).floor() as i32 + 1;
        if scale == Scale::Log10 && powers.len() <= 3 {
            let decades = (powers.start - 1..powers.end).map(|power| base.powi(power));
            let ticks = decades.flat_map(|decade| [1.0, 2.0, 5.0].map(|times| times * decade));
            return Self {
                scale,
                ticks: ticks.filter(|tick| range.contains(tick)).collect(),
                range,
            };
        }
        let stride = powers.len().div_ceil(MOST_TICKS).max(1);
        Self { scale, range, ticks: powers.step_by(stride).map(|power| base.powi(power)).collect() }
    }

    /// `name`, saying so if the scale is logarithmic.
    pub(super) fn label(&self, name: &str) -> String {
        if self.scale == Scale::FromZero { name.to_owned() } else { format!("{name} (log scale)") }
    }
}

impl Ranged for Axis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (first, last): (i32, i32)) -> i32 {
        let [start, at, end] =
            [self.range.start, *value, self.range.end].map(|value| self.scale.place(value));
        first + (f64::from(last - first) * (at - start) / (end - start)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        if hint.weight().allow_light_points() { Vec::new() } else { self.ticks.clone() }
    }

    fn range(&self) -> Range<f64> {
        self.range.clone()
    }
}

impl ValueFormatter<f64> for Axis {
    fn format_ext(&self, &value: &f64) -> String {
        if self.scale != Scale::Log2 && value >= 1e7 {
            format!("{value:e}")
        } else {
            ((value * 1e6).round() / 1e6).to_string()
        }
    }
}
