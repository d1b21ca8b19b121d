//! Campaigns must cover what they say, whatever the number of threads.

use std::thread;

use election_core::{End, Erasable, Network, Port, Protocol, Refusal};
use election_ring_protocols::{AsFar, Stages};
use election_simulator::Error;
use election_topologies::Topology;
use election_verify::{Campaign, Check, IdOrders, Networks, Part, assert_verified};
use itertools::Itertools;

use crate::faulty::{Planted, fault};

fn on(network: &str, nodes: u64) -> Campaign<u64> {
    Campaign::new(network.parse().unwrap(), (1..=nodes).collect())
}

/// How many elections were verified and left out, and the range of their messages.
fn counts<P: Erasable + Protocol<Id = u64>>(campaign: &Campaign<u64>) -> [u64; 4] {
    let findings = campaign.run::<P>(&|done| assert!((0.0..=1.0).contains(&done))).unwrap();
    let Check::Verified(proof) = findings.check else { panic!("{:?}", findings.check) };
    let (total, listed) =
        (campaign.total(&P::DESCRIPTION.restrictions), findings.verified + findings.unfit);
    if total.is_exact && campaign.part == Part::WHOLE {
        assert_eq!(total.elections, listed as f64);
    }
    assert!(total.elections >= listed as f64);
    [findings.verified, findings.unfit, proof.fewest, proof.most.unwrap()]
}

#[test]
fn every_order_of_ids_is_checked_up_to_rotation() {
    // From descending to ascending.
    assert_eq!(counts::<AsFar<_>>(&on("ring:5", 5)), [24, 0, 14, 20]);
}

#[test]
fn named_initiators_break_the_symmetry() {
    let mut campaign = on("ring:4", 4);
    campaign.checker.initiators = Some(vec![0, 2]);
    assert_eq!(counts::<AsFar<_>>(&campaign)[0], 12);
    campaign.checker.initiators = Some(vec![0]);
    assert_eq!(counts::<AsFar<_>>(&campaign)[0], 24);
}

#[test]
fn every_port_numbering_is_checked() {
    let campaign = Campaign {
        every_port_numbering: true,
        ids: IdOrders::These(vec![3, 2, 1]),
        ..on("ring:3", 3)
    };
    assert_eq!(counts::<AsFar<_>>(&campaign), [8, 0, 8, 9]);
}

#[test]
fn every_connected_graph_is_checked_or_left_out() {
    // Of the 728 on 5 numbered nodes, 12 are rings. Each can be gone round either way.
    let campaign = Campaign { networks: Networks::Connected(5), ..on("ring:5", 5) };
    assert_eq!(counts::<Stages<_>>(&campaign), [24, 716, 25, 35]);
}

#[test]
fn the_graphs_cover_every_order_on_an_oriented_ring() {
    for nodes in 3..=5 {
        let ring = on(&format!("ring:{nodes}"), nodes);
        let graphs = Campaign { networks: Networks::Connected(nodes as usize), ..ring.clone() };
        let [on_graphs, on_ring] = [&graphs, &ring].map(counts::<AsFar<_>>);
        assert_eq!((on_graphs[0], &on_graphs[2..]), (on_ring[0], &on_ring[2..]));
    }
}

#[test]
fn labellings_that_break_a_condition_are_left_out() {
    // Up to rotation there are five: 111, 112, 122, 123 and 132.
    assert_eq!(counts::<Planted<{ fault::FUSSY }>>(&on("ring:3", 3))[..2], [2, 3]);
}

#[test]
fn shards_share_the_elections_out() {
    let shard = |index| Campaign { part: Part::shard(index, 5), ..on("ring:5", 5) };
    assert_eq!([0, 1, 2, 3, 4].map(|index| counts::<AsFar<_>>(&shard(index))[0]), [5, 5, 5, 5, 4]);
}

/// Saved shards name elections by number.
#[test]
fn elections_are_numbered_by_ports_and_then_ids_in_lexicographic_order() {
    let mut campaign = Campaign { every_port_numbering: true, ..on("star:4", 4) };
    campaign.settings.force = true;
    let star: Topology = "star:4".parse().unwrap();
    let numberings = (0..4).map(|node| Port::all(star.degree(node)).collect_vec());
    let numberings = numberings.map(|ports| ports.clone().into_iter().permutations(ports.len()));
    let elections = numberings.multi_cartesian_product().cartesian_product((1..=4).permutations(4));
    let peers = |network: &Topology| {
        let ends = (0..4)
            .flat_map(|node| Port::all(star.degree(node)).map(move |port| End { node, port }));
        ends.map(|end| network.peer(end)).collect_vec()
    };
    for (number, (ports, ids)) in elections.enumerate() {
        campaign.part = Part::only(number);
        let found = campaign.run::<Planted<{ fault::SLEEPY }>>(&|_| ()).unwrap().instance.unwrap();
        assert_eq!(found.ids, ids);
        assert_eq!(peers(&found.network), peers(&star.renumber_ports(ports).unwrap()));
    }
}

#[test]
fn a_campaign_that_nothing_fits_is_refused() {
    for campaign in
        [on("star:20", 20), Campaign { networks: Networks::Connected(2), ..on("path:2", 2) }]
    {
        assert!(matches!(
            campaign.run::<Stages<_>>(&|_| ()),
            Err(Error::Refused(Refusal::Restriction { .. }))
        ));
    }
}

#[test]
fn threads_do_not_change_the_counterexample() {
    let found = [1, 2, 7].map(|jobs| {
        let campaign = Campaign { jobs: jobs.try_into().unwrap(), ..on("directed-ring:5", 5) };
        let findings = campaign.run::<Planted<{ fault::HASTY }>>(&|_| ()).unwrap();
        let Check::Violated(found) = findings.check else { panic!("no fault") };
        (findings.instance.unwrap().ids, found.recording)
    });
    assert!(found.iter().all(|other| *other == found[0]));
}

#[test]
fn one_job_stays_on_the_calling_thread() {
    let (campaign, caller) =
        (Campaign { jobs: 1.try_into().unwrap(), ..on("ring:6", 6) }, thread::current());
    let findings = campaign.run::<Stages<_>>(&|_| assert_eq!(thread::current().id(), caller.id()));
    assert_eq!(findings.unwrap().verified, 120);
}

#[test]
fn a_finished_election_holds_no_memory() {
    // Together the 120 would pass the limit.
    let mut campaign = Campaign { jobs: 2.try_into().unwrap(), ..on("ring:6", 6) };
    campaign.checker.memory_limit = 1_000_000;
    assert_eq!(counts::<Stages<_>>(&campaign)[0], 120);
}

#[test]
fn one_line_checks_a_protocol() {
    assert_verified::<Planted<{ fault::NONE }>>("ring:4");
}

#[test]
#[should_panic(expected = "node 1 wakes; sends Elect { id: 2, laps: 0 } to node 0")]
fn one_line_prints_the_counterexample() {
    assert_verified::<Planted<{ fault::SLEEPY }>>("ring:2");
}

#[test]
fn a_graph_of_the_wrong_class_is_left_out_before_its_ports_are_numbered() {
    // 12 rings in 32 numberings each. The complete graph alone has 24^5.
    let (networks, every_port_numbering) = (Networks::Connected(5), true);
    let campaign = Campaign { networks, every_port_numbering, ..on("ring:5", 5) };
    assert_eq!(counts::<Stages<_>>(&campaign)[..2], [12 * 32, 716]);
}
