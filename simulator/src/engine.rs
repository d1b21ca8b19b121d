//! Setting a run up, and judging it.

use election_core::driver::{DeferredPool, Node, Tally};
use election_core::{Election, End, Failure, Network, Protocol, State};
use election_topologies::seed::{self, Rng, Stream};

use crate::budget::Budget;
use crate::context::Envelope;
use crate::link_layer::LinkLayer;
use crate::memory::{ensure_memory, is_tabulated};
use crate::prefetch::Region;
use crate::queue::Lockstep;
use crate::run::{NodeSlot, RunSetup};
use crate::wheel::Wheel;
use crate::wiring::Wires;
use crate::{Delays, Error, Observer, Prefix, Recording, Report, Schedule};

/// Runs `P` once, with everyone starting and random delays on FIFO links. `ids` are in node order.
pub fn simulate<P: Protocol>(
    network: &dyn Network,
    ids: impl Into<Vec<P::Id>>,
) -> Result<Report<P::Id>, Error> {
    Simulator::new(Election::<P>::new(network, ids)?)?.run(&Schedule::default())
}

/// Runs one [`Election`] any number of times, reusing its memory.
pub struct Simulator<'a, E: State> {
    election: Election<'a, E>,
    slots: Vec<NodeSlot<E>>,
    /// Whether the nodes are still in their initial states, so that a run need not reset them.
    fresh: bool,
    wires: Wires<'a>,
    deferred: DeferredPool<E::Message>,
    lockstep: Option<Lockstep<Envelope<E::Message>>>,
    wheel: Option<Wheel<Envelope<E::Message>>>,
    progress: &'a dyn Fn(u64),
}

impl<'a, E: State> Simulator<'a, E> {
    /// Gets ready to run `election`, unless it would not fit in memory.
    pub fn new(election: Election<'a, E>) -> Result<Self, Error> {
        ensure_memory(&election, election.footprint(), 1)?;
        let mut wires = Wires::new(election.network(), is_tabulated(&election));
        let slot = |node| NodeSlot { node: election.node(node), span: wires.add(node) };
        let slots = (0..election.ids().len()).map(slot).collect();
        Ok(Self {
            election,
            slots,
            fresh: true,
            wires,
            deferred: DeferredPool::default(),
            lockstep: None,
            wheel: None,
            progress: &|_| (),
        })
    }

    /// Has a long run tell `progress` now and then how many messages it has delivered.
    pub fn on_progress(&mut self, progress: &'a dyn Fn(u64)) {
        self.progress = progress;
    }

    /// The election that it runs.
    pub fn election(&self) -> &Election<'a, E> {
        &self.election
    }

    /// Shuffles the ids among the nodes, for the runs to come.
    pub fn shuffle_ids(&mut self, seed: u64) -> Result<(), Error> {
        self.swap_ids(seed::swaps(self.slots.len(), seed::rng(seed, Stream::Ids)))
    }

    /// Swaps the ids of each pair of nodes in turn, for the runs to come.
    pub fn swap_ids(
        &mut self,
        swaps: impl IntoIterator<Item = (usize, usize)>,
    ) -> Result<(), Error> {
        self.fresh = false;
        Ok(self.election.rearrange(swaps)?)
    }

    /// The state that the last run left `node` in.
    pub fn node(&self, node: usize) -> &Node<E> {
        &self.slots[node].node
    }

    /// Runs the election from the start. A protocol's fault is a verdict, not an error.
    pub fn run(&mut self, schedule: &Schedule) -> Result<Report<E::Id>, Error> {
        let rng = self.reset(schedule);
        self.resume(schedule, rng, (Tally::new(self.election.kinds()), 0), &[], None)
    }

    /// The same, keeping every step.
    pub fn record(
        &mut self,
        schedule: &Schedule,
        recording: &mut Recording<E::Message>,
    ) -> Result<Report<E::Id>, Error> {
        *recording = Recording::default();
        self.run_after(&Prefix::default(), schedule, Some(recording))
    }

    /// Takes the steps of `prefix`, and leaves the rest to `schedule`. Its initiators and crashes
    /// whose time has passed by then come next. Any `observer` hears of every step.
    pub fn run_after(
        &mut self,
        prefix: &Prefix,
        schedule: &Schedule,
        mut observer: Option<&mut dyn Observer<E::Message>>,
    ) -> Result<Report<E::Id>, Error> {
        let mut rng = self.reset(schedule);
        let (mut so_far, mut waiting) = ((Tally::new(self.election.kinds()), 0), Vec::new());
        if let Some(last) = prefix.0.len().checked_sub(1) {
            let system = prefix.play(&self.election, &mut rng, observer.as_deref_mut())?;
            self.slots
                .iter_mut()
                .zip(system.nodes())
                .for_each(|(slot, node)| slot.node = node.clone());
            waiting.extend(system.in_flight().map(|(end, message)| (end, message.clone())));
            so_far = (system.tally().clone(), last as u64);
        }
        self.resume(schedule, rng, so_far, &waiting, observer)
    }

    /// Puts everyone to sleep, and gives the generator for a run under `schedule`.
    fn reset(&mut self, schedule: &Schedule) -> Rng {
        if !std::mem::take(&mut self.fresh) {
            self.election.reset(self.slots.iter_mut().map(|slot| &mut slot.node));
            self.wires.reset();
            self.deferred.clear();
        }
        seed::rng(schedule.seed, Stream::Schedule)
    }

    /// Goes on to the end, from what has been counted `so_far` and the time of the last step.
    fn resume(
        &mut self,
        schedule: &Schedule,
        rng: Rng,
        so_far: (Tally, u64),
        waiting: &[(End, E::Message)],
        observer: Option<&mut (dyn Observer<E::Message> + '_)>,
    ) -> Result<Report<E::Id>, Error> {
        let Self { election, slots, wires, deferred, progress, .. } = self;
        let (nodes, has_failed) = (slots.len(), so_far.0.failure.is_some());
        let impulses = schedule.impulses(nodes)?;
        let link_layer =
            LinkLayer::new(Region::of(slots, 1), wires, election.links(), schedule, rng, so_far);
        let deliveries = schedule.deliveries(nodes, || election.bound(nodes));
        let budget = Budget::new(deliveries, election.footprint().message, *progress);
        let setup =
            RunSetup { election, slots, deferred, waiting, budget, impulses: impulses.as_deref() };
        let observer = observer.map(|observer| observer as _);
        let (ending, LinkLayer { mut tally, time, sender, .. }) = match schedule.delays {
            _ if has_failed => (Ok(Ok(())), link_layer),
            Delays::Unit => setup.run(&mut self.lockstep, link_layer, observer),
            _ => setup.run(&mut self.wheel, link_layer, observer),
        };
        let cut_short = ending.map(Result::err).unwrap_or_else(|panic| {
            tally.failure.get_or_insert(Failure::Panic { node: sender as usize, panic });
            None
        });
        Ok(election.report(|node| &slots[node].node, tally, time, cut_short))
    }
}
