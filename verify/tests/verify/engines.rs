//! The engines must agree with each other, and with a plain search of the core's model. Real
//! elections have so few end states that an unsound search can pass them all, so most of the
//! protocols here are random.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::num::NonZeroU32;

use election_core::{
    AnyDefinition, Bound, Context, Description, Election, Entity, Erasable, Failure, Kind, Links,
    Local, Message, Parameter, Port, Promise, Protocol, Role, Settings, Size, Wake, Winner, erased,
};
use election_ring_protocols::{
    AsFar, Control, MinMax, ProbAsFar, Stages, StagesFeedback, UniStages,
};
use election_simulator::{Initiators, Schedule, Simulator};
use election_topologies::Topology;
use election_verify::{Check, Checker, Engine, Proof};

use crate::reference::{self, Outcome};

const ENGINES: [Engine; 3] = [Engine::Diagram, Engine::FullDiagram, Engine::Explicit];

/// A protocol whose every rule is drawn from its `rules` parameter. It may flip coins, refuse
/// or ignore messages, stay undecided, and go on for ever.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Random<const BOUNDED: bool> {
    rules: u64,
    id: u64,
    degree: u32,
    state: u64,
    /// How many more receipts may cause sends.
    fuel: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Word(u64);

impl Message for Word {
    const KINDS: &[&str] = &["word"];

    fn kind(&self) -> Kind {
        Kind::Election(0)
    }

    fn size(&self) -> Size {
        Size::bits(1)
    }
}

impl<const BOUNDED: bool> Random<BOUNDED> {
    /// A number below `bound` that the rules and the `question` fix.
    fn draw(&self, question: impl std::hash::Hash, bound: u64) -> u64 {
        let hash = rustc_hash::FxBuildHasher.hash_one((self.rules, question, self.rules));
        (hash.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) % bound
    }

    /// Whether this protocol is one of the third that have a certain `habit`.
    fn has(&self, habit: &str) -> bool {
        self.draw(habit, 3) == 0
    }
}

impl<const BOUNDED: bool> Entity for Random<BOUNDED> {
    type Id = u64;
    type Message = Word;

    fn wake(&mut self, cause: Wake, cx: &mut impl Context<Word>) {
        self.state = self.draw((self.id, self.has("cause").then_some(cause)), 3);
        for port in Port::all(self.degree as usize).filter(|&port| cause != Wake::By(port)) {
            cx.send(port, Word(self.draw((self.id, port), 2)));
        }
    }

    fn receive(&mut self, port: Port, word: Word, cx: &mut impl Context<Word>) {
        let is_inattentive = self.has("ignores") && !self.has("loops");
        if is_inattentive && self.draw((self.id, self.state, word, "ignores"), 2) == 0 {
            return;
        }
        let coin = if self.has("coins") && self.state == 0 {
            cx.choose(NonZeroU32::new(2).unwrap())
        } else {
            0
        };
        let input = (self.id, self.state, port, word, coin);
        let sends = if self.has("loops") {
            self.draw(input, 2)
        } else {
            self.draw(input, 3) * u64::from(self.fuel > 0)
        };
        for send in 0..sends {
            cx.send(
                Port(self.draw((input, send), self.degree.into()) as u32),
                Word(self.draw((send, input), 2)),
            );
        }
        self.fuel = self.fuel.saturating_sub(u8::from(sends > 0));
        self.state = self.draw((input, "next"), 3);
    }

    fn role(&self) -> Option<Role<&u64>> {
        let is_stuck = self.has("stuck") && self.draw((self.id, self.state, "stuck"), 6) == 0;
        (!is_stuck).then_some(if self.id == 1 { Role::Leader } else { Role::Follower(&1) })
    }

    fn accepts(&self, port: Port, word: &Word) -> bool {
        !self.has("refuses") || self.draw((self.id, self.state, port, word), 3) > 0
    }

    fn is_halted(&self) -> bool {
        self.has("halts") && self.state == 2
    }
}

impl<const BOUNDED: bool> Protocol for Random<BOUNDED> {
    const DESCRIPTION: Description = Description {
        parameters: &[Parameter {
            name: "rules",
            about: "",
            default: |_| 0,
            allowed: |_| 0..=u64::MAX,
        }],
        promise: Promise::Eventual,
        winner: Winner::Smallest,
        bound: if BOUNDED {
            Bound::at_most("2m + k + 3", |facts| 2 * facts.links + facts.initiators + 3)
        } else {
            Bound::unlimited("")
        },
        ..Description::named("random")
    };

    fn create(local: Local<'_, u64>) -> Self {
        Self {
            rules: local.parameter("rules"),
            id: local.id,
            degree: local.degree() as u32,
            state: 0,
            fuel: 1,
        }
    }
}

/// Compares the engines on one protocol, and names the verdict. Also says whether the plain search
/// could finish, and so confirm it.
fn compare<P: Erasable + Protocol<Id = u64>>(rules: u64) -> (&'static str, bool) {
    let spec =
        ["ring:1", "ring:2", "path:2", "path:3", "ring:3", "star:4", "path:4"][rules as usize % 7];
    let network: Topology = spec.parse().unwrap();
    let nodes = election_core::Network::nodes(&network);
    let links = if rules.is_multiple_of(2) { Links::Fifo } else { Links::Unordered };
    let settings =
        Settings { links, parameters: [("rules".into(), rules)].into(), ..Settings::default() };
    let election =
        Election::<P>::with_settings(&network, Vec::from_iter(1..=nodes as u64), settings).unwrap();
    let initiators = rules.is_multiple_of(5).then(|| vec![0, nodes - 1]);
    let checks = ENGINES.map(|engine| {
        Checker { engine, initiators: initiators.clone(), ..Checker::default() }
            .check(&election)
            .unwrap()
    });
    let expected = reference::search(&election.erased(), initiators.as_deref());
    if let Some(expected) = &expected {
        checks.iter().for_each(|check| assert_eq!(Outcome::of(check), *expected, "rules {rules}"));
    }
    let verdict = match checks {
        [Check::Verified(reduced), Check::Verified(proof), Check::Verified(oracle)] => {
            assert_eq!(proof, oracle, "rules {rules}");
            assert!(reduced.states <= proof.states, "rules {rules}");
            let is_reduced = reduced.states < proof.states;
            assert_eq!(Proof { states: oracle.states, ..reduced }, proof, "rules {rules}");
            // The simulator shares no search code with them.
            let initiators = initiators.map_or(Initiators::Staggered, Initiators::nodes);
            let mut simulator = Simulator::new(election).unwrap();
            for seed in 0..20 {
                let report = simulator
                    .run(&Schedule { seed, initiators: initiators.clone(), ..Schedule::default() })
                    .unwrap();
                assert!(report.verdict.is_success(), "rules {rules}: {}", report.verdict);
                assert!(
                    (proof.fewest..=proof.most.unwrap_or(u64::MAX))
                        .contains(&report.messages.total()),
                    "rules {rules}"
                );
            }
            match (proof.most, is_reduced) {
                (None, _) => "ends with probability 1",
                (Some(_), true) => "verified in fewer states",
                (Some(_), false) => "verified",
            }
        }
        [Check::Violated(found), Check::Violated(full), Check::Violated(oracle)] => {
            assert!(
                ![&found.failure, &full.failure, &oracle.failure]
                    .contains(&&Failure::Nondeterministic),
                "rules {rules}"
            );
            match found.failure {
                Failure::Livelock => "loops",
                Failure::Undecided(_) => "deadlocks",
                Failure::OverBound { .. } => "overspends",
                other => panic!("rules {rules}: {other}"),
            }
        }
        checks => panic!("rules {rules}: {checks:?}"),
    };
    (verdict, expected.is_some())
}

#[test]
fn the_engines_and_the_model_agree_on_random_protocols() {
    let protocols = std::env::var("RANDOM_PROTOCOLS").map_or(400, |count| count.parse().unwrap());
    let (mut verdicts, mut confirmed) = (BTreeMap::<_, u64>::new(), BTreeMap::<_, u64>::new());
    for rules in 0..protocols {
        let compare =
            if rules % 3 == 0 { compare::<Random<true>> } else { compare::<Random<false>> };
        let (verdict, is_confirmed) = compare(rules);
        *verdicts.entry(verdict).or_default() += 1;
        *confirmed.entry(verdict).or_default() += u64::from(is_confirmed);
    }
    println!("{verdicts:?}, of which the plain search confirms {confirmed:?}");
    assert_eq!(verdicts.len(), 6, "every kind of verdict must occur");
    assert!(verdicts["verified"] + verdicts["verified in fewer states"] > protocols / 3);
    assert!(confirmed.values().all(|&count| count > 0), "every kind must be confirmed");
    assert!(confirmed.values().sum::<u64>() > protocols * 95 / 100);
}

#[test]
fn the_engines_and_the_model_agree_on_real_protocols() {
    let protocols: [&AnyDefinition<'_, u64>; _] = [
        erased::<AsFar<_>>(),
        erased::<Control<_>>(),
        erased::<MinMax<_>>(),
        erased::<ProbAsFar<_>>(),
        erased::<Stages<_>>(),
        erased::<StagesFeedback<_>>(),
        erased::<UniStages<_>>(),
    ];
    let ring: Topology = "ring:3".parse().unwrap();
    for protocol in protocols {
        let about = protocol.description();
        for &candidates in about.forms {
            // On links that reorder, the protocols that need FIFO links are run all the same.
            for (links, initiators) in [
                (Links::Fifo, None),
                (Links::Unordered, None),
                (Links::Unordered, Some(vec![0, 2])),
            ] {
                let case = format!("{}, {candidates:?}, {links:?}, {initiators:?}", about.name);
                let settings = Settings { links, candidates, force: true, ..Settings::default() };
                let election = Election::of(protocol, &ring, vec![2, 3, 1], settings).unwrap();
                let expected = reference::search(&election, initiators.as_deref()).expect(&case);
                for engine in ENGINES {
                    let initiators = initiators.clone();
                    let checker = Checker { engine, initiators, ..Checker::default() };
                    assert_eq!(Outcome::of(&checker.check(&election).unwrap()), expected, "{case}");
                }
            }
        }
    }
}
