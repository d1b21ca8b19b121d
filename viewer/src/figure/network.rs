//! The network at one step.

use std::collections::BTreeMap;

use maud::{Markup, html};

use super::{Labels, arrowhead, half_width, haloed};
use crate::film::{DrawnNode, MessageSpan, NodeView};
use crate::layout::{Point, RADIUS};
use crate::text::clipped;
use crate::{Error, Film, Theme};

/// More room round a figure, for the labels of messages.
const PADDING: Point = Point(80.0, 30.0);
/// With more links than this, weights are left out.
const MOST_WEIGHTS: usize = 60;
/// With more links than this, only those that the protocol marks are drawn.
pub(crate) const MOST_PLAIN_LINKS: usize = 2_500;

impl Film {
    /// An SVG figure of the network after `step` steps of the run.
    pub fn network_svg(&self, step: usize, theme: Theme) -> Result<String, Error> {
        let frame = self.frame(step)?;
        let verdict = self.ending.fault == Some(frame) || step == self.total;
        let ending = if verdict { format!(": {}", self.ending.text) } else { String::new() };
        let caption = format!("After step {step} of {}{ending}", self.total);
        let picture = html! {
            g transform={"translate(" (PADDING) ")"} { (self.network(frame)) (self.messages(frame)) }
        };
        Ok(self.figure(self.size + PADDING * 2.0, theme, &caption, &picture))
    }

    /// The links and nodes. The page starts from this too, and changes only classes and captions.
    pub(crate) fn network(&self, frame: usize) -> Markup {
        let mut views = Vec::from_iter(self.nodes.iter().map(|node| &node.view));
        let mut looks = Vec::from_iter(self.links.iter().map(|link| link.look));
        for step in &self.steps[..frame] {
            views[step.node] = step.view.as_ref().unwrap_or(views[step.node]);
            step.links.iter().for_each(|&(link, look)| looks[link] = look);
        }
        let is_blamed = |node| {
            self.ending.fault.is_some_and(|fault| fault <= frame)
                && self.ending.blamed.contains(&node)
        };
        html! {
            defs {
                @for (name, tip, heading) in [("forward", 12.0, 1.0), ("backward", 0.0, -1.0)] {
                    marker id=(name) markerUnits="userSpaceOnUse" orient="auto"
                        markerWidth="12" markerHeight="12" refX=(tip - 2.0 * heading) refY="6" {
                        path.tip d=(arrowhead(Point(tip, 6.0), Point(heading, 0.0), 12.0)) {}
                    }
                }
            }
            g.links.dense[self.links.len() > MOST_PLAIN_LINKS] {
                @for (link, look) in self.links.iter().zip(looks) {
                    path class={"link " (look)} d=(link.curve) {}
                }
            }
            @for link in self.links.iter().filter(|_| self.links.len() <= MOST_WEIGHTS) {
                @if let Some(weight) = link.weight {
                    (haloed("weight", link.curve.at(0.5).0 + Point(0.0, 4.0), &clipped(&weight.to_string(), 8)))
                }
            }
            @for (index, (node, view)) in self.nodes.iter().zip(views).enumerate() {
                (draw_node(node, view, is_blamed(index)))
            }
        }
    }

    /// The messages on their way, spaced evenly along each link with the oldest in front.
    fn messages(&self, frame: usize) -> Markup {
        let mut queues = BTreeMap::<_, Vec<&MessageSpan>>::new();
        for span in &self.spans {
            if span.sent <= frame && span.ended.is_none_or(|ended| frame < ended) {
                queues.entry((span.link, span.forward)).or_default().push(span);
            }
        }
        let mut labels = Labels::default();
        html! {
            @for (&(link, forward), queue) in &queues {
                @let curve = self.links[link].curve;
                @for (place, span) in queue.iter().enumerate() {
                    @let along = 1.0 - (place + 1) as f64 / (queue.len() + 1) as f64;
                    @let (at, heading) = (if forward { curve } else { curve.reversed() }).at(along);
                    @let (side, is_held) = (heading.right(), span.held.is_some_and(|held| held <= frame));
                    @let at = at + side * 14.0;
                    path.token.held[is_held].notify[self.is_notification(span)]
                        d=(arrowhead(at + heading * 7.0, heading, 14.0)) {}
                    @let aside = Point(side.0 * (half_width(&span.brief) + 8.0), side.1 * 14.0);
                    (labels.place(at + aside, &span.brief))
                }
            }
        }
    }
}

fn draw_node(node: &DrawnNode, view: &NodeView, is_blamed: bool) -> Markup {
    let id_size = (52 / node.id.chars().count().max(1)).clamp(9, 16);
    html! {
        g class={"node " (view.role) @if is_blamed { " blamed" }} transform={"translate(" (node.at) ")"} {
            title { (node.name) ", id " (node.id) }
            rect.frame x="-26" y="-26" width="52" height="52" rx="4" {}
            circle.ring r=(RADIUS + 4.0) {}
            circle.body r=(RADIUS) {}
            path.cross d="M-17 -17L17 17M17 -17L-17 17" {}
            text.id y=(id_size / 3) font-size=(id_size) { (clipped(&node.id, 6)) }
            (haloed("name", Point(0.0, -30.0), &clipped(&node.name, 24)))
            (haloed("caption", Point(0.0, 39.0), &view.caption))
        }
    }
}
