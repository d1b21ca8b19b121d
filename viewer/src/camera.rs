//! From the events of a replay to a film.

use std::collections::BTreeMap;
use std::fmt::{self, Debug, Display};
use std::ops::RangeInclusive;

use election_core::driver::Delivery;
use election_core::{
    Action, End, Failure, Fault, Kind, Message, MessageId, Network, State, Verdict,
};
use election_simulator::Event;
use election_topologies::Topology;

use crate::error::{MOST_BYTES, MOST_LINKS, MOST_NODES, MOST_STEPS};
use crate::film::{DrawnNode, DrawnStep, Ending, Film, Link, MessageSpan, NodeView};
use crate::layout::Layout;
use crate::link_styles::LinkStyles;
use crate::{Error, diff, text};

/// The most characters in the label of a message.
const LONGEST_LABEL: usize = 20;

/// What a [`Camera`] films.
#[derive(Clone, Debug)]
pub struct Options {
    /// The steps to film, counted from 1. All by default.
    pub window: RangeInclusive<usize>,
}

impl Default for Options {
    fn default() -> Self {
        Self { window: 1..=usize::MAX }
    }
}

/// Watches a [`Replay`](election_simulator::Replay) from its first step, and makes a [`Film`].
pub struct Camera {
    network: Topology,
    options: Options,
    names: Vec<String>,
    link_styles: LinkStyles,
    /// The messages under way, and those that were taken or lost inside the window.
    spans: BTreeMap<MessageId, MessageSpan>,
    ended: Vec<MessageSpan>,
    start: WindowStart,
    steps: Vec<DrawnStep>,
    /// By node, its entity's `Debug` form after its last step.
    variables: Vec<String>,
    /// How many steps have been seen.
    seen: usize,
    /// Roughly what the film holds so far.
    bytes: usize,
    /// By node, the step in which it last took a role.
    decided: Vec<usize>,
    /// The step from which the run repeats.
    repeats: Option<usize>,
}

/// How things stand as the window opens.
struct WindowStart {
    /// By node, its look and its variables.
    nodes: Vec<(NodeView, String)>,
    looks: Vec<&'static str>,
    kinds: Vec<(&'static str, u64)>,
    time: u64,
}

impl Camera {
    /// A camera on `network`, unless that is too large to draw.
    pub fn new(network: &Topology, options: Options) -> Result<Self, Error> {
        let (nodes, links) = (network.nodes(), network.links());
        if nodes > MOST_NODES || links > MOST_LINKS {
            return Err(Error::Network { nodes, links });
        }
        let name = |node: usize| match network.name(node) {
            name if name == node.to_string() => format!("node {node}"),
            name => text::legible(&name),
        };
        let link_styles = LinkStyles::new(network);
        Ok(Self {
            network: network.clone(),
            options,
            names: (0..nodes).map(name).collect(),
            start: WindowStart {
                nodes: vec![(NodeView::plain("asleep"), String::new()); nodes],
                looks: vec![link_styles.idle; link_styles.links.len()],
                kinds: Vec::new(),
                time: 0,
            },
            link_styles,
            spans: BTreeMap::new(),
            ended: Vec::new(),
            steps: Vec::new(),
            variables: vec![String::new(); nodes],
            seen: 0,
            bytes: 0,
            decided: vec![0; nodes],
            repeats: None,
        })
    }

    /// Takes in the next step.
    pub fn record<E: State>(&mut self, event: &Event<'_, E>) {
        self.seen += 1;
        self.repeats = self.repeats.or(event.opens_loop.then_some(self.seen));
        if event.decided().is_some() {
            self.decided[event.step.node] = self.seen;
        }
        if self.seen > self.skipped().max(*self.options.window.end()) || self.is_full() {
            return;
        }
        self.add_step(event);
    }

    /// The film of a run that ended in `verdict`. `ids` are in node order.
    pub fn finish(
        mut self,
        title: &str,
        ids: &[impl Display],
        verdict: &Verdict,
    ) -> Result<Film, Error> {
        let (skipped, total) = (self.skipped(), self.seen);
        let asked = total.min(*self.options.window.end());
        if skipped >= total.max(1) {
            return Err(Error::NoSuchStep { step: skipped + 1, steps: total });
        }
        if skipped + self.steps.len() < asked {
            return Err(Error::TooLong { steps: asked - skipped, most: self.steps.len() });
        }
        let ending = self.ending(verdict);
        let Layout { size, places, lanes, curves } =
            Layout::new(&self.network, &self.link_styles.links);
        let nodes = self.start.nodes.into_iter().zip(ids).enumerate();
        let nodes = nodes.map(|(node, ((view, variables), id))| DrawnNode {
            name: self.names[node].clone(),
            id: text::legible(&id.to_string()),
            at: places[node],
            lane: lanes[node],
            view,
            variables: variables.lines().map(text::legible).collect(),
        });
        let links = curves.into_iter().zip(self.start.looks).zip(&self.link_styles.links).map(
            |((curve, look), &[end, _])| Link {
                curve,
                look,
                weight: self.network.weight(end).map(f64::from),
            },
        );
        self.ended.extend(self.spans.into_values());
        self.ended.sort_by_key(|span| span.sent);
        let mut film = Film {
            title: text::legible(title),
            size,
            nodes: nodes.collect(),
            links: links.collect(),
            steps: self.steps,
            spans: self.ended,
            kinds: self.start.kinds,
            skipped,
            total,
            time: self.start.time.to_string(),
            pace: 1.0,
            ending,
        };
        film.pace = film.mean_span();
        Ok(film)
    }

    fn skipped(&self) -> usize {
        self.options.window.start().saturating_sub(1)
    }

    fn is_full(&self) -> bool {
        self.steps.len() == MOST_STEPS || self.bytes > MOST_BYTES
    }

    fn add_step<E: State>(&mut self, event: &Event<'_, E>) {
        let (node, time, fault) = (event.step.node, event.time, event.step.action.fault());
        let frame = self.seen.saturating_sub(self.skipped());
        if self.seen == 1 {
            self.start.kinds = event
                .system
                .election()
                .kinds()
                .iter()
                .chain(&["notify"])
                .map(|&kind| (kind, 0))
                .collect();
        }
        let cause = self.follow_message(event, frame);
        for (to, id, message) in event.messages().filter(|_| fault.is_none()) {
            let brief = fmt::from_fn(|f| message.brief(f));
            self.send(to, id, (message, &brief, message.kind()), frame);
        }
        let links = match fault {
            None => self.link_styles.update(node, &|port| event.node().entity().link(port)),
            Some(_) => Vec::new(),
        };
        let (view, variables) = describe_node(event).unzip();
        let before = variables.map(|now| std::mem::replace(&mut self.variables[node], now));
        if frame == 0 {
            links.into_iter().for_each(|(link, look)| self.start.looks[link] = look);
            if let Some(view) = view {
                self.start.nodes[node] = (view, self.variables[node].clone());
            }
            self.start.time = time;
            return;
        }
        let time = time.to_string();
        let column = self.steps.last().map_or(1, |last| {
            let cause = cause.and_then(|sent| sent.checked_sub(1)).map(|step| &self.steps[step]);
            let is_caused = cause.is_some_and(|cause| cause.column == last.column);
            last.column + usize::from(last.time != time || is_caused)
        });
        let sentence = event.sentence(|node| &self.names[node]).to_string();
        let edits = before.map_or(Vec::new(), |before| diff::edits(&before, &self.variables[node]));
        let added =
            edits.iter().flat_map(|edit| &edit.added).map(|line| size_of::<String>() + line.len());
        self.bytes += sentence.len() + size_of_val(&*edits) + added.sum::<usize>();
        self.steps.push(DrawnStep { node, time, column, sentence, view, edits, links });
    }

    /// Notes what became of the step's message, and gives the frame that it was sent in.
    fn follow_message<E: State>(&mut self, event: &Event<'_, E>, frame: usize) -> Option<usize> {
        let arrival = event.arrival.as_ref()?;
        let span = self.spans.get_mut(&arrival.id)?;
        let sent = span.sent;
        if let (Action::Duplicate(..), &[(_, id)]) = (event.step.action, &*event.sent) {
            let copy = MessageSpan { copy: true, sent: frame, held: None, ..span.clone() };
            self.spans.insert(id, copy);
        } else if arrival.delivery == Some(Delivery::Deferred(())) {
            span.held.get_or_insert(frame);
        } else {
            let (span, lost) =
                (self.spans.remove(&arrival.id)?, event.step.action.fault().is_some());
            self.ended.extend((frame > 0).then_some(MessageSpan {
                ended: Some(frame),
                lost,
                ..span
            }));
        }
        Some(sent)
    }

    fn send(
        &mut self,
        to: End,
        id: MessageId,
        (message, brief, kind): (&dyn Debug, &dyn Display, Kind),
        frame: usize,
    ) {
        let kinds = &mut self.start.kinds;
        let kind = if let Kind::Election(kind) = kind { kind } else { kinds.len() - 1 };
        kinds[kind].1 += u64::from(frame == 0);
        let (from, text) = (self.network.peer(to), text::legible(&format!("{message:?}")));
        let (link, forward) = self.link_styles.link(from);
        if frame > 0 {
            self.bytes += size_of::<MessageSpan>() + text.len();
        }
        let span = MessageSpan {
            from: from.node,
            to: to.node,
            link,
            forward,
            kind,
            brief: text::clipped(&text::legible(&brief.to_string()), LONGEST_LABEL),
            text,
            copy: false,
            sent: frame,
            held: None,
            ended: None,
            lost: false,
        };
        self.spans.insert(id, span);
    }

    fn ending(&self, verdict: &Verdict) -> Ending {
        let failure = if let Verdict::Failed(failure) = verdict { Some(failure) } else { None };
        let blamed = failure.map_or(Vec::new(), |failure| failure.nodes().to_vec());
        let last_decision = |nodes: &[usize]| nodes.iter().map(|&node| self.decided[node]).max();
        let step = failure.map(|failure| {
            let step = match failure {
                Failure::SeveralLeaders(_)
                | Failure::WrongWinner { .. }
                | Failure::DecisionChanged(_) => last_decision(&blamed),
                Failure::Livelock => self.repeats,
                _ => None,
            };
            step.unwrap_or(self.seen)
        });
        let text = match verdict {
            Verdict::Elected(node) => format!("{} was elected", self.names[*node]),
            Verdict::Incomplete(_) => "the run was cut short".to_owned(),
            _ => text::legible(&verdict.to_string()),
        };
        let frame = step.and_then(|step| step.checked_sub(self.skipped()));
        let fault = frame.filter(|&frame| frame <= self.steps.len());
        Ending { text, failed: failure.is_some(), blamed, fault }
    }
}

/// The node's look and variables after the step, unless that concerned only a message.
fn describe_node<E: State>(event: &Event<'_, E>) -> Option<(NodeView, String)> {
    let (entity, role) = (event.node().entity(), event.node().role());
    let view = match event.step.action.fault() {
        None => NodeView::awake(role.map(|role| role.map(|id| id as _)), entity.state_name()),
        Some(Fault::Crashed) => NodeView::plain("crashed"),
        Some(Fault::Lost | Fault::Duplicated) => return None,
    };
    Some((view, format!("{entity:#?}")))
}
