//! The transition system, on a path of two nodes.

use election_core::driver::Delivery;
use election_core::prelude::*;
use election_core::{
    Action, AnyMessage, Disabled, Elect, Election, Failure, FaultCounts, Key, Limit, Links,
    MessageId, Settings, State, Step, System, Transition, Verdict,
};

use crate::fixtures::{Graph, end};

/// Node 0 leads, and sends its script when it wakes. Node 1 does as each message says.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Scripted {
    script: &'static [Order],
    is_open: bool,
    role: Option<Role<&'static [Order]>>,
}

#[derive(Clone, Copy, Debug, PartialOrd, Ord, PartialEq, Eq, Hash, Message)]
enum Order {
    Nothing,
    /// Deferred until `Open` has come.
    Later,
    Open,
    /// Follow the leader, and halt.
    Follow,
    Flip,
    Panic,
    SendOn(u32),
}
use Order::*;

impl Entity for Scripted {
    type Id = &'static [Order];
    type Message = Order;

    fn wake(&mut self, _: Wake, cx: &mut impl Context<Order>) {
        self.script.iter().for_each(|&order| cx.send(Port(0), order));
        self.role = (!self.script.is_empty()).then_some(Role::Leader);
    }

    fn receive(&mut self, _: Port, order: Order, cx: &mut impl Context<Order>) {
        match order {
            Nothing | Later => {}
            Open => self.is_open = true,
            Follow => self.role = Some(Role::Follower(&[Follow, Nothing])),
            Flip => self.is_open = cx.choose(6.try_into().unwrap()) == 5,
            Panic => panic!("as ordered"),
            SendOn(port) => cx.send(Port(port), Nothing),
        }
    }

    fn role(&self) -> Option<Role<&Self::Id>> {
        self.role.as_ref().map(Role::as_ref)
    }

    fn accepts(&self, _: Port, order: &Order) -> bool {
        *order != Later || self.is_open
    }

    /// Wrong on purpose: `Open` changes what it accepts.
    fn phase(&self) -> Option<u64> {
        Some(0)
    }

    fn state_name(&self) -> Option<&'static str> {
        self.is_open.then_some("Open")
    }
}

impl Protocol for Scripted {
    const DESCRIPTION: Description = Description::named("scripted");

    fn create(local: Local<'_, Self::Id>) -> Self {
        Self { script: local.id, is_open: false, role: None }
    }
}

fn election(links: Links, script: &'static [Order]) -> Election<'static, Scripted> {
    let (path, settings) = (Box::leak(Box::new(Graph::path(2))), Settings::default());
    Election::with_settings(path, [script, &[]], Settings { links, ..settings }).unwrap()
}

const fn at(node: usize, action: Action) -> Step {
    Step { node, action }
}

const fn offer(place: usize) -> Step {
    at(1, Action::Offer(Port(0), place))
}

const WAKE: [Step; 2] = [at(0, Action::Wake), at(1, Action::Wake)];

/// Takes a step in which every coin shows its highest face.
fn take<E: State>(system: &mut System<E>, step: Step) -> Result<Transition<E::Message>, Disabled> {
    system.apply(step, &mut |bound| bound.get() - 1)
}

fn after<'e, E: State>(
    election: &'e Election<'static, E>,
    steps: &[Step],
) -> System<'e, 'static, E> {
    let mut system = System::new(election);
    steps.iter().for_each(|&step| _ = take(&mut system, step).unwrap());
    system
}

fn enabled<E: State>(system: &System<E>) -> Vec<Step> {
    system.enabled().collect()
}

fn waiting(system: &System<Scripted>) -> Vec<Order> {
    system.in_flight().map(|(_, &order)| order).collect()
}

#[test]
fn sleepers_may_wake_and_only_unordered_links_offer_a_choice() {
    let [fifo, unordered] =
        [Links::Fifo, Links::Unordered].map(|it| election(it, &[Nothing, Open]));
    assert_eq!(enabled(&after(&fifo, &[])), WAKE);
    assert_eq!(enabled(&after(&fifo, &WAKE[..1])), [WAKE[1], offer(0)]);
    assert_eq!(enabled(&after(&unordered, &WAKE)), [offer(0), offer(1)]);
    assert_eq!(waiting(&after(&unordered, &[WAKE[0], offer(1)])), [Nothing]);
}

#[test]
fn a_transition_tells_what_the_step_did() {
    let election = election(Links::Fifo, &[Flip, SendOn(0)]);
    let mut system = System::new(&election);
    let woken = take(&mut system, WAKE[0]).unwrap();
    assert_eq!((woken.woke, woken.changed_role, woken.arrival), (true, true, None));
    assert_eq!(woken.sent, [0, 1].map(|id| (end(1, 0), MessageId(id))));
    let flipped = take(&mut system, offer(0)).unwrap();
    assert_eq!((flipped.woke, flipped.changed_role, flipped.coins), (true, false, vec![5]));
    let answered = take(&mut system, offer(0)).unwrap();
    assert_eq!((answered.woke, answered.sent), (false, vec![(end(0, 0), MessageId(2))]));
    let late = take(&mut system, at(0, Action::Offer(Port(0), 0))).unwrap().arrival.unwrap();
    assert_eq!((late.id, late.from, late.delivery), (MessageId(2), 1, Some(Delivery::Dropped)));
}

#[test]
fn a_deferred_message_wakes_its_receiver_and_then_lets_others_pass() {
    let election = election(Links::Fifo, &[Later, Open, Nothing]);
    let mut system = after(&election, &WAKE[..1]);
    assert_eq!(enabled(&system), [WAKE[1], offer(0)]);
    let deferred = take(&mut system, offer(0)).unwrap().arrival.unwrap();
    assert_eq!(deferred.delivery, Some(Delivery::Deferred(())));
    assert_eq!((waiting(&system), enabled(&system)), (vec![Later, Open, Nothing], vec![offer(1)]));
    take(&mut system, offer(1)).unwrap();
    assert_eq!((waiting(&system), enabled(&system)), (vec![Later, Nothing], vec![offer(0)]));
}

#[test]
fn a_disabled_step_is_explained_and_changes_nothing() {
    let election = election(Links::Fifo, &[Nothing, Open]);
    let before = after(&election, &WAKE[..1]);
    for (step, reason) in [
        (at(2, Action::Wake), "there is no such node"),
        (WAKE[0], "the node is awake already"),
        (offer(2), "no such message waits at that port"),
        (at(1, Action::Lose(Port(7), 0)), "no such message waits at that port"),
        (offer(1), "the message would overtake another on a FIFO link"),
    ] {
        let mut system = before.clone();
        assert_eq!(take(&mut system, step), Err(Disabled(reason)));
        assert!(system.is_like(&before) && system.report(0) == before.report(0));
    }
}

#[test]
fn faults_are_counted_and_a_crashed_node_can_only_lose_messages() {
    let election = election(Links::Fifo, &[Nothing, Open]);
    let (copy, lose) = (at(1, Action::Duplicate(Port(0), 0)), at(1, Action::Lose(Port(0), 0)));
    let mut system = after(&election, &[WAKE[0], copy]);
    assert_eq!(waiting(&system), [Nothing, Open, Nothing]);
    take(&mut system, at(1, Action::Crash)).unwrap();
    assert_eq!(enabled(&system), []);
    for step in [WAKE[1], offer(0), copy] {
        assert_eq!(take(&mut system, step), Err(Disabled("the node has crashed")));
    }
    take(&mut system, lose).unwrap();
    assert_eq!(waiting(&system), [Open, Nothing]);
    let (report, faults) =
        (system.report(0), FaultCounts { lost: 1, duplicated: 1, crashed: [1].into() });
    assert_eq!((report.faults, report.messages.total()), (faults, 2));
}

#[test]
fn a_crash_does_not_let_messages_overtake_on_a_fifo_link() {
    let election = election(Links::Fifo, &[Nothing, Open]);
    let mut system = after(&election, &[WAKE[0], at(0, Action::Crash)]);
    assert!(take(&mut system, offer(1)).is_err());
}

#[test]
fn a_broken_rule_is_the_verdict_and_nothing_is_enabled_after_it() {
    let failure = |script| {
        let election = election(Links::Fifo, script);
        let system = after(&election, &[WAKE[0], offer(0)]);
        assert_eq!(enabled(&system), []);
        let Verdict::Failed(failure) = system.report(0).verdict else { panic!("it must fail") };
        failure
    };
    assert_eq!(failure(&[SendOn(1), Nothing]), Failure::NoSuchLink(end(1, 1)));
    let Failure::Panic { node: 1, panic } = failure(&[Panic, Nothing]) else { panic!() };
    assert_eq!(panic.message, "as ordered");
}

#[test]
fn only_a_strict_step_notices_a_broken_phase() {
    let election = election(Links::Fifo, &[Later, Open]);
    let (mut lax, mut strict) = (after(&election, &WAKE), after(&election, &WAKE));
    take(&mut lax, offer(1)).unwrap();
    strict.apply_strictly(offer(1), &mut |_| 0).unwrap();
    assert_eq!(lax.tally().failure, None);
    assert_eq!(strict.tally().failure, Some(Failure::BrokenPhase(end(1, 0))));
}

#[test]
fn states_are_alike_if_the_same_runs_can_follow() {
    let (copy, lose) = (at(1, Action::Duplicate(Port(0), 0)), at(1, Action::Lose(Port(0), 0)));
    for links in [Links::Fifo, Links::Unordered] {
        let election = election(links, &[Nothing, Open]);
        let start = after(&election, &WAKE[..1]);
        let is_alike =
            |steps: &[Step]| after(&election, &[&WAKE[..1], steps].concat()).is_like(&start);
        assert!(is_alike(&[copy, lose, copy, lose]));
        assert_eq!(is_alike(&[copy, lose]), links == Links::Unordered);
        assert!(!is_alike(&[lose, copy]) && !is_alike(&[lose]) && !is_alike(&WAKE[1..]));
    }
}

#[test]
fn a_report_is_incomplete_until_traffic_stops() {
    let election = election(Links::Fifo, &[Follow, Nothing]);
    let steps = [WAKE[0], offer(0), offer(0)];
    for (taken, sent) in [(0, 0), (1, 2), (2, 2)] {
        let verdict = after(&election, &steps[..taken]).report(0).verdict;
        assert_eq!(verdict, Verdict::Incomplete(Limit::Messages(sent)));
    }
    let report = after(&election, &steps).report(9);
    assert_eq!((report.verdict, report.initiators, report.time), (Verdict::Elected(0), 1, 9));
}

#[test]
fn an_erased_protocol_has_the_same_runs() {
    /// Follows every schedule, and counts the states.
    fn compare(
        typed: System<Scripted>,
        erased: System<election_core::AnyEntity<&'static [Order]>>,
    ) -> usize {
        assert_eq!((enabled(&typed), typed.report(0)), (enabled(&erased), erased.report(0)));
        assert_eq!(format!("{:#?}", typed.nodes()), format!("{:#?}", erased.nodes()));
        let (node, erased_node) = (typed.nodes()[1].entity(), erased.nodes()[1].entity());
        assert_eq!(
            (node.phase(), node.state_name()),
            (erased_node.phase(), erased_node.state_name())
        );
        assert!(typed.in_flight().eq(erased.in_flight().map(|(end, it)| (end, it.get()))));
        let next = |step| {
            let (mut typed_next, mut erased_next) = (typed.clone(), erased.clone());
            assert_eq!(
                take(&mut typed_next, step).unwrap().coins,
                take(&mut erased_next, step).unwrap().coins
            );
            assert_eq!(typed_next.nodes() == typed.nodes(), erased_next.nodes() == erased.nodes());
            compare(typed_next, erased_next)
        };
        1 + typed.enabled().map(next).sum::<usize>()
    }
    let election = election(Links::Unordered, &[Later, Flip, SendOn(0), Follow]);
    assert!(compare(System::new(&election), System::new(&election.erased())) > 100);
}

#[test]
fn an_erased_message_is_like_its_content_and_no_other_type() {
    use std::hash::{BuildHasher, RandomState};
    let (erased, hasher) = (AnyMessage::new(SendOn(5)), RandomState::new());
    assert_eq!(hasher.hash_one(&erased), hasher.hash_one(SendOn(5)));
    assert_eq!(std::fmt::from_fn(|f| erased.brief(f)).to_string(), "SendOn(5)");
    assert_eq!(erased, erased.clone());
    assert_ne!(erased, AnyMessage::new(SendOn(4)));
    assert_ne!(AnyMessage::new(Nothing), AnyMessage::new(crate::fixtures::Become::Leader));
}

#[test]
fn a_key_sorts_the_winner_first_and_prints_as_its_id() {
    let ids = [0, 1, 1 << 32, 1 << 63, u64::MAX];
    let [min, max] = [Elect::Min, Elect::Max].map(|elect| ids.map(|id| elect.key(id)));
    assert!(min.is_sorted_by(|a, b| a < b) && max.is_sorted_by(|a, b| a > b));
    for keys in [min, max] {
        assert_eq!(keys.map(u64::from), ids);
        assert_eq!(keys.map(Key::rank).is_sorted(), keys.is_sorted());
        assert_eq!(format!("{keys:?} {keys:#?}"), format!("{ids:?} {ids:#?}"));
    }
    assert_eq!(Key::from(7), Elect::Min.key(7));
}
