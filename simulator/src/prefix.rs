//! A schedule typed by hand: the first few steps of a run.

use std::{fmt, num::NonZeroU32, str::FromStr};

use election_core::{Action, Disabled, Election, End, Port, State, Step, System};
use election_topologies::seed::{Rng, below};

use crate::{Error, Observer};

/// The steps that a run starts with, one to a tick. The seed decides the rest.
///
/// It parses from a list such as `wake 0, 0>1, 1>2#2`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Prefix(pub Vec<ScriptedStep>);

/// One step of a [`Prefix`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScriptedStep {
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

impl Prefix {
    /// Takes the steps, and tells `observer` of them. Coins fall as `rng` says.
    pub(crate) fn play<'e, 'a, E: State>(
        &self,
        election: &'e Election<'a, E>,
        rng: &mut Rng,
        mut observer: Option<&mut (dyn Observer<E::Message> + '_)>,
    ) -> Result<System<'e, 'a, E>, Error> {
        let mut system = System::new(election);
        let choose = &mut |bound: NonZeroU32| below(bound.get().into(), rng) as u32;
        for (time, &scripted) in (0..).zip(&self.0) {
            let done = scripted.find(&system).and_then(|step| system.apply(step, choose));
            let done = done.map_err(|reason| Error::Prefix { step: time + 1, scripted, reason })?;
            if let Some(observer) = &mut observer {
                let message = done.arrival.map(|arrival| arrival.message);
                let action = done.step.action.rename(|_, _| message.expect("it was offered"));
                observer.step(time, Step { node: done.step.node, action });
                done.coins.into_iter().for_each(|coin| observer.coin(coin));
            }
        }
        Ok(system)
    }
}

impl ScriptedStep {
    /// The step of `system` that it stands for.
    fn find<E: State>(self, system: &System<'_, '_, E>) -> Result<Step, Disabled> {
        let (from, node, place) = match self {
            Self::Wake(node) => return Ok(Step { node, action: Action::Wake }),
            Self::Deliver { from, to, place } => (from, to, place),
        };
        let network = system.election().network();
        let ports = Port::all(if node < network.nodes() { network.degree(node) } else { 0 });
        // On a ring of two, two links join the same nodes.
        let mut ports =
            ports.filter(|&port| network.peer(End { node, port }).node == from).peekable();
        ports.peek().ok_or(Disabled("no link joins those nodes"))?;
        let offers = |port| {
            (0..system.queue(End { node, port }).count()).map(move |at| Action::Offer(port, at))
        };
        let action =
            ports.flat_map(offers).nth(place).ok_or(Disabled("no such message is under way"))?;
        Ok(Step { node, action })
    }
}

impl FromStr for Prefix {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let number = |text: &str| text.trim().parse::<usize>().ok();
        let scripted = |item: &str| {
            let item = item.to_lowercase().replace("->", ">");
            let Some((from, rest)) = item.split_once('>') else {
                return number(item.strip_prefix("wake")?).map(ScriptedStep::Wake);
            };
            let (to, nth) = rest.split_once('#').unwrap_or((rest, "1"));
            Some(ScriptedStep::Deliver {
                from: number(from)?,
                to: number(to)?,
                place: number(nth)?.checked_sub(1)?,
            })
        };
        let items = text.split([',', ';', '\n']).map(str::trim).filter(|item| !item.is_empty());
        items
            .map(|item| scripted(item).ok_or_else(|| Error::BadStep(item.to_owned())))
            .collect::<Result<_, _>>()
            .map(Self)
    }
}

impl fmt::Display for ScriptedStep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Wake(node) => write!(f, "wake {node}"),
            Self::Deliver { from, to, place: 0 } => write!(f, "{from}>{to}"),
            Self::Deliver { from, to, place } => write!(f, "{from}>{to}#{}", place + 1),
        }
    }
}
