//! Plots of a sweep's results, as SVG.

mod axis;
mod figure;

pub(crate) use axis::Scale;
pub use figure::Figure;
pub(crate) use figure::{Curve, Stroke};

use crate::{Distribution, Point, Tally};

/// One of the plots that every sweep gets.
#[derive(Clone, Copy, Debug)]
pub struct View {
    /// The name of its file.
    pub file: &'static str,
    quantity: &'static str,
    cost: fn(&Tally) -> &Distribution,
    /// What is drawn for a cost, at n nodes.
    height: fn(f64, f64) -> f64,
    /// Whether the bound and the known average are about this cost.
    has_theory: bool,
    /// The scale for heights that span more than this factor. Others get an even one.
    wide: (Scale, f64),
}

const MESSAGES: View = View {
    file: "messages.svg",
    quantity: "Messages",
    cost: |tally| &tally.total,
    height: |cost, _| cost,
    has_theory: true,
    wide: (Scale::Log10, 100.0),
};

/// Messages, the same divided by n log n, bits, and time.
pub const VIEWS: [View; 4] = [
    MESSAGES,
    View {
        file: "messages-per-n-log-n.svg",
        quantity: "Messages / n log₂ n",
        height: per_n_log_n,
        wide: (Scale::Log2, 12.0),
        ..MESSAGES
    },
    View { file: "bits.svg", quantity: "Bits", cost: |t| &t.bits, has_theory: false, ..MESSAGES },
    View {
        file: "time.svg",
        quantity: "Time in ticks",
        cost: |tally| &tally.time,
        has_theory: false,
        ..MESSAGES
    },
];

pub(crate) fn per_n_log_n(cost: f64, n: f64) -> f64 {
    cost / (n * n.log2())
}

impl View {
    /// A curve for each protocol on each shape, less any extra runs on worst ids. It runs across the
    /// number of nodes or, if only that of links varies, across that.
    pub fn figure(&self, points: &[Point]) -> Figure {
        let is_constant =
            |same: fn(&Point, &Point) -> bool| points.iter().all(|p| same(p, &points[0]));
        let by_links =
            is_constant(|a, b| a.nodes == b.nodes) && !is_constant(|a, b| a.links == b.links);
        let one_protocol = is_constant(|a, b| a.protocol.name == b.protocol.name);
        let one_shape = is_constant(|a, b| a.shape == b.shape);
        let x = |point: &Point| if by_links { point.links as f64 } else { point.nodes as f64 };

        let mut curves = Vec::new();
        for (colour, series) in series(points).iter().enumerate() {
            let (protocol, shape) = (&series[0].protocol, &series[0].shape);
            let name = match (one_protocol, one_shape) {
                (_, true) => protocol.name.to_owned(),
                (true, false) => shape.clone(),
                (false, false) => format!("{} on {shape}", protocol.name),
            };
            let height = |point: &Point, cost| (self.height)(cost, point.nodes as f64);
            let curve = |label: String, stroke, cost: &dyn Fn(&Point) -> Option<f64>| {
                let samples = series.iter().filter_map(|p| Some((x(p), height(p, cost(p)?))));
                Curve::new(&label, Some(colour), stroke, samples)
            };
            let measured = |point: &Point| (self.cost)(&point.tally).statistics();
            let bars = series.iter().map(|point| {
                let found = measured(point);
                (x(point), [found.min, found.max].map(|end| height(point, end as f64)))
            });
            let means = curve(name, Stroke::Measured, &|point| Some(measured(point).mean));
            curves.push(Curve { bars: bars.collect(), ..means });
            if self.has_theory {
                let average = protocol.average.map_or("", |average| average.formula);
                let bound = |point: &Point| point.tally.bound.map(|bound| bound as f64);
                curves.extend([
                    curve(format!("bound: {}", protocol.bound.formula), Stroke::Dashed, &bound),
                    curve(format!("average: {average}"), Stroke::Dotted, &|point| point.average),
                ]);
            }
        }
        curves.retain(|curve| !curve.samples.is_empty());

        let subject = match (points.first(), one_protocol, one_shape) {
            (Some(point), true, true) => {
                format!("{} on {}: mean", point.protocol.name, point.shape)
            }
            (Some(point), true, false) => format!("{}: mean", point.protocol.name),
            (Some(point), false, true) => format!("On {}: mean", point.shape),
            _ => "Mean".to_owned(),
        };
        Figure {
            title: format!("{subject}, with bars from least to most"),
            x_label: if by_links { "Links, m" } else { "Nodes, n" }.into(),
            y_label: self.quantity.into(),
            y_scale: self.wide.0.if_wider_than(self.wide.1, curves.iter().flat_map(Curve::heights)),
            curves,
        }
    }
}

/// The points of each protocol on each shape.
fn series(points: &[Point]) -> Vec<Vec<&Point>> {
    let mut all: Vec<Vec<&Point>> = Vec::new();
    let is_sampled = |point: &&Point| point.ids != "worst" || points[0].ids == "worst";
    for point in points.iter().filter(is_sampled) {
        let key = (point.protocol.name, &point.shape);
        match all.iter_mut().find(|series| (series[0].protocol.name, &series[0].shape) == key) {
            Some(series) => series.push(point),
            None => all.push(vec![point]),
        }
    }
    all
}
