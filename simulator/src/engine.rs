//! The event loop.

use election_core::driver::{Node, Shelf, Starters};
use election_core::{Election, Failure, Limit, Links, Network, Protocol, Verdict};
use election_topologies::memory;
use election_topologies::seed::{self, Stream};

use crate::agenda::{Agenda, Lockstep};
use crate::delays::Pace;
use crate::meter::Meter;
use crate::post::{Letter, Post};
use crate::prefetch::Region;
use crate::wheel::Wheel;
use crate::wiring::{Span, Wire, Wiring, tabulate};
use crate::{Action, Costs, Delays, Error, Initiators, Recording, Report, Start, catch_panic};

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

/// A node beside its span of wires, so that one cache miss brings both.
struct Station<P> {
    node: Node<P>,
    span: Span,
}

/// With more wires than this for each node, a protocol that uses few links gets no table of them.
const DENSE: u64 = 64;
/// A guess at what an entity keeps for each port.
const PORT_STATE: usize = 48;

fn is_tabulated<P: Protocol>(election: &Election<'_, P>) -> bool {
    let (nodes, wires) =
        (election.ids().len() as u64, election.network().links().saturating_mul(2));
    (P::DESCRIPTION.uses_every_link || wires <= DENSE * nodes) && wires <= u32::MAX.into()
}

/// Checks, by a rough estimate, that a run of `election` fits in memory.
pub fn ensure_room<P: Protocol>(election: &Election<'_, P>) -> Result<(), memory::TooLarge> {
    let (network, every_link) = (election.network(), P::DESCRIPTION.uses_every_link);
    let (nodes, wires) = (network.nodes() as u64, network.links().saturating_mul(2));
    let tabulated = is_tabulated(election);
    let in_use = if every_link || tabulated { wires } else { 4 * nodes };
    let in_use = in_use.max(election.most_in_flight().unwrap_or(0));
    let per_wire = size_of::<Wire>()
        + size_of::<Letter<P::Message>>()
        + if every_link { PORT_STATE } else { 0 };
    memory::ensure(
        in_use
            .saturating_mul(per_wire as u64)
            .saturating_add(nodes * size_of::<Station<P>>() as u64),
    )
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
        self.fresh = false;
        Ok(self
            .election
            .rearrange(seed::swaps(self.stations.len(), seed::rng(seed, Stream::Ids)))?)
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
        let starts = match &schedule.initiators {
            Initiators::All => None,
            initiators => Some(initiators.starts(self.stations.len(), schedule.seed)?),
        };
        if !std::mem::take(&mut self.fresh) {
            self.stations
                .iter_mut()
                .zip(0..)
                .for_each(|(station, node)| station.node = self.election.node(node));
            self.wires.iter_mut().for_each(|wire| wire.busy_until = 0);
            self.shelf.clear();
        }
        Ok(if schedule.delays == Delays::Unit {
            self.run_on(|this| &mut this.lockstep, schedule, starts, recording)
        } else {
            self.run_on(|this| &mut this.wheel, schedule, starts, recording)
        })
    }

    fn run_on<A: Agenda<Letter<P::Message>>>(
        &mut self,
        agenda: fn(&mut Self) -> &mut Option<A>,
        schedule: &Schedule,
        starts: Option<Vec<Start>>,
        recording: Option<&mut Recording<P::Message>>,
    ) -> Report<P::Id> {
        let (nodes, mut rng) = (self.stations.len(), seed::rng(schedule.seed, Stream::Schedule));
        let budget = schedule.budget.unwrap_or_else(|| match self.election.bound(nodes) {
            Some(bound) => bound.saturating_mul(4).saturating_add(10_000),
            None => 100_000_000 + 1000 * nodes as u64,
        });
        let wires_each = self.wires.len() / nodes;
        let regions = [Region::of(&self.stations, 1), Region::of(&self.wires, wires_each)];
        let mut post = Post {
            hints: (size_of_val(&self.stations[..]) > CACHE).then_some(regions),
            agenda: agenda(self).take().unwrap_or_default(),
            wiring: Wiring::new(self.election.network(), &mut self.wires),
            sender: 0,
            span: Span::default(),
            pace: Pace::new(schedule.delays, self.election.network(), &mut rng),
            fifo: self.election.links() == Links::Fifo,
            rng,
            costs: Costs::of::<P::Message>(),
            dead_end: None,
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
        let ending = catch_panic(|| {
            match starts {
                None => (0..nodes).for_each(|node| run.wake(&self.election, node)),
                Some(starts) => starts.into_iter().try_for_each(|Start { time, node }| {
                    if run.post.agenda.now() < time.into() {
                        run.deliver_until(time.into())?;
                        run.post.agenda.skip_to(time.into());
                    }
                    run.wake(&self.election, node);
                    Ok(())
                })?,
            }
            run.deliver_until(u64::MAX)
        });
        let Run { stations, post, starters, time, .. } = run;
        let time = if ending.is_ok() { time } else { post.agenda.now() };
        let (sent, state) = (post.costs.total(), |node: usize| &stations[node].node);
        let verdict = match (post.dead_end, ending) {
            (Some(end), _) => Verdict::Failed(Failure::NoSuchLink(end)),
            (None, Err(message)) => {
                Verdict::Failed(Failure::Panic { node: post.sender as usize, message })
            }
            (None, Ok(Err(limit))) => self
                .election
                .judge_unfinished(&state, sent)
                .map_or(Verdict::Incomplete(limit), Verdict::Failed),
            (None, Ok(Ok(()))) => self.election.judge(state, starters, sent),
        };
        let report = Report::new(&self.election, verdict, post.costs, time, starters);
        *agenda(self) = Some(post.agenda);
        report
    }
}

/// A run in progress.
struct Run<'r, P: Protocol, A> {
    stations: &'r mut [Station<P>],
    shelf: &'r mut Shelf<P::Message>,
    post: Post<'r, P::Message, A>,
    starters: Starters,
    time: u64,
    meter: Meter,
}

/// Nodes of more bytes than this do not stay in a core's cache, and are worth prefetching.
const CACHE: usize = 1 << 20;
/// How many deliveries ahead a node is prefetched. Its wires follow when it is half as near.
const LOOKAHEAD: usize = 16;

impl<P: Protocol, A: Agenda<Letter<P::Message>>> Run<'_, P, A> {
    #[inline(always)]
    fn wake(&mut self, election: &Election<'_, P>, node: usize) {
        let station = &mut self.stations[node];
        if !station.node.is_awake() {
            (self.post.sender, self.post.span, self.time) =
                (node as u32, station.span, self.post.agenda.now());
            self.post.record(|| Action::Wake);
            election.note_starter(&mut self.starters, node);
            station.node.wake(election_core::Wake::Spontaneous, &mut self.post);
            self.post.costs.weigh(station.node.entity());
        }
    }

    /// Delivers every message that arrives before `limit`.
    fn deliver_until(&mut self, limit: u64) -> Result<(), Limit> {
        let before = self.meter.used;
        let ending =
            Self::deliver(self.stations, self.shelf, &mut self.post, &mut self.meter, limit);
        if self.meter.used > before {
            self.time = self.post.agenda.now();
        }
        ending
    }

    /// The hot loop. Separate arguments tell the compiler that they do not overlap.
    #[inline(never)]
    fn deliver(
        stations: &mut [Station<P>],
        shelf: &mut Shelf<P::Message>,
        post: &mut Post<'_, P::Message, A>,
        meter: &mut Meter,
        limit: u64,
    ) -> Result<(), Limit> {
        let plain = post.hints.is_none() && post.recording.is_none();
        // How many deliveries are paid for, and need nothing done beforehand.
        let mut free = 0;
        while let Some(Letter { to, message }) = post.agenda.pop(limit) {
            let to = to.end();
            post.sender = to.node as u32;
            if free == 0 {
                std::hint::cold_path();
                let wanted = if plain { u64::MAX } else { 1 };
                free = meter.take(wanted, post, shelf, || stored_bytes(stations))?;
                post.record(|| Action::Offer(to.port, message.clone()));
                look_ahead(stations, post);
            }
            free -= 1;
            let station = &mut stations[to.node];
            post.span = station.span;
            station.node.deliver(to.port, message, shelf, post, |post, entity, port, message| {
                post.costs.weigh(entity);
                post.record(|| Action::Offer(port, message.clone()));
            });
            post.costs.weigh(station.node.entity());
        }
        meter.used -= free;
        Ok(())
    }
}

/// Roughly what the nodes that count their memory hold in all, judged from a thousand of them.
#[inline(always)]
fn stored_bytes<P: Protocol>(stations: &[Station<P>]) -> u64 {
    let stride = stations.len() / 1000 + 1;
    let memory = |sample: usize| stations.get(sample * stride)?.node.entity().memory();
    let bits = (0..1000).filter_map(memory).map(|size| size.in_bits(8 * size_of::<P::Id>() as u64));
    bits.sum::<u64>() / 8 * stride as u64
}

/// Prefetches what the deliveries to come in this tick will need.
#[inline(always)]
fn look_ahead<P, M, A: Agenda<Letter<M>>>(stations: &[Station<P>], post: &Post<'_, M, A>) {
    if let Some(letter) = post.agenda.peek(LOOKAHEAD) {
        Region::of(stations, 1).prefetch(letter.to.end().node);
    }
    if let Some(letter) = post.agenda.peek(LOOKAHEAD / 2) {
        Region::of(post.wiring.table, 1)
            .prefetch(stations[letter.to.end().node].span.first as usize);
    }
}
