//! The part of a run's state that is the same for every protocol.

use election_core::driver::Tally;
use election_core::{End, Failure, Fault, Links, Port};
use election_topologies::seed::Rng;

use crate::delays::DelayModel;
use crate::faults::FaultInjector;
use crate::prefetch::Region;
use crate::wiring::{Address, Span, Wires, Wiring};
use crate::{Delays, Schedule};

/// Nodes of more bytes than this do not stay in a core's cache, and are worth prefetching.
const CACHE: usize = 1 << 20;

/// Works out where and when a message arrives, and holds the run's counts.
pub(crate) struct LinkLayer<'r> {
    pub(crate) wiring: Wiring<'r>,
    /// The node whose handler runs, and its wires.
    pub(crate) sender: u32,
    pub(crate) span: Span,
    /// On a large network, where a receiver's state lies and, if degrees are even, its wires.
    pub(crate) hints: Option<[Region; 2]>,
    delays: DelayModel,
    fifo: bool,
    pub(crate) rng: Rng,
    pub(crate) tally: Tally,
    /// When the last step was taken.
    pub(crate) time: u64,
    pub(crate) injector: Option<Box<FaultInjector>>,
}

impl<'r> LinkLayer<'r> {
    /// `slots` is where the nodes lie.
    pub(crate) fn new(
        slots: Region,
        wires: &'r mut Wires<'_>,
        links: Links,
        schedule: &Schedule,
        mut rng: Rng,
        (tally, time): (Tally, u64),
    ) -> Self {
        let fifo = links == Links::Fifo;
        let wiring = wires.lend(fifo && schedule.delays != Delays::Unit);
        let network = wiring.network;
        let is_large = slots.stride() * network.nodes() > CACHE;
        Self {
            hints: is_large.then(|| [slots, wiring.region()]),
            wiring,
            sender: 0,
            span: Span::default(),
            delays: DelayModel::new(schedule.delays, network, &mut rng),
            fifo,
            rng,
            tally,
            time,
            injector: FaultInjector::new(&schedule.faults, schedule.seed),
        }
    }

    #[inline]
    pub(crate) fn has_crashed(&self, node: usize) -> bool {
        self.injector.is_some() && self.tally.faults.crashed.contains(&node)
    }

    /// Notes that `node` crashes `now`. Returns false if it had crashed already.
    pub(crate) fn crash(&mut self, node: usize, now: u64) -> bool {
        let is_news = !self.has_crashed(node);
        if is_news {
            self.tally.faults.note(Fault::Crashed, node);
            (self.sender, self.time) = (node as u32, now);
        }
        is_news
    }

    #[cold]
    fn note_dead_end(&mut self, from: End) {
        self.tally.failure.get_or_insert(Failure::NoSuchLink(from));
    }

    /// Where and when the sender's next message on `port` arrives. In `lockstep` it takes one tick.
    #[inline(always)]
    pub(crate) fn route(&mut self, port: Port, now: u64, lockstep: bool) -> Option<(Address, u64)> {
        let from = End { node: self.sender as usize, port };
        let Some(wire) = self.wiring.wire(from, self.span, now) else {
            self.note_dead_end(from);
            return None;
        };
        let (to, mut arrival) = (wire.to, now + 1);
        if !lockstep {
            let ends = || [from, to.end()];
            arrival = wire.busy_until.max(now + self.delays.delay(ends, &mut self.rng));
            wire.busy_until = if self.fifo { arrival } else { 0 };
            self.hints.iter().flatten().for_each(|region| region.prefetch(to.end().node));
        }
        Some((to, arrival))
    }
}
