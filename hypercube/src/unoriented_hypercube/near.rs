//! The near stages, which leave few candidates.
//!
//! A candidate's wave marks its region, and stops at another's mark of this stage or a later one.
//! The acknowledgements bring back the gravest such *hit*.
//!
//! 1. With no hit, the candidate advances. If it hit a rival of its own stage, it sends that a
//!    `Duel`.
//! 2. A candidate is *busy* during its wave, and while a larger id owes it an answer. Duels of its
//!    stage wait meanwhile. As it waits only for larger ids, there is no deadlock.
//! 3. A candidate that is still in the stage of a `Duel` accepts one from a smaller id, and
//!    advances. To a larger id it sends a `Duel` back. Any other node refuses a smaller id, and
//!    ignores a larger.
//! 4. A candidate whose `Duel` is accepted is *spent*, and out.
//!
//! Whoever advances has thus either had a region to itself, or spent a rival.

use alloc::vec::Vec;

use election_core::prelude::*;

use super::route::{Route, Trip};
use super::wave::{Mark, Pending, Probe};
use super::{Candidacy, Me, plan};

/// The messages of the near stages, which count from 1.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Message)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Signal<I> {
    /// A candidate's wave.
    Probe {
        /// The candidate's stage.
        stage: u8,
        /// This copy.
        probe: Probe<I>,
    },
    /// The acknowledgement of a probe.
    Echo {
        /// The probe's stage.
        stage: u8,
        /// The gravest hit from the sender on.
        hit: Hit<I>,
    },
    /// A challenge to a rival.
    Duel {
        /// The stage in which they met.
        stage: u8,
        /// The challenger.
        id: I,
        /// The way to the rival, and back.
        trip: Trip,
    },
    /// The answer to a challenger with a smaller id.
    Answer {
        /// Whether the rival advances at the challenger's expense.
        accepted: bool,
        /// From the receiver to the challenger.
        route: Route,
    },
}

/// What a wave ran into, from the least grave to the gravest.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Field)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Hit<I> {
    /// Nothing.
    Clear,
    /// The mark of this candidate of the same stage, and the route to it from the sender.
    Rival(I, Route),
    /// The mark of a later stage.
    Later,
}

/// One node's part in the near stages.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Near<I> {
    standing: Standing,
    /// The mark of the first wave of the latest stage to come here. Marks of earlier stages are
    /// forgotten, as this one stops every wave that they would.
    mark: Option<(u8, Mark<I>)>,
    /// The waves that it has passed on and not yet acknowledged, by rising stage.
    relays: Vec<Relay<I>>,
}

/// The node as a candidate, and its stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Standing {
    Busy(u8),
    /// Only a duel can take it further.
    Idle(u8),
    /// It never stood, is spent, or has passed every near stage.
    Out,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Relay<I> {
    stage: u8,
    pending: Pending,
    hit: Hit<I>,
}

impl<I: Id> Near<I> {
    pub(super) fn new() -> Self {
        Self { standing: Standing::Out, mark: None, relays: Vec::new() }
    }

    /// The stage whose duels have to wait.
    pub(super) fn busy_in(&self) -> Option<u8> {
        match self.standing {
            Standing::Busy(stage) => Some(stage),
            Standing::Idle(_) | Standing::Out => None,
        }
    }

    /// Rule 2: a duel waits while the node that it is meant for is busy in that stage.
    pub(super) fn accepts(&self, signal: &Signal<I>) -> bool {
        !matches!(signal, Signal::Duel { stage, trip, .. }
            if trip.ahead.ends_here() && self.busy_in() == Some(*stage))
    }

    /// Takes this node's candidacy into `stage`, if there is such a near stage.
    ///
    /// The wave takes the ports from `first` on, which is the one that brought the last stage to
    /// its end. Any port would be correct. But if it were always port 0, with ports numbered by
    /// dimension, regions would lie parallel and seldom meet, and a run would cost 50% more.
    pub(super) fn enter(
        &mut self,
        me: &Me<I>,
        stage: u8,
        first: Port,
        cx: &mut impl Context<Signal<I>>,
    ) -> Candidacy {
        let Some(region) = plan::near_regions(me.dimensions).nth(usize::from(stage) - 1) else {
            self.standing = Standing::Out;
            return Candidacy::Passed;
        };
        self.standing = Standing::Busy(stage);
        let hit = self.hit(stage, &me.id);
        if hit != Hit::Clear {
            return self.acknowledge(me, stage, None, hit, cx);
        }
        let (_, mark) = self.mark.insert((stage, Mark::at_home(&me.id)));
        let ports = me.ports().cycle().skip(first.index());
        let pending =
            mark.launch(region, ports, |to, probe| cx.send(to, Signal::Probe { stage, probe }));
        self.relays.push(Relay { stage, pending, hit });
        Candidacy::NotYet
    }

    pub(super) fn receive(
        &mut self,
        me: &Me<I>,
        port: Port,
        signal: Signal<I>,
        cx: &mut impl Context<Signal<I>>,
    ) -> Candidacy {
        match signal {
            Signal::Probe { stage, probe } => self.visit(me, port, stage, probe, cx),
            // Rule 1: the last echo of its own wave tells a candidate what the wave hit.
            Signal::Echo { stage, hit } => {
                if self.collect(me, port, stage, hit, cx) == Candidacy::Passed {
                    return self.enter(me, stage + 1, port, cx);
                }
            }
            // Rule 3: a duel follows its route, and the node at the end answers it.
            Signal::Duel { stage, id, mut trip } => {
                trip.back.came_by(port);
                if let Some(next) = trip.ahead.next_hop() {
                    cx.send(next, Signal::Duel { stage, id, trip });
                } else if self.duel(me, stage, &id, trip.back, cx) == Candidacy::Passed {
                    return self.enter(me, stage + 1, port, cx);
                }
            }
            // Rule 4: a challenger whose duel is accepted is out.
            Signal::Answer { accepted, route } if route.ends_here() => {
                let stage = self.busy_in().expect("a challenger waits for its answer");
                self.standing = if accepted { Standing::Out } else { Standing::Idle(stage) };
            }
            Signal::Answer { accepted, route } => answer(accepted, route, cx),
        }
        Candidacy::NotYet
    }

    /// What the wave of `owner` runs into at this node.
    fn hit(&self, stage: u8, owner: &I) -> Hit<I> {
        match &self.mark {
            Some((marked, _)) if *marked > stage => Hit::Later,
            Some((marked, mark)) if *marked == stage && mark.owner != *owner => {
                Hit::Rival(mark.owner.clone(), mark.home.clone())
            }
            Some(_) | None => Hit::Clear,
        }
    }

    /// Marks this node and passes the wave on, unless it hits a mark. Echoes if nothing was sent.
    fn visit(
        &mut self,
        me: &Me<I>,
        port: Port,
        stage: u8,
        probe: Probe<I>,
        cx: &mut impl Context<Signal<I>>,
    ) {
        let (hit, hop) = (self.hit(stage, &probe.owner), probe.hop);
        if hit == Hit::Clear {
            self.mark.take_if(|(marked, _)| *marked < stage);
            let (_, mark) = self.mark.get_or_insert_with(|| (stage, Mark::left_by(probe, port)));
            let send = |to, probe| cx.send(to, Signal::Probe { stage, probe });
            let pending = mark.pass_on(port, hop, me.dimensions, send);
            if pending.awaited > 0 {
                return self.relays.push(Relay { stage, pending, hit });
            }
        }
        cx.send(port, Signal::Echo { stage, hit });
    }

    /// Counts an echo and keeps its hit if that is the gravest. The last echo is passed back.
    fn collect(
        &mut self,
        me: &Me<I>,
        port: Port,
        stage: u8,
        mut hit: Hit<I>,
        cx: &mut impl Context<Signal<I>>,
    ) -> Candidacy {
        if let Hit::Rival(_, route) = &mut hit {
            route.came_by(port);
        }
        let at = self.relays.iter().position(|relay| relay.stage == stage);
        let at = at.expect("an echo answers a probe");
        let relay = &mut self.relays[at];
        relay.pending.awaited -= 1;
        if hit > relay.hit {
            relay.hit = hit;
        }
        if relay.pending.awaited > 0 {
            return Candidacy::NotYet;
        }
        let Relay { pending, hit, .. } = self.relays.remove(at);
        self.acknowledge(me, stage, pending.parent, hit, cx)
    }

    /// Passes a `hit` to the `parent`. At the origin, which has none, this is rule 1.
    fn acknowledge(
        &mut self,
        me: &Me<I>,
        stage: u8,
        parent: Option<Port>,
        hit: Hit<I>,
        cx: &mut impl Context<Signal<I>>,
    ) -> Candidacy {
        match (parent, hit) {
            (Some(parent), hit) => cx.send(parent, Signal::Echo { stage, hit }),
            (None, Hit::Clear) => return Candidacy::Passed,
            (None, Hit::Rival(rival, route)) => self.challenge(me, stage, &rival, route, cx),
            (None, Hit::Later) => self.standing = Standing::Idle(stage),
        }
        Candidacy::NotYet
    }

    fn challenge(
        &mut self,
        me: &Me<I>,
        stage: u8,
        rival: &I,
        mut route: Route,
        cx: &mut impl Context<Signal<I>>,
    ) {
        self.standing = if *rival > me.id { Standing::Busy(stage) } else { Standing::Idle(stage) };
        let port = route.next_hop().expect("a rival is another node");
        cx.send(port, Signal::Duel { stage, id: me.id.clone(), trip: Trip::along(route) });
    }

    /// Rule 3: answers a duel that was meant for this node.
    fn duel(
        &mut self,
        me: &Me<I>,
        stage: u8,
        challenger: &I,
        back: Route,
        cx: &mut impl Context<Signal<I>>,
    ) -> Candidacy {
        let available = self.standing == Standing::Idle(stage);
        if *challenger < me.id {
            answer(available, back, cx);
            if available {
                return Candidacy::Passed;
            }
        } else if available {
            self.challenge(me, stage, challenger, back, cx);
        }
        Candidacy::NotYet
    }
}

fn answer<I>(accepted: bool, mut route: Route, cx: &mut impl Context<Signal<I>>) {
    let port = route.next_hop().expect("the challenger is another node");
    cx.send(port, Signal::Answer { accepted, route });
}
