//! What counts as a proper election.

use election_core::Role::{BlindFollower, Follower, Impossible, Leader};
use election_core::driver::{FinalState, InitiatorSummary};
use election_core::{
    Bound, Candidates, Election, Failure, Outbox, Port, Promise, Role, Settings, Verdict, Winner,
};

use crate::fixtures::{About, Become, Graph, Puppet, about};

about!(Plain { bound: Bound::at_most("10k", |facts| 10 * facts.initiators) });
about!(Blind { names_leader: false });
about!(IfPossible { promise: Promise::ElectionIfPossible });
about!(Eventual { promise: Promise::Eventual, names_leader: false });
about!(UnlessTied { promise: Promise::EventualUnlessTied, names_leader: false });
about!(Smallest { winner: Winner::Smallest, forms: &[Candidates::All, Candidates::Initiators] });
about!(Tree { builds_tree: true });

/// How one node ended.
#[derive(Clone, Copy, Default)]
struct Ending {
    role: Option<Role<&'static u32>>,
    has_changed_decision: bool,
    parent: Option<Port>,
    random_rank: Option<u64>,
}

impl FinalState<u32> for Ending {
    fn role(&self) -> Option<Role<&u32>> {
        self.role
    }

    fn has_changed_decision(&self) -> bool {
        self.has_changed_decision
    }

    fn parent(&self) -> Option<Port> {
        self.parent
    }

    fn random_rank(&self) -> Option<u64> {
        self.random_rank
    }
}

fn endings(roles: [Role<&'static u32>; 3]) -> [Ending; 3] {
    roles.map(|role| Ending { role: Some(role), ..Ending::default() })
}

const IDS: [u32; 3] = [20, 10, 30];
/// Node 0, 1 or 2 leads, and the others follow it.
const LED_BY: [[Role<&u32>; 3]; 3] = [
    [Leader, Follower(&20), Follower(&20)],
    [Follower(&10), Leader, Follower(&10)],
    [Follower(&30), Follower(&30), Leader],
];

/// The verdict on a path of three nodes, if only the `initiators` stand where that is a form.
fn judge<A: About>(ends: [Ending; 3], initiators: Option<&[usize]>, sent: u64) -> Verdict {
    let has_form = initiators.is_some() && A::DESCRIPTION.forms.contains(&Candidates::Initiators);
    let candidates = if has_form { Candidates::Initiators } else { Candidates::All };
    let (path, settings) = (Graph::path(3), Settings { candidates, ..Settings::default() });
    let election = Election::<Puppet<A>>::with_settings(&path, IDS, settings).unwrap();
    let mut woken = InitiatorSummary::default();
    for &node in initiators.unwrap_or(&[0, 1, 2]) {
        election.note_initiator(&mut woken, node);
    }
    // The checker merges states by this summary, so it must hold no more than matters.
    assert_eq!(woken.smallest.is_some(), election.candidates() == Candidates::Initiators);
    election.judge(|node| &ends[node], woken, sent)
}

fn verdict<A: About>(roles: [Role<&'static u32>; 3]) -> Verdict {
    judge::<A>(endings(roles), None, 0)
}

fn several(nodes: [usize; 2]) -> Verdict {
    Verdict::Failed(Failure::SeveralLeaders(nodes.into()))
}

fn dissent(leader: usize, nodes: &[usize]) -> Verdict {
    Verdict::Failed(Failure::Disagreement { leader, nodes: nodes.into() })
}

#[test]
fn one_node_must_lead_and_all_others_follow_it() {
    assert_eq!(LED_BY.map(verdict::<Plain>), [0, 1, 2].map(Verdict::Elected));
    assert_eq!(verdict::<Plain>([Leader, Follower(&20), Leader]), several([0, 2]));
    assert_eq!(verdict::<Plain>([Follower(&10); 3]), Verdict::Failed(Failure::NoLeader));
    assert_eq!(verdict::<Plain>([Follower(&10), Leader, Follower(&30)]), dissent(1, &[2]));
    assert_eq!(verdict::<Plain>([Follower(&30), Leader, Follower(&30)]), dissent(1, &[0, 2]));
}

#[test]
fn a_fault_at_any_one_node_spoils_the_election() {
    for node in 0..3 {
        let (mut undecided, mut fickle) = (endings(LED_BY[1]), endings(LED_BY[1]));
        (undecided[node].role, fickle[node].has_changed_decision) = (None, true);
        let failures = [Failure::Undecided(vec![node]), Failure::DecisionChanged(vec![node])];
        let verdicts = [undecided, fickle].map(|ends| judge::<Plain>(ends, None, 0));
        assert_eq!(verdicts, failures.map(Verdict::Failed));
    }
}

#[test]
fn followers_may_be_blind_only_if_that_is_declared() {
    let roles = [BlindFollower, Leader, Follower(&10)];
    assert_eq!(verdict::<Blind>(roles), Verdict::Elected(1));
    assert_eq!(verdict::<Plain>(roles), dissent(1, &[0]));
}

#[test]
fn election_is_impossible_only_if_that_is_promised_and_all_agree() {
    assert_eq!(verdict::<IfPossible>([Impossible; 3]), Verdict::Impossible);
    assert_eq!(verdict::<IfPossible>(LED_BY[2]), Verdict::Elected(2));
    assert_eq!(verdict::<IfPossible>([Leader, Impossible, Follower(&20)]), dissent(0, &[1]));
    assert_eq!(verdict::<IfPossible>([Leader, Impossible, Impossible]), dissent(0, &[1, 2]));
    assert_eq!(verdict::<Plain>([Impossible; 3]), Verdict::Failed(Failure::NoLeader));
}

#[test]
fn the_smallest_candidate_must_win_where_that_is_promised() {
    let wrong = |leader, expected| Verdict::Failed(Failure::WrongWinner { leader, expected });
    let among = |initiators| LED_BY.map(|roles| judge::<Smallest>(endings(roles), initiators, 0));
    assert_eq!(among(None), [wrong(0, 1), Verdict::Elected(1), wrong(2, 1)]);
    for initiators in [&[0, 2], &[2, 0]] {
        assert_eq!(among(Some(initiators)), [Verdict::Elected(0), wrong(1, 0), wrong(2, 0)]);
    }
}

#[test]
fn the_bound_may_be_reached_but_not_passed() {
    let after = |sent| judge::<Plain>(endings(LED_BY[0]), Some(&[0, 2]), sent);
    assert_eq!(after(20), Verdict::Elected(0));
    assert_eq!(after(21), Verdict::Failed(Failure::OverBound { sent: 21, bound: 20 }));
}

#[test]
fn parents_must_lead_to_the_leader_and_end_there() {
    let with_parents = |ports: [Option<u32>; 3]| {
        let mut ends = endings(LED_BY[2]);
        (0..3).for_each(|node| ends[node].parent = ports[node].map(Port));
        judge::<Tree>(ends, None, 0)
    };
    let broken = |nodes: &[usize]| Verdict::Failed(Failure::BrokenTree(nodes.into()));
    assert_eq!(with_parents([Some(0), Some(1), None]), Verdict::Elected(2));
    assert_eq!(with_parents([None, Some(1), None]), broken(&[0]));
    assert_eq!(with_parents([Some(1), Some(1), None]), broken(&[0]), "node 0 has one port");
    assert_eq!(with_parents([Some(0), Some(0), None]), broken(&[0, 1]), "a cycle");
    assert_eq!(with_parents([Some(0), Some(1), Some(0)]), broken(&[0, 1, 2]));
}

fn after_draw<A: About>(draws: [(u64, bool); 3]) -> Verdict {
    let ending = |(random_rank, leads)| Ending {
        role: Some(if leads { Leader } else { BlindFollower }),
        random_rank: Some(random_rank),
        ..Ending::default()
    };
    judge::<A>(draws.map(ending), None, 0)
}

#[test]
fn only_a_tie_at_the_top_is_excused_and_only_if_promised() {
    let excused = after_draw::<UnlessTied>;
    assert_eq!(excused([(5, false), (7, true), (5, false)]), Verdict::Elected(1));
    assert_eq!(excused([(7, true), (5, false), (7, true)]), Verdict::Tied);
    assert_eq!(after_draw::<Eventual>([(7, true), (5, false), (7, true)]), several([0, 2]));
    assert_eq!(excused([(5, true), (5, true), (7, false)]), several([0, 1]));
    assert_eq!(excused([(5, false), (6, true), (7, true)]), several([1, 2]));
    assert_eq!(excused([(7, false); 3]), Verdict::Failed(Failure::NoLeader));
}

fn cut_short<A: About>(ends: [Ending; 3], sent: u64) -> Option<Failure> {
    let path = Graph::path(3);
    let election = Election::<Puppet<A>>::new(&path, IDS).unwrap();
    election.judge_unfinished(&|node| &ends[node], sent)
}

#[test]
fn an_unfinished_run_fails_only_for_what_cannot_be_mended() {
    let (undecided, rivals) = ([Ending::default(); 3], endings([Leader, Leader, BlindFollower]));
    assert_eq!(cut_short::<Plain>(undecided, 30), None);
    assert_eq!(cut_short::<Plain>(undecided, 31), Some(Failure::OverBound { sent: 31, bound: 30 }));
    assert_eq!(cut_short::<Plain>(rivals, 0), Some(Failure::SeveralLeaders(vec![0, 1])));
    assert_eq!(cut_short::<Eventual>(rivals, 0), None);
}

/// What the judge sees of node 0 once it has taken these `roles`.
fn seen<A: About>(roles: &[Become]) -> (Option<Role<u32>>, bool, Option<Port>, Option<u64>) {
    let path = Graph::path(3);
    let mut node = Election::<Puppet<A>>::new(&path, IDS).unwrap().node(0);
    for &role in roles {
        node.offer(Port(0), role, &mut Outbox::deterministic());
    }
    let node: &dyn FinalState<u32> = &node;
    (node.role().map(Role::cloned), node.has_changed_decision(), node.parent(), node.random_rank())
}

#[test]
fn a_node_that_changes_a_final_role_has_recanted_for_good() {
    let [leads, follows] = [Become::Leader, Become::Follower(10)];
    assert_eq!(seen::<Plain>(&[follows; 2]), (Some(Follower(10)), false, Some(Port(1)), Some(20)));
    assert_eq!(seen::<Plain>(&[follows, leads, leads]), (Some(Leader), true, None, Some(20)));
    assert!(seen::<Plain>(&[follows, leads, follows]).1);
    assert!(seen::<IfPossible>(&[leads, Become::Undecided]).1);
    assert!(!seen::<Eventual>(&[follows, leads]).1);
}
