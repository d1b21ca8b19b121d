//! The part of a run's state that is the same for every protocol.

use election_core::driver::Starters;
use election_core::{Costs, End, Links, Port};
use election_topologies::seed::Rng;

use crate::delays::Pace;
use crate::faults::Saboteur;
use crate::prefetch::Region;
use crate::wiring::{Address, Span, Wires, Wiring};
use crate::{Delays, Fault, Schedule};

/// Nodes of more bytes than this do not stay in a core's cache, and are worth prefetching.
const CACHE: usize = 1 << 20;

/// Knows where and when a message arrives, and keeps a run's accounts.
pub(crate) struct Courier<'r> {
    pub(crate) wiring: Wiring<'r>,
    /// The node whose handler runs, and its wires.
    pub(crate) sender: u32,
    pub(crate) span: Span,
    /// On a large network, where a receiver's state lies and, if degrees are even, its wires.
    pub(crate) hints: Option<[Region; 2]>,
    pace: Pace,
    fifo: bool,
    pub(crate) rng: Rng,
    pub(crate) costs: Costs,
    pub(crate) starters: Starters,
    /// When the last step was taken.
    pub(crate) time: u64,
    /// The first port that was sent on and leads nowhere.
    pub(crate) dead_end: Option<End>,
    pub(crate) saboteur: Option<Box<Saboteur>>,
}

impl<'r> Courier<'r> {
    /// `stations` is where the nodes lie.
    pub(crate) fn new(
        stations: Region,
        wires: &'r mut Wires<'_>,
        links: Links,
        schedule: &Schedule,
        mut rng: Rng,
        costs: Costs,
    ) -> Self {
        let fifo = links == Links::Fifo;
        let wiring = wires.lend(fifo && schedule.delays != Delays::Unit);
        let network = wiring.network;
        let is_large = stations.stride() * network.nodes() > CACHE;
        Self {
            hints: is_large.then(|| [stations, wiring.region()]),
            wiring,
            sender: 0,
            span: Span::default(),
            pace: Pace::new(schedule.delays, network, &mut rng),
            fifo,
            rng,
            costs,
            starters: Starters::default(),
            time: 0,
            dead_end: None,
            saboteur: Saboteur::new(&schedule.faults, schedule.seed),
        }
    }

    #[inline]
    pub(crate) fn has_crashed(&self, node: usize) -> bool {
        self.saboteur.as_ref().is_some_and(|saboteur| saboteur.damage.crashed.contains(&node))
    }

    /// Makes a crash of `node` the step that is taken `now`, unless it has crashed before.
    pub(crate) fn crash(&mut self, node: usize, now: u64) -> bool {
        let is_news = !self.has_crashed(node);
        if is_news {
            self.saboteur.as_mut().expect("a crash is a fault").damage.note(Fault::Crashed, node);
            (self.sender, self.time) = (node as u32, now);
        }
        is_news
    }

    /// Where and when the sender's next message on `port` arrives. In `lockstep` it takes one tick.
    #[inline(always)]
    pub(crate) fn route(&mut self, port: Port, now: u64, lockstep: bool) -> Option<(Address, u64)> {
        let from = End { node: self.sender as usize, port };
        let Some(wire) = self.wiring.wire(from, self.span, now) else {
            self.dead_end.get_or_insert(from);
            return None;
        };
        let (to, mut arrival) = (wire.to, now + 1);
        if !lockstep {
            let ends = || [from, to.end()];
            arrival = wire.busy_until.max(now + self.pace.delay(ends, &mut self.rng));
            wire.busy_until = if self.fifo { arrival } else { 0 };
            self.hints.iter().flatten().for_each(|region| region.prefetch(to.end().node));
        }
        Some((to, arrival))
    }
}
