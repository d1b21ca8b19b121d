//! A run, as the choices that made it.

use election_core::Port;

/// The steps of a run and the outcomes of its coin flips: enough to [`Replay`](crate::Replay) it.
///
/// A step names its message by an `M`: the message itself, or its place among those that wait at
/// the port, oldest first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Recording<M> {
    /// What happened, in order.
    pub steps: Vec<Step<M>>,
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

/// One step of one node.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step<M> {
    /// When, in ticks.
    pub time: u64,
    /// Which node.
    pub node: usize,
    /// What it does.
    pub action: Action<M>,
}

/// What a node does in a step.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Action<M> {
    /// It wakes by itself.
    Wake,
    /// It is offered a message that waits at this port. If it refuses, the message goes on waiting.
    Offer(Port, M),
}
