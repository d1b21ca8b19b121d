//! Sharing a campaign's elections among threads.

use std::sync::{Mutex, PoisonError};
use std::thread;

use election_core::{Id, Limit, Refusal, Restrictions, Unmet};
use election_simulator::Error;

use super::instances::Job;
use super::{Campaign, IdOrders, Instance, Networks, Part};
use crate::Proof;
use crate::check::Budget;

/// Checks an election, and gives its proof if it is verified.
pub(super) type Verify<'a, I> =
    dyn Fn(&Instance<I>, &mut Budget) -> Result<Option<Proof<I>>, Error> + Sync + 'a;

/// Why a campaign ended early.
pub(super) enum Halt<I> {
    Unverified(Instance<I>),
    /// A limit ran out between two elections.
    Spent(Limit),
    Refused(Error),
}

/// What is still to do, and what the threads have found.
pub(super) struct Ledger<I> {
    pending: Box<dyn Iterator<Item = (usize, Job)> + Send>,
    pub proof: Proof<I>,
    pub verified: u64,
    pub unfit: u64,
    first_refusal: Option<Error>,
    /// The earliest election that ended the campaign, by its number.
    pub halt: Option<(usize, Halt<I>)>,
}

impl<I: Id + Send + Sync> Campaign<I> {
    /// All of [`run`](Self::run) that need not be compiled for each protocol.
    pub(super) fn share_out(
        &self,
        restrictions: Restrictions,
        verify: &Verify<'_, I>,
        progress: &(dyn Fn(f64) + Sync),
    ) -> Result<Ledger<I>, Error> {
        let (IdOrders::These(ids) | IdOrders::Every(ids)) = &self.ids;
        let (nodes, mut ids) = (self.nodes(), ids.clone());
        if ids.len() != nodes {
            return Err(Refusal::IdCount { ids: ids.len(), nodes }.into());
        } else if let IdOrders::Every(_) = self.ids {
            ids.sort_unstable();
        }
        let ties = !restrictions.distinct_ids;
        let ledger = Mutex::new(Ledger {
            pending: Box::new(self.part.of(self.instances(restrictions.class, ties))),
            proof: Proof::vacuous(),
            verified: 0,
            unfit: 0,
            first_refusal: None,
            halt: None,
        });
        let lock = || ledger.lock().unwrap_or_else(PoisonError::into_inner);
        let budget = self.checker.budget();
        let total = self.part.share() * self.total(&restrictions).elections;
        let work = || {
            let mut budget = budget.clone();
            while let Some((number, job, done)) = { lock().next() } {
                progress((done as f64 / total).min(1.0));
                if let Err(limit) = budget.spend(nodes) {
                    lock().stop(number, Halt::Spent(limit));
                } else if let Some((network, ranks)) = job {
                    let ids = ranks.into_iter().map(|rank| ids[rank].clone()).collect();
                    let instance = Instance { number, network, ids };
                    match verify(&instance, &mut budget) {
                        Ok(Some(proof)) => lock().add(proof),
                        Ok(None) => lock().stop(number, Halt::Unverified(instance)),
                        Err(error) if self.leaves_out(&error, ties) => lock().leave_out(error),
                        Err(error) => lock().stop(number, Halt::Refused(error)),
                    }
                }
            }
        };
        thread::scope(|scope| {
            (1..self.jobs.get()).for_each(|_| drop(scope.spawn(work)));
            work();
        });
        let mut ledger = ledger.into_inner().unwrap_or_else(PoisonError::into_inner);
        let nothing_fits =
            ledger.halt.is_none() && ledger.verified == 0 && self.part == Part::WHOLE;
        ledger.first_refusal.take().filter(|_| nothing_fits).map_or(Ok(ledger), Err)
    }

    /// Whether `error` is about one election only, and others may fit.
    fn leaves_out(&self, error: &Error, ties: bool) -> bool {
        let many_graphs = matches!(self.networks, Networks::Connected(_));
        match error {
            Error::Refused(
                Refusal::Restriction { unmet: Unmet::Condition(_), .. }
                | Refusal::ParameterRange { .. },
            ) => many_graphs || ties,
            Error::Refused(Refusal::Restriction {
                unmet: Unmet::Shape { .. } | Unmet::Orientation(_),
                ..
            }) => many_graphs,
            _ => false,
        }
    }
}

impl<I: Ord> Ledger<I> {
    /// The next election with its number, and how many are done.
    fn next(&mut self) -> Option<(usize, Job, u64)> {
        let (number, job) = if self.halt.is_some() { None } else { self.pending.next() }?;
        Some((number, job, self.verified + self.unfit))
    }

    fn add(&mut self, proof: Proof<I>) {
        self.proof.merge(proof);
        self.verified += 1;
    }

    fn leave_out(&mut self, error: Error) {
        self.first_refusal.get_or_insert(error);
        self.unfit += 1;
    }

    fn stop(&mut self, number: usize, halt: Halt<I>) {
        if self.halt.as_ref().is_none_or(|(earlier, _)| number < *earlier) {
            self.halt = Some((number, halt));
        }
    }
}
