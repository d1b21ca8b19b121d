//! Sharing a campaign's elections among threads.

use std::sync::{Mutex, PoisonError};
use std::thread;

use election_core::panics::Silence;
use election_core::{AnyDefinition, Election, Id, Refusal, Unmet};
use election_simulator::Error;

use super::instances::{Job, Listing};
use super::{Campaign, Findings, IdOrders, Instance, Networks, Part};
use crate::check::Budget;
use crate::{Check, Progress, Proof};

/// What ends a campaign early: a refusal, or a check with no proof and its election, if it has one.
type Unverified<I> = Result<(Check<I>, Option<Instance<I>>), Error>;

/// What is still to do, and what the threads have found.
struct Shared<I> {
    pending: Listing<(usize, Job)>,
    proof: Proof<I>,
    verified: u64,
    unfit: u64,
    first_unfit: Option<Error>,
    /// By the number of the election. There is at most one for each thread.
    unverified: Vec<(usize, Unverified<I>)>,
}

impl<I: Id + Send + Sync + 'static> Campaign<I> {
    /// The same as [`run`](Self::run), for a `protocol` that is a value.
    pub fn run_any(
        &self,
        protocol: &AnyDefinition<'_, I>,
        progress: &(dyn Fn(f64) + Sync),
    ) -> Result<Findings<I>, Error> {
        let (IdOrders::These(ids) | IdOrders::Every(ids)) = &self.ids;
        let (nodes, mut ids) = (self.nodes(), ids.clone());
        if ids.len() != nodes {
            return Err(Refusal::IdCount { ids: ids.len(), nodes }.into());
        } else if let IdOrders::Every(_) = self.ids {
            ids.sort_unstable();
        }
        let (restrictions, _silence) = (protocol.description().restrictions, Silence::begin());
        let ties = !restrictions.distinct_ids;
        let pending = Box::new(self.part.of(self.instances(restrictions.class, ties)));
        let (proof, (verified, unfit, first_unfit, unverified)) =
            (Proof::vacuous(), Default::default());
        let shared =
            Mutex::new(Shared { pending, proof, verified, unfit, first_unfit, unverified });
        let lock = || shared.lock().unwrap_or_else(PoisonError::into_inner);
        let budget = Budget::new(self.checker.clone());
        let total = self.part.share() * self.total(&restrictions).elections;
        let work = || {
            let mut budget = budget.clone();
            while let Some((number, job, done)) = { lock().next() } {
                progress((done as f64 / total).min(1.0));
                if let Err(limit) = budget.spend(nodes) {
                    let check = Check::Incomplete(limit, Progress::default());
                    lock().unverified.push((number, Ok((check, None))));
                } else if let Some((network, ranks)) = job {
                    let ids = Vec::from_iter(ranks.into_iter().map(|rank| ids[rank].clone()));
                    let check =
                        Election::of(protocol, &network, ids.clone(), self.settings.clone())
                            .map_err(Error::from)
                            .and_then(|election| self.checker.check_within(&election, &mut budget));
                    let (mut shared, instance) = (lock(), Some(Instance { number, network, ids }));
                    match check {
                        Ok(Check::Verified(proof)) => {
                            shared.proof.merge(proof);
                            shared.verified += 1;
                        }
                        Err(error) if self.leaves_out(&error, ties) => {
                            shared.first_unfit.get_or_insert(error);
                            shared.unfit += 1;
                        }
                        other => shared.unverified.push((number, other.map(|it| (it, instance)))),
                    }
                }
            }
        };
        // The calling thread is one of the jobs, so a single job needs no threads.
        thread::scope(|scope| {
            (1..self.jobs.get()).for_each(|_| drop(scope.spawn(work)));
            work();
        });
        let Shared { proof, verified, unfit, first_unfit, unverified, .. } =
            shared.into_inner().unwrap_or_else(PoisonError::into_inner);
        let (check, instance) = match (unverified.into_iter().min_by_key(|it| it.0), first_unfit) {
            (Some((_, earliest)), _) => earliest?,
            (None, Some(error)) if verified == 0 && self.part == Part::WHOLE => return Err(error),
            (None, _) => (Check::Verified(proof), None),
        };
        Ok(Findings { check, instance, verified, unfit })
    }

    /// Whether `error` is about one election only, and others may fit.
    fn leaves_out(&self, error: &Error, ties: bool) -> bool {
        let many_graphs = matches!(self.networks, Networks::Connected(_));
        let Error::Refused(refusal) = error else { return false };
        match refusal {
            Refusal::Restriction { unmet: Unmet::Condition(_), .. }
            | Refusal::ParameterRange { .. } => many_graphs || ties,
            Refusal::Restriction { unmet: Unmet::Shape { .. } | Unmet::Orientation(_), .. } => {
                many_graphs
            }
            _ => false,
        }
    }
}

impl<I> Shared<I> {
    /// The next election with its number, and how many are done.
    fn next(&mut self) -> Option<(usize, Job, u64)> {
        let (number, job) = if self.unverified.is_empty() { self.pending.next() } else { None }?;
        Some((number, job, self.verified + self.unfit))
    }
}
