//! How costs grow on rings, beside the lower bounds: the two summary tables of Santoro's chapter.

use std::fmt;

use election_core::Class;
use serde::Serialize;

use crate::Point;
use crate::plot::{Curve, Figure, Scale, Stroke, per_n_log_n};

/// The protocols for one kind of ring.
#[derive(Clone, Debug)]
pub struct Table<'a> {
    /// `two-way` or `one-way`.
    pub name: &'static str,
    /// Its protocols.
    pub rows: Vec<Row<'a>>,
    /// What no protocol can beat on average.
    pub lower_bounds: [LowerBound; 2],
}

/// How one protocol's election messages grow. A fit needs three sizes.
#[derive(Clone, Debug, Serialize)]
pub struct Row<'a> {
    /// The protocol's name.
    pub protocol: &'static str,
    /// The growth of its bound, which counts the announcement too.
    pub bound: Option<Growth>,
    /// That of the costliest run at each size, its worst ids included.
    pub worst: Option<Growth>,
    /// That of the mean.
    pub average: Option<Growth>,
    /// Whether its worst ids were run.
    #[serde(skip)]
    pub has_worst_ids: bool,
    #[serde(skip)]
    sampled: Vec<&'a Point>,
}

/// A lower bound on the mean number of messages that it takes to find the smallest id.
#[derive(Clone, Copy, Debug)]
pub struct LowerBound {
    /// As people write it.
    pub formula: &'static str,
    /// Its value for n nodes.
    pub messages: fn(f64) -> f64,
}

fn n_harmonic(n: f64) -> f64 {
    n * (1..=n as u64).map(|k| 1.0 / k as f64).sum::<f64>()
}

const ONE_WAY: LowerBound = LowerBound { formula: "n H(n)", messages: n_harmonic };
const TWO_WAY: LowerBound = LowerBound { formula: "n H(n) / 2", messages: |n| n_harmonic(n) / 2.0 };
const KNOWN_SIZE: LowerBound =
    LowerBound { formula: "n log n / 4, n known", messages: |n| n * n.log2() / 4.0 };

/// The tables that have a protocol among `points`, which must all be on one shape of ring.
/// A protocol that needs neither two-way links nor orientation is in both.
pub fn tables(points: &[Point]) -> Vec<Table<'_>> {
    let table = |name, lower_bound, belongs: fn(Class, bool) -> bool| {
        let protocols = points.chunk_by(|a, b| a.protocol.name == b.protocol.name);
        let rows = protocols.filter(|points| {
            let needs = points[0].protocol.restrictions;
            belongs(needs.class, needs.oriented)
        });
        Table { name, rows: rows.map(Row::new).collect(), lower_bounds: [lower_bound, KNOWN_SIZE] }
    };
    let both = [
        table("two-way", TWO_WAY, |class, oriented| class != Class::Ring || !oriented),
        table("one-way", ONE_WAY, |class, _| class == Class::Ring),
    ];
    both.into_iter().filter(|table| !table.rows.is_empty()).collect()
}

impl<'a> Row<'a> {
    fn new(points: &'a [Point]) -> Self {
        let (worst, sampled): (Vec<_>, Vec<_>) = points.iter().partition(|p| p.ids == "worst");
        let fit = |cost: &dyn Fn(&Point) -> Option<f64>| {
            let samples = sampled.iter().map(|point| Some((point.nodes as f64, cost(point)?)));
            Growth::fit(&samples.collect::<Option<Vec<_>>>()?)
        };
        let costliest = |point: &Point| {
            let alike = points.iter().filter(|other| other.nodes == point.nodes);
            alike.map(|other| other.tally.election.statistics().max).max().map(|max| max as f64)
        };
        Self {
            protocol: points[0].protocol.name,
            bound: fit(&|point| point.tally.bound.map(|bound| bound as f64)),
            worst: fit(&costliest),
            average: fit(&|point| Some(point.tally.election.statistics().mean)),
            has_worst_ids: !worst.is_empty(),
            sampled,
        }
    }
}

impl Table<'_> {
    fn sizes(&self) -> impl Iterator<Item = f64> {
        self.rows.iter().take(1).flat_map(|row| &row.sampled).map(|point| point.nodes as f64)
    }

    /// The growth of a lower bound, fitted over the same sizes as the rows.
    pub fn growth(&self, bound: LowerBound) -> Option<Growth> {
        Growth::fit(&Vec::from_iter(self.sizes().map(|n| (n, (bound.messages)(n)))))
    }

    /// The means over the lower bounds. A quadratic mean would flatten the rest, and is left out.
    pub fn figure(&self) -> Figure {
        let rows = self.rows.iter().filter(|row| row.average.is_none_or(|fit| fit.term != SQUARE));
        let means = rows.enumerate().map(|(colour, row)| {
            let samples = row.sampled.iter().map(|point| {
                let n = point.nodes as f64;
                (n, per_n_log_n(point.tally.election.statistics().mean, n))
            });
            Curve::new(row.protocol, Some(colour), Stroke::Measured, samples)
        });
        let strokes = self.lower_bounds.iter().zip([Stroke::Dashed, Stroke::Dotted]);
        let bounds = strokes.map(|(bound, stroke)| {
            let samples = self.sizes().map(|n| (n, per_n_log_n((bound.messages)(n), n)));
            Curve::new(&format!("lower bound: {}", bound.formula), None, stroke, samples)
        });
        Figure {
            title: format!("Election on {} rings", self.name),
            x_label: "Nodes, n".into(),
            y_label: "Mean election messages / n log₂ n".into(),
            y_scale: Scale::FromZero,
            curves: means.chain(bounds).collect(),
        }
    }
}

/// The leading term of a cost, such as `0.69 n log n`. Logarithms are to base 2.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Growth {
    /// The constant.
    pub factor: f64,
    /// `n`, `n log n` or `n^2`.
    pub term: &'static str,
}

const SQUARE: &str = "n^2";

impl Growth {
    /// The best of `a n + b`, `a n log n + b n` and `a n^2 + b n` for these sizes and costs, by
    /// least squares on the cost per node. `None` with fewer than three sizes.
    fn fit(samples: &[(f64, f64)]) -> Option<Self> {
        let mut sizes = Vec::from_iter(samples.iter().map(|&(n, _)| n as u64));
        sizes.sort_unstable();
        sizes.dedup();
        if sizes.len() < 3 {
            return None;
        }
        let line = |x: fn(f64) -> f64| Line::fit(samples.iter().map(|&(n, cost)| (x(n), cost / n)));
        let (linear, log, square) = (line(f64::recip), line(f64::log2), line(|n| n));
        let fits = [
            (linear.error, Self { factor: linear.intercept, term: "n" }),
            (log.error, Self { factor: log.slope, term: "n log n" }),
            (square.error, Self { factor: square.slope, term: SQUARE }),
        ];
        // Where several fit perfectly, the slowest is meant.
        let best = fits.into_iter().min_by(|a, b| a.0.max(1e-9).total_cmp(&b.0.max(1e-9)));
        best.map(|(_, growth)| growth)
    }
}

impl fmt::Display for Growth {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.2} {}", self.factor, self.term)
    }
}

struct Line {
    slope: f64,
    intercept: f64,
    /// The mean squared residual.
    error: f64,
}

impl Line {
    fn fit(samples: impl Iterator<Item = (f64, f64)> + Clone) -> Self {
        let mean = |of: &dyn Fn(f64, f64) -> f64| {
            samples.clone().map(|(x, y)| of(x, y)).sum::<f64>() / samples.clone().count() as f64
        };
        let (x0, y0) = (mean(&|x, _| x), mean(&|_, y| y));
        let slope = mean(&|x, y| (x - x0) * (y - y0)) / mean(&|x, _| (x - x0).powi(2));
        let intercept = y0 - slope * x0;
        Self { slope, intercept, error: mean(&|x, y| (y - slope * x - intercept).powi(2)) }
    }
}
