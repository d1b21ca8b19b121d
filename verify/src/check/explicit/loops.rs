//! Whether runs end.
//!
//! The scheduler picks a *choice*: a node and its input. The coins then pick one of that choice's
//! arcs. A run can be kept going for ever exactly when there is a *trap*: a set of states, each with
//! a choice whose arcs all stay in the set. With no trap, every run ends with probability 1.

use std::ops::Range;

use super::{Arc, Distances, Graph, START};
use crate::check::Witness;

impl Graph<'_, '_> {
    /// Whether some state can be reached from itself, if only by bad luck.
    pub fn has_cycle(&self) -> bool {
        self.trapped(|_, _| false).contains(&true)
    }

    /// A way into a trap, and round a loop in it.
    pub(super) fn lasso(&self, from_start: &Distances) -> Option<Witness> {
        let input = |arc: &Arc| {
            (arc.from, arc.cell, self.cells.reactions.all[arc.step.reaction as usize].input)
        };
        let trapped = self.trapped(|a, b| input(a) == input(b));
        let next = |state| self.arcs_from(state).find(|&arc| trapped[arc]);
        let nearest = |state: &u32| from_start[*state as usize].map(|(sent, _)| sent);
        // Any walk in the trap comes round to a state that lies on a loop.
        let mut state = (START..self.states.len() as u32)
            .filter(|&state| next(state).is_some())
            .min_by_key(nearest)?;
        let mut visited = vec![false; self.states.len()];
        while !std::mem::replace(&mut visited[state as usize], true) {
            state = self.arcs[next(state)?].to;
        }
        let round = self.distances(state, |arc| trapped[arc]);
        let closing =
            self.arcs.iter().zip(&trapped).filter(|&(arc, &trapped)| trapped && arc.to == state);
        let (_, last) = closing
            .filter_map(|(arc, _)| Some((round[arc.from as usize]?.0, arc)))
            .min_by_key(|way| way.0)?;
        let mut moves = self.path(from_start, START, state);
        let repeats_from = Some(moves.len());
        moves.extend(self.path(&round, state, last.from));
        moves.push(self.cells.witnessed(last.step));
        Some(Witness { steps: moves, repeats_from })
    }

    /// By arc, whether it belongs to a choice that stays in a trap. States with no such choice are
    /// struck out, and with them the choices that may lead there, until nothing changes.
    fn trapped(&self, same_choice: impl Fn(&Arc, &Arc) -> bool) -> Vec<bool> {
        let mut incoming = Vec::from_iter(0..self.arcs.len());
        incoming.sort_unstable_by_key(|&arc| self.arcs[arc].to);
        let choice_of = |arc: usize| -> Range<usize> {
            let alike = |other: &&Arc| same_choice(other, &self.arcs[arc]);
            arc - self.arcs[..arc].iter().rev().take_while(alike).count()
                ..arc + 1 + self.arcs[arc + 1..].iter().take_while(alike).count()
        };
        let mut trapped = vec![true; self.arcs.len()];
        let mut left =
            Vec::from_iter((0..self.states.len() as u32).map(|state| self.arcs_from(state).len()));
        let mut struck = Vec::from_iter(
            (0..self.states.len() as u32).filter(|&state| left[state as usize] == 0),
        );
        while let Some(state) = struck.pop() {
            let first = incoming.partition_point(|&arc| self.arcs[arc].to < state);
            for &arc in incoming[first..].iter().take_while(|&&arc| self.arcs[arc].to == state) {
                if trapped[arc] {
                    let (choice, from) = (choice_of(arc), self.arcs[arc].from);
                    left[from as usize] -= choice.len();
                    trapped[choice].fill(false);
                    struck.extend((left[from as usize] == 0).then_some(from));
                }
            }
        }
        trapped
    }
}
