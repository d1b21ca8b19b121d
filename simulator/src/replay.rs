//! Running a recorded schedule again, one step at a time.

use std::num::NonZeroU32;

use election_core::{Disabled, Election, End, Failure, Report, State, Step, System, Verdict};

use crate::{Event, Observer, Recording};

/// A recorded step that the protocol cannot take.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("step {} cannot be taken: {reason}", step + 1)]
pub struct Mismatch {
    /// Which step, counted from 0.
    pub step: usize,
    /// What stands in its way.
    pub reason: Disabled,
}

/// A [`System`] that takes the steps of a recorded run, and tells what each did.
pub struct Replay<'e, 'a, E: State> {
    system: System<'e, 'a, E>,
    time: u64,
    steps: usize,
    /// The state from which the run is said to repeat.
    loop_start: Option<System<'e, 'a, E>>,
}

/// Whoever is shown the events of a replay.
type Watch<'w, E> = &'w mut dyn FnMut(Event<'_, E>);

impl<'e, 'a, E: State> Replay<'e, 'a, E> {
    /// An election in which everyone sleeps.
    pub fn new(election: &'e Election<'a, E>) -> Self {
        Self { system: System::new(election), time: 0, steps: 0, loop_start: None }
    }

    /// Takes the steps of a `recording` that holds its messages, and shows each to `watch`.
    pub fn play(
        &mut self,
        recording: &Recording<E::Message>,
        mut watch: impl FnMut(Event<'_, E>),
    ) -> Result<(), Mismatch> {
        self.play_by(recording, Self::place, &mut watch)
    }

    /// The same for a `recording` that names its messages by place.
    pub fn play_places(
        &mut self,
        recording: &Recording,
        mut watch: impl FnMut(Event<'_, E>),
    ) -> Result<(), Mismatch> {
        self.play_by(recording, |_, step| *step, &mut watch)
    }

    /// An observer that replays a run while that is being made, so that no step need be kept.
    pub fn follow<'w>(self, watch: Watch<'w, E>) -> Follower<'e, 'a, 'w, E> {
        Follower {
            replay: self,
            watch,
            begun: None,
            coins: Vec::new(),
            all_coins: 0,
            status: Ok(()),
        }
    }

    /// The state that the steps so far have led to.
    pub fn system(&self) -> &System<'e, 'a, E> {
        &self.system
    }

    /// The verdict on that state. Incomplete if traffic has not stopped and all is well so far.
    pub fn report(&self) -> Report<E::Id> {
        let report = self.system.report(self.time);
        let has_looped = self.loop_start.as_ref().is_some_and(|start| start.is_like(&self.system));
        match has_looped && self.system.tally().failure.is_none() {
            true => Report { verdict: Verdict::Failed(Failure::Livelock), leader: None, ..report },
            false => report,
        }
    }

    /// `step`, with its message named by the place of the oldest that equals it.
    fn place(&self, &Step { node, ref action }: &Step<E::Message>) -> Step {
        let place =
            |port, wanted: &_| self.system.queue(End { node, port }).position(|it| it.1 == wanted);
        Step {
            node,
            action: action.rename(|port, wanted| place(port, wanted).unwrap_or(usize::MAX)),
        }
    }

    fn play_by<M>(
        &mut self,
        Recording { steps, coins, repeats_from }: &Recording<M>,
        place: fn(&Self, &Step<M>) -> Step,
        watch: Watch<'_, E>,
    ) -> Result<(), Mismatch> {
        let mut coins = &coins[..];
        for (index, (time, step)) in steps.iter().enumerate() {
            let opens_loop = *repeats_from == Some(index);
            if opens_loop {
                self.loop_start = Some(self.system.clone());
            }
            let watch = &mut |event: Event<'_, E>| watch(Event { opens_loop, ..event });
            // Only the last step is held to the node's phase. Doing so at every step would take
            // quadratic time at a node with many links.
            self.take(*time, place(self, step), &mut coins, index + 1 == steps.len(), watch)?;
        }
        Ok(())
    }

    /// Takes one step, and the `coins` that it needs.
    fn take(
        &mut self,
        time: u64,
        step: Step,
        coins: &mut &[u32],
        is_strict: bool,
        watch: Watch<'_, E>,
    ) -> Result<(), Mismatch> {
        let (mismatch, mut coins_fit) = (|reason| Mismatch { step: self.steps, reason }, true);
        let choose = &mut |bound: NonZeroU32| {
            coins.split_off_first().copied().filter(|&coin| coin < bound.get()).unwrap_or_else(
                || {
                    // A handler may flip until it gets heads, so a made-up outcome could loop for ever.
                    coins_fit = false;
                    std::panic::resume_unwind(Box::new(()))
                },
            )
        };
        let apply = if is_strict { System::apply_strictly } else { System::apply };
        let transition = &apply(&mut self.system, step, choose).map_err(mismatch)?;
        coins_fit.then_some(()).ok_or(mismatch(Disabled("the recorded coin flips do not fit")))?;
        (self.time, self.steps) = (time, self.steps + 1);
        watch(Event { time, opens_loop: false, transition, system: &self.system });
        Ok(())
    }
}

/// A [`Replay`] that keeps one step behind a run.
pub struct Follower<'e, 'a, 'w, E: State> {
    replay: Replay<'e, 'a, E>,
    watch: Watch<'w, E>,
    /// The step that the run is taking, and its coins so far.
    begun: Option<(u64, Step<E::Message>)>,
    coins: Vec<u32>,
    all_coins: u64,
    status: Result<(), Mismatch>,
}

impl<E: State> Follower<'_, '_, '_, E> {
    /// Takes the last step, and says whether all could be taken.
    pub fn finish(mut self) -> Result<(), Mismatch> {
        self.catch_up();
        self.status
    }

    fn catch_up(&mut self) {
        if let Some((time, step)) = self.begun.take().filter(|_| self.status.is_ok()) {
            let step = self.replay.place(&step);
            self.status = self.replay.take(time, step, &mut &self.coins[..], false, self.watch);
        }
        self.coins.clear();
    }
}

impl<E: State> Observer<E::Message> for Follower<'_, '_, '_, E> {
    fn step(&mut self, time: u64, step: Step<E::Message>) {
        self.catch_up();
        self.begun = Some((time, step));
    }

    fn coin(&mut self, outcome: u32) {
        self.coins.push(outcome);
        self.all_coins += 1;
    }

    /// The messages in flight, each with its key in a tree, and the coins that a watcher may keep.
    fn bytes(&self) -> u64 {
        let system = self.replay.system();
        system.in_flight().len() as u64 * (system.election().footprint().message + 64)
            + 4 * self.all_coins
    }
}
