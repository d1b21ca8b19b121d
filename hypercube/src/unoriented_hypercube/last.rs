//! The last stage, which leaves one candidate.
//!
//! A finalist's wave covers a ball, and also comes within that ball's radius of every node, so any
//! two waves meet. A node has one owner, and drops the waves of smaller ids. For a larger id it
//! sends its owner a `Kill`, puts off all waves until the reply, and then changes hands. A finalist
//! that replies can no longer win, and a leader never replies. One whose wave is acknowledged first
//! leads.

use core::mem;

use election_core::prelude::*;

use super::route::{Route, Trip};
use super::wave::{Mark, Pending, Probe};
use super::{Candidacy, Me, plan};

/// The messages of the last stage.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Message)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Signal<I> {
    /// A finalist's wave.
    Claim(Probe<I>),
    /// The acknowledgement of a claim by this finalist.
    Grant(I),
    /// A larger id wants one of the addressee's nodes.
    Kill(Trip),
    /// The reply, and its route from the receiver.
    Killed(Route),
}

/// One node's part in the last stage.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Last<I> {
    Unowned,
    /// `pending` counts the grants that the node waits for. A finalist without it cannot win.
    Owned {
        mark: Mark<I>,
        pending: Option<Pending>,
    },
    /// Waiting for the old owner's reply. The `heir` is the next owner. If the node itself reaches
    /// the last stage meanwhile, it `stands` once the heir has taken over.
    Ousting {
        heir: Claimant<I>,
        stands: bool,
    },
}

/// Who wants the node.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Claimant<I> {
    Itself,
    Visitor(Port, Probe<I>),
}

impl<I: Id> Last<I> {
    pub(super) fn new() -> Self {
        Self::Unowned
    }

    pub(super) fn is_ousting(&self) -> bool {
        matches!(self, Self::Ousting { .. })
    }

    pub(super) fn accepts(&self, signal: &Signal<I>) -> bool {
        !(self.is_ousting() && matches!(signal, Signal::Claim(_)))
    }

    /// Makes this node a finalist.
    pub(super) fn stand(&mut self, me: &Me<I>, cx: &mut impl Context<Signal<I>>) -> Candidacy {
        if let Self::Ousting { stands, .. } = self {
            *stands = true;
            return Candidacy::NotYet;
        }
        self.claim(me, Claimant::Itself, cx)
    }

    pub(super) fn receive(
        &mut self,
        me: &Me<I>,
        port: Port,
        signal: Signal<I>,
        cx: &mut impl Context<Signal<I>>,
    ) -> Candidacy {
        match signal {
            Signal::Claim(probe) => return self.claim(me, Claimant::Visitor(port, probe), cx),
            Signal::Grant(owner) => return self.collect(&owner, cx),
            // A `Kill` follows its route, and the finalist at the end gives up and replies.
            Signal::Kill(mut trip) => {
                trip.back.came_by(port);
                match trip.ahead.next_hop() {
                    Some(next) => cx.send(next, Signal::Kill(trip)),
                    None => self.give_up(me, trip.back, cx),
                }
            }
            // The reply goes back to the disputed node, which then changes owner.
            Signal::Killed(mut route) => match route.next_hop() {
                Some(next) => cx.send(next, Signal::Killed(route)),
                None => return self.change_hands(me, cx),
            },
        }
        Candidacy::NotYet
    }

    fn claim(
        &mut self,
        me: &Me<I>,
        claimant: Claimant<I>,
        cx: &mut impl Context<Signal<I>>,
    ) -> Candidacy {
        let id = match &claimant {
            Claimant::Itself => &me.id,
            Claimant::Visitor(_, probe) => &probe.owner,
        };
        match self {
            // The wave of a smaller id is dropped.
            Self::Owned { mark, .. } if mark.owner > *id => return Candidacy::NotYet,
            // A larger id gets the node, but only after the old owner has given up.
            Self::Owned { mark, .. } if mark.owner < *id => match mark.home.next_hop() {
                Some(port) => {
                    cx.send(port, Signal::Kill(Trip::along(mem::take(&mut mark.home))));
                    *self = Self::Ousting { heir: claimant, stands: false };
                    return Candidacy::NotYet;
                }
                None => *self = Self::Unowned, // it was its own owner, and needs no `Kill`
            },
            Self::Owned { .. } | Self::Unowned => {} // nobody stands in the way
            Self::Ousting { .. } => unreachable!("claims wait for the reply"),
        }
        self.admit(me, claimant, cx)
    }

    /// Starts or passes on the wave of a claimant that owns the node, or is free to.
    fn admit(
        &mut self,
        me: &Me<I>,
        claimant: Claimant<I>,
        cx: &mut impl Context<Signal<I>>,
    ) -> Candidacy {
        let send = |port, probe| cx.send(port, Signal::Claim(probe));
        let (mark, pending) = match claimant {
            Claimant::Itself => {
                let mark = Mark::at_home(&me.id);
                let pending = mark.launch(plan::last_region(me.dimensions), me.ports(), send);
                (mark, pending)
            }
            Claimant::Visitor(port, probe) => {
                let hop = probe.hop;
                let mut mark = match mem::replace(self, Self::Unowned) {
                    Self::Owned { mark, .. } => mark,
                    Self::Unowned | Self::Ousting { .. } => Mark::left_by(probe, port),
                };
                let pending = mark.pass_on(port, hop, me.dimensions, send);
                (mark, pending)
            }
        };
        *self = Self::Owned { mark, pending: Some(pending) };
        self.settle(cx)
    }

    /// Counts a grant, unless its finalist has lost this node or been killed.
    fn collect(&mut self, owner: &I, cx: &mut impl Context<Signal<I>>) -> Candidacy {
        if let Self::Owned { mark, pending: Some(pending) } = self
            && mark.owner == *owner
        {
            pending.awaited -= 1;
        }
        self.settle(cx)
    }

    /// Acknowledges the owner's wave, if nothing more is awaited.
    fn settle(&mut self, cx: &mut impl Context<Signal<I>>) -> Candidacy {
        if let Self::Owned { mark, pending } = self
            && let Some(Pending { parent, .. }) = pending.take_if(|pending| pending.awaited == 0)
        {
            let Some(parent) = parent else { return Candidacy::Passed };
            cx.send(parent, Signal::Grant(mark.owner.clone()));
        }
        Candidacy::NotYet
    }

    fn give_up(&mut self, me: &Me<I>, mut back: Route, cx: &mut impl Context<Signal<I>>) {
        if let Self::Owned { mark, pending } = self
            && mark.owner == me.id
        {
            *pending = None;
        }
        let port = back.next_hop().expect("a `Kill` comes from another node");
        cx.send(port, Signal::Killed(back));
    }

    fn change_hands(&mut self, me: &Me<I>, cx: &mut impl Context<Signal<I>>) -> Candidacy {
        let Self::Ousting { heir, stands } = mem::replace(self, Self::Unowned) else {
            unreachable!("a reply follows a `Kill`")
        };
        let candidacy = self.admit(me, heir, cx);
        if stands { self.stand(me, cx) } else { candidacy }
    }
}
