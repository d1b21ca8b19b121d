//! Whether runs end.
//!
//! The graph is a Markov decision process. The scheduler makes a *choice* of a node and its input,
//! and the coins then pick one of that choice's transitions. The scheduler can keep a run going for
//! ever exactly when there is an *end component*: a strongly connected set of states, each with a
//! choice whose transitions all stay in the set. With none, every run ends with probability 1.

use std::ops::Range;

use super::{Distances, Graph, START, Transition};
use crate::check::Witness;
use crate::check::index::{IndexVec, StateIdx};

impl Graph<'_, '_> {
    /// Whether some state can be reached from itself, if only by bad luck.
    pub fn has_cycle(&self) -> bool {
        self.endless_choices(|_, _| false).contains(&true)
    }

    /// A path into an end component, and round a loop in it.
    pub(super) fn lasso(&self, from_start: &Distances) -> Option<Witness> {
        let local = &self.locals.table.transitions;
        let choice = |it: &Transition| (it.from, it.actor, local[it.step.transition].input);
        let endless = self.endless_choices(|a, b| choice(a) == choice(b));
        let next = |state| self.transitions_from(state).find(|&place| endless[place]);
        let entries = self.outgoing.indices().filter(|&state| next(state).is_some());
        let mut state = entries.min_by_key(|&state| from_start[state].map(|(sent, _)| sent))?;
        // A walk along endless choices must come back to some state, which then lies on a loop.
        let mut visited = IndexVec::filled(false, self.states.len());
        while !std::mem::replace(&mut visited[state], true) {
            state = self.transitions[next(state)?].to;
        }
        let round = self.distances(state, |place| endless[place]);
        let closing = self.transitions.iter().zip(&endless).filter(|it| *it.1 && it.0.to == state);
        let costs = closing.filter_map(|(last, _)| Some((round[last.from]?.0, last)));
        let (_, last) = costs.min_by_key(|&(sent, _)| sent)?;
        let mut steps = self.path(from_start, START, state);
        let repeats_from = Some(steps.len());
        steps.extend(self.path(&round, state, last.from));
        steps.push(self.locals.witness(last.step));
        Some(Witness { steps, repeats_from })
    }

    /// For each transition, whether it belongs to a choice after which the scheduler can still keep
    /// the run going for ever. States with no choice left are removed, and with them the choices
    /// that may lead there, until nothing changes. Something remains if there is an end component.
    fn endless_choices(&self, same_choice: impl Fn(&Transition, &Transition) -> bool) -> Vec<bool> {
        let all = &self.transitions;
        let mut incoming = Vec::from_iter(0..all.len());
        incoming.sort_unstable_by_key(|&place| all[place].to);
        let choice_of = |place: usize| -> Range<usize> {
            let alike = |other: &&Transition| same_choice(other, &all[place]);
            place - all[..place].iter().rev().take_while(alike).count()
                ..place + 1 + all[place + 1..].iter().take_while(alike).count()
        };
        let (mut endless, mut left) = (vec![true; all.len()], IndexVec::<StateIdx, _>::default());
        left.extend(self.outgoing.indices().map(|state| self.transitions_from(state).len()));
        let mut removed = Vec::from_iter(left.indices().filter(|&state| left[state] == 0));
        while let Some(state) = removed.pop() {
            let first = incoming.partition_point(|&place| all[place].to < state);
            for &place in incoming[first..].iter().take_while(|&&place| all[place].to == state) {
                if endless[place] {
                    let (choice, from) = (choice_of(place), all[place].from);
                    left[from] -= choice.len();
                    endless[choice].fill(false);
                    removed.extend((left[from] == 0).then_some(from));
                }
            }
        }
        endless
    }
}
