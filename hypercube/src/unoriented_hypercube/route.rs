//! Without labels, a message finds its way back by recording the ports that it arrived on.

use alloc::vec::Vec;
use core::fmt;

use election_core::prelude::*;

/// The ports that lead to some node, last hop first.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Field)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Route(#[size(_0.iter().map(Field::field_size).sum())] Vec<u8>);

impl Route {
    /// Makes a route that came by `port` start at this node, rather than at the sender.
    pub(super) fn came_by(&mut self, port: Port) {
        self.0.push(port.0 as u8);
    }

    /// Takes off the next hop. There is none at the end of the route.
    pub(super) fn next_hop(&mut self) -> Option<Port> {
        self.0.pop().map(|port| Port(port.into()))
    }

    pub(super) fn ends_here(&self) -> bool {
        self.0.is_empty()
    }
}

/// The ports, first hop first.
impl fmt::Debug for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.0.iter().rev()).finish()
    }
}

/// The way of a message that expects an answer.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Field)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Trip {
    /// From the receiver to the addressee.
    pub ahead: Route,
    /// From the sender back to the author.
    pub back: Route,
}

impl Trip {
    pub(super) fn along(ahead: Route) -> Self {
        Self { ahead, back: Route::default() }
    }
}
