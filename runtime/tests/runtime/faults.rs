//! Neighbours that are late, missing, dead or forgetful, and entities that misbehave.

use std::time::Duration;

use election_core::{Context, Description, Entity, Local, Port, Protocol, Role, Wake};
use election_homonym::NoKnowledge;
use election_ring_protocols::Stages;
use election_runtime::{Cause, Config, Error, Node};

use crate::cluster::{Cluster, assert_blames, elected, faults, outcomes, until};
use crate::proxy::{Disruption, GREETING, Proxies};

type Ring = Stages<u64>;

#[tokio::test]
async fn the_nodes_wait_for_one_that_is_late() {
    let cluster = Cluster::new("ring:6");
    let mut nodes = cluster.start::<Ring>([4, 2, 0, 3, 1]);
    tokio::time::sleep(Duration::from_millis(200)).await;
    assert!(nodes.iter().all(|node| !node.status().has_begun));
    nodes.extend(cluster.start::<Ring>([5]));
    assert_eq!(elected(nodes).await, 1);
}

/// Were it to lead, a second set of processes could meet the missing node, and have a leader too.
#[tokio::test]
async fn nobody_leads_while_a_distant_node_is_missing() {
    let cluster = Cluster::new("ring:6").with_timeout(2);
    for fault in faults(cluster.start::<Hasty<NONE>>([0, 1, 2, 4, 5])).await {
        assert_blames(&fault, "node-3", "never came up");
    }
}

#[tokio::test]
async fn every_node_names_a_link_of_the_one_that_never_came() {
    let mut cluster = Cluster::new("ring:8").with_timeout(60);
    // The node that gives up first is as far from the gap as can be.
    cluster.configs[4].timeout /= 15;
    for fault in faults(cluster.start::<Ring>(1..8)).await {
        assert_blames(&fault, "node-0", "never came up");
    }
}

/// A ring of five that has begun, and in which nobody initiates.
async fn stalled(timeout: u64) -> (Cluster, Vec<Node<u64>>) {
    let mut cluster = Cluster::new("ring:5").with_timeout(timeout);
    cluster.configs.iter_mut().for_each(|config| config.initiator = false);
    let nodes = cluster.start_all::<Ring>();
    until(|| nodes.iter().all(|node| node.status().has_begun)).await;
    (cluster, nodes)
}

#[tokio::test]
async fn a_dead_neighbour_ends_the_undecided() {
    let (_stage, mut nodes) = stalled(4).await;
    nodes.remove(1);
    for fault in faults(nodes).await {
        assert_blames(&fault, "node-1", "went down");
    }
}

#[tokio::test]
async fn a_restarted_node_is_refused_and_never_acts() {
    let (cluster, mut nodes) = stalled(600).await;
    nodes.remove(1);
    let mut reborn = cluster.start::<Ring>([1]).remove(0);
    while reborn.role_changed().await {}
    assert!(!reborn.status().has_begun);
    nodes.push(reborn);
    for fault in faults(nodes).await {
        assert_blames(&fault, "node-1", "node-1 was restarted");
    }
}

#[tokio::test]
async fn stopping_an_undecided_node_ends_the_others() {
    let (_stage, nodes) = stalled(600).await;
    nodes[1].stop();
    for fault in faults(nodes).await {
        assert_eq!(fault.to_string(), "node-1 was stopped");
    }
}

#[tokio::test]
async fn provisional_roles_last_until_each_node_is_stopped() {
    let mut nodes = Cluster::new("directed-ring:3").start_all::<NoKnowledge<u64>>();
    let leaders = || nodes.iter().filter(|it| it.status().role == Some(Role::Leader)).count();
    let received = || nodes.iter().map(|node| node.status().received).sum::<u64>();
    until(|| received() > 3 && leaders() == 1 && nodes.iter().all(|it| it.status().has_begun))
        .await;
    let mut stopped_before = None;
    while let Some(node) = nodes.pop() {
        assert!(node.is_provisional());
        node.stop();
        let fault = node.outcome().await.unwrap().fault;
        assert_eq!(fault.map(|fault| fault.cause), stopped_before.replace(Cause::Stopped));
    }
}

#[tokio::test]
async fn a_provisional_role_is_void_once_a_neighbour_has_died_or_long_left() {
    let lose_a_node = async |dies: bool| {
        let mut nodes =
            Cluster::new("directed-ring:3").with_timeout(3).start_all::<NoKnowledge<u64>>();
        until(|| nodes.iter().all(|node| node.status().role.is_some())).await;
        let gone = Some(nodes.remove(0)).filter(|_| !dies);
        gone.iter().for_each(Node::stop);
        for fault in faults(nodes).await {
            assert_blames(&fault, "node-0", if dies { "went down" } else { "has left" });
        }
    };
    tokio::join!(lose_a_node(true), lose_a_node(false));
}

#[tokio::test]
async fn a_neighbour_that_fell_silent_just_before_the_timeout_is_named() {
    let mut cluster = Cluster::new("path:4").with_timeout(4);
    let others = cluster.configs.split_off(1);
    // Only the link that node 0 dials goes through a proxy, which hangs once it is up.
    let disruption = Disruption { connections: 1, reads: [GREETING + 1; 2], hangs: true };
    let _proxies = Proxies::on(&mut cluster, disruption, 0).await;
    cluster.configs.extend(others);
    let nodes = cluster.start_all::<election_universal::YoYo<u64>>();
    for fault in faults(nodes).await {
        assert_blames(&fault, "node-0", "");
    }
}

/// Node 0 decides as it wakes. On its first message it does its `MISTAKE`, if any. The others
/// send it one and never decide.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Hasty<const MISTAKE: u8> {
    inner: Ring,
    leads: bool,
}

const NONE: u8 = 0;
const CHANGES_ROLE: u8 = 1;
const SENDS_NOWHERE: u8 = 2;

impl<const MISTAKE: u8> Entity for Hasty<MISTAKE> {
    type Id = u64;
    type Message = <Ring as Entity>::Message;

    fn wake(&mut self, cause: Wake, cx: &mut impl Context<Self::Message>) {
        self.inner.wake(cause, cx);
    }

    fn receive(&mut self, _: Port, message: Self::Message, cx: &mut impl Context<Self::Message>) {
        if MISTAKE == SENDS_NOWHERE && self.leads {
            cx.send(Port(9), message);
        }
        self.leads &= MISTAKE != CHANGES_ROLE;
    }

    fn role(&self) -> Option<Role<&u64>> {
        self.leads.then_some(Role::Leader)
    }

    fn is_halted(&self) -> bool {
        false
    }
}

impl<const MISTAKE: u8> Protocol for Hasty<MISTAKE> {
    const DESCRIPTION: Description = Ring::DESCRIPTION;

    fn create(local: Local<'_, u64>) -> Self {
        Self { leads: local.id == 1, inner: Ring::create(local) }
    }
}

#[tokio::test]
async fn a_role_is_reported_at_once_and_stands_though_the_rest_never_decide() {
    let mut nodes = Cluster::new("ring:3").with_timeout(6).start_all::<Hasty<NONE>>();
    assert!(nodes[0].role_changed().await);
    assert_eq!(nodes[0].status().role, Some(Role::Leader));
    let others = nodes.split_off(1);
    let leader = outcomes(nodes).await.remove(0).unwrap();
    assert_eq!((leader.role, leader.fault.unwrap().cause), (Role::Leader, Cause::Timeout));
    assert!(faults(others).await.iter().all(|fault| fault.cause == Cause::Timeout));
}

#[tokio::test]
async fn a_misbehaving_entity_ends_the_election() {
    let changing_role = Cluster::new("ring:3").start_all::<Hasty<CHANGES_ROLE>>();
    let straying = Cluster::new("ring:3").start_all::<Hasty<SENDS_NOWHERE>>();
    for (nodes, cause) in [
        (changing_role, "node-0 decided and then changed role"),
        (straying, "the protocol panicked at node-0: the node has no neighbour at port 9"),
    ] {
        for fault in faults(nodes).await {
            assert_eq!(
                (fault.to_string(), fault.cause.is_protocol_failure()),
                (cause.into(), true)
            );
        }
    }
}

#[tokio::test]
async fn a_config_that_cannot_work_is_refused_with_the_cause() {
    /// Changes a config, perhaps with parts of the next node's.
    type Spoil<'a> = &'a dyn Fn(&mut Config, &Config);
    let other = Cluster::new("ring:3").configs.remove(0);
    let refusal = |spoil: Spoil| {
        let mut cluster = Cluster::new("ring:3");
        let sibling = cluster.configs[1].clone();
        spoil(&mut cluster.configs[0], &sibling);
        let Err(Error::Config(cause)) = cluster.try_start::<Ring>(0) else { panic!("it started") };
        cause
    };
    let cases: [(Spoil, _); 8] = [
        (&|it, sibling| it.credentials = sibling.credentials.clone(), "not valid for name"),
        (&|it, sibling| it.credentials.key.clone_from(&sibling.credentials.key), "KeyMismatch"),
        (&|it, _| it.credentials.authority.clone_from(&other.credentials.authority), "certificate"),
        (&|it, _| it.credentials.authority.clear(), "authority"),
        (&|it, _| it.credentials.key.truncate(60), "key"),
        (&|it, _| it.neighbours[0].address = "nowhere".into(), "HOST:PORT"),
        (&|it, _| it.neighbours[0].name = "no body".into(), "not a DNS name"),
        (&|it, _| it.neighbours[0] = it.neighbours[1].clone(), "listed twice"),
    ];
    for (spoil, words) in cases {
        let cause = refusal(spoil);
        assert!(cause.contains(words), "{cause}");
    }
}
