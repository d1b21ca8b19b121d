//! Finding directions from the ids within two hops.

use core::num::NonZeroU32;

use election_core::prelude::*;

use super::Signal;
use crate::grid::{meet, spread};
use crate::mark_boundary::{self, turned};

/// The ids that have come by one port.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct View<I> {
    /// The neighbour's.
    near: Option<I>,
    /// Those of its three other neighbours, sorted, so that the order of arrival leaves no trace.
    far: [Option<I>; 3],
}

/// The ids within two hops, as they come in.
///
/// It takes the neighbours' own ids first, and then those that they pass on, port by port. Any
/// order would be correct, but a node would have millions of states, and no torus could be checked.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Neighbourhood<I> {
    /// By port.
    views: [View<I>; 4],
    /// How many ids have come: 4 near ones, then 3 far ones for each port.
    heard: u8,
}

impl<I: Id> Neighbourhood<I> {
    pub(super) fn new() -> Self {
        let views = core::array::from_fn(|_| View { near: None, far: [None, None, None] });
        Self { views, heard: 0 }
    }

    /// Notes a neighbour's id. With the last, it tells each neighbour of the other three.
    pub(super) fn note_near(&mut self, port: Port, id: I, cx: &mut impl Context<Signal<I>>) {
        self.views[port.index()].near = Some(id);
        self.heard += 1;
        if self.heard == 4 {
            for (port, id) in Port::all(4).zip(self.views.iter().flat_map(|view| &view.near)) {
                spread(Signal::Far(id.clone()), 4, &[port], cx);
            }
        }
    }

    /// The port whose far ids it wants now.
    pub(super) fn reading(&self) -> Option<Port> {
        Some(Port(u32::from(self.heard.checked_sub(4)?) / 3))
    }

    pub(super) fn note_far(&mut self, port: Port, id: I) {
        let far = &mut self.views[port.index()].far;
        far[0] = Some(id);
        far.sort_unstable();
        self.heard += 1;
    }

    pub(super) fn is_complete(&self) -> bool {
        self.heard == 16
    }

    pub(super) fn ids(&self) -> impl Iterator<Item = &I> {
        self.views.iter().flat_map(|view| view.far.iter().chain([&view.near]).flatten())
    }

    /// Perpendicular ports both lead to the node on the diagonal. Opposite ones lead to a common
    /// node only round a side of 4, so two ports with no common node are opposite. Only a 4 x 4
    /// torus has no such pair.
    pub(super) fn compass(&self) -> Option<Compass<I>> {
        const PAIRINGS: [[u32; 4]; 3] = [[0, 2, 1, 3], [0, 1, 2, 3], [0, 1, 3, 2]];
        let apart =
            |p: Port, q: Port| !meet(&self.views[p.index()].far, &self.views[q.index()].far);
        let ports = PAIRINGS
            .map(|pairing| pairing.map(Port))
            .into_iter()
            .find(|&[north, east, south, west]| apart(north, south) || apart(east, west))?;
        Some(Compass { ports, views: ports.map(|port| self.views[port.index()].clone()) })
    }
}

/// A node's own names for its ports. *Directions* are numbered like the ports of an oriented torus:
/// opposite ones are two apart, but neighbours need agree neither on North nor on clockwise.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Compass<I> {
    /// By direction.
    ports: [Port; 4],
    views: [View<I>; 4],
}

impl<I: Id> Compass<I> {
    /// Finds the direction of `port`, and from a message's `handrail` the way that it turns.
    pub(super) fn guide<'a, C>(
        &'a self,
        port: Port,
        handrail: Option<I>,
        outer: &'a mut C,
    ) -> Guide<'a, I, C> {
        let direction =
            self.ports.iter().position(|&known| known == port).expect("one of four ports");
        let back = Port(direction as u32);
        // The handrail is the sender's neighbour on the turning side, and so lies on a diagonal.
        let leftwards = self.views[turned(back, 1).index()].far.contains(&handrail);
        Guide { compass: self, back, turn: turned(back, if leftwards { 1 } else { 3 }), outer }
    }
}

/// MarkBoundary's context for one event. It maps directions to ports, and adds handrails.
pub(super) struct Guide<'a, I, C> {
    compass: &'a Compass<I>,
    /// The direction that the message came from.
    pub(super) back: Port,
    /// The direction in which it would turn.
    pub(super) turn: Port,
    outer: &'a mut C,
}

impl<I: Id, C: Context<Signal<I>>> Context<mark_boundary::Signal<I>> for Guide<'_, I, C> {
    fn send(&mut self, direction: Port, signal: mark_boundary::Signal<I>) {
        // Going straight, the turning side stays. After a turn, it is the side that the marking
        // came from. Both are perpendicular to `direction`, which is all that a new marking needs.
        let side = if direction.0 % 2 == self.back.0 % 2 { self.turn } else { self.back };
        let is_mark = matches!(signal, mark_boundary::Signal::Mark(_));
        let handrail = self.compass.views[side.index()].near.as_ref().filter(|_| is_mark).cloned();
        self.outer
            .send(self.compass.ports[direction.index()], Signal::Marking { signal, handrail });
    }

    fn choose(&mut self, bound: NonZeroU32) -> u32 {
        self.outer.choose(bound)
    }
}
