//! Judging the states in which traffic has stopped.

use std::collections::BTreeSet;

use election_core::Verdict;
use election_core::driver::Starters;
use num_bigint::BigUint;

use super::Proof;
use super::cells::Cells;

/// All that the verdict needs to know of some quiet cells, but for their counters.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Summary {
    census: u32,
    starters: Starters,
    anyone_awake: bool,
}

/// What the proper endings seen so far have come to.
#[derive(Default)]
pub(super) struct Endings {
    /// The nodes that win some run.
    leaders: BTreeSet<usize>,
    /// Whether some run ends with no leader, in a way that the protocol's promise allows.
    leaderless: bool,
    fewest: Option<u64>,
    /// `None` at the end if there is no most.
    pub most: Option<u64>,
}

impl Summary {
    pub fn with(mut self, cells: &mut Cells<'_, '_>, cell: u32) -> Self {
        let cell = cells.get(cell);
        let machine = &mut cells.reactions.machine;
        self.census = machine.note_end(self.census, cell.state);
        self.anyone_awake |= machine.is_awake(cell.state);
        if cell.initiator {
            machine.note_starter(&mut self.starters, machine.node(cell.state));
        }
        self
    }

    /// Whether any run ends like this. One that nobody starts does not count.
    fn is_ending(self) -> bool {
        self.anyone_awake
    }
}

impl Endings {
    /// Notes a run that ends as `summary` says, having `sent` so many. False if that is a violation.
    pub fn note(&mut self, cells: &Cells<'_, '_>, summary: Summary, sent: u64) -> bool {
        if !summary.is_ending() {
            return true;
        }
        let everyone = Starters { count: cells.levels() as usize, smallest: None };
        let starters = if cells.rules.marks_initiators { summary.starters } else { everyone };
        let verdict = cells.reactions.machine.conclude(summary.census, starters, sent);
        let Some(verdict) = verdict.filter(Verdict::is_success) else { return false };
        self.leaders.extend(verdict.leader());
        self.leaderless |= verdict.leader().is_none();
        self.fewest = Some(self.fewest.map_or(sent, |fewest| fewest.min(sent)));
        self.most = self.most.max(Some(sent));
        true
    }

    /// Whether some run has a leader.
    pub fn elects(&self) -> bool {
        !self.leaders.is_empty()
    }

    /// The proof, once all the endings among so many `states` are noted.
    pub fn into_proof<I: Clone + Ord>(self, ids: &[I], states: BigUint) -> Proof<I> {
        Proof {
            leaders: self.leaders.into_iter().map(|node| ids[node].clone()).collect(),
            leaderless: self.leaderless,
            fewest: self.fewest.expect("a run that cannot go on for ever ends"),
            most: self.most,
            states,
        }
    }
}
