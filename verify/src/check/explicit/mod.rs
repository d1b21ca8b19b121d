//! The plain search: every state stored whole, with its steps. It finds loops, settles protocols
//! that end only with probability 1, and is the diagram's oracle in tests.

mod loops;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use election_core::Limit;

use super::cells::{Cells, Move, Stop};
use super::ending::{Endings, Summary};
use super::intern::Lists;
use super::{Finding, Witness};

/// A move in a state.
#[derive(Clone, Copy)]
struct Arc {
    from: u32,
    to: u32,
    /// The cell that moves.
    cell: u32,
    step: Move,
}

/// The state in which everyone sleeps.
const START: u32 = 1;
/// How many states are explored before any is judged.
const FIRST_LOOK: usize = 1 << 17;

pub(super) struct Graph<'r, 'a> {
    cells: Cells<'r, 'a>,
    /// Each is its cells by level.
    states: Lists<u32>,
    arcs: Vec<Arc>,
    /// By state: its arcs, if it has been explored.
    outgoing: Vec<Option<Range<usize>>>,
    unexplored: Vec<u32>,
}

/// By state: the fewest messages that lead to it, and the last arc on such a path.
type Distances = Vec<Option<(u64, usize)>>;

impl<'r, 'a> Graph<'r, 'a> {
    /// Explores depth first until there are `most` states, judging what it has now and then, so that
    /// a fault is found although the rest is out of reach. `None` if it is unfinished and has found
    /// nothing wrong.
    pub fn search(&mut self, most: usize) -> Result<Option<Finding>, Limit> {
        loop {
            let is_complete = self.explore(most.min(FIRST_LOOK.max(4 * self.len())))?;
            match self.judge() {
                Err(witness) => return Ok(Some(Finding::Violation(witness))),
                Ok(endings) if is_complete => {
                    return Ok(Some(Finding::Proper { endings, states: self.len().into() }));
                }
                Ok(_) if self.len() >= most => return Ok(None),
                Ok(_) => {}
            }
        }
    }

    /// What the runs seen so far come to, or a cheapest one that breaks a promise.
    fn judge(&mut self) -> Result<Endings, Witness> {
        let distances = self.distances(START, |_| true);
        let mut endings = Endings::default();
        let bad = (START..self.states.len() as u32).filter_map(|state| {
            let (sent, _) = distances[state as usize]?;
            (!self.is_proper(state, sent, &mut endings)).then_some((sent, state))
        });
        let bad = bad.min();
        let run_to =
            |(_, state)| Witness { steps: self.path(&distances, START, state), repeats_from: None };
        // Without counters, this is how a run that never stops and never repeats is caught.
        let overspent = || {
            let costs = distances
                .iter()
                .zip(0..)
                .filter_map(|(distance, state)| Some((distance.as_ref()?.0, state)));
            costs
                .filter(|&(sent, _)| self.cells.rules.bound.is_some_and(|bound| sent > bound))
                .min()
        };
        let witness =
            bad.map(run_to).or_else(|| self.lasso(&distances)).or_else(|| overspent().map(run_to));
        endings.most = endings.most.filter(|_| self.cells.counting);
        witness.map_or(Ok(endings), Err)
    }

    pub fn new(mut cells: Cells<'r, 'a>) -> Self {
        let mut states = Lists::default();
        states.intern(&Vec::from_iter((0..cells.levels()).map(|level| cells.first(level))));
        Self { cells, states, arcs: Vec::new(), outgoing: vec![None; 2], unexplored: vec![START] }
    }

    /// How many states it has seen.
    pub fn len(&self) -> usize {
        self.states.len() - 1
    }

    /// Whether it got to the end.
    fn explore(&mut self, most: usize) -> Result<bool, Limit> {
        while let Some(&state) = self.unexplored.last().filter(|_| self.len() < most) {
            self.unexplored.pop();
            match self.expand(state) {
                Err(Stop::Limit(limit)) => return Err(limit),
                Err(Stop::Suspicion) => unreachable!("these cells suspect nothing"),
                Ok(()) => {}
            }
        }
        Ok(self.unexplored.is_empty())
    }

    fn expand(&mut self, from: u32) -> Result<(), Stop> {
        let (state, first) = (self.states.get(from).to_vec(), self.arcs.len());
        let mut moves = Vec::new();
        for &cell in &state {
            let places = self.cells.moves_of(cell)?;
            moves.extend(self.cells.moves[places].iter().map(|&step| (cell, step)));
        }
        // What is pushed last is explored first. Following messages before waking anyone else gets
        // deep soon, and loops lie deep.
        moves.sort_by_key(|(_, step)| {
            self.cells.reactions.all[step.reaction as usize].input.is_some()
        });
        let mut next = state.clone();
        for (cell, step) in moves {
            self.cells.budget.spend(state.len())?;
            next.copy_from_slice(&state);
            let event = &self.cells.reactions.events[step.event as usize];
            next[event.actor as usize] = step.next;
            for place in 0..event.deliveries.len() {
                let delivery = self.cells.reactions.events[step.event as usize].deliveries[place];
                next[delivery.level as usize] =
                    self.cells.deliver(delivery.parcel, state[delivery.level as usize])?;
            }
            let to = self.states.intern(&next);
            if to as usize == self.outgoing.len() {
                self.outgoing.push(None);
                self.unexplored.push(to);
            }
            self.arcs.push(Arc { from, to, cell, step });
        }
        self.outgoing[from as usize] = Some(first..self.arcs.len());
        Ok(())
    }

    fn arcs_from(&self, state: u32) -> Range<usize> {
        self.outgoing[state as usize].clone().unwrap_or(0..0)
    }

    /// Notes `state` if a run can end there, and says whether it is free of faults.
    fn is_proper(&mut self, state: u32, sent: u64, endings: &mut Endings) -> bool {
        let cells = self.states.get(state);
        if self.cells.has_crash() {
            return cells.iter().all(|&cell| !self.cells.get(cell).crashed);
        }
        let is_quiet = self.outgoing[state as usize].is_some()
            && cells.iter().all(|&cell| self.cells.is_quiet(cell));
        !is_quiet || {
            let summary = cells
                .iter()
                .fold(Summary::default(), |summary, &cell| summary.with(&mut self.cells, cell));
            endings.note(&self.cells, summary, sent)
        }
    }

    /// Dijkstra's algorithm from `source`, over the arcs that are `open`.
    fn distances(&self, source: u32, open: impl Fn(usize) -> bool) -> Distances {
        let mut distances = vec![None; self.states.len()];
        let mut queue = BinaryHeap::from([Reverse((0, 0, source, usize::MAX))]);
        let mut best = vec![u64::MAX; self.states.len()];
        while let Some(Reverse((sent, steps, state, arc))) = queue.pop() {
            if distances[state as usize].is_some() {
                continue;
            }
            distances[state as usize] = Some((sent, arc));
            for arc in self.arcs_from(state).filter(|&arc| open(arc)) {
                let Arc { to, step, .. } = self.arcs[arc];
                let sent = sent + u64::from(self.cells.reactions.all[step.reaction as usize].sent);
                if sent < best[to as usize] {
                    best[to as usize] = sent;
                    queue.push(Reverse((sent, steps + 1_u32, to, arc)));
                }
            }
        }
        distances
    }

    /// The moves from `source` to `state`, by the `distances` from `source`.
    fn path(&self, distances: &Distances, source: u32, mut state: u32) -> Vec<(u32, bool)> {
        let mut moves = Vec::new();
        while let Some((_, arc)) = distances[state as usize].filter(|_| state != source) {
            let Arc { from, step, .. } = self.arcs[arc];
            moves.push(self.cells.witnessed(step));
            state = from;
        }
        moves.reverse();
        moves
    }
}
