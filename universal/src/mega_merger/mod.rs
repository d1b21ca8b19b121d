//! **Mega-Merger**: cities merge along their shortest roads out, until one city is left.
//!
//! Each node starts as a *city* of level 0. A city is a tree rooted in its *downtown*. It searches
//! for the shortest link that leaves it, and asks the city beyond to merge. A city of a higher level
//! absorbs it. Two of one level that chose the same link become a city of the next level. Any other
//! request waits. The downtown of the city that finds no way out is the leader.
//!
//! - **Restrictions.** Any connected network of two-way links. Distinct ids. Links may reorder.
//!   Weights may tie or be missing: neighbours then swap ids first, and a link's [`Length`] is its
//!   weight, its smaller id and its larger id, compared in that order. The parameter
//!   `distinct-weights` tells the nodes whether they can skip the swap.
//! - **Winner.** The smaller id on the link of the last friendly merger, which is often not the
//!   smallest of all. The parent links are the minimum spanning tree, rooted in it. Neither depends
//!   on the schedule or the initiators.
//! - **Cost.** At most 2m + 5n⌊log₂ n⌋ - n - 4 messages, and exactly 2m more to swap ids. The count
//!   depends on the schedule. A lone node sends nothing.
//! - **Origin.** Gallager, Humblet and Spira; section 8.1 of Santoro's chapter.
//! - **Departures.** A link that led outside is probed again at later levels. A city is absorbed at
//!   once, and joins the search if its point of entry has not yet reported. Two probes that cross
//!   answer each other. Updates and reports carry their level, so links need not be FIFO. The
//!   printed bound, equation 41, leaves out the probes that find a way out, and is false.
//!
//! ```
//! use election_universal::{MegaMerger, simulator::simulate, topologies::Topology};
//!
//! let roads = [(0, 1, 1.5), (1, 2, 4.0), (2, 3, 2.5), (3, 0, 7.0)];
//! let network = Topology::from_weighted_links(4, roads)?;
//! let report = simulate::<MegaMerger<_>>(&network, [10, 30, 20, 40])?;
//! assert_eq!(report.leader, Some(20)); // two pairs form, and merge along the link of weight 4
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod description;
mod ports;
mod roads;
mod signal;

use core::iter;

use election_core::{LinkState, Weight, prelude::*};

use ports::Ports;
pub use roads::Length;
use roads::Roads;
pub use signal::Signal;

/// A node that runs Mega-Merger.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MegaMerger<I> {
    id: I,
    state: State<I>,
    level: u8,
    /// The city's name: the length of the link whose friendly merger founded it. Level 0 has none.
    name: Option<Length<I>>,
    parent: Option<Port>,
    children: Ports,
    roads: Roads<I>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, StateName)]
enum State<I> {
    /// Waiting for so many neighbours' ids.
    Swapping(u32),
    Searching(Search<I>),
    /// It has reported a way out in this direction, and its city may choose that.
    Reported(Port),
    /// Its city's request to merge went out on this port.
    Merging(Port),
    /// Waiting to hear of its city's next merger, or of the end.
    Idle,
    Leader,
    Follower(I),
}

/// A node's part in the search for its city's shortest way out.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Search<I> {
    /// The link whose answer it waits for.
    probe: Option<Port>,
    /// How many children have yet to report.
    awaited: usize,
    /// The shortest way out so far, and the port that is or leads to it.
    best: Option<(Length<I>, Port)>,
}

impl<I: Id> Search<I> {
    fn consider(&mut self, way_out: Option<Length<I>>, port: Port) {
        self.best = self.best.take().into_iter().chain(way_out.map(|way| (way, port))).min();
    }
}

impl<I: Id> MegaMerger<I> {
    /// A sleeping node with `degree` ports, in a network without weights.
    pub fn new(id: I, degree: usize) -> Self {
        Self::with_roads(id, iter::repeat_n(None, degree), false)
    }

    /// A sleeping node whose links have these `weights`, by port. Every node must be told alike
    /// whether the weights of the whole network are `distinct`. False is always safe.
    pub fn weighted(id: I, weights: impl IntoIterator<Item = Weight>, distinct: bool) -> Self {
        Self::with_roads(id, weights.into_iter().map(Some), distinct)
    }

    fn with_roads(id: I, weights: impl Iterator<Item = Option<Weight>>, distinct: bool) -> Self {
        let roads = Roads::new(weights);
        let state = State::Swapping(if distinct { 0 } else { roads.degree() as u32 });
        Self { id, state, level: 0, name: None, parent: None, children: Ports::default(), roads }
    }

    /// The level of its city, as far as it knows.
    pub fn level(&self) -> u8 {
        self.level
    }

    /// The tree links that lead away from the downtown.
    pub fn children(&self) -> impl Iterator<Item = Port> {
        self.children.iter()
    }

    /// At level 0 every link leads outside, so the shortest needs no probe.
    fn start(&mut self, cx: &mut impl Context<Signal<I>>) {
        self.roads.sort();
        self.choose(self.roads.shortest_open(), cx);
    }

    /// Acts on the downtown's decision: the way out is through this port, or there is none.
    fn choose(&mut self, way_out: Option<Port>, cx: &mut impl Context<Signal<I>>) {
        self.state = match way_out {
            Some(port) if self.children.contains(port) => {
                cx.send(port, Signal::Order);
                State::Idle
            }
            Some(port) => {
                cx.send(port, Signal::Merge { level: self.level, id: self.id.clone() });
                State::Merging(port)
            }
            None => {
                self.tell_children(Signal::Notify(self.id.clone()), cx);
                State::Leader
            }
        };
    }

    /// Takes in the city of a lower level that is behind `port`.
    fn absorb(&mut self, port: Port, cx: &mut impl Context<Signal<I>>) {
        self.roads.close(port);
        self.children.insert(port);
        if let State::Searching(search) = &mut self.state {
            search.awaited += 1;
        }
        let search = matches!(self.state, State::Searching(_));
        cx.send(port, Signal::Update { level: self.level, name: self.name(), search });
    }

    /// The friendly merger with the node `other`. The smaller id is the new downtown.
    ///
    /// The two requests went out on `own` and came in on `theirs`. These differ only on a ring of
    /// two, whose links have one length, and there the downtown's choice counts.
    fn befriend(&mut self, other: &I, own: Port, theirs: Port, cx: &mut impl Context<Signal<I>>) {
        let is_downtown = self.id < *other;
        let core = if is_downtown { own } else { theirs };
        self.enter_city(self.level + 1, self.roads.length(core).clone(), core, true, cx);
        if is_downtown {
            self.children.extend(self.parent.take());
        }
        self.search(cx);
    }

    /// Turns the tree towards `port`, and passes the news of the new city on.
    fn enter_city(
        &mut self,
        level: u8,
        name: Length<I>,
        port: Port,
        search: bool,
        cx: &mut impl Context<Signal<I>>,
    ) {
        self.roads.close(port);
        if self.parent != Some(port) {
            self.children.remove(port);
            self.children.extend(self.parent.replace(port));
        }
        (self.level, self.name, self.state) = (level, Some(name.clone()), State::Idle);
        self.tell_children(Signal::Update { level, name, search }, cx);
    }

    fn search(&mut self, cx: &mut impl Context<Signal<I>>) {
        let (probe, awaited) = (self.probe(cx), self.children.len());
        self.state = State::Searching(Search { probe, awaited, best: None });
        self.report_if_done(cx);
    }

    /// Asks whether the shortest link that may lead outside does so.
    fn probe(&self, cx: &mut impl Context<Signal<I>>) -> Option<Port> {
        let port = self.roads.shortest_open()?;
        cx.send(port, Signal::Outside { level: self.level, name: self.name() });
        Some(port)
    }

    /// Moves on from a link that is internal, as shown by its answer or by a probe that crossed ours.
    fn probe_next(&mut self, port: Port, cx: &mut impl Context<Signal<I>>) {
        self.roads.close(port);
        self.current_search().probe = self.probe(cx);
        self.report_if_done(cx);
    }

    /// Answers a probe from a city whose level is not above its own.
    fn answer(&mut self, port: Port, name: Length<I>, cx: &mut impl Context<Signal<I>>) {
        if self.name != Some(name) {
            cx.send(port, Signal::External);
        } else if matches!(&self.state, State::Searching(search) if search.probe == Some(port)) {
            self.probe_next(port, cx);
        } else {
            self.roads.close(port);
            cx.send(port, Signal::Internal);
        }
    }

    fn report_if_done(&mut self, cx: &mut impl Context<Signal<I>>) {
        let Search { probe: None, awaited: 0, best } = self.current_search() else { return };
        let (shortest, way_out) = best.take().unzip();
        match self.parent {
            Some(parent) => {
                cx.send(parent, Signal::Report { level: self.level, shortest });
                self.state = way_out.map_or(State::Idle, State::Reported);
            }
            None => self.choose(way_out, cx),
        }
    }

    fn tell_children(&self, signal: Signal<I>, cx: &mut impl Context<Signal<I>>) {
        self.children().for_each(|child| cx.send(child, signal.clone()));
    }

    fn current_search(&mut self) -> &mut Search<I> {
        match &mut self.state {
            State::Searching(search) => search,
            state => unreachable!("an answer or a report came to a node in {state:?}"),
        }
    }

    fn name(&self) -> Length<I> {
        self.name.clone().expect("a city of level 0 neither absorbs nor probes")
    }
}

impl<I: Id> Entity for MegaMerger<I> {
    type Id = I;
    type Message = Signal<I>;

    fn wake(&mut self, _: Wake, cx: &mut impl Context<Signal<I>>) {
        if self.state == State::Swapping(0) {
            self.start(cx);
        } else {
            Port::all(self.roads.degree())
                .for_each(|port| cx.send(port, Signal::Hello(self.id.clone())));
        }
    }

    fn receive(&mut self, port: Port, signal: Signal<I>, cx: &mut impl Context<Signal<I>>) {
        match (&mut self.state, signal) {
            // Ids break ties between weights, so the node starts only when it has every neighbour's.
            (State::Swapping(awaited), Signal::Hello(neighbour)) => {
                self.roads.set_ends(port, self.id.clone(), neighbour);
                *awaited -= 1;
                if *awaited == 0 {
                    self.start(cx);
                }
            }
            // Rule 9: a city of a lower level is absorbed.
            (_, Signal::Merge { level, .. }) if level < self.level => self.absorb(port, cx),
            // Rule 8: two cities of one level chose the same link, and make a friendly merger.
            (&mut State::Merging(own), Signal::Merge { id, .. }) => {
                self.befriend(&id, own, port, cx)
            }
            // A later update overtook this one.
            (_, Signal::Update { level, .. }) if level <= self.level => {}
            // After a merger, the new name and level spread through the city.
            (_, Signal::Update { level, name, search }) => {
                self.enter_city(level, name, port, search, cx);
                if search {
                    self.search(cx);
                }
            }
            // Rule 5.1: each node probes its links, shortest first, until one leads outside.
            (_, Signal::Outside { name, .. }) => self.answer(port, name, cx),
            (State::Searching(_), Signal::Internal) => self.probe_next(port, cx),
            (State::Searching(search), Signal::External) => {
                search.probe = None;
                search.consider(Some(self.roads.length(port).clone()), port);
                self.report_if_done(cx);
            }
            // Rule 5.2: the reports carry the shortest way out to the downtown.
            (State::Searching(search), Signal::Report { shortest, .. }) => {
                search.awaited -= 1;
                search.consider(shortest, port);
                self.report_if_done(cx);
            }
            // Rules 5 and 6: the downtown's order goes to that link, and becomes a request to merge.
            (&mut State::Reported(way_out), Signal::Order) => self.choose(Some(way_out), cx),
            // The announcement goes down the tree.
            (State::Idle, Signal::Notify(leader)) => {
                self.tell_children(Signal::Notify(leader.clone()), cx);
                self.state = State::Follower(leader);
            }
            (state, signal) => unreachable!("no rule for {signal:?} in {state:?}"),
        }
    }

    fn role(&self) -> Option<Role<&I>> {
        match &self.state {
            State::Follower(leader) => Some(Role::Follower(leader)),
            state => matches!(state, State::Leader).then_some(Role::Leader),
        }
    }

    fn accepts(&self, port: Port, signal: &Signal<I>) -> bool {
        match (&self.state, signal) {
            (State::Swapping(_), signal) => matches!(signal, Signal::Hello(_)),
            // Rule 10: a request of the same level waits, unless the merger is friendly.
            (&State::Merging(own), &Signal::Merge { level, .. }) if level == self.level => {
                self.roads.length(own) == self.roads.length(port)
            }
            (_, &Signal::Merge { level, .. }) => level < self.level,
            // A probe or report of a higher level waits until this node has reached that level.
            (_, &Signal::Outside { level, .. } | &Signal::Report { level, .. }) => {
                level <= self.level
            }
            // The rest follow from something that this node has done, so they are never early.
            _ => true,
        }
    }

    /// At each level a node asks to merge at most once, so the port need not be part of the phase.
    fn phase(&self) -> Option<u64> {
        let is_merging = matches!(self.state, State::Merging(_));
        Some(2 * u64::from(self.level) + u64::from(is_merging))
    }

    fn parent(&self) -> Option<Port> {
        self.parent
    }

    fn link(&self, port: Port) -> Option<LinkState> {
        let looks = [
            (self.parent == Some(port), LinkState::Parent),
            (self.children.contains(port), LinkState::Child),
            (self.state == State::Merging(port), LinkState::Out),
            (!self.roads.is_open(port), LinkState::Discarded),
        ];
        looks.into_iter().find_map(|(applies, look)| applies.then_some(look))
    }

    fn state_name(&self) -> Option<&'static str> {
        Some(self.state.state_name())
    }
}
