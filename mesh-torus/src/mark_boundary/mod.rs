//! **MarkBoundary**: candidates mark ever larger squares, and those whose squares cross thin out.
//!
//! In stage i a candidate's marking walks North, East, South and West round a square of ⌈1.1795^i⌉
//! nodes a side. It overwrites the marks of larger ids, and is stopped by that of a smaller, whose
//! owner is then told that it was *seen*. A candidate survives if its marking comes home, and has
//! either met no larger id or been seen. The stage in which a marking goes right round the torus in
//! both directions is the last.
//!
//! - **Restrictions.** A torus with compass labels, square or not, of unknown size. Distinct ids.
//!   Links may reorder.
//! - **Winner.** One of the initiators. The schedule decides which, and the smallest id can lose.
//! - **Cost.** The bound adds up, stage by stage, two messages for each hop of each candidate that
//!   can be left. That is at most 56n on a square, where random runs take about 8n. With sides
//!   l ≤ w it is of the order of n + w log(w / l).
//! - **Origin.** Peterson; section 4.2.1 of Santoro's chapter.
//! - **Departures.** Rule V lets a node forward one report, which deadlocks; here it forwards one
//!   for each mark. Reports go backwards along a boundary, as forwards they need FIFO links. A leg
//!   wraps when the square is larger than the torus, not as large, and no further stages are needed
//!   after that. The source has no rules for mixed stages, rectangles or the announcement.
//!
//! ```
//! use election_mesh_torus::{MarkBoundary, simulator::simulate, topologies::Topology};
//!
//! let torus: Topology = "torus:16x16".parse()?;
//! let report = simulate::<MarkBoundary<_>>(&torus, Vec::from_iter(0..256))?;
//! assert!(report.leader.is_some());
//! assert_eq!((report.messages.notification(), report.bound), (255, Some(11_831)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod territory;
mod walk;

use core::cmp::Ordering;

use election_core::prelude::*;

use crate::grid::FAMILY;
pub(crate) use territory::most_messages;
pub use walk::Walk;
use walk::{Lengths, Move};

pub(crate) const NORTH: Port = Port(0);

/// The port that lies `quarters` of a full turn clockwise from `port`.
#[inline]
pub(crate) fn turned(port: Port, quarters: u32) -> Port {
    Port((port.0 + quarters) % 4)
}

/// A node that runs MarkBoundary.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MarkBoundary<I> {
    id: I,
    /// The highest stage met, which is that of the mark.
    top: u8,
    state: State<I>,
}

/// Until a node hears who won, its state is the one mark that it bears.
#[derive(Clone, Debug, PartialEq, Eq, Hash, StateName)]
enum State<I> {
    Unmarked,
    /// It bears its own mark. Once that is gone, neither its marking nor a report can reach it.
    Candidate {
        seen: bool,
    },
    /// A candidate whose marking has come home after meeting a larger id. It waits to be seen.
    Returned(Option<Lengths>),
    /// It lies on another's boundary. `back` leads to the owner, until a report has gone that way.
    Marked {
        owner: I,
        back: Option<Port>,
    },
    Follower(I),
    Leader,
}

/// MarkBoundary's messages.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Message)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Signal<I> {
    /// A marking.
    Mark(Walk<I>),
    /// A marking of this stage was stopped. The report follows whichever marks it finds.
    Seen(u8),
    /// The announcement, which runs along one column and branches into every row.
    Notify {
        /// The leader's id.
        leader: I,
        /// How many nodes the receiver is to tell straight ahead.
        ahead: u32,
        /// How many each of them, and the receiver, is to tell to one side.
        aside: u32,
    },
}

impl<I: Id> MarkBoundary<I> {
    /// A sleeping node whose ports 0 to 3 lead North, East, South and West.
    pub fn new(id: I) -> Self {
        Self { id, top: 0, state: State::Unmarked }
    }

    /// Handles a message. A marking that has to turn here leaves by the port `turn`.
    #[inline]
    pub(crate) fn handle(
        &mut self,
        port: Port,
        turn: Port,
        signal: Signal<I>,
        cx: &mut impl Context<Signal<I>>,
    ) {
        match signal {
            // A later stage has been here, so messages of earlier stages are dropped.
            Signal::Mark(Walk { stage, .. }) | Signal::Seen(stage) if stage < self.top => {}
            Signal::Mark(walk) => self.visit(port, turn, walk, cx),
            Signal::Seen(_) => self.report(cx),
            Signal::Notify { leader, ahead, aside } => {
                notify(&leader, turned(port, 2), ahead, aside, cx);
                (self.top, self.state) = (0, State::Follower(leader));
            }
        }
    }

    #[inline]
    fn visit(
        &mut self,
        port: Port,
        turn: Port,
        mut walk: Walk<I>,
        cx: &mut impl Context<Signal<I>>,
    ) {
        let owner = self.owner().filter(|_| walk.stage == self.top);
        match owner.map(|owner| owner.cmp(&walk.id)) {
            // Rule III.2: the mark of a smaller id stops the marking, and its owner is told.
            Some(Ordering::Less) => return self.report(cx),
            // The marking has been here before. The first way back is kept, or a report could circle.
            Some(Ordering::Equal) => {}
            // Rules III.1 and IV: the marking marks the node, replacing any larger id's mark.
            larger => {
                walk.saw_larger |= larger.is_some();
                self.top = walk.stage;
                self.state = State::Marked { owner: walk.id.clone(), back: Some(port) };
            }
        }
        match walk.advance(&self.id) {
            Move::Ahead => cx.send(turned(port, 2), Signal::Mark(walk)),
            Move::Turn => cx.send(turn, Signal::Mark(walk)),
            // Rule III: a marking that met a larger id is home, but its owner has not been seen yet.
            Move::End(lengths)
                if walk.saw_larger && self.state == (State::Candidate { seen: false }) =>
            {
                self.state = State::Returned(lengths);
            }
            // Rules II and III: the marking is home, and its owner survives the stage.
            Move::End(lengths) => self.survive(lengths, cx),
        }
    }

    fn owner(&self) -> Option<&I> {
        match &self.state {
            State::Candidate { .. } | State::Returned(_) => Some(&self.id),
            State::Marked { owner, .. } => Some(owner),
            State::Unmarked | State::Follower(_) | State::Leader => None,
        }
    }

    /// Tells the owner of the mark that it has stopped a larger id.
    fn report(&mut self, cx: &mut impl Context<Signal<I>>) {
        match &mut self.state {
            State::Candidate { seen } => *seen = true,
            // Rule III: its marking is already home, so this report lets it survive.
            &mut State::Returned(lengths) => self.survive(lengths, cx),
            // Rule V: a node forwards only one report for its mark.
            State::Marked { back, .. } => {
                if let Some(back) = back.take() {
                    cx.send(back, Signal::Seen(self.top));
                }
            }
            State::Unmarked | State::Follower(_) | State::Leader => {
                unreachable!("a report reaches only marked nodes")
            }
        }
    }

    /// Starts the next stage or, if the last one measured the torus, takes the lead.
    fn survive(&mut self, lengths: Option<Lengths>, cx: &mut impl Context<Signal<I>>) {
        if let Some([column, row]) = lengths {
            notify(&self.id, NORTH, column.get() - 1, row.get() - 1, cx);
            self.state = State::Leader;
        } else {
            (self.top, self.state) = (self.top + 1, State::Candidate { seen: false });
            cx.send(NORTH, Signal::Mark(Walk::new(self.top, &self.id)));
        }
    }
}

/// Sends the announcement to so many nodes `ahead` by way of `port`, and so many `aside`.
fn notify<I: Id>(leader: &I, port: Port, ahead: u32, aside: u32, cx: &mut impl Context<Signal<I>>) {
    for (port, nodes, aside) in [(port, ahead, aside), (turned(port, 1), aside, 0)] {
        if let Some(ahead) = nodes.checked_sub(1) {
            cx.send(port, Signal::Notify { leader: leader.clone(), ahead, aside });
        }
    }
}

impl<I: Id> Entity for MarkBoundary<I> {
    type Id = I;
    type Message = Signal<I>;

    fn wake(&mut self, cause: Wake, cx: &mut impl Context<Signal<I>>) {
        if cause == Wake::Spontaneous {
            self.survive(None, cx);
        }
    }

    #[inline]
    fn receive(&mut self, port: Port, signal: Signal<I>, cx: &mut impl Context<Signal<I>>) {
        self.handle(port, turned(port, 3), signal, cx);
    }

    fn role(&self) -> Option<Role<&I>> {
        match &self.state {
            State::Leader => Some(Role::Leader),
            State::Follower(leader) => Some(Role::Follower(leader)),
            State::Unmarked
            | State::Candidate { .. }
            | State::Returned(_)
            | State::Marked { .. } => None,
        }
    }

    fn state_name(&self) -> Option<&'static str> {
        Some(self.state.state_name())
    }
}

impl<I: Id> Protocol for MarkBoundary<I> {
    const DESCRIPTION: Description = Description {
        family: FAMILY,
        summary: "Candidates mark ever larger squares, and those whose squares cross thin out",
        origin: "Peterson",
        restrictions: Restrictions::on(Class::Torus).oriented(),
        forms: &[Candidates::Initiators],
        winner: Winner::Other("an initiator; the schedule decides which"),
        bound: Bound::at_most("a sum over the stages; at most 56n on a square", most_messages),
        ..Description::named("mark-boundary")
    };

    fn create(local: Local<'_, I>) -> Self {
        Self::new(local.id)
    }
}
