//! Sifting: improving a variable order by moving one node at a time.
//!
//! The *cut* above a level is the weight of the links that cross there. The widest cuts set the size
//! of the diagram, so an order's cost is the sum of their cubes.

use election_core::Limit;

use super::{Adjacency, Link, Order};
use crate::check::budget::Budget;

/// How far one node is moved at a time.
const REACH: usize = 48;

pub(super) struct Sifter<'t> {
    order: Order,
    links: &'t Adjacency,
    /// By level.
    cuts: Vec<i64>,
    /// By node: the weight of its links to higher levels, less that of those to lower ones.
    balances: Vec<i64>,
    /// By node: the weight of its links to the node that is being moved.
    shared: Vec<i64>,
}

impl Link {
    /// Grows as the logarithm of the traffic, and is 0 with none.
    fn weight(self) -> i64 {
        (1 + u64::from(self.messages)).saturating_pow(4).ilog2().into()
    }
}

fn cost(cut: i64) -> i128 {
    i128::from(cut).pow(3)
}

impl<'t> Sifter<'t> {
    pub fn new(order: Order, links: &'t Adjacency) -> Self {
        let balance = |node: usize| {
            let direction = |link: &Link| order.levels[link.peer].cmp(&order.levels[node]) as i64;
            links[node].iter().map(|link| direction(link) * link.weight()).sum()
        };
        let balances: Vec<i64> = (0..links.len()).map(balance).collect();
        let mut cuts = Vec::from_iter(order.nodes.iter().map(|&node| balances[node]));
        (1..cuts.len()).for_each(|level| cuts[level] += cuts[level - 1]);
        Self { order, links, cuts, balances, shared: vec![0; links.len()] }
    }

    /// Moves nodes for as long as that helps, and gives the cost and the order.
    pub fn run(mut self, budget: &mut Budget) -> Result<(i128, Order), Limit> {
        let mut improving = true;
        while std::mem::take(&mut improving) {
            for (node, links) in self.links.iter().enumerate() {
                budget.spend(REACH + links.len())?;
                links.iter().for_each(|link| self.shared[link.peer] += link.weight());
                improving |= self.sift(node);
                links.iter().for_each(|link| self.shared[link.peer] = 0);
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
        let shared = self.shared[if lower == node { upper } else { lower }];
        let (before, below) = (self.cuts[level], self.cuts[level] - self.balances[lower]);
        self.balances[lower] -= 2 * shared;
        self.balances[upper] += 2 * shared;
        self.cuts[level] = below + self.balances[upper];
        cost(self.cuts[level]) - cost(before)
    }
}
