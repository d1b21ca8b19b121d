//! What can happen next in an election.

use crate::Port;

/// One step of one node. It names a message by an `M`: usually its place among those that wait at
/// the port, from 0 for the oldest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Step<M = usize> {
    /// The node.
    pub node: usize,
    /// What happens there.
    pub action: Action<M>,
}

/// What happens at a node in a [`Step`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Action<M = usize> {
    /// It wakes by itself.
    Wake,
    /// It is offered a message that waits at this port. If it defers it, the message goes on waiting.
    Offer(Port, M),
    /// A message that waits at this port vanishes.
    Lose(Port, M),
    /// A message that waits at this port gains a copy, behind all the others.
    Duplicate(Port, M),
    /// It stops for good.
    Crash,
}

/// One thing that goes wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// A message vanishes.
    Lost,
    /// A message is sent once more.
    Duplicated,
    /// A node stops for good.
    Crashed,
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

    /// The same action, with its message named another way.
    pub fn rename<N>(&self, name: impl FnOnce(Port, &M) -> N) -> Action<N> {
        match self {
            Self::Wake => Action::Wake,
            Self::Offer(port, old) => Action::Offer(*port, name(*port, old)),
            Self::Lose(port, old) => Action::Lose(*port, name(*port, old)),
            Self::Duplicate(port, old) => Action::Duplicate(*port, name(*port, old)),
            Self::Crash => Action::Crash,
        }
    }
}
