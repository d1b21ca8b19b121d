//! Which engine answers, and when one asks the other.

use election_core::Limit;

use super::cells::{Cells, Stop};
use super::diagram::Diagram;
use super::explicit::Graph;
use super::{Engine, Finding, Progress};

/// The diagram counts messages, so it would never finish an endless protocol. When a node has sent
/// this many for each port, the explicit search looks for a loop; and again each time the number
/// grows fourfold.
const FIRST_SUSPICION: u32 = 32;

/// How many states that search may take: enough to follow each of those messages round the network,
/// but at first no more than 64 MB of them, as the suspicion may be false.
fn hunting_range(threshold: u32, nodes: usize) -> usize {
    threshold as usize * (8 * nodes).min((1 << 19) / nodes + 1)
}

/// What a search with no counters says.
enum Hunt {
    Settled(Finding),
    /// It saw every state, and the counters have an end.
    Finite,
    Unfinished,
}

/// Searches `cells`, which count messages.
pub(super) fn run(
    engine: Engine,
    mut cells: Cells<'_, '_>,
    progress: &mut Progress,
) -> Result<Finding, Limit> {
    let rules = cells.rules;
    if engine == Engine::Explicit {
        if let Hunt::Settled(finding) = hunt(&mut cells, usize::MAX, progress)? {
            return Ok(finding);
        }
        let mut graph = Graph::new(cells);
        let finding = graph.search(usize::MAX);
        progress.states = graph.len();
        return Ok(finding?.expect("only a limit stops it"));
    }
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
