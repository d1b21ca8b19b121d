//! All that decides one run, and the order in which it acts on the nodes.

use std::ops::Range;

use election_core::Limit;
use election_core::panics::{self, Panic};

use crate::{Delays, Error, Faults, Initiators, Start};

/// All that decides one run of an election.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Schedule {
    /// It fixes every delay, coin flip and random initiator.
    pub seed: u64,
    /// How long messages take.
    pub delays: Delays,
    /// Who wakes by itself, and when.
    pub initiators: Initiators,
    /// The most messages to deliver. The default is four times the protocol's bound plus 10,000
    /// or, with no bound, 100 million plus 1,000 for each node.
    pub budget: Option<u64>,
    /// What goes wrong. Nothing, by default, and then this costs nothing.
    pub faults: Faults,
}

impl Schedule {
    /// The wake-ups and crashes, in order. `None` if everyone wakes at once, and nobody crashes.
    pub(crate) fn impulses(&self, nodes: usize) -> Result<Option<Vec<(Start, Impulse)>>, Error> {
        let crashes = &self.faults.crashes;
        if self.initiators == Initiators::All && crashes.is_empty() {
            return Ok(None);
        } else if let Some(&Start { node, .. }) = crashes.iter().find(|crash| crash.node >= nodes) {
            return Err(Error::NoSuchVictim { node, nodes });
        }
        let wakes = self
            .initiators
            .starts(nodes, self.seed)?
            .into_iter()
            .map(|start| (start, Impulse::Wake));
        let mut impulses =
            Vec::from_iter(crashes.iter().map(|&crash| (crash, Impulse::Crash)).chain(wakes));
        impulses.sort_by_key(|&(start, impulse)| (start.time, impulse));
        Ok(Some(impulses))
    }

    /// The most deliveries on so many `nodes`, for a protocol with this `bound`.
    pub(crate) fn deliveries(&self, nodes: usize, bound: impl FnOnce() -> Option<u64>) -> u64 {
        self.budget.unwrap_or_else(|| match bound() {
            Some(bound) => bound.saturating_mul(4).saturating_add(10_000),
            None => 100_000_000 + 1000 * nodes as u64,
        })
    }
}

/// What comes to a node from outside the protocol. At one time, crashes come first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Impulse {
    Crash,
    Wake,
}

/// A run in progress, whatever its protocol.
pub(crate) trait Driven {
    fn nodes(&self) -> usize;

    /// Wakes those of these nodes that sleep, and have not crashed.
    fn wake(&mut self, nodes: Range<usize>);

    fn crash(&mut self, node: usize);

    /// Delivers every message that arrives before `time`, and moves on to then unless that is past.
    /// With no `time`, it goes on until traffic stops.
    fn advance(&mut self, time: Option<u64>) -> Result<(), Limit>;
}

/// Takes `run` to its end. With no `impulses`, everyone wakes at once.
pub(crate) fn drive(run: &mut dyn Driven, impulses: Option<&[(Start, Impulse)]>) -> Ending {
    panics::catch(|| {
        if impulses.is_none() {
            run.wake(0..run.nodes());
        }
        for &(Start { time, node }, impulse) in impulses.unwrap_or_default() {
            run.advance(Some(time.into()))?;
            match impulse {
                Impulse::Crash => run.crash(node),
                Impulse::Wake => run.wake(node..node + 1),
            }
        }
        run.advance(None)
    })
}

/// Whether a run came to rest or met a limit, or else what a handler's panic said.
pub(crate) type Ending = Result<Result<(), Limit>, Panic>;
