//! What many runs of one case come to.

use election_core::Verdict;
use election_simulator::Report;
use serde::{Deserialize, Serialize};

use crate::Distribution;

/// The verdicts and costs of some runs of one protocol. The costs include the runs that went wrong.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    /// How many runs there were.
    pub runs: u64,
    /// How many broke a promise, or tied.
    pub failures: u64,
    /// How many met a limit.
    pub incomplete: u64,
    /// The failure with the least seed or, with none, the first incomplete run.
    #[serde(rename = "mishap")]
    pub first_failure: Option<FirstFailure>,
    /// The greatest bound that any run was held to.
    pub bound: Option<u64>,
    /// All messages.
    pub total: Distribution,
    /// All but the final announcement.
    pub election: Distribution,
    /// The messages of each kind.
    pub by_kind: Vec<(String, Distribution)>,
    /// The bits in all messages.
    pub bits: Distribution,
    /// Ticks.
    pub time: Distribution,
}

/// A run that went wrong. Failures sort first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct FirstFailure {
    /// Whether it only met a limit.
    pub is_incomplete: bool,
    /// Its seed.
    pub seed: u64,
    /// Its verdict, in words.
    pub reason: String,
}

impl Tally {
    /// Takes in the run of this `seed`, in which an id takes `id_bits`.
    pub fn record<I>(&mut self, seed: u64, report: &Report<I>, id_bits: u64) {
        let Report { verdict, messages, bound, time, .. } = report;
        if self.runs == 0 {
            let empty = |(kind, _): (&str, _)| (kind.to_owned(), Distribution::default());
            self.by_kind = messages.by_kind().map(empty).collect();
        }
        self.runs += 1;
        self.bound = self.bound.max(*bound);
        self.total.add(messages.total());
        self.election.add(messages.election());
        for ((_, kind), (_, count)) in self.by_kind.iter_mut().zip(messages.by_kind()) {
            kind.add(count);
        }
        self.bits.add(messages.bits(id_bits));
        self.time.add(*time);
        // A tie is within its protocol's promise, but elects nobody.
        if !matches!(verdict, Verdict::Elected(_) | Verdict::Impossible) {
            let is_incomplete = matches!(verdict, Verdict::Incomplete(_));
            *if is_incomplete { &mut self.incomplete } else { &mut self.failures } += 1;
            self.note(Some(FirstFailure { is_incomplete, seed, reason: verdict.to_string() }));
        }
    }

    /// Takes in other runs of the same protocol.
    pub fn merge(&mut self, other: Self) {
        if self.runs == 0 {
            *self = other;
            return;
        }
        self.runs += other.runs;
        self.failures += other.failures;
        self.incomplete += other.incomplete;
        self.note(other.first_failure);
        self.bound = self.bound.max(other.bound);
        self.total.merge(other.total);
        self.election.merge(other.election);
        for ((_, kind), (_, more)) in self.by_kind.iter_mut().zip(other.by_kind) {
            kind.merge(more);
        }
        self.bits.merge(other.bits);
        self.time.merge(other.time);
    }

    fn note(&mut self, first_failure: Option<FirstFailure>) {
        self.first_failure = self.first_failure.take().into_iter().chain(first_failure).min();
    }
}
