//! Setting a run up, and judging it.

use election_core::driver::{Node, Shelf};
use election_core::{Election, Failure, Network, Protocol, Verdict};
use election_topologies::seed::{self, Stream};

use crate::agenda::Lockstep;
use crate::courier::Courier;
use crate::meter::Meter;
use crate::post::Letter;
use crate::prefetch::Region;
use crate::room::{ensure_room, is_tabulated};
use crate::run::{Outset, Station};
use crate::wheel::Wheel;
use crate::wiring::Wires;
use crate::{Costs, Delays, Error, Recording, Replay, Report, Schedule};

/// Runs `P` once, with everyone starting and random delays on FIFO links. `ids` are in node order.
pub fn simulate<P: Protocol>(
    network: &dyn Network,
    ids: impl Into<Vec<P::Id>>,
) -> Result<Report<P::Id>, Error> {
    Simulator::new(Election::<P>::new(network, ids)?)?.run(&Schedule::default())
}

/// Runs one [`Election`] any number of times, reusing its memory.
pub struct Simulator<'a, P: Protocol> {
    election: Election<'a, P>,
    stations: Vec<Station<P>>,
    /// Whether the stations are still as the election would make them.
    fresh: bool,
    wires: Wires<'a>,
    shelf: Shelf<P::Message>,
    lockstep: Option<Lockstep<Letter<P::Message>>>,
    wheel: Option<Wheel<Letter<P::Message>>>,
}

impl<'a, P: Protocol> Simulator<'a, P> {
    /// Gets ready to run `election`, unless it would not fit in memory.
    pub fn new(election: Election<'a, P>) -> Result<Self, Error> {
        ensure_room(&election)?;
        let mut wires = Wires::new(election.network(), is_tabulated(&election));
        let station = |node| Station { node: election.node(node), span: wires.add(node) };
        let stations = (0..election.ids().len()).map(station).collect();
        Ok(Self {
            election,
            stations,
            fresh: true,
            wires,
            shelf: Shelf::default(),
            lockstep: None,
            wheel: None,
        })
    }

    /// The election that it runs.
    pub fn election(&self) -> &Election<'a, P> {
        &self.election
    }

    /// Shuffles the ids among the nodes, for the runs to come.
    pub fn shuffle_ids(&mut self, seed: u64) -> Result<(), Error> {
        self.swap_ids(seed::swaps(self.stations.len(), seed::rng(seed, Stream::Ids)))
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
    pub fn node(&self, node: usize) -> &Node<P> {
        &self.stations[node].node
    }

    /// Runs the election from the start. A protocol's fault is a verdict, not an error.
    pub fn run(&mut self, schedule: &Schedule) -> Result<Report<P::Id>, Error> {
        self.start(schedule, None)
    }

    /// The same, keeping every step.
    pub fn record(
        &mut self,
        schedule: &Schedule,
        recording: &mut Recording<P::Message>,
    ) -> Result<Report<P::Id>, Error> {
        *recording = Recording::default();
        self.start(schedule, Some(recording))
    }

    fn reset(&mut self) {
        if !std::mem::take(&mut self.fresh) {
            for (node, station) in self.stations.iter_mut().enumerate() {
                station.node = self.election.node(node);
            }
            self.wires.reset();
            self.shelf.clear();
        }
    }

    fn start(
        &mut self,
        schedule: &Schedule,
        mut recording: Option<&mut Recording<P::Message>>,
    ) -> Result<Report<P::Id>, Error> {
        self.reset();
        let Self { election, stations, wires, shelf, .. } = self;
        let (nodes, mut rng) = (stations.len(), seed::rng(schedule.seed, Stream::Schedule));
        let impulses = schedule.impulses(nodes)?;
        let (mut costs, mut waiting, mut opened) = (Costs::of::<P::Message>(), Vec::new(), None);
        if !schedule.opening.0.is_empty() {
            let Replay { players, stage } =
                schedule.opening.play(election, &mut rng, recording.as_deref_mut())?;
            stations.iter_mut().zip(players.nodes).for_each(|(it, node)| it.node = node);
            for (end, message) in stage.all_waiting() {
                waiting.push((end, players.messages[message].clone()));
            }
            (costs, opened) = (players.costs, Some((players.starters, stage.time, stage.failure)));
        }
        let (region, links, mut failure) = (Region::of(stations, 1), election.links(), None);
        let mut courier = Courier::new(region, wires, links, schedule, rng, costs);
        if let Some(opened) = opened {
            (courier.starters, courier.time, failure) = opened;
        }
        let meter = Meter::new(schedule.deliveries(nodes, || election.bound(nodes)));
        let (waiting, impulses) = (&waiting[..], impulses.as_deref());
        let outset = Outset { election, stations, shelf, waiting, meter, impulses };
        let (ending, courier) = match schedule.delays {
            _ if failure.is_some() => (Ok(Ok(())), courier),
            Delays::Unit => outset.run(&mut self.lockstep, courier, recording),
            _ => outset.run(&mut self.wheel, courier, recording),
        };
        let Courier { starters, time, sender, dead_end, .. } = courier;
        let (sent, state) = (courier.costs.total(), |node: usize| &stations[node].node);
        let verdict = match (failure.or(dead_end.map(Failure::NoSuchLink)), ending) {
            (Some(failure), _) => Verdict::Failed(failure),
            (None, Err(panic)) => Verdict::Failed(Failure::Panic { node: sender as usize, panic }),
            (None, Ok(Err(limit))) => election
                .judge_unfinished(&state, sent)
                .map_or(Verdict::Incomplete(limit), Verdict::Failed),
            (None, Ok(Ok(()))) => election.judge(state, starters, sent),
        };
        let damage = courier.saboteur.map(|saboteur| saboteur.damage).unwrap_or_default();
        Ok(Report::new(election, verdict, courier.costs, time, starters, damage))
    }
}
