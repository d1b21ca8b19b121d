//! Which node goes at which level of the diagram. Neighbours should be close: a poor order can turn
//! milliseconds into hours.

use election_core::{Election, End, Limit, Network, Port, Protocol};
use election_simulator::{Action, Delays, Recording, Schedule, Simulator, Step};

use super::budget::Budget;

/// How far one node is moved at a time.
const REACH: usize = 48;
/// How many messages of a sample run are looked at, for each node.
const SAMPLE_PER_NODE: u64 = 64;

pub(super) struct Order {
    /// By level, from the bottom.
    nodes: Vec<usize>,
    /// By node.
    levels: Vec<usize>,
}

type Neighbours = [Vec<usize>];

impl Order {
    /// Improves both the given numbering and a breadth-first one, and keeps the shorter links.
    /// `traffic` is where the messages of a sample run arrived.
    pub fn of(network: &dyn Network, traffic: &[End], budget: &mut Budget) -> Result<Self, Limit> {
        let peers = |node| {
            Port::all(network.degree(node)).map(move |port| network.peer(End { node, port }).node)
        };
        let neighbours: Vec<Vec<_>> =
            (0..network.nodes()).map(|node| peers(node).collect()).collect();
        let given = Self::new(best_rotation(network, &neighbours, traffic))
            .improved(&neighbours, budget)?;
        let searched = Self::new(cuthill_mckee(&neighbours)).improved(&neighbours, budget)?;
        Ok(if searched.length(&neighbours) < given.length(&neighbours) { searched } else { given })
    }

    pub fn node(&self, level: u32) -> usize {
        self.nodes[level as usize]
    }

    pub fn level(&self, node: usize) -> u32 {
        self.levels[node] as u32
    }

    fn new(nodes: Vec<usize>) -> Self {
        let mut levels = vec![0; nodes.len()];
        nodes.iter().enumerate().for_each(|(level, &node)| levels[node] = level);
        Self { nodes, levels }
    }

    /// The summed length of the links.
    fn length(&self, neighbours: &Neighbours) -> usize {
        let from = |node: usize| {
            neighbours[node]
                .iter()
                .map(move |&peer| self.levels[node].saturating_sub(self.levels[peer]))
        };
        (0..self.nodes.len()).flat_map(from).sum()
    }

    /// Moves single nodes for as long as that shortens the links.
    fn improved(mut self, neighbours: &Neighbours, budget: &mut Budget) -> Result<Self, Limit> {
        let mut improving = true;
        while std::mem::take(&mut improving) {
            for node in 0..self.nodes.len() {
                budget.spend(REACH * (1 + neighbours[node].len()))?;
                let home = self.levels[node];
                let (mut change, mut best) = (0, (0, home));
                for end in [home.saturating_sub(REACH), (home + REACH).min(self.nodes.len() - 1)] {
                    while self.levels[node] != end {
                        change += self.step(node, end, neighbours);
                        if change < best.0 {
                            best = (change, self.levels[node]);
                        }
                    }
                }
                while self.levels[node] != best.1 {
                    self.step(node, best.1, neighbours);
                }
                improving |= best.0 < 0;
            }
        }
        Ok(self)
    }

    /// Swaps `node` with the next one towards the level `goal`, and says how much longer the links get.
    fn step(&mut self, node: usize, goal: usize, neighbours: &Neighbours) -> isize {
        let level = self.levels[node] - usize::from(goal < self.levels[node]);
        let (lower, upper) = (self.nodes[level], self.nodes[level + 1]);
        let rising = |node: usize| -> isize {
            let gain = |&peer: &usize| {
                isize::from(self.levels[peer] < level) - isize::from(self.levels[peer] > level + 1)
            };
            neighbours[node].iter().map(gain).sum()
        };
        let change = rising(lower) - rising(upper);
        self.nodes.swap(level, level + 1);
        self.levels.swap(lower, upper);
        change
    }
}

/// The nodes by number, starting from the one that makes the links shortest. Where that is a tie, as
/// on a ring, the long links should be the quiet ones: each of their messages crosses every level.
fn best_rotation(network: &dyn Network, neighbours: &Neighbours, traffic: &[End]) -> Vec<usize> {
    let nodes = neighbours.len();
    // By first node, how much longer the pairs are than when starting from node 0.
    let extra_length = |pairs: &mut dyn Iterator<Item = (usize, usize)>| {
        let mut changes = vec![0; nodes + 1];
        for (low, high) in pairs.map(|(a, b)| (a.min(b), a.max(b))) {
            let extra = nodes as i64 - 2 * (high - low) as i64;
            changes[low + 1] += extra;
            changes[high + 1] -= extra;
        }
        (1..nodes).for_each(|first| changes[first] += changes[first - 1]);
        changes
    };
    let links = extra_length(
        &mut (0..nodes).flat_map(|node| neighbours[node].iter().map(move |&peer| (node, peer))),
    );
    let messages = extra_length(&mut traffic.iter().map(|&end| (end.node, network.peer(end).node)));
    let first = (0..nodes).min_by_key(|&first| (links[first], messages[first])).unwrap_or(0);
    (first..nodes).chain(0..first).collect()
}

/// Where the messages of one short run arrive.
pub(super) fn sample_traffic<P: Protocol>(election: &Election<'_, P>) -> Vec<End> {
    let (budget, mut recording) =
        (Some(SAMPLE_PER_NODE * election.ids().len() as u64), Recording::default());
    let schedule = Schedule { delays: Delays::Unit, budget, ..Schedule::default() };
    // This is only a hint, so it does not matter how the run ends.
    let _ = Simulator::new(election.clone())
        .and_then(|mut simulator| simulator.record(&schedule, &mut recording));
    let arrival = |Step { node, action, .. }| {
        if let Action::Offer(port, _) = action { Some(End { node, port }) } else { None }
    };
    recording.steps.into_iter().filter_map(arrival).collect()
}

/// Breadth first from a node of least degree, taking the neighbours of lower degree first.
fn cuthill_mckee(neighbours: &Neighbours) -> Vec<usize> {
    let degree = |node: &usize| neighbours[*node].len();
    let mut roots = Vec::from_iter(0..neighbours.len());
    roots.sort_by_key(degree);
    let (mut order, mut seen, mut explored) = (Vec::new(), vec![false; neighbours.len()], 0);
    let mut first_visit = |node: &usize| !std::mem::replace(&mut seen[*node], true);
    for root in roots {
        order.extend(Some(root).filter(&mut first_visit));
        while let Some(&node) = order.get(explored) {
            let known = order.len();
            order.extend(neighbours[node].iter().copied().filter(&mut first_visit));
            order[known..].sort_by_key(degree);
            explored += 1;
        }
    }
    order
}
