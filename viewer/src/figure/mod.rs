//! Still pictures, as SVG.

mod diagram;
pub(crate) mod network;

use maud::{Markup, PreEscaped, html};

use crate::layout::Point;
use crate::text::clipped;
use crate::{Film, Theme};

/// The room under a figure for its caption.
const CAPTION: f64 = 56.0;
/// The width of a character of a label or caption, at most.
const CHARACTER: f64 = 7.0;

impl Film {
    /// A whole SVG file: `picture`, and under it the title and a `caption`.
    fn figure(&self, size: Point, theme: Theme, caption: &str, picture: &Markup) -> String {
        let (width, height) = (size.0.max(640.0).ceil(), (size.1 + CAPTION).ceil());
        let fit = |text| clipped(text, ((width - 32.0) / CHARACTER) as usize);
        let svg = html! {
            svg xmlns="http://www.w3.org/2000/svg" class="drawing" role="img"
                width=(width) height=(height) viewBox={"0 0 " (width) " " (height)} {
                title { (self.title) }
                style { (PreEscaped(theme.drawing())) }
                rect.paper width=(width) height=(height) {}
                g transform={"translate(" (Point((width - size.0) / 2.0, 0.0)) ")"} { (picture) }
                text.title x="16" y=(height - 34.0) { (fit(&self.title)) }
                text.note x="16" y=(height - 14.0) { (fit(caption)) }
            }
        };
        svg.into_string() + "\n"
    }
}

/// Labels that do not cover each other. Of two that would, the first stays.
#[derive(Default)]
struct Labels(Vec<(Point, f64)>);

impl Labels {
    /// `text`, centred on `at`, if there is room.
    fn place(&mut self, at: Point, text: &str) -> Markup {
        let reach = half_width(text);
        let is_free = self.0.iter().all(|&(other, its_reach)| {
            (other.0 - at.0).abs() > reach + its_reach || (other.1 - at.1).abs() > 12.0
        });
        self.0.extend(is_free.then_some((at, reach)));
        html! { @if is_free { (haloed("label", at + Point(0.0, 4.0), text)) } }
    }
}

fn half_width(text: &str) -> f64 {
    text.chars().count() as f64 * CHARACTER / 2.0
}

/// Text that stays readable over lines.
fn haloed(class: &str, at: Point, text: &str) -> Markup {
    html! { text class={(class) " haloed"} x=(at.0.round()) y=(at.1.round()) { (text) } }
}

/// The path of an arrowhead with its tip at `tip`.
fn arrowhead(tip: Point, heading: Point, length: f64) -> String {
    let (base, wing) = (tip - heading * length, heading.right() * (0.4 * length));
    format!("M{tip}L{}L{}Z", base + wing, base - wing)
}
