//! A run, as the choices that made it.

use election_core::Port;

use crate::Fault;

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
    /// A message that waits at this port vanishes.
    Lose(Port, M),
    /// A message that waits at this port gains a copy, behind all the others.
    Duplicate(Port, M),
    /// It stops for good.
    Crash,
}

impl<M> Action<M> {
    /// The message that it concerns, and its port.
    pub fn message(&self) -> Option<(Port, &M)> {
        match self {
            Self::Offer(port, name) | Self::Lose(port, name) | Self::Duplicate(port, name) => {
                Some((*port, name))
            }
            Self::Wake | Self::Crash => None,
        }
    }

    /// The fault that it is.
    pub fn fault(&self) -> Option<Fault> {
        match self {
            Self::Lose(..) => Some(Fault::Lost),
            Self::Duplicate(..) => Some(Fault::Duplicated),
            Self::Crash => Some(Fault::Crashed),
            Self::Wake | Self::Offer(..) => None,
        }
    }

    /// The action with this `fault` and `message`. A loss or a duplication must have a message.
    pub(crate) fn of(fault: Option<Fault>, message: Option<(Port, M)>) -> Self {
        match (fault, message) {
            (None, None) => Self::Wake,
            (None, Some((port, name))) => Self::Offer(port, name),
            (Some(Fault::Lost), Some((port, name))) => Self::Lose(port, name),
            (Some(Fault::Duplicated), Some((port, name))) => Self::Duplicate(port, name),
            (Some(Fault::Crashed), _) | (Some(_), None) => Self::Crash,
        }
    }

    /// The same action, with its message named another way.
    pub(crate) fn rename<'m, N>(&'m self, name: impl FnOnce(Port, &'m M) -> N) -> Action<N> {
        Action::of(self.fault(), self.message().map(|(port, old)| (port, name(port, old))))
    }
}
