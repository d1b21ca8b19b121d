//! Running a recorded schedule again, one step at a time.

use std::num::NonZeroU32;

use election_core::driver::Node;
use election_core::{Election, End, Limit, Protocol, Verdict};

use crate::cast::{Cast, Players};
use crate::stage::Stage;
use crate::{Event, Recording, Report, Step};

/// A recorded step that the protocol cannot take.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("step {} cannot be taken: {reason}", step + 1)]
pub struct Mismatch {
    /// Which step, counted from 0.
    pub step: usize,
    /// What stands in its way.
    pub reason: &'static str,
}

/// An election that takes the steps it is given. It is slow and plain, and tells what each did.
pub struct Replay<'e, 'a, P: Protocol> {
    pub(crate) players: Players<'e, 'a, P>,
    pub(crate) stage: Stage,
}

impl<'e, 'a, P: Protocol> Replay<'e, 'a, P> {
    /// An election in which everyone sleeps.
    pub fn new(election: &'e Election<'a, P>) -> Self {
        Self { players: Players::new(election), stage: Stage::default() }
    }

    /// Takes the steps of a `recording` that holds its messages, and shows each to `watch`.
    pub fn play(
        &mut self,
        recording: &Recording<P::Message>,
        mut watch: impl FnMut(Event<'_>),
    ) -> Result<(), Mismatch> {
        let find = |this: &Self, end, wanted: &_| {
            let is_wanted = |number: usize| this.messages()[number] == *wanted;
            this.stage.queue(end).position(is_wanted).unwrap_or(usize::MAX)
        };
        self.play_by(recording, find, &mut watch)
    }

    /// The same for a `recording` that names its messages by place.
    pub fn play_places(
        &mut self,
        recording: &Recording<usize>,
        mut watch: impl FnMut(Event<'_>),
    ) -> Result<(), Mismatch> {
        self.play_by(recording, |_, _, &place| place, &mut watch)
    }

    /// The state of `node`.
    pub fn node(&self, node: usize) -> &Node<P> {
        &self.players.nodes[node]
    }

    /// Every message that has been sent, in order. An [`Event`] names one by its index here.
    pub fn messages(&self) -> &[P::Message] {
        &self.players.messages
    }

    /// Where the steps so far have led. Incomplete if traffic has not stopped and all is well so far.
    pub fn report(&self) -> Report<P::Id> {
        let (Players { election, costs, starters, .. }, stage) = (&self.players, &self.stage);
        let (sent, state) = (costs.total(), |node: usize| self.node(node));
        let has_begun = starters.count > 0 || !stage.damage.is_empty();
        let verdict = if let Some(failure) = &stage.failure {
            Verdict::Failed(failure.clone())
        } else if !has_begun || stage.has_traffic(&self.players) {
            let failure = election.judge_unfinished(&state, sent);
            failure.map_or(Verdict::Incomplete(Limit::Messages(sent)), Verdict::Failed)
        } else {
            election.judge(state, *starters, sent)
        };
        Report::new(election, verdict, costs.clone(), stage.time, *starters, stage.damage.clone())
    }

    fn play_by<T>(
        &mut self,
        recording: &Recording<T>,
        place: fn(&Self, End, &T) -> usize,
        watch: &mut dyn FnMut(Event<'_>),
    ) -> Result<(), Mismatch> {
        let Recording { steps, coins, repeats_from } = recording;
        let mut script = Script { coins, repeats_from: *repeats_from, steps: steps.len(), watch };
        for (index, &Step { time, node, ref action }) in steps.iter().enumerate() {
            let action = action.rename(|port, name| place(self, End { node, port }, name));
            script.follow(
                &mut self.stage,
                &mut self.players,
                index,
                &Step { time, node, action },
            )?;
        }
        self.stage.close_loop(&self.players);
        Ok(())
    }
}

/// What a recording holds besides its steps, and who watches it.
struct Script<'s> {
    /// Those that are still to fall.
    coins: &'s [u32],
    repeats_from: Option<usize>,
    steps: usize,
    watch: &'s mut dyn FnMut(Event<'_>),
}

impl Script<'_> {
    fn follow(
        &mut self,
        stage: &mut Stage,
        cast: &mut dyn Cast,
        index: usize,
        step: &Step<usize>,
    ) -> Result<(), Mismatch> {
        let opens_loop = self.repeats_from == Some(index);
        if opens_loop {
            stage.mark(cast);
        }
        // Asking about every waiting message at every step would make a hub quadratic.
        let take = if index + 1 == self.steps { Stage::take_warily } else { Stage::take };
        let mut flip = |bound: NonZeroU32| {
            self.coins.split_off_first().copied().filter(|&coin| coin < bound.get())
        };
        take(stage, cast, step, &mut flip, &mut |event| (self.watch)(Event { opens_loop, ..event }))
            .map_err(|reason| Mismatch { step: index, reason })
    }
}
