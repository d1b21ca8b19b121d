//! Setting a run up, and judging it.

use election_core::driver::{Node, Shelf, Starters};
use election_core::{Election, Failure, Links, Network, Protocol, Verdict};
use election_topologies::seed::{self, Stream};

use crate::agenda::{Agenda, Lockstep};
use crate::delays::Pace;
use crate::faults::Saboteur;
use crate::meter::Meter;
use crate::post::{Letter, Post};
use crate::prefetch::Region;
use crate::room::{ensure_room, is_tabulated};
use crate::run::{CACHE, Impulse, Run, Station};
use crate::wheel::Wheel;
use crate::wiring::{Span, Wire, Wiring, tabulate};
use crate::{
    Costs, Delays, Error, Faults, Initiators, Opening, Recording, Report, Start, catch_panic,
};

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
    /// Steps to take first. Initiators and crashes whose time has passed by then come next.
    pub opening: Opening,
    /// What goes wrong. Nothing, by default, and then this costs nothing.
    pub faults: Faults,
}

impl Schedule {
    /// The wake-ups and crashes, in order. `None` if everyone wakes at once, and nobody crashes.
    fn impulses(&self, nodes: usize) -> Result<Option<Vec<(Start, Impulse)>>, Error> {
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
}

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
    wires: Vec<Wire>,
    shelf: Shelf<P::Message>,
    lockstep: Option<Lockstep<Letter<P::Message>>>,
    wheel: Option<Wheel<Letter<P::Message>>>,
}

impl<'a, P: Protocol> Simulator<'a, P> {
    /// Gets ready to run `election`, unless it would not fit in memory.
    pub fn new(election: Election<'a, P>) -> Result<Self, Error> {
        ensure_room(&election)?;
        let (network, tabulated) = (election.network(), is_tabulated(&election));
        let mut table =
            Vec::with_capacity(if tabulated { 2 * network.links() as usize } else { 0 });
        let station = |node| Station {
            node: election.node(node),
            span: if tabulated { tabulate(network, node, &mut table) } else { Span::default() },
        };
        let stations = (0..network.nodes()).map(station).collect();
        Ok(Self {
            election,
            stations,
            fresh: true,
            wires: table,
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

    fn start(
        &mut self,
        schedule: &Schedule,
        recording: Option<&mut Recording<P::Message>>,
    ) -> Result<Report<P::Id>, Error> {
        if !std::mem::take(&mut self.fresh) {
            self.stations
                .iter_mut()
                .zip(0..)
                .for_each(|(station, node)| station.node = self.election.node(node));
            self.wires.iter_mut().for_each(|wire| wire.busy_until = 0);
            self.shelf.clear();
        }
        if schedule.delays == Delays::Unit {
            self.run_on(|this| &mut this.lockstep, schedule, recording)
        } else {
            self.run_on(|this| &mut this.wheel, schedule, recording)
        }
    }

    fn run_on<A: Agenda<Letter<P::Message>>>(
        &mut self,
        agenda: fn(&mut Self) -> &mut Option<A>,
        schedule: &Schedule,
        mut recording: Option<&mut Recording<P::Message>>,
    ) -> Result<Report<P::Id>, Error> {
        let (nodes, mut rng) = (self.stations.len(), seed::rng(schedule.seed, Stream::Schedule));
        let (impulses, kept) = (schedule.impulses(nodes)?, agenda(self).take());
        let opening = (!schedule.opening.0.is_empty()).then(|| {
            let unwanted = &mut Recording::default();
            schedule.opening.play(
                &self.election,
                &mut rng,
                recording.as_deref_mut().unwrap_or(unwanted),
            )
        });
        let opening = opening.transpose()?;
        let early_failure = opening.as_ref().and_then(|opening| opening.failure.clone());
        let budget = schedule.budget.unwrap_or_else(|| match self.election.bound(nodes) {
            Some(bound) => bound.saturating_mul(4).saturating_add(10_000),
            None => 100_000_000 + 1000 * nodes as u64,
        });
        let wires_each = self.wires.len() / nodes;
        let regions = [Region::of(&self.stations, 1), Region::of(&self.wires, wires_each)];
        let mut post = Post {
            hints: (size_of_val(&self.stations[..]) > CACHE).then_some(regions),
            agenda: kept.unwrap_or_default(),
            wiring: Wiring::new(self.election.network(), &mut self.wires),
            sender: 0,
            span: Span::default(),
            pace: Pace::new(schedule.delays, self.election.network(), &mut rng),
            fifo: self.election.links() == Links::Fifo,
            rng,
            costs: Costs::of::<P::Message>(),
            dead_end: None,
            saboteur: Saboteur::new(&schedule.faults, schedule.seed),
            recording,
        };
        post.agenda.reset();
        let mut run = Run {
            stations: &mut self.stations,
            shelf: &mut self.shelf,
            post,
            starters: Starters::default(),
            time: 0,
            meter: Meter::new(budget),
        };
        opening.into_iter().for_each(|opening| run.resume(opening));
        let ending = if early_failure.is_some() {
            Ok(Ok(()))
        } else {
            catch_panic(|| run.finish(&self.election, impulses))
        };
        let Run { stations, post, starters, time, .. } = run;
        let time = if ending.is_ok() { time } else { post.agenda.now() };
        let (sent, state) = (post.costs.total(), |node: usize| &stations[node].node);
        let verdict = match (early_failure.or(post.dead_end.map(Failure::NoSuchLink)), ending) {
            (Some(failure), _) => Verdict::Failed(failure),
            (None, Err(message)) => {
                Verdict::Failed(Failure::Panic { node: post.sender as usize, message })
            }
            (None, Ok(Err(limit))) => self
                .election
                .judge_unfinished(&state, sent)
                .map_or(Verdict::Incomplete(limit), Verdict::Failed),
            (None, Ok(Ok(()))) => self.election.judge(state, starters, sent),
        };
        let damage = post.saboteur.map(|saboteur| saboteur.damage).unwrap_or_default();
        let report = Report::new(&self.election, verdict, post.costs, time, starters, damage);
        *agenda(self) = Some(post.agenda);
        Ok(report)
    }
}
