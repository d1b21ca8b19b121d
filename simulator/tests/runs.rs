//! Schedules, limits and refusals, through the library.

use election_core::driver::Delivery;
use election_core::{
    Action, AnyElection, Candidates, Class, Election, End, Failure, Keyword, Limit, Links, Network,
    Port, Refusal, Settings, Shape, State, Unmet, Verdict, erased,
};
use election_ring_protocols::{AsFar, Control, MinMaxPlus, ProbAsFar, Stages};
use election_simulator::{
    Chance, Delays, Error, Faults, Initiators, Recording, Replay, Report, Schedule, Simulator,
    Start, simulate,
};
use election_topologies::{Ids, Topology};

fn network(spec: &str) -> Topology {
    spec.parse().unwrap()
}

fn stages(nodes: usize, settings: Settings, schedule: &Schedule) -> Result<Report<u64>, Error> {
    let (ring, ids) =
        (network(&format!("ring:{nodes}")), Ids::Random.assign(nodes, 1, None).unwrap());
    Simulator::new(Election::<Stages<_>>::with_settings(&ring, ids, settings)?)?.run(schedule)
}

/// The delay of each message of a busy run of AsFar, and whether any overtook another.
fn flights(links: Links, delays: Delays) -> (Vec<u64>, bool) {
    let (ring, settings) =
        (network("directed-ring:200"), Settings { links, ..Settings::default() });
    let election =
        Election::<AsFar<_>>::with_settings(&ring, Vec::from_iter(0..200), settings).unwrap();
    let (mut simulator, mut recording) = (Simulator::new(election).unwrap(), Recording::default());
    let report =
        simulator.record(&Schedule { delays, ..Schedule::default() }, &mut recording).unwrap();
    let (mut sent_at, mut delays, mut overtook) =
        (std::collections::HashMap::new(), Vec::new(), false);
    let mut replay = Replay::new(simulator.election());
    let watched = replay.play(&recording, |event| {
        if let Some(got) = &event.arrival {
            assert_ne!(got.delivery, Some(Delivery::Deferred(())));
            delays.push(event.time - sent_at[&got.id]);
            overtook |= event.step.action.message().is_some_and(|(_, &place)| place > 0);
        }
        sent_at.extend(event.sent.iter().map(|&(_, id)| (id, event.time)));
    });
    assert_eq!((watched, replay.report()), (Ok(()), report));
    delays.sort_unstable();
    (delays, overtook)
}

/// Holds the fast loop to the core's `System`, under all delays and faults: each recorded step is
/// enabled there, and the replay ends in the same states with the same report.
fn agrees_with_the_model<E: State>(election: Election<'_, E>) {
    let (mut simulator, mut recording) = (Simulator::new(election).unwrap(), Recording::default());
    let mut struck = [false; 3];
    for (seed, &delays) in (0..200).zip(Delays::ALL.iter().cycle()) {
        let chance = |bit: u64| Chance::new(if seed & bit == 0 { 0.0 } else { 0.1 }).unwrap();
        let crashes = Vec::from_iter((seed & 4 != 0).then_some(Start { node: 2, time: seed as _ }));
        let faults = Faults { lose: chance(1), duplicate: chance(2), crashes };
        let initiators = if seed % 3 == 0 { Initiators::All } else { Initiators::Staggered };
        let schedule = Schedule { seed, delays, initiators, faults, budget: None };
        simulator.shuffle_ids(seed).unwrap();
        let report = simulator.record(&schedule, &mut recording).unwrap();
        assert_eq!(simulator.run(&schedule).unwrap(), report, "{schedule:?}");

        let mut replay = Replay::new(simulator.election());
        let mut enabled = Vec::from_iter(replay.system().enabled());
        let played = replay.play(&recording, |event| {
            let delivery = event.arrival.as_ref().and_then(|it| it.delivery);
            match event.step.action {
                Action::Lose(..) => struck[0] = true,
                Action::Duplicate(..) => struck[1] = true,
                Action::Crash => struck[2] = true,
                Action::Offer(..) if delivery == Some(Delivery::Deferred(())) => {}
                Action::Wake | Action::Offer(..) => {
                    assert!(enabled.contains(&event.step), "{event}: {schedule:?}");
                }
            }
            enabled = event.system.enabled().collect();
        });
        assert_eq!((played, replay.report()), (Ok(()), report), "{schedule:?}");
        for (index, node) in replay.system().nodes().iter().enumerate() {
            assert_eq!(node.entity(), simulator.node(index).entity(), "{schedule:?}");
        }
    }
    assert_eq!(struck, [true; 3]);
}

#[test]
fn the_fast_loop_agrees_with_the_model() {
    let (ring, ids) = (network("ring:7"), || Vec::from_iter(1..=7_u64));
    for &links in Links::ALL {
        let settings = || Settings { links, ..Settings::default() };
        agrees_with_the_model(
            Election::<Stages<_>>::with_settings(&ring, ids(), settings()).unwrap(),
        );
        for protocol in
            [erased::<ProbAsFar<_>>(), erased::<Control<_>>(), erased::<MinMaxPlus<_>>()]
        {
            agrees_with_the_model(AnyElection::of(protocol, &ring, ids(), settings()).unwrap());
        }
    }
}

#[test]
fn only_unordered_links_let_messages_overtake() {
    for &delays in Delays::ALL {
        assert!(!flights(Links::Fifo, delays).1);
        assert_eq!(flights(Links::Unordered, delays).1, delays != Delays::Unit);
    }
}

#[test]
fn each_delay_model_has_its_range() {
    let range = |model| {
        let delays = flights(Links::Unordered, model).0;
        (delays[0], delays[delays.len() / 2], delays[delays.len() - 1])
    };
    assert_eq!(range(Delays::Unit), (1, 1, 1));
    assert!(matches!(range(Delays::Random), (1, 45..=55, 100)));
    assert!(matches!(range(Delays::HeavyTail), (1, 1..=2, 300..)));
    assert!(matches!(range(Delays::SlowLink), (1, 45..=55, 1000..=100_000)));
    assert!(matches!(range(Delays::SlowNode), (1, 45..=55, 1000..=100_000)));
}

#[test]
fn what_a_seed_gives_is_pinned() {
    let time = |&delays| {
        let schedule =
            Schedule { seed: 7, delays, initiators: Initiators::Staggered, ..Schedule::default() };
        stages(50, Settings::default(), &schedule).unwrap().time
    };
    assert_eq!(Vec::from_iter(Delays::ALL.iter().map(time)), [6849, 134, 1045, 350_671, 536_382]);
}

#[test]
fn a_reused_simulator_gives_what_a_fresh_one_does() {
    let ring = network("ring:30");
    let mut reused =
        Simulator::new(Election::<Stages<_>>::new(&ring, Vec::from_iter(0..30_u64)).unwrap())
            .unwrap();
    for (seed, &delays) in (0..50).zip(Delays::ALL.iter().cycle()) {
        // Every third run is cut short, and leaves messages behind.
        let schedule = Schedule {
            seed,
            delays,
            initiators: Initiators::Random,
            budget: (seed % 3 == 0).then_some(70),
            ..Schedule::default()
        };
        reused.shuffle_ids(seed).unwrap();
        assert_eq!(
            reused.run(&schedule).unwrap(),
            Simulator::new(reused.election().clone()).unwrap().run(&schedule).unwrap()
        );
    }
}

#[test]
fn a_late_node_initiates_only_if_no_message_has_come() {
    let (ring, settings) = (
        network("directed-ring:5"),
        Settings { candidates: Candidates::Initiators, ..Settings::default() },
    );
    let mut simulator = Simulator::new(
        Election::<AsFar<_>>::with_settings(&ring, [5, 4, 3, 2, 1], settings).unwrap(),
    )
    .unwrap();
    let mut run = |initiators: &str| {
        let schedule = Schedule {
            delays: Delays::Unit,
            initiators: initiators.parse().unwrap(),
            ..Schedule::default()
        };
        simulator
            .run(&schedule)
            .map(|report| (report.leader, report.initiators, report.time))
            .unwrap()
    };
    assert_eq!(run("0,3@3"), (Some(2), 2, 13));
    assert_eq!(run("0,3@4"), (Some(5), 1, 10));
    assert_eq!(run("0,3@4000"), (Some(5), 1, 10));
}

#[test]
fn a_budget_is_exact_and_never_a_pass() {
    let with = |budget| {
        stages(8, Settings::default(), &Schedule { budget, ..Schedule::default() }).unwrap()
    };
    let needed = with(None).messages.total();
    assert!(with(Some(needed)).verdict.is_success());
    assert_eq!(with(Some(needed - 1)).verdict, Verdict::Incomplete(Limit::Messages(needed - 1)));
}

#[test]
fn a_forced_run_shows_what_breaks() {
    let forced = |spec, ids: [u64; 4]| {
        let (network, settings) = (network(spec), Settings { force: true, ..Settings::default() });
        let election = Election::<Stages<_>>::with_settings(&network, ids, settings).unwrap();
        Simulator::new(election).unwrap().run(&Schedule::default()).unwrap().verdict
    };
    assert_eq!(
        forced("ring:4", [1, 2, 1, 2]),
        Verdict::Failed(Failure::SeveralLeaders(vec![0, 2]))
    );
    let wrong_way = Failure::NoSuchLink(End { node: 0, port: Port::LEFT });
    assert_eq!(forced("directed-ring:4", [1, 2, 3, 4]), Verdict::Failed(wrong_way));
}

#[test]
fn bad_input_is_a_typed_error() {
    let refusal = |network: &dyn Network, ids: &[u64]| match simulate::<Stages<_>>(network, ids) {
        Err(Error::Refused(refusal)) => refusal,
        other => panic!("{other:?}"),
    };
    let unmet = |unmet| Refusal::Restriction { protocol: "stages", unmet };
    assert_eq!(refusal(&network("ring:3"), &[1, 2]), Refusal::IdCount { ids: 2, nodes: 3 });
    assert_eq!(refusal(&network("ring:3"), &[4, 2, 4]), unmet(Unmet::RepeatedId(0, 2)));
    assert_eq!(
        refusal(&network("star:3"), &[1, 2, 3]),
        unmet(Unmet::Shape { needs: Class::TwoWayRing, found: Shape::Tree })
    );
    let two_triangles =
        Topology::from_links(6, [(0, 1), (1, 2), (2, 0), (3, 4), (4, 5), (5, 3)]).unwrap();
    assert_eq!(
        refusal(&two_triangles, &[1, 2, 3, 4, 5, 6]),
        unmet(Unmet::Disconnected { sizes: vec![3, 3] })
    );

    struct AllToZero;
    impl Network for AllToZero {
        fn nodes(&self) -> usize {
            3
        }
        fn degree(&self, _: usize) -> usize {
            2
        }
        fn peer(&self, end: End) -> End {
            End { node: 0, ..end }
        }
    }
    assert_eq!(refusal(&AllToZero, &[1, 2, 3]), Refusal::Miswired(End { node: 0, port: Port(0) }));

    let starting = |initiators| {
        stages(3, Settings::default(), &Schedule { initiators, ..Schedule::default() })
    };
    assert!(matches!(
        starting(Initiators::nodes([3])),
        Err(Error::NoSuchInitiator { node: 3, nodes: 3 })
    ));
    assert!(matches!(starting(Initiators::nodes([])), Err(Error::NoInitiator)));
}
