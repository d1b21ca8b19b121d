//! An election that is ready to start.

use std::net::TcpListener;
use std::time::Duration;

use election_core::{Election, Network, Protocol, Role};
use election_runtime::{Cause, Config, Error, Fault, Node, Outcome};
use election_topologies::Topology;
use serde::{Serialize, de::DeserializeOwned};

pub trait Deployable:
    Protocol<Id = u64, Message: Serialize + DeserializeOwned + Send> + Send + 'static
{
}

impl<P: Protocol<Id = u64, Message: Serialize + DeserializeOwned + Send> + Send + 'static>
    Deployable for P
{
}

/// A network with a socket and a config for each node. Until a node starts, its socket lets
/// connections wait, and keeps its port from other tests.
pub struct Cluster {
    pub network: Topology,
    pub ids: Vec<u64>,
    pub configs: Vec<Config>,
    listeners: Vec<TcpListener>,
}

impl Cluster {
    /// Node i has the id i + 1.
    pub fn new(network: &str) -> Self {
        let network: Topology = network.parse().unwrap();
        let bind = |_| TcpListener::bind("127.0.0.1:0").unwrap();
        let listeners = Vec::from_iter((0..network.nodes()).map(bind));
        let addresses = Vec::from_iter(listeners.iter().map(|it| it.local_addr().unwrap()));
        let configs = Config::for_network(&network, &addresses).unwrap();
        Self { ids: (1..=network.nodes() as u64).collect(), network, configs, listeners }
    }

    pub fn with_timeout(mut self, seconds: u64) -> Self {
        self.configs.iter_mut().for_each(|config| config.timeout = Duration::from_secs(seconds));
        self
    }

    pub fn try_start<P: Deployable>(&self, node: usize) -> Result<Node<u64>, Error> {
        let entity = Election::<P>::new(&self.network, self.ids.clone()).unwrap().entity(node);
        let listener = self.listeners[node].try_clone().unwrap();
        Node::start_on(listener, entity, self.configs[node].clone())
    }

    pub fn start<P: Deployable>(&self, nodes: impl IntoIterator<Item = usize>) -> Vec<Node<u64>> {
        nodes.into_iter().map(|node| self.try_start::<P>(node).unwrap()).collect()
    }

    pub fn start_all<P: Deployable>(&self) -> Vec<Node<u64>> {
        self.start::<P>(0..self.ids.len())
    }
}

pub async fn outcomes(nodes: Vec<Node<u64>>) -> Vec<Result<Outcome<u64>, Error>> {
    futures_util::future::join_all(nodes.into_iter().map(Node::outcome)).await
}

/// The id of the one leader, whom all the others must follow, with no fault anywhere.
pub async fn elected(nodes: Vec<Node<u64>>) -> u64 {
    let outcomes = Vec::from_iter(outcomes(nodes).await.into_iter().map(Result::unwrap));
    assert!(outcomes.iter().all(|outcome| outcome.fault.is_none()), "{outcomes:?}");
    let (leaders, followers): (Vec<_>, Vec<_>) =
        outcomes.iter().map(|outcome| outcome.role).partition(|&role| role == Role::Leader);
    let Role::Follower(leader) = followers[0] else { panic!("{outcomes:?}") };
    assert_eq!((leaders.len(), &followers), (1, &vec![followers[0]; outcomes.len() - 1]));
    leader
}

/// What ended each of these nodes. None may have a role.
pub async fn faults(nodes: Vec<Node<u64>>) -> Vec<Fault> {
    let fault = |outcome| match outcome {
        Err(Error::Fault(fault)) => fault,
        other => panic!("{other:?}"),
    };
    outcomes(nodes).await.into_iter().map(fault).collect()
}

/// The fault must be of a link of `name`'s, and say these `words`.
#[track_caller]
pub fn assert_blames(fault: &Fault, name: &str, words: &str) {
    let Cause::Link { neighbour, trouble, .. } = &fault.cause else { panic!("{fault}") };
    assert!((neighbour == name || fault.node == name) && trouble.contains(words), "{fault}");
}

pub async fn until(is_so: impl Fn() -> bool) {
    let wait = async {
        while !is_so() {
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
    };
    tokio::time::timeout(Duration::from_secs(60), wait).await.expect("it never came to pass");
}
