//! A schedule typed by hand: the first few steps of a run.

use std::{fmt, str::FromStr};

use election_core::{Election, End, Port, Protocol};
use election_topologies::seed::{Rng, below};

use crate::{Action, Error, Recording, Replay, Step};

/// The steps that a run starts with, one to a tick. The seed decides the rest.
///
/// It parses from a list such as `wake 0, 0>1, 1>2#2`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Opening(pub Vec<Cue>);

/// One step of an [`Opening`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    /// `wake 3`: the node wakes by itself.
    Wake(usize),
    /// `1>2`, or `1>2#3`: a message from one node is offered to the other.
    Deliver {
        /// The sender.
        from: usize,
        /// The receiver.
        to: usize,
        /// How many older ones it passes: one less than the number after `#`.
        place: usize,
    },
}

impl Opening {
    /// Takes the steps. They are added to `recording`, and coins fall as `rng` says.
    pub(crate) fn play<'e, 'a, P: Protocol>(
        &self,
        election: &'e Election<'a, P>,
        rng: &mut Rng,
        recording: &mut Recording<P::Message>,
    ) -> Result<Replay<'e, 'a, P>, Error> {
        let (mut replay, network) = (Replay::new(election), election.network());
        for (time, &cue) in (0..).zip(&self.0) {
            let stuck = |reason| Error::Opening { step: time + 1, cue, reason };
            let (node, action) = match cue {
                Cue::Wake(node) => (node, Action::Wake),
                Cue::Deliver { from, to, place } => {
                    let ends = Port::all(if to < network.nodes() { network.degree(to) } else { 0 })
                        .map(|port| End { node: to, port });
                    let ends = Vec::from_iter(ends.filter(|&end| network.peer(end).node == from));
                    // On a ring of two, two links join the same nodes.
                    let mut waiting = ends.iter().flat_map(|&end| {
                        (0..replay.waiting_at(end)).map(move |place| Action::Offer(end.port, place))
                    });
                    let absent = if ends.is_empty() {
                        "no link joins those nodes"
                    } else {
                        "no such message is under way"
                    };
                    (to, waiting.nth(place).ok_or(stuck(absent))?)
                }
            };
            let mut flip =
                |bound: std::num::NonZeroU32| Some(below(bound.get().into(), rng) as u32);
            replay
                .take(&Step { time, node, action }, &mut flip, &mut |event| {
                    let action = event
                        .delivery
                        .map_or(Action::Wake, |got| Action::Offer(got.port, got.message));
                    recording.steps.push(Step { time, node, action });
                    recording.coins.extend(event.coins);
                })
                .map_err(stuck)?;
        }
        Ok(replay)
    }
}

impl FromStr for Opening {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let number = |text: &str| text.trim().parse::<usize>().ok();
        let cue = |item: &str| {
            let item = item.to_lowercase().replace("->", ">");
            let Some((from, rest)) = item.split_once('>') else {
                return number(item.strip_prefix("wake")?).map(Cue::Wake);
            };
            let (to, nth) = rest.split_once('#').unwrap_or((rest, "1"));
            Some(Cue::Deliver {
                from: number(from)?,
                to: number(to)?,
                place: number(nth)?.checked_sub(1)?,
            })
        };
        let items = text.split([',', ';', '\n']).map(str::trim).filter(|item| !item.is_empty());
        items
            .map(|item| cue(item).ok_or_else(|| Error::BadCue(item.to_owned())))
            .collect::<Result<_, _>>()
            .map(Self)
    }
}

impl fmt::Display for Cue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Wake(node) => write!(f, "wake {node}"),
            Self::Deliver { from, to, place: 0 } => write!(f, "{from}>{to}"),
            Self::Deliver { from, to, place } => write!(f, "{from}>{to}#{}", place + 1),
        }
    }
}
