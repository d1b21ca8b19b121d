//! Curves, drawn as SVG.

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::axis::{Axis, Scale};

/// Okabe and Ito's colours, which the colour-blind can tell apart, with a darker yellow and a grey.
const COLOURS: [RGBColor; 8] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(128, 112, 0),
    RGBColor(120, 120, 120),
];
/// The corners of the marks, which tell curves apart in print and where they coincide.
const MARKS: [&[(i32, i32)]; 5] = [
    &[(-4, -4), (4, -4), (4, 4), (-4, 4)],
    &[(0, -6), (6, 0), (0, 6), (-6, 0)],
    &[(0, -6), (5, 4), (-5, 4)],
    &[(0, 6), (5, -4), (-5, -4)],
    &[(6, 0), (-4, 5), (-4, -5)],
];
const FONT: &str = "sans-serif";
/// The size of the plot, without its legend.
const PLOT: (u32, u32) = (660, 480);
const LEGEND_TOP: i32 = 56;
const LEGEND_ROW: i32 = 20;

/// A plot with its legend.
#[derive(Clone, Debug)]
pub struct Figure {
    /// What stands above it.
    pub(crate) title: String,
    /// What runs across. That axis is logarithmic if the values call for it.
    pub(crate) x_label: String,
    /// What runs up.
    pub(crate) y_label: String,
    /// How that is spaced.
    pub(crate) y_scale: Scale,
    /// What is drawn.
    pub(crate) curves: Vec<Curve>,
}

/// A line through some samples.
#[derive(Clone, Debug)]
pub(crate) struct Curve {
    /// Its name in the legend.
    pub label: String,
    /// Curves with the same number have the same colour. `None` is black.
    pub colour: Option<usize>,
    /// How it is drawn.
    pub stroke: Stroke,
    /// Each x and y, from left to right.
    pub samples: Vec<(f64, f64)>,
    /// Upright bars, each an x with its two ends.
    pub bars: Vec<(f64, [f64; 2])>,
}

/// How a [`Curve`] is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stroke {
    /// Solid, with a mark at each sample.
    Measured,
    /// In dashes.
    Dashed,
    /// In dots.
    Dotted,
}

impl Curve {
    /// A curve with no bars. The samples may come in any order.
    pub fn new(
        label: &str,
        colour: Option<usize>,
        stroke: Stroke,
        samples: impl IntoIterator<Item = (f64, f64)>,
    ) -> Self {
        let mut samples = Vec::from_iter(samples);
        samples.sort_by(|a, b| a.0.total_cmp(&b.0));
        // XML has no way to write most control characters.
        let label = label.replace(char::is_control, " ");
        Self { label, colour, stroke, samples, bars: Vec::new() }
    }

    /// Every y that it reaches.
    pub(super) fn heights(&self) -> impl Iterator<Item = f64> {
        self.samples.iter().map(|&(_, y)| y).chain(self.bars.iter().flat_map(|&(_, ends)| ends))
    }

    fn ink(&self) -> RGBColor {
        self.colour.map_or(BLACK, |colour| COLOURS[colour % COLOURS.len()])
    }

    /// Draws the line through `pixels`, with a mark at each of `marks` if it was measured.
    fn trace(&self, area: &Area<'_>, pixels: Vec<(i32, i32)>, marks: &[(i32, i32)]) -> Drawn {
        let ink = self.ink();
        let (dash, gap, width) = match self.stroke {
            Stroke::Measured => {
                let corners = MARKS[self.colour.unwrap_or(0) % MARKS.len()];
                for (x, y) in marks {
                    let outline = corners.iter().cycle().take(corners.len() + 2);
                    let outline = Vec::from_iter(outline.map(|(dx, dy)| (x + dx, y + dy)));
                    area.draw(&PathElement::new(outline, ink.stroke_width(2)))?;
                }
                return area.draw(&PathElement::new(pixels, ink.stroke_width(2)));
            }
            Stroke::Dashed => (8, 5, 2),
            Stroke::Dotted => (3, 4, 3),
        };
        // One sample makes no line, so it gets a short level one.
        let pixels =
            if let [(x, y)] = pixels[..] { vec![(x - 17, y), (x + 17, y)] } else { pixels };
        area.draw(&plotters::element::DashedPathElement::new(
            pixels,
            dash,
            gap,
            ink.stroke_width(width),
        ))
    }
}

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

impl Figure {
    /// The figure as an SVG document.
    pub fn svg(&self) -> String {
        let longest = self.curves.iter().map(|curve| curve.label.chars().count()).max();
        let width = PLOT.0 + 60 + 7 * longest.unwrap_or(0) as u32;
        let height = PLOT.1.max((LEGEND_TOP + LEGEND_ROW * self.curves.len() as i32) as u32);
        let mut svg = String::new();
        let area = SVGBackend::with_string(&mut svg, (width, height)).into_drawing_area();
        self.draw(&area).and_then(|()| area.present()).expect("writing to a string cannot fail");
        drop(area);
        svg
    }

    fn draw(&self, area: &Area<'_>) -> Drawn {
        let xs = || self.curves.iter().flat_map(|curve| &curve.samples).map(|&(x, _)| x);
        let ys = self.curves.iter().flat_map(Curve::heights).filter(|&y| self.y_scale.can_show(y));
        let x_scale = Scale::Log2.if_wider_than(12.0, xs());
        let x_axis = Axis::new(x_scale, xs().filter(|&x| x_scale.can_show(x)));
        let y_axis = Axis::new(self.y_scale, ys);

        area.fill(&WHITE)?;
        let mut chart = ChartBuilder::on(&area.clone().shrink((0, 0), PLOT))
            .caption(self.title.replace(char::is_control, " "), (FONT, 21))
            .margin(14)
            .x_label_area_size(46)
            .y_label_area_size(84)
            .build_cartesian_2d(x_axis.clone(), y_axis.clone())?;
        chart
            .configure_mesh()
            .bold_line_style(RGBColor(228, 228, 228))
            .label_style((FONT, 16))
            .axis_desc_style((FONT, 17))
            .x_desc(x_axis.label(&self.x_label))
            .y_desc(y_axis.label(&self.y_label))
            .draw()?;

        let pixel = |(x, y): (f64, f64)| {
            (x_scale.can_show(x) && self.y_scale.can_show(y)).then(|| chart.backend_coord(&(x, y)))
        };
        let text = TextStyle::from((FONT, 15)).pos(Pos::new(HPos::Left, VPos::Center));
        for (curve, row) in self.curves.iter().zip(0..) {
            for &(x, ends) in &curve.bars {
                let ends = Vec::from_iter(ends.into_iter().filter_map(|y| pixel((x, y))));
                area.draw(&PathElement::new(ends, curve.ink()))?;
            }
            let pixels = Vec::from_iter(curve.samples.iter().copied().filter_map(pixel));
            curve.trace(area, pixels.clone(), &pixels)?;

            let (x, y) = (PLOT.0 as i32, LEGEND_TOP + LEGEND_ROW * row);
            curve.trace(area, vec![(x, y), (x + 34, y)], &[(x + 17, y)])?;
            area.draw_text(&curve.label, &text, (x + 42, y))?;
        }
        Ok(())
    }
}
