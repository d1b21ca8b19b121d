//! Waves, which cover a subcube and its neighbours, and a ball besides.
//!
//! The origin sends hop 1, and flags it *inner* on the ports that span the subcube. A node that
//! holds h copies of hop h sends hop h + 1 on its other ports: flagged if all its copies were, and
//! else only if h is less than the ball's radius.
//!
//! Where a wave is acknowledged, the copy that a node passes on is answered once all that the node
//! sent has been, and any other copy at once.

use core::fmt;

use election_core::prelude::*;

use super::route::Route;

/// The region that a wave covers.
#[derive(Clone, Copy)]
pub(super) struct Region {
    /// How many of the origin's ports it leaves by.
    pub(super) ports: u8,
    /// How many of them span the subcube.
    pub(super) inner: u8,
    /// The radius of the ball.
    pub(super) radius: u8,
}

impl Region {
    /// What the origin sends, if it takes its `ports` in this order.
    fn first_hops(self, ports: impl Iterator<Item = Port>) -> impl Iterator<Item = (Port, Hop)> {
        let hop = move |taken| Hop { number: 1, inner: taken < self.inner, radius: self.radius };
        ports.zip((0..self.ports).map(hop))
    }
}

/// How far a wave has come.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Field)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Hop {
    /// The receiver's distance from the origin.
    pub number: u8,
    /// Whether the sender is in the subcube. On hop 1, whether the receiver is.
    pub inner: bool,
    /// The radius of the ball.
    pub radius: u8,
}

/// The radius is left out of a run's steps, as the kind of wave and the cube fix it.
impl fmt::Debug for Hop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", if self.inner { "inner" } else { "outer" }, self.number)
    }
}

/// The copies of one wave that a node has had.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Copies {
    /// One bit for each port that brought one.
    ports: u32,
    any_outer: bool,
}

impl Copies {
    /// Counts a copy that came by `port`, and gives what the node is to send.
    pub(super) fn add(
        &mut self,
        port: Port,
        hop: Hop,
        dimensions: u8,
    ) -> impl Iterator<Item = (Port, Hop)> + use<> {
        *self = Self { ports: self.ports | 1 << port.0, any_outer: self.any_outer || !hop.inner };
        let Self { ports: inwards, any_outer } = *self;
        let complete = inwards.count_ones() == u32::from(hop.number);
        let goes_on = complete && (!any_outer || hop.number < hop.radius);
        let next = Hop { number: hop.number + 1, inner: !any_outer, ..hop };
        Port::all(if goes_on { dimensions.into() } else { 0 })
            .filter(move |port| inwards >> port.0 & 1 == 0)
            .map(move |port| (port, next))
    }
}

/// A copy of a candidate's wave.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Field)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Probe<I> {
    /// The candidate.
    pub owner: I,
    /// How far it has come.
    pub hop: Hop,
    /// From the sender to the candidate.
    pub home: Route,
}

/// What a candidate's wave leaves at a node.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Mark<I> {
    pub(super) owner: I,
    pub(super) home: Route,
    copies: Copies,
}

impl<I: Id> Mark<I> {
    /// A candidate's mark on its own node.
    pub(super) fn at_home(owner: &I) -> Self {
        Self { owner: owner.clone(), home: Route::default(), copies: Copies::default() }
    }

    /// The mark of a `probe` that came by `port`. That copy has yet to be counted.
    pub(super) fn left_by(Probe { owner, mut home, .. }: Probe<I>, port: Port) -> Self {
        home.came_by(port);
        Self { owner, home, copies: Copies::default() }
    }

    /// Starts the owner's wave, which takes the `ports` that it needs in this order.
    pub(super) fn launch(
        &self,
        region: Region,
        ports: impl Iterator<Item = Port>,
        send: impl FnMut(Port, Probe<I>),
    ) -> Pending {
        Pending { parent: None, awaited: self.send(region.first_hops(ports), send) }
    }

    /// Counts a copy of the owner's wave, and passes the wave on if that is due.
    pub(super) fn pass_on(
        &mut self,
        port: Port,
        hop: Hop,
        dimensions: u8,
        send: impl FnMut(Port, Probe<I>),
    ) -> Pending {
        let hops = self.copies.add(port, hop, dimensions);
        Pending { parent: Some(port), awaited: self.send(hops, send) }
    }

    fn send(
        &self,
        hops: impl Iterator<Item = (Port, Hop)>,
        mut send: impl FnMut(Port, Probe<I>),
    ) -> u8 {
        hops.fold(0, |sent, (port, hop)| {
            send(port, Probe { owner: self.owner.clone(), hop, home: self.home.clone() });
            sent + 1
        })
    }
}

/// An acknowledgement that a node owes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Pending {
    /// Where it is owed. The origin owes it to itself.
    pub(super) parent: Option<Port>,
    /// How many must come first.
    pub(super) awaited: u8,
}
