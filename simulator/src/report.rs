//! What a run came to.

use election_core::driver::Starters;
use election_core::{Election, Protocol, Size, Verdict};

use crate::{Costs, Damage};

/// What a run came to.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Report<I> {
    /// How it ended.
    pub verdict: Verdict,
    /// The id that was elected.
    pub leader: Option<I>,
    /// The messages sent.
    pub messages: Costs,
    /// The most that the protocol allows itself in such a run. `None` if it has no worst case, or
    /// was forced to run outside its restrictions.
    pub bound: Option<u64>,
    /// The room that a node needs: the most ids that any held at once, and the most bits besides.
    /// `None` unless the protocol counts its [`memory`](election_core::Entity::memory).
    pub memory: Option<Size>,
    /// When the last step was taken, or a limit stopped the run, in ticks.
    pub time: u64,
    /// How many nodes woke before any message reached them.
    pub initiators: usize,
    /// The faults that the schedule caused.
    pub damage: Damage,
}

impl<I: Clone> Report<I> {
    /// The report of a run of `election` that ended so, whichever driver made it.
    pub fn new<P: Protocol<Id = I>>(
        election: &Election<'_, P>,
        verdict: Verdict,
        messages: Costs,
        time: u64,
        starters: Starters,
        damage: Damage,
    ) -> Self {
        let verdict = damage.amend(verdict);
        let leader = verdict.leader().map(|node| election.ids()[node].clone());
        Self {
            verdict,
            leader,
            memory: messages.memory(),
            messages,
            bound: election.bound(starters.count),
            time,
            initiators: starters.count,
            damage,
        }
    }
}
