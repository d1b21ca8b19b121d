//! Has the core judge the quiescent states: those in which no message can be delivered.

use std::collections::BTreeSet;

use election_core::Verdict;

use super::handlers::Handlers;
use super::index::SummaryIdx;

/// What the proper runs seen so far come to.
#[derive(Default)]
pub(super) struct Endings {
    /// The nodes that win some run.
    pub leaders: BTreeSet<usize>,
    /// Whether some run ends with no leader, in a way that the protocol's promise allows.
    pub leaderless: bool,
    pub fewest: Option<u64>,
    /// `None` at the end of a search if runs can be of any length.
    pub most: Option<u64>,
}

impl Endings {
    /// Notes a run that ends as `summary` says, having `sent` so many. False if that is a violation.
    pub fn note(&mut self, judge: &dyn Handlers, summary: SummaryIdx, sent: u64) -> bool {
        let verdict = match judge.conclude(summary, sent) {
            None | Some(Verdict::Failed(_)) => return false,
            // The initial state is quiescent too, but a run that nobody starts does not count.
            Some(Verdict::Incomplete(_)) => return true,
            Some(success) => success,
        };
        self.leaders.extend(verdict.leader());
        self.leaderless |= verdict.leader().is_none();
        self.fewest = Some(self.fewest.map_or(sent, |fewest| fewest.min(sent)));
        self.most = self.most.max(Some(sent));
        true
    }
}
