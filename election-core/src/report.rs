//! What a run came to, whichever driver made it.

use alloc::collections::BTreeSet;

use crate::driver::{FinalState, InitiatorSummary};
use crate::{Admitted, Costs, Failure, Fault, Id, Limit, Size, Verdict};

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
    /// `None` unless the protocol counts its [`memory`](crate::Entity::memory).
    pub memory: Option<Size>,
    /// When the last step was taken, or a limit stopped the run, in ticks.
    pub time: u64,
    /// How many nodes woke before any message reached them.
    pub initiators: usize,
    /// The faults that struck.
    pub faults: FaultCounts,
}

impl<I> Report<I> {
    /// The same, with the leader known only by its node, in the verdict.
    #[inline]
    pub fn without_id(self) -> Report<()> {
        let Self { verdict, leader, messages, bound, memory, time, initiators, faults } = self;
        Report {
            verdict,
            leader: leader.map(drop),
            messages,
            bound,
            memory,
            time,
            initiators,
            faults,
        }
    }
}

/// The faults that struck a run.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct FaultCounts {
    /// How many messages vanished, those to crashed nodes included.
    pub lost: u64,
    /// How many were sent once more.
    pub duplicated: u64,
    /// The nodes that crashed.
    pub crashed: BTreeSet<usize>,
}

impl FaultCounts {
    /// Whether nothing went wrong.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Counts a `fault` at `node`.
    pub fn note(&mut self, fault: Fault, node: usize) {
        match fault {
            Fault::Lost => self.lost += 1,
            Fault::Duplicated => self.duplicated += 1,
            Fault::Crashed => _ = self.crashed.insert(node),
        }
    }
}

/// What a driver keeps count of during a run.
#[derive(Clone, Debug)]
pub struct Tally {
    /// The messages sent.
    pub messages: Costs,
    /// The nodes that woke by themselves.
    pub initiators: InitiatorSummary,
    /// The faults that struck.
    pub faults: FaultCounts,
    /// The first rule that a step broke.
    pub failure: Option<Failure>,
}

impl Tally {
    /// Nothing so far, for a protocol with these `kinds` of message.
    pub fn new(kinds: &'static [&'static str]) -> Self {
        let (initiators, faults, failure) = Default::default();
        Self { messages: Costs::new(kinds), initiators, faults, failure }
    }
}

impl<I: Id> Admitted<'_, I> {
    /// Judges a run that has left each node in its `state` at this `time`. Traffic has stopped,
    /// unless the run was `cut_short`.
    #[inline]
    pub fn report<'n, S: FinalState<I> + 'n>(
        &self,
        state: impl Fn(usize) -> &'n S,
        Tally { messages, initiators, faults, failure }: Tally,
        time: u64,
        cut_short: Option<Limit>,
    ) -> Report<I>
    where
        I: 'n,
    {
        let sent = messages.total();
        let verdict = match (failure, cut_short) {
            (Some(failure), _) => Verdict::Failed(failure),
            (None, Some(limit)) => (self.judge_unfinished(&|node| state(node), sent))
                .map_or(Verdict::Incomplete(limit), Verdict::Failed),
            (None, None) => match self.judge(state, initiators, sent) {
                Verdict::Elected(node) if faults.crashed.contains(&node) => {
                    Verdict::Failed(Failure::LeaderCrashed(node))
                }
                verdict => verdict,
            },
        };
        Report {
            leader: verdict.leader().map(|node| self.ids()[node].clone()),
            verdict,
            memory: messages.memory(),
            messages,
            bound: self.bound(initiators.count),
            time,
            initiators: initiators.count,
            faults,
        }
    }
}
