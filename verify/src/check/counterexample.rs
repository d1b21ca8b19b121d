//! Turns the steps that an engine found into a run that people can follow.

use std::fmt;

use election_core::driver::Input;
use election_core::{Action, AnyElection, AnyMessage, Failure, Id, Step, Verdict};
use election_simulator::{Delays, Error, Initiators, Recording, Replay, Schedule, Simulator};

use super::Witness;
use super::transitions::TransitionTable;

/// A run that breaks a promise. It prints step by step.
#[derive(Clone, Debug)]
pub struct Counterexample {
    /// What goes wrong.
    pub failure: Failure,
    /// The run, for a [`Replay`]. A step's time is the length of the longest chain of messages
    /// that leads to it.
    pub recording: Recording,
    lines: Vec<String>,
}

/// A run, and whether its last step breaks a rule.
type Run = (Recording<AnyMessage>, bool);

impl Witness {
    /// The run up to the first step that breaks a rule.
    pub(super) fn record(&self, table: &TransitionTable<'_>) -> Run {
        let mut run = Recording { repeats_from: self.repeats_from, ..Recording::default() };
        let violation = self.steps.iter().position(|step| step.violates);
        for step in &self.steps[..violation.map_or(self.steps.len(), |place| place + 1)] {
            let transition = &table.transitions[step.transition];
            let node = table.order.node(table.events[transition.event].actor);
            let action = match transition.input {
                Input::Wake => Action::Wake,
                Input::Message(port, it) => Action::Offer(port, table.handlers.message(it).clone()),
            };
            run.steps.push((0, Step { node, action }));
            run.coins.extend(&transition.coins);
        }
        (run, violation.is_some())
    }
}

impl Counterexample {
    /// One run of an election whose runs all tie.
    pub(super) fn of_a_tie<I: Id + 'static>(
        election: &AnyElection<'_, I>,
        initiators: Option<&[usize]>,
    ) -> Result<Self, Error> {
        let initiators =
            initiators.map_or(Initiators::All, |nodes| Initiators::nodes(nodes.iter().copied()));
        let schedule = Schedule { delays: Delays::Unit, initiators, ..Schedule::default() };
        let mut recording = Recording::default();
        let _ = Simulator::new(election.clone())?.record(&schedule, &mut recording)?;
        Ok(Self::new(election, (recording, false)))
    }

    /// Replays a run on the core's model, which has the last word on what is wrong.
    pub(super) fn new<I: Id + 'static>(election: &AnyElection<'_, I>, run: Run) -> Self {
        let (steps, repeats_from) = (in_order_of_time(election, &run), run.0.repeats_from);
        let replay = |length: usize, lines: &mut Vec<String>| {
            let mut recording = Recording { repeats_from, ..Recording::default() };
            for (time, step, coins) in &steps[..length] {
                recording.steps.push((*time, *step));
                recording.coins.extend(coins);
            }
            let mut replay = Replay::new(election);
            let played = replay.play_places(&recording, |event| lines.push(event.to_string()));
            let failure = match replay.report().verdict {
                Verdict::Failed(failure) if played.is_ok() => failure,
                Verdict::Tied if played.is_ok() => Failure::AlwaysTied,
                _ => Failure::Nondeterministic,
            };
            (failure, recording)
        };
        let mut length = steps.len();
        // Two leaders and a change of role are violations from the step that makes them, so the
        // shortest prefix that shows one can be found by bisection.
        let is_unsafe = |length| {
            let (failure, _) = replay(length, &mut Vec::new());
            matches!(failure, Failure::SeveralLeaders(_) | Failure::DecisionChanged(_))
        };
        if repeats_from.is_none() && is_unsafe(length) {
            length = Vec::from_iter(0..length).partition_point(|&length| !is_unsafe(length));
        }
        let mut lines = Vec::new();
        let (failure, recording) = replay(length, &mut lines);
        Self { failure, recording, lines }
    }
}

/// The steps of a run with their times and coins, each as early as it can be. Each node's steps keep
/// their order, and no message is taken before it is sent, so the run is the same.
fn in_order_of_time<I: Id + 'static>(
    election: &AnyElection<'_, I>,
    (run, ends_in_violation): &Run,
) -> Vec<(u64, Step, Vec<u32>)> {
    let (mut clocks, mut arrivals, mut steps) =
        (vec![0; election.ids().len()], Vec::new(), Vec::new());
    let mut latest = 0;
    // If a step cannot be taken, those before it show no failure, and the protocol is
    // reported as nondeterministic.
    let _ = Replay::new(election).play(run, |event| {
        let arrival = event.arrival.as_ref().map_or(0, |it| arrivals[it.id.0 as usize]);
        // A loop keeps its order, so that it stays in one piece.
        let earliest = if run.repeats_from.is_some() { latest } else { clocks[event.step.node] };
        latest = arrival.max(earliest);
        clocks[event.step.node] = latest;
        arrivals.extend(event.sent.iter().map(|_| latest + 1));
        steps.push((latest, event.step, event.coins.clone()));
    });
    // What is later than the violation did not lead to it.
    steps.retain(|&(time, ..)| !ends_in_violation || time <= latest);
    steps.sort_by_key(|&(time, ..)| time);
    steps
}

impl fmt::Display for Counterexample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}:", self.failure)?;
        self.lines.iter().try_for_each(|line| writeln!(f, "{line}"))
    }
}
