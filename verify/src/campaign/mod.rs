//! Checking many elections at once, on all cores.

mod assert;
mod instances;
mod part;

use std::num::NonZeroUsize;
use std::sync::{Mutex, PoisonError};
use std::thread;

use election_core::{Class, Election, Network, Protocol, Refusal, Restrictions, Settings, Unmet};
use election_simulator::Error;
use election_topologies::Topology;

use crate::check::Budget;
use crate::{Check, Checker, Progress, Proof};
pub use assert::assert_verified;
use instances::{
    Listing, Share, connected_graphs, expand, port_numberings, rankings, single, symmetries,
};
pub use part::Part;

/// A family of elections, each to be checked under every schedule.
#[derive(Clone, Debug)]
pub struct Campaign<I> {
    /// How to check each. Its limits are for the whole campaign.
    pub checker: Checker,
    /// The networks.
    pub networks: Networks,
    /// Whether to try each network with its ports numbered in every way, and unlabelled.
    pub every_port_numbering: bool,
    /// The ids.
    pub ids: IdOrders<I>,
    /// Links, candidates and parameters.
    pub settings: Settings,
    /// How many threads.
    pub jobs: NonZeroUsize,
    /// Which of its elections to check.
    pub part: Part,
}

/// The networks of a [`Campaign`].
#[derive(Clone, Debug)]
pub enum Networks {
    /// This one.
    One(Topology),
    /// Every connected graph that the protocol fits, on so many numbered nodes: at most
    /// [`MOST_GRAPH_NODES`](Self::MOST_GRAPH_NODES). With distinct ids, these include every order.
    Connected(usize),
}

impl Networks {
    /// There are 251 million connected graphs of this size already.
    pub const MOST_GRAPH_NODES: usize = 8;
}

/// The ids of a [`Campaign`].
#[derive(Clone, Debug)]
pub enum IdOrders<I> {
    /// These, in node order.
    These(Vec<I>),
    /// Every arrangement, up to the network's symmetries, of these distinct ids, one for each node.
    /// If the protocol lets ids repeat, every labelling that it admits.
    Every(Vec<I>),
}

/// One election of a [`Campaign`].
#[derive(Clone, Debug)]
pub struct Instance<I> {
    /// The network.
    pub network: Topology,
    /// The ids, in node order.
    pub ids: Vec<I>,
}

/// What a [`Campaign`] found.
#[derive(Clone, Debug)]
pub struct Findings<I, M> {
    /// If verified, the sum over all the elections. If not, the result of the first that was not.
    pub check: Check<I, M>,
    /// The election that was not verified.
    pub instance: Option<Instance<I>>,
    /// Its place in the whole campaign, for [`Part::only`].
    pub number: Option<usize>,
    /// How many elections were verified.
    pub verified: u64,
    /// How many were left out because they do not meet the protocol's restrictions.
    pub unfit: u64,
}

/// A network and its nodes' ranks among the ids. `None` if that need not be checked.
type Job = Option<(Topology, Vec<usize>)>;

/// The work that the threads share.
struct Ledger<I, M> {
    pending: Box<dyn Iterator<Item = (usize, (Share, Job))> + Send>,
    proof: Proof<I>,
    verified: u64,
    unfit: u64,
    first_refusal: Option<Error>,
    /// The earliest election that ended the campaign, by its number.
    end: Option<(usize, Ending<I, M>)>,
}

type Ending<I, M> = Result<(Check<I, M>, Option<Instance<I>>), Error>;

impl<I: election_core::Id + Send + Sync> Campaign<I> {
    /// Every order of `ids` on `network`, with default settings, on all cores.
    pub fn new(network: Topology, ids: Vec<I>) -> Self {
        Self {
            checker: Checker::default(),
            networks: Networks::One(network),
            every_port_numbering: false,
            ids: IdOrders::Every(ids),
            settings: Settings::default(),
            jobs: thread::available_parallelism().unwrap_or(NonZeroUsize::MIN),
            part: Part::WHOLE,
        }
    }

    /// Checks each election until one is not verified. The threads do not change which that is.
    /// `progress` hears what fraction of the campaign has begun.
    ///
    /// # Panics
    /// If asked for the connected graphs of no nodes, or of too many.
    pub fn run<P: Protocol<Id = I>>(
        &self,
        progress: &(dyn Fn(f64) + Sync),
    ) -> Result<Findings<I, P::Message>, Error>
    where
        P::Message: Send,
    {
        let check = |instance: &Instance<I>, budget: &mut Budget| {
            let election = Election::<P>::with_settings(
                &instance.network,
                instance.ids.clone(),
                self.settings.clone(),
            )?;
            self.checker.check_within(&election, budget)
        };
        self.run_with(P::DESCRIPTION.restrictions, &check, progress)
    }

    fn run_with<M: Send>(
        &self,
        restrictions: Restrictions,
        check: &Verify<'_, I, M>,
        progress: &(dyn Fn(f64) + Sync),
    ) -> Result<Findings<I, M>, Error> {
        let (IdOrders::These(ids) | IdOrders::Every(ids)) = &self.ids;
        let (nodes, mut ids) = (self.nodes(), ids.clone());
        if ids.len() != nodes {
            return Err(Refusal::IdCount { ids: ids.len(), nodes }.into());
        } else if let IdOrders::Every(_) = self.ids {
            ids.sort_unstable();
        }
        let ties = !restrictions.distinct_ids;
        let pending = Box::new(self.part.of(self.instances(restrictions.class, ties)));
        let ledger = Mutex::new(Ledger {
            pending,
            proof: Proof::vacuous(),
            verified: 0,
            unfit: 0,
            first_refusal: None,
            end: None,
        });
        let budget = Budget::new(self.checker.time_limit, self.checker.memory_limit);
        let work = || {
            let (mut budget, lock) =
                (budget.clone(), || ledger.lock().unwrap_or_else(PoisonError::into_inner));
            while let Some((number, (share, item))) = { lock().next() } {
                progress(share.start);
                if let Err(limit) = budget.spend(nodes) {
                    lock().stop(number, Ok((Check::Incomplete(limit, Progress::default()), None)));
                } else if let Some((network, ranks)) = item {
                    let instance = Instance {
                        network,
                        ids: ranks.into_iter().map(|rank| ids[rank].clone()).collect(),
                    };
                    match check(&instance, &mut budget) {
                        Ok(Check::Verified(proof)) => lock().add(proof),
                        Err(error) if self.leaves_out(&error, ties) => lock().leave_out(error),
                        ending => lock().stop(number, ending.map(|check| (check, Some(instance)))),
                    }
                }
            }
        };
        thread::scope(|scope| {
            (1..self.jobs.get()).for_each(|_| drop(scope.spawn(work)));
            work();
        });
        let Ledger { proof, verified, unfit, first_refusal, end, .. } =
            ledger.into_inner().unwrap_or_else(PoisonError::into_inner);
        let number = end.as_ref().map(|(number, _)| *number);
        let (check, instance) = match (end, first_refusal) {
            (Some((_, ending)), _) => ending?,
            (None, Some(refusal)) if verified == 0 && self.part == Part::WHOLE => {
                return Err(refusal);
            }
            (None, _) => (Check::Verified(proof), None),
        };
        Ok(Findings { check, instance, number, verified, unfit })
    }

    fn nodes(&self) -> usize {
        match &self.networks {
            Networks::One(network) => network.nodes(),
            Networks::Connected(nodes) => *nodes,
        }
    }

    fn instances(&self, class: Class, ties: bool) -> Listing<Job> {
        let (nodes, initiators) =
            (self.nodes(), self.checker.initiators.clone().unwrap_or_default());
        let mut every_order = matches!(self.ids, IdOrders::Every(_));
        let mut networks = match &self.networks {
            Networks::One(network) => single(network.clone()),
            Networks::Connected(_) => {
                assert!(
                    (1..=Networks::MOST_GRAPH_NODES).contains(&nodes),
                    "cannot list the graphs of {nodes} nodes"
                );
                let tells_nodes_apart =
                    !initiators.is_empty() && (0..nodes).any(|node| !initiators.contains(&node));
                every_order &= ties || tells_nodes_apart;
                connected_graphs(nodes)
            }
        };
        if self.every_port_numbering {
            // No numbering mends a network of the wrong class, so it is refused once, as it is.
            let force = self.settings.force;
            networks = expand(networks, move |network| {
                if force || class.contains(&network) {
                    port_numberings(network)
                } else {
                    single(network)
                }
            });
        }
        expand(networks, move |network| {
            let ranks = if every_order {
                rankings(nodes, ties, symmetries(&network, &initiators))
            } else {
                single(Some((0..nodes).collect()))
            };
            Box::new(
                ranks.map(move |(share, ranks)| {
                    (share, ranks.map(|ranks| (network.clone(), ranks)))
                }),
            )
        })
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

type Verify<'a, I, M> = dyn Fn(&Instance<I>, &mut Budget) -> Result<Check<I, M>, Error> + Sync + 'a;

impl<I: Ord, M> Ledger<I, M> {
    fn next(&mut self) -> Option<(usize, (Share, Job))> {
        if self.end.is_some() { None } else { self.pending.next() }
    }

    fn add(&mut self, proof: Proof<I>) {
        self.proof.merge(proof);
        self.verified += 1;
    }

    fn leave_out(&mut self, error: Error) {
        self.first_refusal.get_or_insert(error);
        self.unfit += 1;
    }

    fn stop(&mut self, number: usize, ending: Ending<I, M>) {
        if self.end.as_ref().is_none_or(|(earlier, _)| number < *earlier) {
            self.end = Some((number, ending));
        }
    }
}
