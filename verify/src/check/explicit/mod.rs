//! The explicit-state search, which stores every state whole, with its transitions. It finds loops,
//! settles protocols that end only with probability 1, and is the diagram's oracle in tests.

mod end_components;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use election_core::Limit;

use super::ending::Endings;
use super::index::{Idx, IndexVec, Level, LocalIdx, StateIdx, SummaryIdx};
use super::local_states::{LocalStates, Move, Stop};
use super::tables::Lists;
use super::{Finding, Witness, WitnessStep};

/// A step from one state of the network to another.
#[derive(Clone, Copy)]
struct Transition {
    from: StateIdx,
    to: StateIdx,
    /// The local state of the node that takes the step.
    actor: LocalIdx,
    step: Move,
}

/// The state in which everyone sleeps. Number 0 is the empty list, which is no state.
const START: StateIdx = StateIdx(1);
/// How many states are explored before any is judged.
const FIRST_LOOK: usize = 1 << 17;

pub(super) struct Graph<'t, 'a> {
    locals: LocalStates<'t, 'a>,
    /// Each is a list of local states, by level.
    states: Lists<StateIdx, LocalIdx>,
    transitions: Vec<Transition>,
    /// Where each state's transitions lie, if it has been explored.
    outgoing: IndexVec<StateIdx, Option<Range<usize>>>,
    unexplored: Vec<StateIdx>,
}

/// The fewest messages that lead to each state, and the place of the last transition on the way.
type Distances = IndexVec<StateIdx, Option<(u64, usize)>>;

impl<'t, 'a> Graph<'t, 'a> {
    pub fn new(mut locals: LocalStates<'t, 'a>) -> Self {
        let (mut states, levels) = (Lists::default(), (0..locals.rules.nodes()).map(Level::new));
        let start = Vec::from_iter(levels.map(|level| locals.initial(level)));
        states.intern(&start, &mut locals.budget.bytes.search);
        let outgoing = IndexVec::filled(None, states.len());
        Self { locals, states, transitions: Vec::new(), outgoing, unexplored: vec![START] }
    }

    /// Explores depth first until there are `most` states. It judges what it has now and then, so
    /// that it finds a violation even if the whole graph is out of reach. `None` if it is unfinished
    /// and has found nothing wrong.
    pub fn search(&mut self, most: usize) -> Result<Option<Finding>, Limit> {
        loop {
            let explored = self.explore(most.min(FIRST_LOOK.max(4 * self.len())));
            self.locals.budget.progress.states = self.len();
            if let Err(Stop::Limit(limit)) = explored {
                return Err(limit);
            }
            match self.judge() {
                Err(witness) => return Ok(Some(Finding::Violation(witness))),
                Ok(endings) if self.unexplored.is_empty() => {
                    return Ok(Some(Finding::Proper { endings, states: self.len().into() }));
                }
                Ok(_) if self.len() >= most => return Ok(None),
                Ok(_) => {}
            }
        }
    }

    /// How many states it has met.
    fn len(&self) -> usize {
        self.states.len() - 1
    }

    /// Only a limit can stop this, as its local states have no `most_per_port`.
    fn explore(&mut self, most: usize) -> Result<(), Stop> {
        while self.len() < most
            && let Some(from) = self.unexplored.pop()
        {
            self.expand(from)?;
        }
        Ok(())
    }

    fn expand(&mut self, from: StateIdx) -> Result<(), Stop> {
        let (state, first) = (self.states.get(from).to_vec(), self.transitions.len());
        let mut moves = Vec::new();
        for &actor in &state {
            let places = self.locals.moves_of(actor)?;
            moves.extend(self.locals.moves[places].iter().map(|&step| (actor, step)));
        }
        // What is pushed last is explored first. Delivering messages before waking anyone else
        // makes for long runs soon, and loops come late in a run.
        moves.sort_by_key(|(_, step)| !self.locals.is_waking(step));
        let mut next = state.clone();
        for (actor, step) in moves {
            self.locals.budget.spend(state.len())?;
            next.copy_from_slice(&state);
            let event = &self.locals.table.events[step.event];
            next[event.actor.place()] = step.next;
            for place in 0..event.batches.len() {
                let (level, batch) = self.locals.table.events[step.event].batches[place];
                next[level.place()] = self.locals.receive(batch, state[level.place()])?;
            }
            let to = self.states.intern(&next, &mut self.locals.budget.bytes.search);
            if to.place() == self.outgoing.len() {
                self.outgoing.push(None);
                self.unexplored.push(to);
            }
            self.transitions.push(Transition { from, to, actor, step });
            self.locals.budget.bytes.search += 2 * size_of::<Transition>();
        }
        self.outgoing[from] = Some(first..self.transitions.len());
        Ok(())
    }

    fn transitions_from(&self, state: StateIdx) -> Range<usize> {
        self.outgoing[state].clone().unwrap_or(0..0)
    }

    /// What the runs seen so far come to, or a cheapest one that breaks a promise.
    fn judge(&mut self) -> Result<Endings, Witness> {
        let (distances, mut endings) = (self.distances(START, |_| true), Endings::default());
        let costs = || distances.indices().filter_map(|state| Some((distances[state]?.0, state)));
        let improper = costs().filter(|&(sent, state)| !self.note(state, sent, &mut endings)).min();
        let run_to =
            |(_, state)| Witness { steps: self.path(&distances, START, state), repeats_from: None };
        // If messages are not counted, this catches a run that never stops and never repeats.
        let bound = self.locals.rules.bound.unwrap_or(u64::MAX);
        let over_bound = || costs().filter(|&(sent, _)| sent > bound).min().map(run_to);
        let witness = improper.map(run_to).or_else(|| self.lasso(&distances)).or_else(over_bound);
        endings.most = endings.most.filter(|_| self.locals.counts_messages);
        witness.map_or(Ok(endings), Err)
    }

    /// Notes `state` if a run can end there. False if it is a violation.
    fn note(&mut self, state: StateIdx, sent: u64, endings: &mut Endings) -> bool {
        let (is_explored, state) = (self.outgoing[state].is_some(), self.states.get(state).iter());
        if self.locals.has_violation() {
            return state.clone().all(|&local| !self.locals.get(local).violated);
        } else if !(is_explored && state.clone().all(|&local| self.locals.is_quiescent(local))) {
            return true;
        }
        let summary = state.fold(SummaryIdx::default(), |sum, &it| self.locals.summarise(sum, it));
        endings.note(self.locals.table.handlers, summary, sent)
    }

    /// Dijkstra's algorithm from `source`, over the transitions that are `allowed`.
    fn distances(&self, source: StateIdx, allowed: impl Fn(usize) -> bool) -> Distances {
        let mut distances = Distances::filled(None, self.states.len());
        let mut best = IndexVec::filled(u64::MAX, self.states.len());
        let mut queue = BinaryHeap::from([Reverse((0, 0, source, usize::MAX))]);
        while let Some(Reverse((sent, steps, state, last))) = queue.pop() {
            if distances[state].is_some() {
                continue;
            }
            distances[state] = Some((sent, last));
            for place in self.transitions_from(state).filter(|&place| allowed(place)) {
                let Transition { to, step, .. } = self.transitions[place];
                let sent = sent + u64::from(self.locals.table.transitions[step.transition].sent);
                if sent < best[to] {
                    best[to] = sent;
                    queue.push(Reverse((sent, steps + 1_u32, to, place)));
                }
            }
        }
        distances
    }

    /// The steps of a cheapest path, by the `distances` from its start.
    fn path(&self, distances: &Distances, from: StateIdx, mut to: StateIdx) -> Vec<WitnessStep> {
        let mut steps = Vec::new();
        while let Some((_, last)) = distances[to].filter(|_| to != from) {
            steps.push(self.locals.witness(self.transitions[last].step));
            to = self.transitions[last].from;
        }
        steps.reverse();
        steps
    }
}
