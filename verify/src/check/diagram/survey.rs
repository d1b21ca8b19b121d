//! Questions about all the states of a finished diagram, each answered in one pass.

use election_core::Limit;
use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::{Diagram, Edge, GROUND};
use crate::check::cells::Cells;
use crate::check::ending::{Endings, Summary};
use crate::check::machine::Set;

/// For each summary that a vertex's paths have, the fewest and the most messages that they count.
type Costs<S> = indexmap::IndexMap<S, [u64; 2], rustc_hash::FxBuildHasher>;

/// Adds a cell to the summary of those below it.
type Extend<S> = fn(S, &mut Cells<'_, '_>, u32) -> S;

/// The paths through some of the cells, summed up.
struct Survey<S> {
    /// By level, with the ground first, and by vertex.
    costs: Vec<FxHashMap<u32, Costs<S>>>,
    admits: fn(&Cells<'_, '_>, u32) -> bool,
    extend: Extend<S>,
}

impl Diagram<'_, '_, '_> {
    /// What the runs come to or else, as its cells by level, a cheapest state that breaks a promise.
    pub(super) fn judge(&mut self) -> Result<Result<Endings, Vec<u32>>, Limit> {
        let top = self.cells.levels() as usize;
        if self.cells.has_crash() {
            let crashes = self.survey(
                |_, _| true,
                |crashed: bool, cells, cell| crashed || cells.get(cell).crashed,
            )?;
            let [fewest, _] = crashes.costs[top][&self.root()][&true];
            return Ok(Err(self.descend(&crashes, true, fewest)));
        }
        let quiet = self.survey(|cells, cell| cells.is_quiet(cell), Summary::with)?;
        let mut endings = Endings::default();
        let runs = quiet.costs[top][&self.root()]
            .iter()
            .flat_map(|(&summary, costs)| costs.map(|sent| (summary, sent)));
        let violation = runs
            .filter(|&(summary, sent)| !endings.note(self.cells, summary, sent))
            .min_by_key(|run| run.1);
        Ok(violation
            .map_or(Ok(endings), |(summary, sent)| Err(self.descend(&quiet, summary, sent))))
    }

    /// How many states there are.
    pub(super) fn count(&mut self) -> Result<BigUint, Limit> {
        let mut below = FxHashMap::from_iter([(GROUND, BigUint::from(1_u8))]);
        for (level, vertices) in (0..).zip(self.reachable(|_, _| true)?) {
            self.cells.budget.spend(8 * vertices.len())?;
            let paths =
                |vertex| self.edges(level, vertex).iter().map(|edge| &below[&edge.child]).sum();
            below = vertices.into_iter().map(|vertex| (vertex, paths(vertex))).collect();
        }
        Ok(below.into_values().sum())
    }

    /// By level, the vertices that the root reaches through cells that it `admits`.
    fn reachable(
        &mut self,
        admits: fn(&Cells<'_, '_>, u32) -> bool,
    ) -> Result<Vec<Set<u32>>, Limit> {
        let mut levels = vec![Set::from_iter([self.root()])];
        for (above, level) in (1..self.cells.levels()).rev().enumerate() {
            self.cells.budget.spend(8 * levels[above].len())?;
            let edges = levels[above].iter().flat_map(|&vertex| self.edges(level, vertex));
            levels.push(
                edges.filter(|edge| admits(self.cells, edge.cell)).map(|edge| edge.child).collect(),
            );
        }
        levels.reverse();
        Ok(levels)
    }

    fn survey<S: Copy + Default + Eq + std::hash::Hash>(
        &mut self,
        admits: fn(&Cells<'_, '_>, u32) -> bool,
        extend: Extend<S>,
    ) -> Result<Survey<S>, Limit> {
        let mut costs =
            vec![FxHashMap::from_iter([(GROUND, Costs::from_iter([(S::default(), [0, 0])]))])];
        for (level, vertices) in self.reachable(admits)?.into_iter().enumerate() {
            let mut here = FxHashMap::<_, Costs<S>>::default();
            for vertex in vertices {
                let found = here.entry(vertex).or_default();
                for &Edge { cell, child } in self.levels[level].vertices.get(vertex) {
                    if !admits(self.cells, cell) {
                        continue;
                    }
                    self.cells.budget.spend(4 * costs[level][&child].len())?;
                    for (&summary, below) in &costs[level][&child] {
                        let [fewest, most] =
                            below.map(|sent| sent + u64::from(self.cells.get(cell).sent));
                        let known = found
                            .entry(extend(summary, self.cells, cell))
                            .or_insert([fewest, most]);
                        *known = [known[0].min(fewest), known[1].max(most)];
                    }
                }
            }
            costs.push(here);
        }
        Ok(Survey { costs, admits, extend })
    }

    /// A state with this `summary`, whose fewest or most messages are `sent`.
    fn descend<S: Copy + Eq>(
        &mut self,
        survey: &Survey<S>,
        mut summary: S,
        mut sent: u64,
    ) -> Vec<u32> {
        let (mut state, mut vertex) = (vec![0; self.levels.len()], self.root());
        for level in (0..self.levels.len()).rev() {
            let way_on = |&Edge { cell, child }| {
                let rest = sent
                    .checked_sub(self.cells.get(cell).sent.into())
                    .filter(|_| (survey.admits)(self.cells, cell))?;
                let mut below =
                    survey.costs[level][&child].iter().filter(|(_, costs)| costs.contains(&rest));
                let (&below, _) = below
                    .find(|&(&below, _)| (survey.extend)(below, self.cells, cell) == summary)?;
                Some((cell, child, below, rest))
            };
            (state[level], vertex, summary, sent) = self.levels[level]
                .vertices
                .get(vertex)
                .iter()
                .find_map(way_on)
                .expect("the survey found such a path");
        }
        state
    }
}
