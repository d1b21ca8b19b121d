//! The election on the outer ring.

use election_core::prelude::*;

use super::Signal;
use crate::grid::spread;

/// A stage of the election among the corners. At most two survive the first, so two are enough.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Field)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Stage {
    /// Each corner meets the two next to it.
    First = 1,
    /// The survivors meet each other.
    Second = 2,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Corner<I> {
    stage: Stage,
    defeated: bool,
    /// The first of this stage's two ids.
    first: Option<I>,
}

impl<I: Id> Corner<I> {
    pub(super) fn new() -> Self {
        Self { stage: Stage::First, defeated: false, first: None }
    }

    pub(super) fn stage(&self) -> Stage {
        self.stage
    }

    pub(super) fn stand(&self, id: &I, cx: &mut impl Context<Signal<I>>) {
        spread(Signal::Elect(self.stage, id.clone()), 2, &[], cx);
    }

    /// Handles an id of the current stage, and gives the winner once that is known.
    pub(super) fn receive(
        &mut self,
        id: &I,
        port: Port,
        rival: I,
        cx: &mut impl Context<Signal<I>>,
    ) -> Option<I> {
        if self.defeated {
            cx.send(port.opposite(), Signal::Elect(self.stage, rival.clone()));
        }
        let Some(first) = self.first.take() else {
            self.first = Some(rival);
            return None;
        };
        let least = first.min(rival).min(id.clone());
        if self.stage == Stage::Second {
            return Some(least);
        }
        (self.stage, self.defeated) = (Stage::Second, least != *id);
        if !self.defeated {
            self.stand(id, cx);
        }
        None
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Border {
    /// Which ports are known to lie on the ring.
    on_ring: [bool; 3],
    relayed: u8,
}

impl Border {
    /// A border that may know already which port leads `inward`.
    pub(super) fn new(inward: Option<Port>) -> Self {
        let on_ring = [0, 1, 2].map(|port| inward.is_some_and(|inward| inward != Port(port)));
        Self { on_ring, relayed: 0 }
    }

    /// The port that is not on the ring, once both that are have shown themselves.
    pub(super) fn inward(&self) -> Option<Port> {
        let mut unknown = Port::all(3).filter(|port| !self.on_ring[port.index()]);
        unknown.next().filter(|_| unknown.next().is_none())
    }

    /// The first `Elect` goes out on both other ports. The second must come by the other port on
    /// the ring, because a corner sends again only after it has heard from this side.
    pub(super) fn relay<M: Clone>(&mut self, port: Port, elect: M, cx: &mut impl Context<M>) {
        self.on_ring[port.index()] = true;
        self.relayed += 1;
        spread(elect, 3, &[port, self.inward().unwrap_or(port)], cx);
    }

    /// Each of the two stages sends one id each way.
    pub(super) fn is_done(&self) -> bool {
        self.relayed == 4
    }
}
