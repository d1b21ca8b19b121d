//! A run, as it is drawn. `web/film.d.ts` describes the same data to the page.
//!
//! A *frame* counts the filmed steps that have been taken, so frame 0 is where the window opens.

use std::fmt::Debug;

use election_core::Role;
use serde::Serialize;

use crate::Error;
use crate::diff::Edit;
use crate::layout::{Curve, Point};
use crate::text::legible;

/// All that is drawn of a run. A [`Camera`](crate::Camera) makes one.
#[derive(Debug, Serialize)]
pub struct Film {
    pub(crate) title: String,
    /// The width and height of the network's picture.
    pub(crate) size: Point,
    pub(crate) nodes: Vec<DrawnNode>,
    pub(crate) links: Vec<Link>,
    pub(crate) steps: Vec<DrawnStep>,
    pub(crate) spans: Vec<MessageSpan>,
    /// Each kind of message, and how many were sent before frame 0.
    pub(crate) kinds: Vec<(&'static str, u64)>,
    /// How many steps came before frame 0.
    pub(crate) skipped: usize,
    /// How many steps the whole run has.
    pub(crate) total: usize,
    /// The time at frame 0.
    pub(crate) time: String,
    /// How many columns a message takes, on average.
    pub(crate) pace: f64,
    pub(crate) ending: Ending,
}

#[derive(Debug, Serialize)]
pub(crate) struct DrawnNode {
    pub name: String,
    /// As text, since JavaScript's numbers do not hold 64 bits.
    pub id: String,
    pub at: Point,
    /// Its row in the space-time diagram.
    pub lane: usize,
    /// At frame 0.
    pub view: NodeView,
    /// At frame 0: the lines of its entity's `Debug` form.
    pub variables: Vec<String>,
}

/// How a node looks.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct NodeView {
    /// A class in `web/drawing.css`.
    pub role: &'static str,
    pub caption: String,
}

impl NodeView {
    /// A node whose role says all.
    pub fn plain(role: &'static str) -> Self {
        Self { role, caption: role.to_owned() }
    }

    /// A node that is awake, in the `state` of this name.
    pub fn awake(role: Option<Role<&dyn Debug>>, state: Option<&str>) -> Self {
        let (role, caption) = match role {
            None => ("awake", state.unwrap_or("awake").to_owned()),
            Some(Role::Leader) => ("leader", "LEADER".to_owned()),
            Some(Role::Follower(id)) => ("follower", format!("follows {id:?}")),
            Some(Role::BlindFollower) => return Self::plain("follower"),
            Some(Role::Impossible) => return Self::plain("impossible"),
        };
        Self { role, caption: legible(&caption) }
    }
}

#[derive(Debug, Serialize)]
pub(crate) struct Link {
    pub curve: Curve,
    #[serde(skip)]
    pub weight: Option<f64>,
    /// At frame 0: classes in `web/drawing.css`.
    pub look: &'static str,
}

#[derive(Debug, Serialize)]
pub(crate) struct DrawnStep {
    pub node: usize,
    pub time: String,
    /// Its place in the diagram. Steps of one tick share it, unless one causes another.
    pub column: usize,
    pub sentence: String,
    /// The node's new look, unless the step concerned only a message.
    pub view: Option<NodeView>,
    /// What it changed in the node's variables.
    pub edits: Vec<Edit>,
    /// The links whose look it changed.
    pub links: Vec<(usize, &'static str)>,
}

/// One message, from sender to receiver.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct MessageSpan {
    pub from: usize,
    pub to: usize,
    pub link: usize,
    /// Whether it runs from the start of the link's curve.
    pub forward: bool,
    /// An index into [`Film::kinds`]. The last is the notification.
    pub kind: usize,
    /// Its `Debug` form, and its short form.
    pub text: String,
    pub brief: String,
    /// Whether the link made it, by duplicating another.
    pub copy: bool,
    /// The frame in which it appears.
    pub sent: usize,
    /// The frame in which its receiver first put it aside.
    pub held: Option<usize>,
    /// The frame in which it was taken or lost.
    pub ended: Option<usize>,
    pub lost: bool,
}

#[derive(Debug, Serialize)]
pub(crate) struct Ending {
    pub text: String,
    pub failed: bool,
    pub blamed: Vec<usize>,
    /// The frame in which the failure shows, if it was filmed.
    pub fault: Option<usize>,
}

impl Film {
    /// The frame after `step` steps of the run.
    pub(crate) fn frame(&self, step: usize) -> Result<usize, Error> {
        if step > self.total {
            return Err(Error::NoSuchStep { step, steps: self.total });
        }
        let frame = step.checked_sub(self.skipped).filter(|&frame| frame <= self.steps.len());
        frame.ok_or(Error::OutsideWindow(step))
    }

    pub(crate) fn column(&self, frame: usize) -> usize {
        frame.checked_sub(1).map_or(0, |step| self.steps[step].column)
    }

    /// How many columns the messages that arrive take, on average.
    pub(crate) fn mean_span(&self) -> f64 {
        let length = |span: &MessageSpan| {
            Some(self.column(span.held.or(span.ended)?) - self.column(span.sent))
        };
        let lengths = Vec::from_iter(self.spans.iter().filter_map(length));
        (lengths.iter().sum::<usize>() as f64 / lengths.len().max(1) as f64).max(1.0)
    }

    pub(crate) fn is_notification(&self, span: &MessageSpan) -> bool {
        span.kind + 1 == self.kinds.len()
    }
}
