//! A plain breadth-first search over the core's [`System`], which is the definition of a run. It
//! shares no code with the checker, and is as simple as it can be.

use std::collections::{BTreeSet, HashMap};
use std::hash::BuildHasher;
use std::num::NonZeroU32;

use election_core::{Action, AnyElection, AnyEntity, Step, System, Verdict};
use election_verify::Check;

/// Larger searches are given up, as each state is stored whole.
const MOST_STATES: usize = 10_000;

type State<'e, 'a> = System<'e, 'a, AnyEntity<u64>>;

/// By state, by enabled step and by fall of the coins: the next state, and the messages sent.
type Graph = Vec<Vec<Vec<(usize, u64)>>>;

/// What all the runs of an election come to.
#[derive(Debug, PartialEq)]
pub enum Outcome {
    Verified { leaders: BTreeSet<u64>, leaderless: bool, fewest: u64, most: Option<u64> },
    Violated,
}

impl Outcome {
    pub fn of(check: &Check<u64>) -> Self {
        match check {
            Check::Verified(proof) => Self::Verified {
                leaders: proof.leaders.clone(),
                leaderless: proof.leaderless,
                fewest: proof.fewest,
                most: proof.most,
            },
            Check::Violated(_) => Self::Violated,
            Check::Incomplete(limit, _) => panic!("{limit}"),
        }
    }
}

/// Searches every run. `None` if there are too many states.
pub fn search(election: &AnyElection<'_, u64>, initiators: Option<&[usize]>) -> Option<Outcome> {
    let (mut states, mut graph) = (vec![System::new(election)], Graph::new());
    let (mut by_key, mut ends) = (HashMap::<_, Vec<usize>>::new(), Vec::new());
    while let Some(state) = states.get(graph.len()).cloned() {
        let must_wake: Vec<_> = (initiators.into_iter().flatten())
            .filter(|&&node| !state.nodes()[node].is_awake())
            .collect();
        match state.report(0).verdict {
            Verdict::Incomplete(_) => {}
            // Traffic may pause before the last initiator has woken, which ends no run.
            _ if !must_wake.is_empty() && state.tally().failure.is_none() => {}
            Verdict::Failed(_) => return Some(Outcome::Violated),
            verdict => ends.push((graph.len(), verdict.leader().map(|node| election.ids()[node]))),
        }
        let is_allowed = |step: &Step| match step.action {
            Action::Wake => initiators.is_none() || must_wake.contains(&&step.node),
            _ => must_wake.is_empty(),
        };
        let mut choices = Vec::new();
        for step in state.enabled().filter(is_allowed) {
            let mut outcomes = Vec::new();
            for next in successors(&state, step) {
                let sent = next.tally().messages.total() - state.tally().messages.total();
                let alike = by_key.entry(key(&next)).or_default();
                let known = alike.iter().copied().find(|&other| states[other].is_like(&next));
                outcomes.push((known.unwrap_or(states.len()), sent));
                if known.is_none() {
                    alike.push(states.len());
                    states.push(next);
                }
            }
            choices.push(outcomes);
        }
        graph.push(choices);
        if states.len() > MOST_STATES {
            return None;
        }
    }
    if can_go_on_for_ever(&graph, |stay, all| stay == all) {
        return Some(Outcome::Violated);
    }
    let to_an_end = |costs: Vec<u64>| ends.iter().map(move |&(state, _)| costs[state]);
    let has_cycle = can_go_on_for_ever(&graph, |stay, _| stay > 0);
    Some(Outcome::Verified {
        leaders: ends.iter().filter_map(|&(_, leader)| leader).collect(),
        leaderless: ends.iter().any(|(_, leader)| leader.is_none()),
        fewest: to_an_end(costs(&graph, u64::min)).min().unwrap(),
        most: (!has_cycle).then(|| to_an_end(costs(&graph, u64::max)).max().unwrap()),
    })
}

/// What a verdict depends on besides the nodes and links, and a hash of those to save comparisons.
fn key(state: &State<'_, '_>) -> impl Eq + std::hash::Hash + use<> {
    let (tally, hasher) = (state.tally(), rustc_hash::FxBuildHasher);
    let in_flight = state.in_flight().map(|it| hasher.hash_one(it)).fold(0, u64::wrapping_add);
    // With no bound the count is left out, so that a loop comes back to the same state.
    let sent = state.election().bound(1).map(|_| tally.messages.total());
    (tally.initiators, sent, tally.failure.is_some(), hasher.hash_one((state.nodes(), in_flight)))
}

/// The states that `step` can lead to, one for each way that its coins can fall.
fn successors<'e, 'a>(state: &State<'e, 'a>, step: Step) -> Vec<State<'e, 'a>> {
    let (mut found, mut untried) = (Vec::new(), vec![Vec::new()]);
    while let Some(coins) = untried.pop() {
        let (mut next, mut given, mut lacking) = (state.clone(), coins.iter().copied(), None);
        let choose = &mut |sides: NonZeroU32| {
            given.next().unwrap_or_else(|| {
                lacking.get_or_insert(sides);
                0
            })
        };
        next.apply_strictly(step, choose).unwrap();
        match lacking {
            Some(sides) => untried.extend((0..sides.get()).map(|it| [&coins[..], &[it]].concat())),
            None => found.push(next),
        }
    }
    found
}

/// Whether there is a set of states, each with a step of which `enough` outcomes stay in the set.
fn can_go_on_for_ever(graph: &Graph, enough: fn(usize, usize) -> bool) -> bool {
    let mut set = vec![true; graph.len()];
    loop {
        let stays = |step: &Vec<(usize, u64)>| {
            enough(step.iter().filter(|&&(next, _)| set[next]).count(), step.len())
        };
        let smaller = Vec::from_iter(graph.iter().map(|steps| steps.iter().any(stays)));
        if smaller == set {
            return set.contains(&true);
        }
        set = smaller;
    }
}

/// By state, the `best` count of messages on a path to it, by Bellman and Ford's algorithm.
fn costs(graph: &Graph, best: fn(u64, u64) -> u64) -> Vec<u64> {
    let (mut costs, mut before) = (vec![None; graph.len()], Vec::new());
    costs[0] = Some(0);
    while costs != before {
        before = costs.clone();
        for (state, steps) in graph.iter().enumerate() {
            for &(next, sent) in steps.iter().flatten() {
                let cost = costs[state].unwrap() + sent;
                costs[next] = Some(costs[next].map_or(cost, |known| best(known, cost)));
            }
        }
    }
    costs.into_iter().flatten().collect()
}
