//! From a state of the diagram back to the start.

use election_core::Limit;
use rustc_hash::FxHashMap;

use super::Diagram;
use crate::check::cells::Move;

impl Diagram<'_, '_, '_> {
    /// Steps that lead from the start to `state`.
    ///
    /// Any predecessor in the diagram will do, with no backtracking: it is reachable, and the
    /// counters rule out going round in circles.
    pub(super) fn path_to(&mut self, mut state: Vec<u32>) -> Result<Vec<(u32, bool)>, Limit> {
        let mut arrivals = FxHashMap::<u32, Vec<(u32, Move)>>::default();
        for cell in 0..self.cells.len() as u32 {
            for &step in &self.cells.moves[self.cells.known_moves(cell)] {
                arrivals.entry(step.next).or_default().push((cell, step));
            }
        }
        let before_delivery: FxHashMap<_, _> = self
            .cells
            .deliveries
            .iter()
            .map(|(&(parcel, before), &after)| ((parcel, after), before))
            .collect();
        let undo = |state: &[u32], (cell, step): (u32, Move)| {
            let event = &self.cells.reactions.events[step.event as usize];
            let receivers = event.deliveries.iter().map(|delivery| {
                Some((
                    delivery.level,
                    *before_delivery.get(&(delivery.parcel, state[delivery.level as usize]))?,
                ))
            });
            let changes: Vec<_> =
                receivers.chain([Some((event.actor, cell))]).collect::<Option<_>>()?;
            let mut earlier = state.to_vec();
            changes.into_iter().for_each(|(level, cell)| earlier[level as usize] = cell);
            self.contains(&earlier).then_some((earlier, self.cells.witnessed(step)))
        };
        let (mut path, mut budget) = (Vec::new(), self.cells.budget.clone());
        loop {
            budget.spend(state.len())?;
            let mut last_moves = state.iter().filter_map(|cell| arrivals.get(cell)).flatten();
            let Some((earlier, step)) = last_moves.find_map(|&step| undo(&state, step)) else {
                break;
            };
            path.push(step);
            state = earlier;
        }
        path.reverse();
        Ok(path)
    }

    fn contains(&self, state: &[u32]) -> bool {
        let below = |vertex, (level, cell): (usize, &u32)| {
            let edges = self.edges(level as u32, vertex);
            edges.binary_search_by_key(cell, |edge| edge.cell).ok().map(|place| edges[place].child)
        };
        state.iter().enumerate().rev().try_fold(self.root(), below).is_some()
    }
}
