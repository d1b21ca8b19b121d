//! A run, as the choices that made it.

use election_core::Step;

/// Hears of each step of a run as it begins, and then of that step's coin flips.
pub trait Observer<M> {
    /// A step begins at this `time`. It holds the message that it concerns.
    fn step(&mut self, time: u64, step: Step<M>);

    /// A coin has come up so.
    fn coin(&mut self, outcome: u32);

    /// Roughly how much memory it holds, so that the run can be stopped before there is none left.
    fn bytes(&self) -> u64;
}

/// The steps of a run and the outcomes of its coin flips: enough to [`Replay`](crate::Replay) it.
///
/// A step names its message by an `M`: the message itself, or its place among those that wait at
/// the port, oldest first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Recording<M = usize> {
    /// What happened and when, in order.
    pub steps: Vec<(u64, Step<M>)>,
    /// What each call of [`Context::choose`](election_core::Context::choose) returned, in order.
    pub coins: Vec<u32>,
    /// If the run ends in a state that it has been in, the step from which it can repeat for ever.
    pub repeats_from: Option<usize>,
}

impl<M> Default for Recording<M> {
    fn default() -> Self {
        Self { steps: Vec::new(), coins: Vec::new(), repeats_from: None }
    }
}

impl<M> Observer<M> for Recording<M> {
    fn step(&mut self, time: u64, step: Step<M>) {
        self.steps.push((time, step));
    }

    fn coin(&mut self, outcome: u32) {
        self.coins.push(outcome);
    }

    fn bytes(&self) -> u64 {
        (size_of_val(&*self.steps) + size_of_val(&*self.coins)) as u64
    }
}
