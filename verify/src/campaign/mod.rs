//! Checking many elections at once, on all cores.

mod assert;
mod instances;
mod ledger;
mod part;
mod total;

use std::num::NonZeroUsize;
use std::sync::Mutex;
use std::thread;

use election_core::panics::Silence;
use election_core::{Election, Id, Protocol, Settings};
use election_simulator::Error;
use election_topologies::Topology;

use crate::check::Budget;
use crate::{Check, Checker, Progress};
pub use assert::assert_verified;
use ledger::{Halt, Ledger};
pub use part::Part;
pub use total::Total;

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
    /// [`MOST_GRAPH_NODES`](Self::MOST_GRAPH_NODES). Each has one port numbering, which follows
    /// the numbers of the nodes. Rings and complete graphs are oriented.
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
    /// Its place in the whole campaign, for [`Part::only`].
    pub number: usize,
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
    /// How many elections were verified.
    pub verified: u64,
    /// How many were left out because they do not meet the protocol's restrictions.
    pub unfit: u64,
}

impl<I: Id + Send + Sync> Campaign<I> {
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
    /// `progress` hears roughly what fraction of its part is done.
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
        let _silence = Silence::begin();
        // The checks that gave no proof, by number: at most one for each thread.
        let unverified = Mutex::new(Vec::new());
        let verify = |Instance { number, network, ids }: &Instance<I>, budget: &mut Budget| {
            let election =
                Election::<P>::with_settings(network, ids.clone(), self.settings.clone())?;
            match self.checker.check_within(&election, budget)? {
                Check::Verified(proof) => return Ok(Some(proof)),
                check => unverified.lock().expect("a push does not panic").push((*number, check)),
            }
            Ok(None)
        };
        let Ledger { proof, verified, unfit, halt, .. } =
            self.share_out(P::DESCRIPTION.restrictions, &verify, progress)?;
        let (check, instance) = match halt.map(|(_, halt)| halt) {
            None => (Check::Verified(proof), None),
            Some(Halt::Refused(error)) => return Err(error),
            Some(Halt::Spent(limit)) => (Check::Incomplete(limit, Progress::default()), None),
            Some(Halt::Unverified(instance)) => {
                let checks = unverified.into_inner().expect("a push does not panic");
                let first = checks.into_iter().min_by_key(|&(number, _)| number);
                (first.expect("its check was kept").1, Some(instance))
            }
        };
        Ok(Findings { check, instance, verified, unfit })
    }
}
