//! Links keep their promises, whatever becomes of their connections.

use election_core::Network;
use election_homonym::ItaiRodeh;
use election_hypercube::HyperElect;
use election_ring_protocols::{AsFar, Stages};
use election_topologies::Ids;
use election_universal::{MegaMerger, YoYo};
use futures_util::{StreamExt, stream};

use crate::audited::Audited;
use crate::cluster::{Cluster, Deployable, elected, outcomes};
use crate::proxy::{Disruption, GREETING, Proxies};

/// Holds one election through proxies, and gives the number of cuts. Every message that was sent
/// must have been received, once and in order.
async fn survives<P: Deployable>(network: &str, disruption: Disruption, seed: u64) -> usize {
    let mut cluster = Cluster::new(network).with_timeout(120);
    cluster.ids = Ids::Random.assign(cluster.network.nodes(), seed, None).unwrap();
    let proxies = Proxies::on(&mut cluster, disruption, seed).await;
    let mut nodes = cluster.start_all::<P>();
    for node in &mut nodes {
        while node.role_changed().await {}
    }
    let statuses = Vec::from_iter(nodes.iter().map(|node| node.status()));
    let outcomes = outcomes(nodes).await.into_iter().map(Result::unwrap);
    let (sent, faults): (Vec<_>, Vec<_>) =
        outcomes.map(|it| (it.messages.total(), it.fault)).unzip();
    let sent: u64 = sent.iter().sum();
    assert_eq!(statuses.iter().map(|status| status.received).sum::<u64>(), sent, "seed {seed}");
    assert_eq!(faults.iter().flatten().next(), None, "seed {seed}");

    let election =
        election_core::Election::<P>::new(&cluster.network, cluster.ids.clone()).unwrap();
    let mut woken = Default::default();
    (0..statuses.len()).for_each(|node| election.note_initiator(&mut woken, node));
    // The wrapper's ballast is no part of the protocol's bound.
    let verdict = election.judge(|node| &statuses[node], woken, 0);
    assert!(verdict.leader().is_some(), "seed {seed}: {verdict}");
    proxies.cuts()
}

#[tokio::test(flavor = "multi_thread")]
async fn a_thousand_elections_survive_cuts_at_random_points() {
    rlimit::increase_nofile_limit(u64::MAX).unwrap();
    let disruption = Disruption { connections: 2, reads: [3, 10], hangs: false };
    let hold = |seed| async move {
        match seed % 5 {
            0 => survives::<Audited<Stages<u64>>>("ring:4", disruption, seed).await,
            1 => survives::<Audited<AsFar<u64>>>("directed-ring:3", disruption, seed).await,
            2 => survives::<Audited<YoYo<u64>>>("random:4:5", disruption, seed).await,
            3 => survives::<Audited<MegaMerger<u64>>>("complete:3", disruption, seed).await,
            _ => survives::<Audited<ItaiRodeh<u64>>>("directed-ring:3", disruption, seed).await,
        }
    };
    let elections =
        stream::iter(0..1000).map(|seed| tokio::spawn(hold(seed))).buffer_unordered(100);
    let cuts: Vec<_> = elections.map(Result::unwrap).collect().await;
    let unharmed = cuts.iter().filter(|&&cuts| cuts == 0).count();
    println!(
        "{} cuts after the greeting; {unharmed} elections had none",
        cuts.iter().sum::<usize>()
    );
    assert!(unharmed < 100, "{unharmed} elections had no cut that mattered");
}

#[tokio::test]
async fn megabytes_in_both_directions_survive_cuts() {
    let disruption = Disruption { connections: 20, reads: [GREETING + 1, 300], hangs: false };
    assert!(survives::<Audited<Stages<u64>, 1000>>("ring:2", disruption, 0).await >= 20);
}

#[tokio::test]
async fn a_connection_that_falls_silent_is_replaced() {
    let disruption = Disruption { connections: 1, reads: [GREETING + 1; 2], hangs: true };
    assert!(survives::<Audited<Stages<u64>>>("ring:3", disruption, 0).await > 0);
}

#[tokio::test]
async fn followers_that_never_halt_are_released() {
    elected(Cluster::new("hypercube:3").start_all::<HyperElect<u64>>()).await;
}

#[tokio::test]
async fn a_node_may_be_alone_or_its_own_neighbour() {
    let alone = Cluster::new("path:1").start_all::<YoYo<u64>>();
    let looped = Cluster::new("ring:1").start_all::<Stages<u64>>();
    for outcome in outcomes(alone.into_iter().chain(looped).collect()).await {
        let outcome = outcome.unwrap();
        assert_eq!((outcome.role, outcome.fault), (election_core::Role::Leader, None));
    }
}

#[tokio::test]
async fn nodes_draw_their_own_coins() {
    let mut winners = std::collections::HashSet::new();
    // A given one of four wins 30 times running once in 10^18.
    for _ in 0..30 {
        let nodes = Cluster::new("directed-ring:4").start_all::<ItaiRodeh<u64>>();
        let roles = outcomes(nodes).await.into_iter().map(|outcome| outcome.unwrap().role);
        winners.insert(Vec::from_iter(roles));
    }
    assert!(winners.len() > 1);
}
