//! From the events of a replay to a film.

use std::fmt::{self, Debug, Display};
use std::ops::RangeInclusive;

use election_core::driver::Offer;
use election_core::{End, Failure, Kind, Network, Verdict};
use election_simulator::{Event, Fault};
use election_topologies::Topology;

use crate::error::{MOST_BYTES, MOST_LINKS, MOST_NODES, MOST_STEPS};
use crate::film::{Ending, Film, Flight, Link, Node, Step};
use crate::layout::Layout;
use crate::poses::{Lines, Snap};
use crate::post::{Handling, Post};
use crate::wires::Wires;
use crate::{Error, text};

/// What a [`Camera`] films, and how it writes.
#[derive(Clone, Debug)]
pub struct Options {
    /// The steps to film, counted from 1. All by default.
    pub window: RangeInclusive<usize>,
    /// Writes out messages, ids and variables. Formatting flags that it sets reach them.
    pub write: fn(&dyn Display) -> String,
}

impl Default for Options {
    fn default() -> Self {
        Self { window: 1..=usize::MAX, write: |text| text.to_string() }
    }
}

/// Watches a [`Replay`](election_simulator::Replay) from its first step, and makes a [`Film`].
pub struct Camera {
    network: Topology,
    options: Options,
    names: Vec<String>,
    wires: Wires,
    post: Post,
    opening: Opening,
    steps: Vec<Step>,
    lines: Lines,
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
struct Opening {
    nodes: Vec<Snap>,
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
        let wires = Wires::new(network);
        Ok(Self {
            network: network.clone(),
            options,
            names: (0..nodes).map(name).collect(),
            opening: Opening {
                nodes: vec![Snap::asleep(); nodes],
                looks: vec![wires.idle; wires.links.len()],
                kinds: Vec::new(),
                time: 0,
            },
            wires,
            post: Post::default(),
            steps: Vec::new(),
            lines: Lines::default(),
            seen: 0,
            bytes: 0,
            decided: vec![0; nodes],
            repeats: None,
        })
    }

    /// Takes in the next step.
    pub fn record(&mut self, event: &Event<'_>) {
        self.seen += 1;
        self.repeats = self.repeats.or(event.opens_loop.then_some(self.seen));
        if event.decided.is_some() {
            self.decided[event.node] = self.seen;
        }
        if self.seen > self.skipped().max(*self.options.window.end()) || self.is_full() {
            return;
        }
        self.shoot(event);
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
        let Layout { size, places, lanes, curves } = Layout::new(&self.network, &self.wires.links);
        let nodes =
            self.opening.nodes.into_iter().zip(ids).enumerate().map(|(node, (snap, id))| Node {
                name: self.names[node].clone(),
                id: text::legible(&id.to_string()),
                at: places[node],
                lane: lanes[node],
                pose: self.lines.pose(snap),
            });
        let links = curves.into_iter().zip(self.opening.looks).zip(&self.wires.links).map(
            |((curve, look), &[end, _])| Link {
                curve,
                look,
                weight: self.network.weight(end).map(f64::from),
            },
        );
        let mut film = Film {
            title: text::legible(title),
            size,
            nodes: nodes.collect(),
            links: links.collect(),
            steps: self.steps,
            flights: self.post.finish(),
            kinds: self.opening.kinds,
            lines: self.lines.finish(),
            skipped,
            total,
            time: self.opening.time.to_string(),
            pace: 1.0,
            ending,
        };
        film.pace = film.mean_flight();
        Ok(film)
    }

    fn skipped(&self) -> usize {
        self.options.window.start().saturating_sub(1)
    }

    fn is_full(&self) -> bool {
        self.steps.len() == MOST_STEPS || self.bytes + self.lines.bytes > MOST_BYTES
    }

    fn write(&self, value: &dyn Debug) -> String {
        text::legible(&(self.options.write)(&fmt::from_fn(|f| value.fmt(f))))
    }

    fn shoot(&mut self, event: &Event<'_>) {
        let Event { node, time, .. } = *event;
        let frame = self.seen.saturating_sub(self.skipped());
        if self.seen == 1 {
            self.opening.kinds =
                event.kinds().iter().chain(&["notify"]).map(|&kind| (kind, 0)).collect();
        }
        let cause = event.delivery.and_then(|got| {
            let how = match (event.fault, got.fate) {
                (Some(Fault::Lost), _) => Handling::Lost,
                (Some(Fault::Duplicated), _) => Handling::Duplicated,
                (_, Some(Offer::Refused(()))) => Handling::Held,
                _ => Handling::Taken,
            };
            self.post.handle(End { node, port: got.port }, got.place, how, frame)
        });
        event.sent.iter().for_each(|&(to, number)| self.send(to, event.message(number), frame));
        let links = match event.fault {
            None => self.wires.update(node, &|port| event.link(port)),
            Some(_) => Vec::new(),
        };
        let snap = self.snap(event);
        if frame == 0 {
            links.into_iter().for_each(|(link, look)| self.opening.looks[link] = look);
            snap.into_iter().for_each(|snap| self.opening.nodes[node] = snap);
            self.opening.time = time;
            return;
        }
        let time = time.to_string();
        let column = self.steps.last().map_or(1, |last| {
            let cause = cause.and_then(|sent| sent.checked_sub(1)).map(|step| &self.steps[step]);
            let is_caused = cause.is_some_and(|cause| cause.column == last.column);
            last.column + usize::from(last.time != time || is_caused)
        });
        let sentence = (self.options.write)(&event.sentence(|node| &self.names[node]));
        let pose = snap.map(|snap| self.lines.pose(snap));
        self.bytes += sentence.len();
        self.steps.push(Step { node, time, column, sentence, pose, links });
    }

    fn send(&mut self, to: End, (message, kind): (&dyn Debug, Kind), frame: usize) {
        let kinds = &mut self.opening.kinds;
        let kind = if let Kind::Election(kind) = kind { kind } else { kinds.len() - 1 };
        kinds[kind].1 += u64::from(frame == 0);
        let (from, text) = (self.network.peer(to), self.write(message));
        let (link, forward) = self.wires.link(from);
        if frame > 0 {
            self.bytes += size_of::<Flight>() + text.len();
        }
        let flight = Flight {
            from: from.node,
            to: to.node,
            link,
            forward,
            kind,
            brief: text::brief(&text),
            text,
            copy: false,
            sent: frame,
            held: None,
            ended: None,
            lost: false,
        };
        self.post.send(to, flight);
    }

    /// The node's new look, unless the step befell only a message.
    fn snap(&self, event: &Event<'_>) -> Option<Snap> {
        let entity = || self.write(event.entity());
        let role = || event.role().map(|role| role.map(|id| self.write(id)));
        match event.fault {
            None => Some(Snap::awake(role(), entity())),
            Some(Fault::Crashed) => Some(Snap::crashed(entity())),
            Some(Fault::Lost | Fault::Duplicated) => None,
        }
    }

    fn ending(&self, verdict: &Verdict) -> Ending {
        let failure = if let Verdict::Failed(failure) = verdict { Some(failure) } else { None };
        let blamed = failure.map_or(Vec::new(), |failure| failure.nodes().to_vec());
        let last_decision = |nodes: &[usize]| nodes.iter().map(|&node| self.decided[node]).max();
        let step = failure.map(|failure| {
            let step = match failure {
                Failure::SeveralLeaders(_) | Failure::WrongWinner { .. } | Failure::Recanted(_) => {
                    last_decision(&blamed)
                }
                Failure::Endless => self.repeats,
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
