//! Which node goes at which level of the diagram. Little traffic should cross between one level and
//! the next: a poor order can turn milliseconds into hours.

mod drafts;
mod sifting;

use election_core::{Election, End, Kind, Limit, Message, Network, Port, Protocol};
use election_simulator::{Delays, Recording, Schedule, Simulator, Step};

use super::budget::Budget;
use sifting::Sifter;

/// How many messages of a sample run are looked at, for each node.
const SAMPLE_PER_NODE: u64 = 64;

pub(super) struct Order {
    /// By level, from the bottom.
    nodes: Vec<usize>,
    /// By node.
    levels: Vec<usize>,
}

/// A link, as one of its nodes sees it.
#[derive(Clone, Copy)]
struct Tie {
    peer: usize,
    /// How many messages of the sample run crossed it, either way.
    messages: u32,
}

/// By node.
type Ties = [Vec<Tie>];

impl Order {
    /// Improves three drafts, and keeps the best. `traffic` is where the messages of a sample run
    /// arrived.
    pub fn of(network: &dyn Network, traffic: &[End], budget: &mut Budget) -> Result<Self, Limit> {
        // With no sample, every link counts the same.
        let messages = traffic.is_empty().into();
        let ties_of = |node| {
            let tie = |port| Tie { peer: network.peer(End { node, port }).node, messages };
            Vec::from_iter(Port::all(network.degree(node)).map(tie))
        };
        let mut ties = Vec::from_iter((0..network.nodes()).map(ties_of));
        for end in traffic.iter().flat_map(|&end| [end, network.peer(end)]) {
            ties[end.node][end.port.index()].messages += 1;
        }
        let given = Vec::from_iter(0..ties.len());
        let mut sifted = Vec::new();
        for draft in [given, drafts::along_busiest_tree(&ties), drafts::cuthill_mckee(&ties)] {
            sifted.push(Sifter::new(Self::new(draft), &ties).run(budget)?);
        }
        let (_, best) = sifted.into_iter().min_by_key(|&(cost, _)| cost).expect("there are three");
        // Saturation starts at the bottom, so traffic that mostly flows one way should flow up.
        let descends = |end: &&End| best.levels[end.node] < best.levels[network.peer(**end).node];
        if 3 * traffic.iter().filter(descends).count() > 2 * traffic.len() {
            return Ok(Self::new(best.nodes.into_iter().rev().collect()));
        }
        Ok(best)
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
}

/// Where the messages of one short run arrive. The announcement is left out: it races with little.
pub(super) fn sample_traffic<P: Protocol>(election: &Election<'_, P>) -> Vec<End> {
    let (budget, mut recording) =
        (Some(SAMPLE_PER_NODE * election.ids().len() as u64), Recording::default());
    let schedule = Schedule { delays: Delays::Unit, budget, ..Schedule::default() };
    // This is only a hint, so it does not matter how the run ends.
    let _ = Simulator::new(election.clone())
        .and_then(|mut simulator| simulator.record(&schedule, &mut recording));
    let arrival = |step: Step<P::Message>| {
        let (port, message) = step.action.message()?;
        (message.kind() != Kind::Notification).then_some(End { node: step.node, port })
    };
    recording.steps.into_iter().filter_map(arrival).collect()
}
