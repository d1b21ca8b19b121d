//! From a state of the diagram back to the start.

use election_core::Limit;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Diagram;
use crate::check::cells::Move;

/// By level, the cells that a step may have started from. `None` where it changes nothing.
type Sources<'a> = [Option<&'a [u32]>];

impl Diagram<'_, '_, '_> {
    /// Steps that lead from the start to `state`.
    ///
    /// Any predecessor in the diagram will do, with no backtracking: it is reachable, and the
    /// counters rule out going round in circles.
    pub(super) fn path_to(&mut self, mut state: Vec<u32>) -> Result<Vec<(u32, bool)>, Limit> {
        let cells = &*self.cells;
        let moves_into = (0..cells.len() as u32)
            .flat_map(|cell| cells.moves[cells.known_moves(cell)].iter().map(move |&it| (cell, it)))
            .into_group_map_by(|(_, step)| step.next);
        let mut before_delivery = FxHashMap::<_, Vec<u32>>::default();
        for (parcel, before, after) in cells.deliveries.iter() {
            before_delivery.entry((parcel, after)).or_default().push(before);
        }
        let undo = |state: &[u32], (cell, step): (u32, Move)| {
            let (event, actor) = (&cells.reactions.events[step.event as usize], [cell]);
            let mut sources = vec![None; state.len()];
            sources[event.actor as usize] = Some(&actor[..]);
            for delivery in &event.deliveries {
                let level = delivery.level as usize;
                sources[level] = Some(before_delivery.get(&(delivery.parcel, state[level]))?);
            }
            let mut earlier = state.to_vec();
            self.find(self.root(), &sources, &mut earlier, &mut FxHashSet::default())
                .then_some((earlier, step))
        };
        let (mut moves, mut budget) = (Vec::new(), cells.budget.clone());
        loop {
            budget.spend(state.len())?;
            let mut last_moves = state.iter().filter_map(|cell| moves_into.get(cell)).flatten();
            let Some((earlier, step)) = last_moves.find_map(|&step| undo(&state, step)) else {
                break;
            };
            moves.push(step);
            state = earlier;
        }
        let mut steps = Vec::new();
        for &step in moves.iter().rev() {
            self.cells.retrace(&mut state, step, &mut steps)?;
        }
        Ok(steps)
    }

    /// Whether `vertex` has a state that is `state` but for cells from `sources`. If so, `state`
    /// becomes it.
    fn find(
        &self,
        vertex: u32,
        sources: &Sources<'_>,
        state: &mut [u32],
        tried: &mut FxHashSet<(usize, u32)>,
    ) -> bool {
        let Some((cell, below)) = state.split_last_mut() else { return true };
        let (level, unchanged) = (below.len(), [*cell]);
        if sources[level].is_some() && !tried.insert((level, vertex)) {
            return false;
        }
        let edges = self.edges(level as u32, vertex);
        let found = sources[level].unwrap_or(&unchanged).iter().find(|source| {
            let place = edges.binary_search_by_key(*source, |edge| edge.cell);
            place.is_ok_and(|place| self.find(edges[place].child, sources, below, tried))
        });
        found.inspect(|&&source| *cell = source).is_some()
    }
}
