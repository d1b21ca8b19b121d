//! Which engine answers, and when one calls on the other.

use election_core::Limit;

use super::budget::Budget;
use super::diagram::Diagram;
use super::explicit::Graph;
use super::local_states::{LocalStates, Stop};
use super::rules::Rules;
use super::transitions::TransitionTable;
use super::{Engine, Finding};

/// The diagram counts messages, so it would never finish a protocol that never stops. When a node
/// has sent this many for each port, the explicit search looks for a loop. It looks again each time
/// that the number has grown fourfold.
const FIRST_THRESHOLD: u32 = 32;

/// How many states that search may take: enough to follow each of those messages round the network,
/// but at first no more than 64 MB of them, as there may be no loop.
fn lasso_states(threshold: u32, nodes: usize) -> usize {
    threshold as usize * (8 * nodes).min((1_usize << 19).div_ceil(nodes))
}

/// What the search for a lasso found.
enum LassoSearch {
    /// The answer to the whole check.
    Settled(Finding),
    /// It saw every state, and the counts of messages are bounded.
    Bounded,
    Unfinished,
}

/// Searches every run. It starts again whenever a message turns out not to have been stale.
pub(super) fn run(
    engine: Engine,
    table: &mut TransitionTable<'_>,
    rules: &Rules,
    budget: &mut Budget,
) -> Result<Finding, Limit> {
    loop {
        budget.bytes.search = 0;
        let mut locals = LocalStates::new(table, rules, budget);
        locals.reduces = engine == Engine::Diagram;
        let finding =
            if engine == Engine::Explicit { by_graph(locals) } else { by_diagram(locals) }?;
        // A message that was wrongly taken for stale hides runs, but never makes one up.
        if matches!(finding, Finding::Violation(_)) || !table.staleness.retract() {
            return Ok(finding);
        }
    }
}

fn by_graph(mut locals: LocalStates<'_, '_>) -> Result<Finding, Limit> {
    if let LassoSearch::Settled(finding) = find_lasso(&mut locals, usize::MAX)? {
        return Ok(finding);
    }
    Ok(Graph::new(locals).search(usize::MAX)?.expect("only a limit stops it"))
}

fn by_diagram(mut locals: LocalStates<'_, '_>) -> Result<Finding, Limit> {
    let (rules, mut threshold) = (locals.rules, FIRST_THRESHOLD);
    locals.most_per_port = Some(threshold);
    let mut diagram = Diagram::new(&mut locals);
    let finding = loop {
        let finding = diagram.search();
        diagram.locals.budget.progress.nodes = diagram.roots.len();
        diagram.locals.budget.progress.node_states = diagram.locals.len();
        match finding {
            Ok(finding) => break finding,
            Err(Stop::Limit(limit)) => return Err(limit),
            Err(Stop::MaybeUnbounded) => {}
        }
        // If luck decides how long a run is, only the explicit search can finish.
        let has_coins = diagram.locals.table.transitions.iter().any(|it| !it.coins.is_empty());
        let is_up_to_luck = has_coins && rules.bound.is_none();
        let most = if is_up_to_luck { usize::MAX } else { lasso_states(threshold, rules.nodes()) };
        threshold = threshold.saturating_mul(4);
        diagram.locals.most_per_port = match find_lasso(diagram.locals, most)? {
            LassoSearch::Settled(finding) => return Ok(finding),
            LassoSearch::Bounded => None,
            LassoSearch::Unfinished => Some(threshold),
        };
    };
    // A node that went over the bound by itself may be in a loop, which would explain more.
    if let (Finding::Violation(_), true) = (&finding, locals.is_over_bound) {
        let most = lasso_states(threshold, rules.nodes());
        if let Ok(LassoSearch::Settled(better)) = find_lasso(&mut locals, most) {
            return Ok(better);
        }
    }
    Ok(finding)
}

/// Looks among `most` states for a *lasso*: a path from the start that ends in a loop. Messages are
/// not counted here, or no state would ever come again.
fn find_lasso(counted: &mut LocalStates<'_, '_>, most: usize) -> Result<LassoSearch, Limit> {
    let (rules, bytes_before) = (counted.rules, counted.budget.bytes.search);
    let mut locals = LocalStates::new(counted.table, rules, counted.budget);
    locals.counts_messages = false;
    let mut graph = Graph::new(locals);
    let result = match graph.search(most)? {
        None => LassoSearch::Unfinished,
        Some(violation @ Finding::Violation(_)) => LassoSearch::Settled(violation),
        // Every run ends with probability 1, but bad luck can make one as long as it likes. If the
        // protocol claims a bound, the search that counts will show a run that breaks it.
        Some(proper) if rules.bound.is_none() && graph.has_cycle() => LassoSearch::Settled(proper),
        Some(_) => LassoSearch::Bounded,
    };
    counted.budget.bytes.search = bytes_before;
    Ok(result)
}
