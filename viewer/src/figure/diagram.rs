//! The space-time diagram: a lane for each node, and an arrow for each message.

use maud::{Markup, html};

use super::{CHARACTER, Labels, arrowhead};
use crate::film::{DrawnNode, MessageSpan};
use crate::layout::Point;
use crate::text::clipped;
use crate::{Error, Film, MOST_FIGURE_STEPS, Theme};

/// The room for the ticks above the lanes, and for the last captions beside them.
const TOP: f64 = 52.0;
const RIGHT: f64 = 130.0;

/// Where frames and nodes lie in the figure.
struct Axes<'a> {
    film: &'a Film,
    left: f64,
    column: f64,
    lane: f64,
}

impl Film {
    /// An SVG figure of the filmed steps, as a space-time diagram.
    pub fn diagram_svg(&self, theme: Theme) -> Result<String, Error> {
        let last = self.steps.len();
        if last > MOST_FIGURE_STEPS {
            return Err(Error::TooLong { steps: last, most: MOST_FIGURE_STEPS });
        }
        let name = |node: &DrawnNode| format!("{}, id {}", clipped(&node.name, 24), node.id);
        let names = Vec::from_iter(self.nodes.iter().map(name));
        let longest = names.iter().map(|name| name.chars().count()).max().unwrap_or(0);
        let columns = (self.column(last) + 1) as f64;
        let axes = Axes {
            film: self,
            left: 24.0 + longest as f64 * CHARACTER,
            column: (110.0 / self.pace).min(2_400.0 / columns).max(500.0 / columns),
            lane: (560.0 / names.len() as f64).clamp(18.0, 80.0),
        };
        let size = Point(axes.end() + RIGHT, TOP + axes.lane * (names.len() as f64 - 1.0) + 24.0);
        let mut labels = Labels::default();
        let picture = html! {
            (axes.ticks())
            @for (node, name) in names.iter().enumerate() { (axes.lane(node, name)) }
            @for span in &self.spans { (axes.arrow(span)) }
            @for (frame, step) in (1..).zip(&self.steps) {
                @let at = axes.at(frame, step.node);
                @if step.view.is_some() { circle.event cx=(at.0) cy=(at.1) r="3" {} }
                @if self.ending.fault == Some(frame) { circle.fault cx=(at.0) cy=(at.1) r="10" {} }
            }
            @for span in &self.spans {
                @let (from, to) = axes.ends(span);
                @let along = (0.5 * axes.lane / (to.1 - from.1).abs()).min(0.5);
                @if axes.lane >= 30.0 { (labels.place(from + (to - from) * along, &span.brief)) }
            }
        };
        let (first, end) = (self.skipped + 1, self.skipped + last);
        let caption =
            format!("Steps {first} to {end} of {}. In the end, {}", self.total, self.ending.text);
        Ok(self.figure(size, theme, &caption, &picture))
    }
}

impl Axes<'_> {
    fn at(&self, frame: usize, node: usize) -> Point {
        let (column, lane) = (self.film.column(frame), self.film.nodes[node].lane);
        Point(self.left + self.column * column as f64, TOP + self.lane * lane as f64).rounded()
    }

    /// Where the lanes end.
    fn end(&self) -> f64 {
        self.at(self.film.steps.len(), 0).0 + 30.0
    }

    fn ticks(&self) -> Markup {
        let mut labels = Labels::default();
        html! {
            text.lane-name x=(self.left - 10.0) y="24" { "time" }
            @for (frame, step) in (1..).zip(&self.film.steps) {
                @let at = Point(self.at(frame, 0).0, 20.0);
                // The spaces keep neighbouring numbers apart.
                g.tick { (labels.place(at, &format!("  {}  ", step.time))) }
            }
        }
    }

    /// A node's line, which changes with its role, between its name and its last caption.
    fn lane(&self, node: usize, name: &str) -> Markup {
        let own = (1..).zip(&self.film.steps).filter(|(_, step)| step.node == node);
        let mut views = vec![(0, &self.film.nodes[node].view)];
        views.extend(own.filter_map(|(frame, step)| Some((frame, step.view.as_ref()?))));
        let caption = &views[views.len() - 1].1.caption;
        views.dedup_by_key(|(_, view)| view.role);
        let ends =
            views.iter().skip(1).map(|&(frame, _)| self.at(frame, node).0).chain([self.end()]);
        let baseline = self.at(0, node).1 + 4.0;
        html! {
            text.lane-name x=(self.left - 10.0) y=(baseline) { (name) }
            @for (&(frame, view), end) in views.iter().zip(ends) {
                path class={"lane " (view.role)} d={"M" (self.at(frame, node)) "H" (end)} {}
            }
            text.note x=(self.end() + 8.0) y=(baseline) { (clipped(caption, 16)) }
        }
    }

    /// Where a message's arrow starts and ends. One that does not arrive stops short.
    fn ends(&self, span: &MessageSpan) -> (Point, Point) {
        let (from, arrival) = (self.at(span.sent, span.from), span.held.or(span.ended));
        let to = arrival
            .map_or(Point(self.end(), self.at(0, span.to).1), |frame| self.at(frame, span.to));
        let stops_short = span.held.is_none() && (span.lost || arrival.is_none());
        (from, Point(to.0, if stops_short { from.1 + (to.1 - from.1) * 0.7 } else { to.1 }))
    }

    fn arrow(&self, span: &MessageSpan) -> Markup {
        let (from, to) = self.ends(span);
        let heading = (to - from).unit();
        html! {
            path.span.notify[self.film.is_notification(span)].copy[span.copy] d={"M" (from) "L" (to)} {}
            @if span.lost {
                path.loss d={"M" (to) "m-5 -5l10 10m0 -10l-10 10"} {}
            } @else {
                path.token d=(arrowhead(to - heading * 3.0, heading, 8.0)) {}
            }
            @if span.held.is_some() {
                @let taken = span.ended.map_or(self.end(), |frame| self.at(frame, span.to).0);
                path.wait d={"M" (to) "v7H" (taken) "v-7"} {}
            }
        }
    }
}
