//! Improving an order by moving one node at a time.
//!
//! The *cut* above a level is the weight of the links that cross there. The widest cuts set the size
//! of the diagram, so an order's cost is the sum of their cubes.

use election_core::Limit;

use super::{Order, Tie, Ties};
use crate::check::budget::Budget;

/// How far one node is moved at a time.
const REACH: usize = 48;

pub(super) struct Sifter<'t> {
    order: Order,
    ties: &'t Ties,
    /// By level.
    cuts: Vec<i64>,
    /// By node: the weight of its links to higher levels, less that of those to lower ones.
    pulls: Vec<i64>,
    /// By node: the weight of its links to the node that is being moved.
    bonds: Vec<i64>,
}

impl Tie {
    /// Grows as the logarithm of the traffic, and is 0 with none.
    fn weight(self) -> i64 {
        (1 + u64::from(self.messages)).saturating_pow(4).ilog2().into()
    }
}

fn cost(cut: i64) -> i128 {
    i128::from(cut).pow(3)
}

impl<'t> Sifter<'t> {
    pub fn new(order: Order, ties: &'t Ties) -> Self {
        let pull = |node: usize| {
            let direction = |tie: &Tie| order.levels[tie.peer].cmp(&order.levels[node]) as i64;
            ties[node].iter().map(|tie| direction(tie) * tie.weight()).sum()
        };
        let pulls: Vec<i64> = (0..ties.len()).map(pull).collect();
        let mut cuts = Vec::from_iter(order.nodes.iter().map(|&node| pulls[node]));
        (1..cuts.len()).for_each(|level| cuts[level] += cuts[level - 1]);
        Self { order, ties, cuts, pulls, bonds: vec![0; ties.len()] }
    }

    /// Moves nodes for as long as that helps, and gives the cost and the order.
    pub fn run(mut self, budget: &mut Budget) -> Result<(i128, Order), Limit> {
        let mut improving = true;
        while std::mem::take(&mut improving) {
            for (node, ties) in self.ties.iter().enumerate() {
                budget.spend(REACH + ties.len())?;
                ties.iter().for_each(|tie| self.bonds[tie.peer] += tie.weight());
                improving |= self.sift(node);
                ties.iter().for_each(|tie| self.bonds[tie.peer] = 0);
            }
        }
        Ok((self.cuts.into_iter().map(cost).sum(), self.order))
    }

    /// Takes `node` to the best level within reach, and says whether that is a new one.
    fn sift(&mut self, node: usize) -> bool {
        let home = self.order.levels[node];
        let (mut change, mut best) = (0, (0, home));
        for end in [home.saturating_sub(REACH), (home + REACH).min(self.cuts.len() - 1)] {
            while self.order.levels[node] != end {
                change += self.step(node, end);
                if change < best.0 {
                    best = (change, self.order.levels[node]);
                }
            }
        }
        while self.order.levels[node] != best.1 {
            self.step(node, best.1);
        }
        best.1 != home
    }

    /// Swaps `node` with the next one towards the level `goal`, and says how much the cost grows.
    fn step(&mut self, node: usize, goal: usize) -> i128 {
        let Order { nodes, levels } = &mut self.order;
        let level = levels[node] - usize::from(goal < levels[node]);
        let (lower, upper) = (nodes[level], nodes[level + 1]);
        nodes.swap(level, level + 1);
        levels.swap(lower, upper);
        let bond = self.bonds[if lower == node { upper } else { lower }];
        let (before, below) = (self.cuts[level], self.cuts[level] - self.pulls[lower]);
        self.pulls[lower] -= 2 * bond;
        self.pulls[upper] += 2 * bond;
        self.cuts[level] = below + self.pulls[upper];
        cost(self.cuts[level]) - cost(before)
    }
}
