//! Which engine answers, and when one asks the other.

use election_core::{End, Limit, Network};

use super::budget::Budget;
use super::cells::{Cells, Stop};
use super::counterexample::{Run, arrange};
use super::diagram::Diagram;
use super::explicit::Graph;
use super::machine::Machine;
use super::order::Order;
use super::reactions::Reactions;
use super::rules::Rules;
use super::{Engine, Finding, Progress};

/// The diagram counts messages, so it would never finish an endless protocol. When a node has sent
/// this many for each port, the explicit search looks for a loop; and again each time the number
/// grows fourfold.
const FIRST_SUSPICION: u32 = 32;

/// How many states that search may take: enough to follow each of those messages round the network,
/// but at first no more than 64 MB of them, as the suspicion may be false.
fn hunting_range(threshold: u32, nodes: usize) -> usize {
    threshold as usize * (8 * nodes).min((1_usize << 19).div_ceil(nodes))
}

/// Bytes of stack for each level of the diagram's recursion, with room to spare in a debug build.
const STACK_PER_NODE: usize = 4096;

/// What a search with no counters says.
enum Hunt {
    Settled(Finding),
    /// It saw every state, and the counters have an end.
    Finite,
    Unfinished,
}

/// Searches every run of `machine` on `network`. `traffic` is a sample for the [`Order`].
pub(super) fn run(
    engine: Engine,
    machine: &mut dyn Machine,
    network: &dyn Network,
    traffic: &dyn Fn() -> Vec<End>,
    rules: &Rules,
    budget: &mut Budget,
    progress: &mut Progress,
) -> Result<Finding<Run>, Limit> {
    let stack = (1 << 18) + network.nodes() * STACK_PER_NODE;
    budget.afford(network.links().saturating_mul(128).saturating_add(2 * stack as u64))?;
    let mut reactions = Reactions::new(machine, network, Order::of(network, &traffic(), budget)?);
    let search = || settle(engine, &mut reactions, rules, budget, progress);
    Ok(match stacker::maybe_grow(stack, stack, search)? {
        Finding::Proper { endings, states } => Finding::Proper { endings, states },
        Finding::Violation(witness) => Finding::Violation(arrange(&witness, &reactions)),
    })
}

/// Searches again for as long as some letter turns out not to have been stale.
fn settle(
    engine: Engine,
    reactions: &mut Reactions<'_>,
    rules: &Rules,
    budget: &mut Budget,
    progress: &mut Progress,
) -> Result<Finding, Limit> {
    loop {
        let mut cells = Cells::new(reactions, rules, budget, true);
        cells.sheds_stale = engine == Engine::Diagram;
        let finding = match engine {
            Engine::Diagram | Engine::FullDiagram => by_diagram(cells, progress)?,
            Engine::Explicit => by_graph(cells, progress)?,
        };
        // A letter that was wrongly taken for stale hides runs, but never makes one up.
        if matches!(finding, Finding::Violation(_)) || !reactions.staleness.retract() {
            return Ok(finding);
        }
    }
}

fn by_graph(mut cells: Cells<'_, '_>, progress: &mut Progress) -> Result<Finding, Limit> {
    if let Hunt::Settled(finding) = hunt(&mut cells, usize::MAX, progress)? {
        return Ok(finding);
    }
    let mut graph = Graph::new(cells);
    let finding = graph.search(usize::MAX);
    progress.states = graph.len();
    Ok(finding?.expect("only a limit stops it"))
}

fn by_diagram(mut cells: Cells<'_, '_>, progress: &mut Progress) -> Result<Finding, Limit> {
    let rules = cells.rules;
    let (nodes, mut threshold) = (rules.starts.len(), FIRST_SUSPICION);
    cells.suspect_above = Some(threshold);
    let mut diagram = Diagram::new(&mut cells);
    let finding = loop {
        let finding = diagram.search();
        (progress.nodes, progress.node_states) = (diagram.progress(), diagram.cells.len());
        match finding {
            Ok(finding) => break finding,
            Err(Stop::Limit(limit)) => return Err(limit),
            Err(Stop::Suspicion) => {}
        }
        let is_lottery = rules.bound.is_none() && diagram.cells.reactions.has_coins;
        let most = if is_lottery { usize::MAX } else { hunting_range(threshold, nodes) };
        threshold = threshold.saturating_mul(4);
        diagram.cells.suspect_above = match hunt(diagram.cells, most, progress)? {
            Hunt::Settled(finding) => return Ok(finding),
            Hunt::Finite => None,
            Hunt::Unfinished => Some(threshold),
        };
    };
    // A node that went over the bound by itself may be in a loop, which explains more.
    if let (Finding::Violation(_), true) = (&finding, cells.overspent) {
        let most = hunting_range(threshold, nodes);
        if let Ok(Hunt::Settled(better)) = hunt(&mut cells, most, progress) {
            return Ok(better);
        }
    }
    Ok(finding)
}

/// Searches up to `most` states explicitly, with no counters, so that a loop closes.
fn hunt(counted: &mut Cells<'_, '_>, most: usize, progress: &mut Progress) -> Result<Hunt, Limit> {
    let rules = counted.rules;
    let mut graph = Graph::new(Cells::new(counted.reactions, rules, counted.budget, false));
    let finding = graph.search(most);
    progress.states = graph.len();
    Ok(match finding? {
        None => Hunt::Unfinished,
        Some(violation @ Finding::Violation(_)) => Hunt::Settled(violation),
        // Luck can make a run as long as it likes. Counters will show that this breaks any bound.
        Some(proper) if rules.bound.is_none() && graph.has_cycle() => Hunt::Settled(proper),
        Some(_) => Hunt::Finite,
    })
}
