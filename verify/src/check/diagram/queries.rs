//! Questions about all the states of a finished diagram. Each is answered by dynamic programming,
//! in one pass from the bottom up.

use std::hash::Hash;

use election_core::Limit;
use indexmap::{IndexMap, IndexSet};
use num_bigint::BigUint;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Diagram, Edge, TERMINAL};
use crate::check::ending::Endings;
use crate::check::index::{Idx, LocalIdx, Vertex};
use crate::check::local_states::LocalStates;

/// For each summary of the paths down from a vertex, the fewest and the most messages on such a path.
type Costs<S> = IndexMap<S, [u64; 2], FxBuildHasher>;

type Vertices = IndexSet<Vertex, FxBuildHasher>;

/// Whether a path may go through a local state.
type Filter = fn(&LocalStates<'_, '_>, LocalIdx) -> bool;

/// Adds a local state to the summary of those below it.
type Extend<S> = fn(S, &mut LocalStates<'_, '_>, LocalIdx) -> S;

/// The [`Costs`] of every vertex, and how they were found.
struct PathCosts<S> {
    /// The terminal comes first, so the children of the edges at level k are at place k.
    costs: Vec<FxHashMap<Vertex, Costs<S>>>,
    filter: Filter,
    extend: Extend<S>,
}

impl Diagram<'_, '_, '_> {
    /// What the runs come to, or else a cheapest state that breaks a promise.
    pub(super) fn judge(&mut self) -> Result<Result<Endings, Vec<LocalIdx>>, Limit> {
        let top = self.layers.len();
        if self.locals.has_violation() {
            let any_violated: Extend<bool> = |any, locals, local| any || locals.get(local).violated;
            let all = self.path_costs(|_, _| true, any_violated)?;
            let [fewest, _] = all.costs[top][&self.root()][&true];
            return Ok(Err(self.descend(&all, true, fewest)));
        }
        let summarise: Extend<_> = |summary, locals, local| locals.summarise(summary, local);
        let ends = self.path_costs(|locals, local| locals.is_quiescent(local), summarise)?;
        let judge = &*self.locals.table.handlers;
        let (mut endings, at_root) = (Endings::default(), &ends.costs[top][&self.root()]);
        let runs = at_root.iter().flat_map(|(&summary, costs)| costs.map(|sent| (summary, sent)));
        let improper = runs.filter(|&(summary, sent)| !endings.note(judge, summary, sent));
        Ok(match improper.min_by_key(|&(_, sent)| sent) {
            Some((summary, sent)) => Err(self.descend(&ends, summary, sent)),
            None => Ok(endings),
        })
    }

    /// How many states there are.
    pub(super) fn count(&mut self) -> Result<BigUint, Limit> {
        let mut below = FxHashMap::from_iter([(TERMINAL, BigUint::from(1_u8))]);
        for (level, vertices) in self.layers.indices().zip(self.reachable(|_, _| true)?) {
            self.locals.budget.spend(8 * vertices.len())?;
            let paths = |from| self.edges(level, from).iter().map(|edge| &below[&edge.child]).sum();
            below = vertices.into_iter().map(|vertex| (vertex, paths(vertex))).collect();
        }
        Ok(below.into_values().sum())
    }

    /// By level, the vertices that the root reaches through local states that pass a `filter`.
    fn reachable(&mut self, filter: Filter) -> Result<Vec<Vertices>, Limit> {
        let mut found = vec![IndexSet::from_iter([self.root()])];
        for (above, level) in self.layers.indices().rev().take(self.layers.len() - 1).enumerate() {
            self.locals.budget.spend(8 * found[above].len())?;
            let edges = found[above].iter().flat_map(|&vertex| self.edges(level, vertex));
            let passing = edges.filter(|edge| filter(self.locals, edge.local));
            found.push(passing.map(|edge| edge.child).collect());
        }
        found.reverse();
        Ok(found)
    }

    fn path_costs<S: Copy + Default + Eq + Hash>(
        &mut self,
        filter: Filter,
        extend: Extend<S>,
    ) -> Result<PathCosts<S>, Limit> {
        let of_terminal = Costs::from_iter([(S::default(), [0, 0])]);
        let mut costs = vec![FxHashMap::from_iter([(TERMINAL, of_terminal)])];
        for (level, vertices) in self.layers.indices().zip(self.reachable(filter)?) {
            let (mut here, children) = (FxHashMap::<_, Costs<S>>::default(), &costs[level.place()]);
            for vertex in vertices {
                let found = here.entry(vertex).or_default();
                for &Edge { local, child } in self.layers[level].vertices.get(vertex) {
                    if !filter(self.locals, local) {
                        continue;
                    }
                    self.locals.budget.spend(4 * children[&child].len())?;
                    let own = u64::from(self.locals.get(local).sent);
                    for (&summary, below) in &children[&child] {
                        let new = below.map(|sent| sent + own);
                        let known = found.entry(extend(summary, self.locals, local)).or_insert(new);
                        *known = [known[0].min(new[0]), known[1].max(new[1])];
                    }
                }
                self.locals.budget.bytes.search += 80 + found.len() * (size_of::<S>() + 32);
            }
            costs.push(here);
        }
        Ok(PathCosts { costs, filter, extend })
    }

    /// A state with this `summary`, for which `sent` is the fewest or the most messages.
    fn descend<S: Copy + Eq>(
        &mut self,
        PathCosts { costs, filter, extend }: &PathCosts<S>,
        mut summary: S,
        mut sent: u64,
    ) -> Vec<LocalIdx> {
        let (mut state, mut vertex) = (vec![LocalIdx(0); self.layers.len()], self.root());
        for level in self.layers.indices().rev() {
            let way_down = |&Edge { local, child }| {
                let own = filter(self.locals, local).then(|| self.locals.get(local).sent)?;
                let rest = sent.checked_sub(own.into())?;
                let (&below, _) =
                    costs[level.place()][&child].iter().find(|&(&below, costs)| {
                        costs.contains(&rest) && extend(below, self.locals, local) == summary
                    })?;
                Some((local, child, below, rest))
            };
            let found = self.layers[level].vertices.get(vertex).iter().find_map(way_down);
            (state[level.place()], vertex, summary, sent) = found.expect("a path has that cost");
        }
        state
    }
}
