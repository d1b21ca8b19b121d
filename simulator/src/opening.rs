//! A schedule typed by hand: the first few steps of a run.

use std::{fmt, num::NonZeroU32, str::FromStr};

use election_core::{Election, End, Network, Port, Protocol};
use election_topologies::seed::{Rng, below};

use crate::cast::Cast;
use crate::stage::Stage;
use crate::{Action, Error, Event, Recording, Replay, Step};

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
    #[cold]
    pub(crate) fn play<'e, 'a, P: Protocol>(
        &self,
        election: &'e Election<'a, P>,
        rng: &mut Rng,
        recording: Option<&mut Recording<P::Message>>,
    ) -> Result<Replay<'e, 'a, P>, Error> {
        let mut replay = Replay::new(election);
        let taken = self.take(&mut replay.stage, &mut replay.players, rng)?;
        if let Some(recording) = recording {
            recording.coins = taken.coins;
            for Step { time, node, action } in taken.steps {
                let action = action.rename(|_, &number| replay.messages()[number].clone());
                recording.steps.push(Step { time, node, action });
            }
        }
        Ok(replay)
    }

    /// Takes the steps, and gives them with each message named by its number.
    fn take(
        &self,
        stage: &mut Stage,
        cast: &mut dyn Cast,
        rng: &mut Rng,
    ) -> Result<Recording<usize>, Error> {
        let mut taken = Recording::default();
        let mut flip = |bound: NonZeroU32| Some(below(bound.get().into(), rng) as u32);
        for (time, &cue) in (0..).zip(&self.0) {
            let stuck = |reason| Error::Opening { step: time + 1, cue, reason };
            let (node, action) = cue.action(stage, cast.network()).map_err(stuck)?;
            let mut note = |event: Event<'_>| {
                let action = Action::of(None, event.delivery.map(|got| (got.port, got.message)));
                taken.steps.push(Step { time, node, action });
                taken.coins.extend(event.coins);
            };
            stage.take(cast, &Step { time, node, action }, &mut flip, &mut note).map_err(stuck)?;
        }
        Ok(taken)
    }
}

impl Cue {
    /// The node that it concerns and what that does, or why there is no such step.
    fn action(
        self,
        stage: &Stage,
        network: &dyn Network,
    ) -> Result<(usize, Action<usize>), &'static str> {
        let (from, to, place) = match self {
            Self::Wake(node) => return Ok((node, Action::Wake)),
            Self::Deliver { from, to, place } => (from, to, place),
        };
        let ports = Port::all(if to < network.nodes() { network.degree(to) } else { 0 });
        let ends = ports.map(|port| End { node: to, port });
        // On a ring of two, two links join the same nodes.
        let mut ends = ends.filter(|&end| network.peer(end).node == from).peekable();
        ends.peek().ok_or("no link joins those nodes")?;
        let offers =
            |end: End| (0..stage.queue(end).count()).map(move |at| Action::Offer(end.port, at));
        Ok((to, ends.flat_map(offers).nth(place).ok_or("no such message is under way")?))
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
