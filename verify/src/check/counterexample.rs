//! From the moves that an engine found to a run that people can follow.

use std::collections::VecDeque;
use std::fmt;

use election_core::{Election, Failure, Protocol, Verdict};
use election_simulator::{Delays, Error, Initiators, Recording, Replay, Schedule, Simulator, Step};
use rustc_hash::FxHashMap;

use super::Witness;
use super::machine::{Letter, Numbered};
use super::reactions::Reactions;

/// A run that breaks a promise. It prints step by step.
#[derive(Clone, Debug)]
pub struct Counterexample<M> {
    /// What goes wrong.
    pub failure: Failure,
    /// The run, for a [`Replay`]. A step's time is the length of the longest chain of messages
    /// that leads to it.
    pub recording: Recording<M>,
    story: Vec<String>,
}

/// A [`Witness`] in order of time, with its messages still numbered.
pub(super) struct Run {
    turns: Vec<Turn>,
    repeats_from: Option<usize>,
}

struct Turn {
    time: u64,
    node: usize,
    input: Option<Letter>,
    coins: Vec<u32>,
}

/// Puts the steps of a witness in order of time. Each node's steps keep their order, and no message
/// is taken before it is sent, so the run is the same.
pub(super) fn arrange(witness: &Witness, reactions: &Reactions<'_>) -> Run {
    let mut arrivals = FxHashMap::<(u32, Letter), VecDeque<u64>>::default();
    let mut clocks = FxHashMap::<u32, u64>::default();
    let (mut turns, mut latest) = (Vec::new(), 0);
    for &(number, crashes) in &witness.steps {
        let reaction = &reactions.all[number as usize];
        let event = &reactions.events[reaction.event as usize];
        let arrival = reaction.input.and_then(|letter| {
            let times = arrivals.get_mut(&(event.actor, letter))?;
            if reaction.consumed { times.pop_front() } else { times.front().copied() }
        });
        // A loop keeps its order, so that it stays in one piece.
        let floor = if witness.repeats_from.is_some() { latest } else { 0 };
        let clock = clocks.entry(event.actor).or_default();
        let time = arrival.unwrap_or(0).max(floor).max(*clock);
        *clock = time;
        latest = latest.max(time);
        turns.push(Turn {
            time,
            node: reactions.order.node(event.actor),
            input: reaction.input,
            coins: reaction.coins.clone(),
        });
        if crashes {
            // The run ends here, and what is later did not lead to it.
            turns.retain(|turn| turn.time <= time);
            break;
        }
        let parcels = event.deliveries.iter().map(|delivery| (delivery.level, delivery.parcel));
        for (level, parcel) in parcels.chain(reaction.echo.map(|parcel| (event.actor, parcel))) {
            for &letter in reactions.mail.get(parcel) {
                arrivals.entry((level, letter)).or_default().push_back(time + 1);
            }
        }
    }
    turns.sort_by_key(|turn| turn.time);
    Run { turns, repeats_from: witness.repeats_from }
}

impl<M: Clone> Counterexample<M> {
    /// One run of an election whose runs all tie.
    pub(super) fn of_a_tie<P: Protocol<Message = M>>(
        election: &Election<'_, P>,
        initiators: Option<&[usize]>,
    ) -> Result<Self, Error> {
        let initiators =
            initiators.map_or(Initiators::All, |nodes| Initiators::nodes(nodes.iter().copied()));
        let schedule = Schedule { delays: Delays::Unit, initiators, ..Schedule::default() };
        let (mut recording, mut story) = (Recording::default(), Vec::new());
        let report = Simulator::new(election.clone())?.record(&schedule, &mut recording)?;
        let played = Replay::new(election).play(&recording, |event| story.push(event.to_string()));
        let is_tied = played.is_ok() && report.verdict == Verdict::Tied;
        let failure = if is_tied { Failure::AlwaysTied } else { Failure::Unrepeatable };
        Ok(Self { failure, recording, story })
    }

    /// Replays a run on the real entities, which has the last word on what is wrong.
    pub(super) fn new<P: Protocol<Message = M>>(
        election: &Election<'_, P>,
        machine: &Numbered<'_, '_, P>,
        Run { turns, repeats_from }: Run,
    ) -> Self {
        let replay = |length: usize, story: &mut Vec<String>| {
            let mut recording = Recording { repeats_from, ..Recording::default() };
            for &Turn { time, node, input, ref coins } in &turns[..length] {
                recording.steps.push(Step { time, node, action: machine.action(input) });
                recording.coins.extend(coins);
            }
            let mut replay = Replay::new(election);
            let played = replay.play(&recording, |event| story.push(event.to_string()));
            let failure = match replay.report().verdict {
                Verdict::Failed(failure) if played.is_ok() => failure,
                _ => Failure::Unrepeatable,
            };
            (failure, recording)
        };
        let mut length = turns.len();
        // Two leaders and a change of role are faults from the step that makes them, and stay so.
        let is_unsafe = |length| {
            matches!(
                replay(length, &mut Vec::new()).0,
                Failure::SeveralLeaders(_) | Failure::Recanted(_)
            )
        };
        if repeats_from.is_none() && is_unsafe(length) {
            length = Vec::from_iter(0..length).partition_point(|&length| !is_unsafe(length));
        }
        let mut story = Vec::new();
        let (failure, recording) = replay(length, &mut story);
        Self { failure, recording, story }
    }
}

impl<M> fmt::Display for Counterexample<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}:", self.failure)?;
        self.story.iter().try_for_each(|line| writeln!(f, "{line}"))
    }
}
