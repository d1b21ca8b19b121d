//! The interactive page: one file, which loads nothing.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::figure::network::MOST_PLAIN_LINKS;
use crate::theme::DRAWING;
use crate::{Error, Film, Theme};

/// The script's modules, each after those that it imports.
const MODULES: [&str; 6] = [
    include_str!("../web/draw.js"),
    include_str!("../web/scene.js"),
    include_str!("../web/network.js"),
    include_str!("../web/diagram.js"),
    include_str!("../web/panel.js"),
    include_str!("../web/player.js"),
];

const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

/// Whether `text` is a page from [`Film::html`], of this release or an earlier one.
pub fn is_page(text: &str) -> bool {
    text.contains(POLICY) && text.contains(r#"<script id="film" type="application/json">"#)
}

impl Film {
    /// The page. It opens after `step` steps of the run or, by default, at the fault if there is
    /// one, and else at the start.
    pub fn html(&self, step: Option<usize>) -> Result<String, Error> {
        let frame = step.map_or(Ok(self.ending.fault.unwrap_or(0)), |step| self.frame(step))?;
        // With no `<` in it, no name can close the element that holds the data.
        let data =
            serde_json::to_string(self).expect("a film is plain data").replace('<', "\\u003c");
        let lines = MODULES.iter().flat_map(|module| module.split_inclusive('\n'));
        let script = String::from_iter(lines.filter(|line| !line.starts_with("import ")));
        let (light, dark) = (Theme::Light.variables(), Theme::Dark.variables());
        let page = include_str!("../web/page.css");
        let style = format!("{light}@media(prefers-color-scheme:dark){{{dark}}}{DRAWING}{page}");
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy" content=(POLICY);
                    title { (self.title) }
                    style { (PreEscaped(style)) }
                }
                body {
                    (self.header())
                    div #stage {
                        svg #network .drawing role="group" aria-label="The network" { (self.network(0)) }
                        svg #messages .drawing aria-hidden="true" {}
                    }
                    (self.panel())
                    p #sentence {}
                    (self.controls(frame))
                    div #chart {
                        svg #diagram .drawing role="img" aria-label="Space-time diagram" {}
                        div #future {}
                    }
                    script #film type="application/json" { (PreEscaped(data)) }
                    script type="module" { (PreEscaped(script)) }
                }
            }
        };
        Ok(page.into_string())
    }

    fn header(&self) -> Markup {
        let ending = &self.ending;
        html! {
            header {
                h1 { (self.title) }
                p #verdict .failed[ending.failed] {
                    strong { @if ending.failed { "Failed: " } @else { "In the end: " } }
                    (ending.text)
                    @if ending.fault.is_some() { " " button #fault title="F" { "Go to the fault" } }
                }
                @if self.steps.len() < self.total {
                    p { "Steps " (self.skipped + 1) " to " (self.skipped + self.steps.len()) " only" }
                }
                @if self.links.len() > MOST_PLAIN_LINKS { p { "Only links with a state are drawn" } }
                noscript { "This page needs JavaScript to play." }
            }
        }
    }

    fn panel(&self) -> Markup {
        html! {
            aside {
                h2 { "Messages sent" }
                dl #counts {}
                h2 #chosen {}
                div #variables {}
                h2 #inbox-heading {}
                div #inbox {}
                details {
                    summary { "Key and keyboard" }
                    p { "A node shows its id, with its name above and its state below. Dashed: asleep. \
                        Shaded: follower. Double ring: leader. Crossed: crashed. Boxed: named by the failure." }
                    p { "A thick link is in the tree, and points to the parent. A dotted one is discarded. \
                        A hollow message has been put aside; in the diagram a bracket shows for how long. \
                        Dashed arrows announce the result, dotted ones are duplicates, and × is a loss." }
                    p { "Space: play or pause. ← →: one step, or ten with Shift. Home, End. \
                        ↑ ↓: choose a node. Esc: choose none. F: the fault. + −: stretch the diagram. \
                        The wheel zooms the network, dragging moves it, and a double click resets it." }
                }
            }
        }
    }

    fn controls(&self, frame: usize) -> Markup {
        html! {
            nav aria-label="Playback" {
                button #start title="Home" { "Start" }
                button #back title="←" { "Back" }
                button #play title="Space" { "Play" }
                button #next title="→" { "Step" }
                button #end title="End" { "End" }
                input #scrub type="range" aria-label="Step" min="0" max=(self.steps.len()) value=(frame);
                span #position {}
                select #speed aria-label="Speed" {
                    @for speed in [0.25, 0.5, 1.0, 2.0, 4.0, 16.0, 64.0] {
                        option value=(speed) selected[speed == 1.0] { (speed) "×" }
                    }
                }
                button #shrink aria-label="Shrink the diagram" title="−" { "−" }
                button #stretch aria-label="Stretch the diagram" title="+" { "+" }
            }
        }
    }
}
