//! Checking many elections at once, on all cores.

mod assert;
mod instances;
mod part;
mod total;
mod workers;

use std::num::NonZeroUsize;
use std::thread;

use election_core::{Erasable, Id, Protocol, Settings, erased};
use election_simulator::Error;
use election_topologies::Topology;

use crate::{Check, Checker};
pub use assert::assert_verified;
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
    /// How many threads, the caller's included. One job starts none.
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
pub struct Findings<I> {
    /// If verified, the sum over all the elections. If not, the result of the first that was not.
    pub check: Check<I>,
    /// The election that was not verified.
    pub instance: Option<Instance<I>>,
    /// How many elections were verified.
    pub verified: u64,
    /// How many were left out because they do not meet the protocol's restrictions.
    pub unfit: u64,
}

impl<I: Id + Send + Sync + 'static> Campaign<I> {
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
    pub fn run<P: Protocol<Id = I> + Erasable>(
        &self,
        progress: &(dyn Fn(f64) + Sync),
    ) -> Result<Findings<I>, Error> {
        self.run_any(erased::<P>(), progress)
    }
}
