//! The variable order: which node goes at which level of the diagram. Little traffic should cross
//! between one level and the next. A poor order can turn milliseconds into hours.

mod initial;
mod sifting;

use election_core::{AnyElection, AnyMessage, End, Id, Kind, Limit, Message, Network, Port, Step};
use election_simulator::{Delays, Recording, Schedule, Simulator};

use super::budget::Budget;
use super::index::{Idx, Level};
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
struct Link {
    peer: usize,
    /// How many messages of the sample run crossed it, either way.
    messages: u32,
}

/// By node.
type Adjacency = [Vec<Link>];

impl Order {
    /// Sifts three orders, and keeps the best. `traffic` is where the messages of a sample run
    /// arrived.
    pub fn of(network: &dyn Network, traffic: &[End], budget: &mut Budget) -> Result<Self, Limit> {
        // With no sample, every link counts the same.
        let messages = traffic.is_empty().into();
        let links_of = |node| {
            let link = |port| Link { peer: network.peer(End { node, port }).node, messages };
            Vec::from_iter(Port::all(network.degree(node)).map(link))
        };
        let mut links = Vec::from_iter((0..network.nodes()).map(links_of));
        for end in traffic.iter().flat_map(|&end| [end, network.peer(end)]) {
            links[end.node][end.port.index()].messages += 1;
        }
        let given = Vec::from_iter(0..links.len());
        let mut sifted = Vec::new();
        for order in [given, initial::along_busiest_tree(&links), initial::cuthill_mckee(&links)] {
            sifted.push(Sifter::new(Self::new(order), &links).run(budget)?);
        }
        let (_, best) = sifted.into_iter().min_by_key(|&(cost, _)| cost).expect("there are three");
        // Saturation starts at the bottom, so traffic that mostly flows one way should flow up.
        let descends = |end: &&End| best.levels[end.node] < best.levels[network.peer(**end).node];
        if 3 * traffic.iter().filter(descends).count() > 2 * traffic.len() {
            return Ok(Self::new(best.nodes.into_iter().rev().collect()));
        }
        Ok(best)
    }

    pub fn node(&self, level: Level) -> usize {
        self.nodes[level.place()]
    }

    pub fn level(&self, node: usize) -> Level {
        Level::new(self.levels[node])
    }

    fn new(nodes: Vec<usize>) -> Self {
        let mut levels = vec![0; nodes.len()];
        nodes.iter().enumerate().for_each(|(level, &node)| levels[node] = level);
        Self { nodes, levels }
    }
}

/// Where the messages of one short run arrive. The announcement of the leader is left out, as few
/// other steps are concurrent with it.
pub(super) fn sample_traffic<I: Id + 'static>(election: &AnyElection<'_, I>) -> Vec<End> {
    let (budget, mut recording) =
        (Some(SAMPLE_PER_NODE * election.ids().len() as u64), Recording::default());
    let schedule = Schedule { delays: Delays::Unit, budget, ..Schedule::default() };
    // This is only a hint, so it does not matter how the run ends.
    let _ = Simulator::new(election.clone())
        .and_then(|mut simulator| simulator.record(&schedule, &mut recording));
    let arrival = |(_, step): (u64, Step<AnyMessage>)| {
        let (port, message) = step.action.message()?;
        (message.kind() != Kind::Notification).then_some(End { node: step.node, port })
    };
    recording.steps.into_iter().filter_map(arrival).collect()
}
