//! Finds a run that leads to a given state, by walking backwards through the diagram.

use election_core::Limit;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Diagram;
use crate::check::WitnessStep;
use crate::check::index::{Idx, Level, LocalIdx, Vertex};
use crate::check::local_states::Move;

impl Diagram<'_, '_, '_> {
    /// Steps that lead from the start to `state`.
    ///
    /// Any predecessor in the diagram will do, with no backtracking: it is reachable, and as
    /// messages are counted, the walk cannot go round in circles.
    pub(super) fn path_to(&mut self, mut state: Vec<LocalIdx>) -> Result<Vec<WitnessStep>, Limit> {
        let mut moves_into = FxHashMap::<_, Vec<_>>::default();
        for local in self.locals.depths.indices() {
            for &step in &self.locals.moves[self.locals.known_moves(local)] {
                moves_into.entry(step.next).or_default().push((local, step));
            }
        }
        let mut before_arrival = FxHashMap::<_, Vec<_>>::default();
        for (batch, before, after) in self.locals.arrivals.iter() {
            before_arrival.entry((batch, after)).or_default().push(before);
        }
        let mut moves = Vec::new();
        loop {
            self.locals.budget.spend(state.len())?;
            let undo = |&(actor, step): &(LocalIdx, Move)| {
                let (event, actor) = (&self.locals.table.events[step.event], [actor]);
                let mut sources = vec![None; state.len()];
                sources[event.actor.place()] = Some(&actor[..]);
                for &(level, batch) in &event.batches {
                    sources[level.place()] =
                        Some(before_arrival.get(&(batch, state[level.place()]))?);
                }
                let (mut earlier, tried) = (state.clone(), &mut FxHashSet::default());
                self.find(self.root(), &sources, &mut earlier, tried).then_some((earlier, step))
            };
            let mut last_moves = state.iter().filter_map(|local| moves_into.get(local)).flatten();
            let Some((earlier, step)) = last_moves.find_map(undo) else { break };
            moves.push(step);
            state = earlier;
        }
        let mut steps = Vec::new();
        moves
            .iter()
            .rev()
            .try_for_each(|&step| self.locals.retrace(&mut state, step, &mut steps))?;
        Ok(steps)
    }

    /// Looks under `vertex` for a state that has one of the `sources` at each level that lists some,
    /// and equals `state` at the others. If there is one, it is written to `state`.
    fn find(
        &self,
        vertex: Vertex,
        sources: &[Option<&[LocalIdx]>],
        state: &mut [LocalIdx],
        tried: &mut FxHashSet<(usize, Vertex)>,
    ) -> bool {
        let Some((local, below)) = state.split_last_mut() else { return true };
        let (level, unchanged) = (below.len(), [*local]);
        if sources[level].is_some() && !tried.insert((level, vertex)) {
            return false;
        }
        let edges = self.edges(Level::new(level), vertex);
        let found = sources[level].unwrap_or(&unchanged).iter().find(|source| {
            let place = edges.binary_search_by_key(*source, |edge| edge.local);
            place.is_ok_and(|place| self.find(edges[place].child, sources, below, tried))
        });
        found.inspect(|&&source| *local = source).is_some()
    }
}
