//! The checker on single elections: what it proves, what it catches, and when it gives up.

use std::num::NonZeroU32;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use election_core::{
    Candidates, Class, Context, Description, Election, End, Entity, Erasable, Failure, Limit,
    Links, Local, Port, Protocol, Restrictions, Role, Settings, Verdict, Wake,
};
use election_ring_protocols::{AsFar, Stages};
use election_simulator::Replay;
use election_topologies::Topology;
use election_verify::{Check, Checker, Engine, Proof};

use crate::faulty::{AllTheWay, Planted, Token, UniStages, fault};
use crate::reference::{self, Outcome};

const ENGINES: [Engine; 3] = [Engine::Diagram, Engine::FullDiagram, Engine::Explicit];

fn ring(shape: &str, ids: &[u64]) -> Topology {
    format!("{shape}:{}", ids.len()).parse().unwrap()
}

fn check<P: Erasable + Protocol<Id = u64>>(
    checker: &Checker,
    ids: &[u64],
    links: Links,
    candidates: Candidates,
) -> Check<u64> {
    let (ring, settings) =
        (ring("ring", ids), Settings { links, candidates, ..Settings::default() });
    checker.check(&Election::<P>::with_settings(&ring, ids, settings).unwrap()).unwrap()
}

/// All engines must give the same proof, but that the default may visit fewer states.
fn proof<P: Erasable + Protocol<Id = u64>>(
    ids: &[u64],
    links: Links,
    candidates: Candidates,
) -> Proof<u64> {
    let [reduced, full, explicit] = ENGINES.map(|engine| {
        check::<P>(&Checker { engine, ..Checker::default() }, ids, links, candidates)
            .expect_verified()
    });
    assert_eq!(full, explicit);
    assert_eq!(Proof { states: explicit.states, ..reduced }, full);
    full
}

/// All engines must find the same fault, in a run that replays to it. Gives that and its length.
#[track_caller]
fn violation<P: Erasable + Protocol<Id = u64>>(ids: &[u64]) -> (Failure, usize) {
    let ring = ring("directed-ring", ids);
    let settings =
        Settings { links: P::DESCRIPTION.restrictions.weakest_links(), ..Settings::default() };
    let election = Election::<P>::with_settings(&ring, ids, settings).unwrap();
    assert_eq!(reference::search(&election.erased(), None), Some(Outcome::Violated));
    let [diagram, others @ ..] = ENGINES.map(|engine| {
        let Check::Violated(found) =
            Checker { engine, ..Checker::default() }.check(&election).unwrap()
        else {
            panic!("{engine:?} found no fault");
        };
        assert!(found.recording.steps.is_sorted_by_key(|step| step.0));
        let mut replay = Replay::new(&election);
        replay.play_places(&found.recording, |_| ()).unwrap();
        assert_eq!(replay.report().verdict, Verdict::Failed(found.failure.clone()));
        (found.failure, found.recording.steps.len())
    });
    for (failure, _) in others {
        assert_eq!(std::mem::discriminant(&diagram.0), std::mem::discriminant(&failure));
    }
    diagram
}

#[test]
fn a_proof_gives_winners_costs_and_states() {
    // Asleep; its id in flight; its announcement in flight; done.
    let lone = proof::<AsFar<_>>(&[7], Links::Fifo, Candidates::All);
    assert_eq!(
        lone,
        Proof {
            leaders: [7].into(),
            leaderless: false,
            fewest: 2,
            most: Some(2),
            states: 4_u8.into()
        }
    );

    let costs =
        |proof: Proof<u64>| (Vec::from_iter(proof.leaders), proof.fewest, proof.most.unwrap());
    assert_eq!(
        costs(proof::<AsFar<_>>(&[1, 2, 3, 4], Links::Fifo, Candidates::All)),
        (vec![1], 14, 14)
    );
    // Id 1 can overtake all the others.
    assert_eq!(
        costs(proof::<AsFar<_>>(&[1, 2, 3, 4], Links::Unordered, Candidates::All)),
        (vec![1], 11, 14)
    );
    // From one initiator and one stage to all four and three stages.
    assert_eq!(
        costs(proof::<Stages<_>>(&[1, 3, 2, 4], Links::Unordered, Candidates::Initiators)),
        (vec![1, 2, 3, 4], 12, 28)
    );
}

#[test]
fn the_explicit_search_goes_on_past_its_first_look() {
    // It first judges what it has at 2^17 states.
    let proof = proof::<Stages<_>>(&[8, 7, 6, 5, 4, 3, 2, 1], Links::Fifo, Candidates::All);
    assert_eq!(proof.states, 133_756_u32.into());
}

#[test]
fn listed_initiators_all_wake_and_no_others_do() {
    let checker = Checker { initiators: Some(vec![1, 3]), ..Checker::default() };
    let Check::Verified(proof) =
        check::<Stages<_>>(&checker, &[1, 3, 2, 4], Links::Unordered, Candidates::Initiators)
    else {
        panic!("not verified");
    };
    assert_eq!((proof.leaders, proof.fewest, proof.most), ([3].into(), 20, Some(20)));
}

#[test]
fn planted_faults_are_caught_in_few_steps() {
    assert_eq!(
        violation::<Planted<{ fault::SLEEPY }>>(&[1, 2, 3]),
        (Failure::Undecided(vec![0, 1, 2]), 2)
    );
    assert!(matches!(
        violation::<Planted<{ fault::HASTY }>>(&[1, 3, 4, 2]).0,
        Failure::SeveralLeaders(_) | Failure::WrongWinner { .. }
    ));
    assert_eq!(
        violation::<Planted<{ fault::VAIN }>>(&[1, 2]).0,
        Failure::Disagreement { leader: 0, nodes: vec![1] }
    );
    assert_eq!(
        violation::<Planted<{ fault::COSTLY }>>(&[1, 2, 3]).0,
        Failure::OverBound { sent: 8, bound: 6 }
    );
    assert!(matches!(
        violation::<Planted<{ fault::COUNTING }>>(&[1, 2]).0,
        Failure::OverBound { bound: 5, .. }
    ));
    assert!(
        matches!(violation::<Planted<{ fault::BRITTLE }>>(&[1, 2]).0, Failure::Panic { node: 0, panic } if panic.message.contains("a late id"))
    );
    assert_eq!(
        violation::<Planted<{ fault::FICKLE }>>(&[1]),
        (Failure::DecisionChanged(vec![0]), 3)
    );
    assert!(matches!(violation::<Planted<{ fault::MOODY }>>(&[1, 2]).0, Failure::BrokenPhase(_)));
    assert_eq!(
        violation::<Planted<{ fault::BACKWARD }>>(&[1]),
        (Failure::NoSuchLink(End { node: 0, port: Port::LEFT }), 2)
    );
    assert_eq!(
        violation::<Planted<{ fault::UPSIDE_DOWN }>>(&[1, 2]).0,
        Failure::WrongWinner { leader: 1, expected: 0 }
    );
    assert_eq!(violation::<Planted<{ fault::ENDLESS }>>(&[2, 1, 3]).0, Failure::Livelock);
}

#[test]
fn the_printed_protocols_are_caught_on_their_smallest_rings() {
    assert_eq!(violation::<AllTheWay>(&[1]), (Failure::Undecided(vec![0]), 2));
    assert_eq!(violation::<UniStages>(&[1, 2]), (Failure::SeveralLeaders(vec![0, 1]), 5));
}

#[test]
fn a_loop_is_found_on_a_ring_far_beyond_the_explicit_search() {
    let ids = Vec::from_iter((1..=40).rev());
    let Check::Violated(found) = check::<Planted<{ fault::ENDLESS }>>(
        &Checker::default(),
        &ids,
        Links::Fifo,
        Candidates::All,
    ) else {
        panic!("no loop");
    };
    assert_eq!(found.recording.steps.len() - found.recording.repeats_from.unwrap(), 40);
    assert!(found.to_string().contains("repeat for ever"));
}

/// Two nodes draw from `SIDES` numbers until they differ. With no sides, one flips until heads.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Toss<const SIDES: u32> {
    drawn: u64,
    won: Option<bool>,
}

impl<const SIDES: u32> Entity for Toss<SIDES> {
    type Id = u64;
    type Message = Token;

    fn wake(&mut self, _: Wake, cx: &mut impl Context<Token>) {
        match NonZeroU32::new(SIDES) {
            Some(sides) => self.drawn = cx.choose(sides).into(),
            None => while cx.choose(NonZeroU32::MAX) == 0 {},
        }
        cx.send(Port::RIGHT, Token::Notify(self.drawn));
    }

    fn receive(&mut self, port: Port, token: Token, cx: &mut impl Context<Token>) {
        match token {
            Token::Notify(rival) if rival != self.drawn => self.won = Some(self.drawn < rival),
            _ => self.wake(Wake::By(port), cx),
        }
    }

    fn role(&self) -> Option<Role<&u64>> {
        self.won.map(|won| if won { Role::Leader } else { Role::BlindFollower })
    }
}

impl<const SIDES: u32> Protocol for Toss<SIDES> {
    const DESCRIPTION: Description = Description {
        restrictions: Restrictions::on(Class::Ring).fifo(),
        names_leader: false,
        ..Description::named("toss")
    };

    fn create(_: Local<'_, u64>) -> Self {
        Self { drawn: 0, won: None }
    }
}

#[test]
fn a_randomised_protocol_must_end_with_probability_one() {
    let fair = proof::<Toss<2>>(&[1, 2], Links::Fifo, Candidates::All);
    assert_eq!((fair.leaders, fair.fewest, fair.most), ([1, 2].into(), 2, None));
    assert_eq!(violation::<Toss<1>>(&[1, 2]).0, Failure::Livelock);
    let endless_flips =
        check::<Toss<0>>(&Checker::default(), &[1, 2], Links::Fifo, Candidates::All);
    assert!(matches!(endless_flips, Check::Incomplete(Limit::Flips(_), _)));
}

/// Node 1 sends two words to node 2, which ignores the first but cannot bear it after the second.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Touchy {
    id: u64,
    is_told: bool,
}

impl Entity for Touchy {
    type Id = u64;
    type Message = Token;

    fn wake(&mut self, _: Wake, cx: &mut impl Context<Token>) {
        if self.id == 1 {
            cx.send(Port::RIGHT, Token::Notify(0));
            cx.send(Port::RIGHT, Token::Notify(1));
        }
    }

    fn receive(&mut self, _: Port, token: Token, _: &mut impl Context<Token>) {
        assert!(!self.is_told, "out of order");
        self.is_told = token == Token::Notify(1);
    }

    fn role(&self) -> Option<Role<&u64>> {
        Some(if self.id == 1 { Role::Leader } else { Role::Follower(&1) })
    }

    fn is_halted(&self) -> bool {
        false
    }
}

impl Protocol for Touchy {
    const DESCRIPTION: Description = Description::named("touchy");

    fn create(local: Local<'_, u64>) -> Self {
        Self { id: local.id, is_told: false }
    }
}

#[test]
fn a_message_that_is_ignored_now_may_matter_later() {
    let checker = Checker { initiators: Some(vec![0, 1]), ..Checker::default() };
    let on = |links| check::<Touchy>(&checker, &[1, 2], links, Candidates::All);
    let Check::Violated(found) = on(Links::Unordered) else { panic!("the late word was missed") };
    let Failure::Panic { node: 1, panic } = found.failure else { panic!("{found}") };
    assert_eq!(panic.message, "out of order");
    assert!(panic.location.unwrap().contains("checker.rs"));
    // Both words arrive at time 1.
    assert_eq!(found.recording.steps.last().map(|step| step.0), Some(1));
    // Here the panic is met only in asking whether the first word could matter later.
    assert_eq!(on(Links::Fifo).expect_verified().most, Some(2));
}

#[test]
fn ids_that_can_only_be_swallowed_add_no_states() {
    let states = |engine| {
        let checker = Checker { engine, ..Checker::default() };
        let check = check::<AsFar<_>>(&checker, &[2, 1], Links::Unordered, Candidates::All);
        check.expect_verified().states
    };
    assert_eq!(ENGINES.map(states), [7_u8, 13, 13].map(Into::into));
}

#[test]
fn limits_make_a_check_incomplete() {
    let ids = Vec::from_iter(1..=60);
    let under = |checker| match check::<AsFar<_>>(&checker, &ids, Links::Unordered, Candidates::All)
    {
        Check::Incomplete(limit, _) => limit,
        other => panic!("{other:?}"),
    };
    assert!(matches!(
        under(Checker { time_limit: Duration::ZERO, ..Checker::default() }),
        Limit::Time(_)
    ));
    let limit = |memory_limit| under(Checker { memory_limit, ..Checker::default() });
    assert_eq!(limit(2_000_000), Limit::Memory(2_000_000));
    assert!(matches!(limit(1000), Limit::Estimate { needed: 1001.., allowed: 1000 }));
}

#[test]
fn time_is_read_from_the_clock_that_is_handed_in() {
    static HOURS: AtomicU64 = AtomicU64::new(0);
    let on = |checker| check::<Stages<_>>(&checker, &[1, 3, 2, 4], Links::Fifo, Candidates::All);
    let racing = || Duration::from_secs(3600 * HOURS.fetch_add(1, Ordering::Relaxed));
    let late = on(Checker { clock: racing, ..Checker::default() });
    assert!(matches!(late, Check::Incomplete(Limit::Time(_), _)));
    let stopped = || Duration::from_secs(7);
    on(Checker { clock: stopped, time_limit: Duration::ZERO, ..Checker::default() })
        .expect_verified();
}

/// No test installs a gauge.
#[test]
fn without_a_gauge_the_checker_estimates_its_memory() {
    for engine in ENGINES {
        let reach = |memory_limit| {
            let checker = Checker { engine, memory_limit, ..Checker::default() };
            let ids = Vec::from_iter(1..=60);
            match check::<AsFar<_>>(&checker, &ids, Links::Unordered, Candidates::All) {
                Check::Incomplete(Limit::Memory(limit), got) if limit == memory_limit => {
                    got.node_states + got.states
                }
                other => panic!("{engine:?}: {other:?}"),
            }
        };
        let (little, more) = (reach(2_000_000), reach(8_000_000));
        // No state takes under 50 bytes, or over 2,000.
        assert!((1000..40_000).contains(&little), "{engine:?}: {little}");
        assert!(more > 2 * little, "{engine:?}: {little}, {more}");
    }
}

#[test]
fn depth_does_not_overflow_a_small_stack() {
    let deep = || {
        check::<Stages<_>>(
            &Checker::default(),
            &Vec::from_iter(1..=300),
            Links::Fifo,
            Candidates::All,
        )
    };
    let check =
        std::thread::Builder::new().stack_size(64 << 10).spawn(deep).unwrap().join().unwrap();
    assert!(matches!(check, Check::Verified(Proof { fewest: 1500, most: Some(1500), .. })));
}
