//! **Elect Root**: bare signals find one link, and its two ends compare ids.
//!
//! A wake-up floods the tree. A node that has heard from all its neighbours but one takes that one
//! as its parent, and signals to it. The signals meet on one link. Its two ends swap ids, the
//! smaller is the root, and each tells its own side that the election is over.
//!
//! - **Restrictions.** A tree. Distinct ids. Links may reorder.
//! - **Winner.** The smaller end of the link where the signals meet, which depends on the schedule.
//!   Followers do not learn its id, only their [`parent`](Entity::parent): the port towards it.
//! - **Cost.** Exactly 3n + k - 2 messages, if k nodes wake before any message reaches them, and
//!   none for a lone node. That is two more than [Elect Minimum](crate::tree_min), but only two of
//!   them carry an id.
//! - **Origin.** Section 2 and Figure 2 of Santoro's chapter.
//! - **Departures.** The figure needs FIFO links. Here any message wakes a node, and an id that
//!   overtakes its sender's signal waits for it.
//!
//! ```
//! use election_tree_protocols::{TreeRoot, simulator::simulate, topologies::Topology};
//!
//! let path: Topology = "path:4".parse()?;
//! let report = simulate::<TreeRoot<_>>(&path, [1, 2, 3, 4])?;
//! assert!(matches!(report.leader, Some(1..=3)));
//! assert_eq!(report.messages.total(), 6 + 4 + 2 + 2);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use election_core::prelude::*;

use crate::saturation::{Saturation, State, described};

/// A node that runs Elect Root.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TreeRoot<I> {
    id: I,
    saturation: Saturation,
    /// Once it has decided.
    is_root: Option<bool>,
}

/// Elect Root's messages.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Message)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Signal<I> {
    /// The election has begun.
    Wake,
    /// The receiver is the sender's parent.
    Saturate,
    /// The id of one saturated node, for the other.
    Election(I),
    /// The election is over.
    Notify,
}

impl<I: Id> TreeRoot<I> {
    /// A sleeping node with `degree` ports.
    pub fn new(id: I, degree: usize) -> Self {
        Self { id, saturation: Saturation::new(degree), is_root: None }
    }

    fn advance(&mut self, cx: &mut impl Context<Signal<I>>) {
        match (self.saturation.state(), self.saturation.parent()) {
            // ACTIVE: it waits for more signals.
            (State::Active, _) => {}
            // PROCESSING: it signals to the one neighbour that has not signalled to it.
            (State::Processing(parent), _) => cx.send(parent, Signal::Saturate),
            // Resolve: it sends its id to the other saturated node. A lone node wins at once.
            (State::Saturated, Some(rival)) => cx.send(rival, Signal::Election(self.id.clone())),
            (State::Saturated, None) => self.decide(true, cx),
        }
    }

    fn decide(&mut self, is_root: bool, cx: &mut impl Context<Signal<I>>) {
        self.is_root = Some(is_root);
        self.saturation.tell_children(Signal::Notify, cx);
    }

    fn is_saturated(&self) -> bool {
        self.saturation.state() == State::Saturated
    }
}

impl<I: Id> Entity for TreeRoot<I> {
    type Id = I;
    type Message = Signal<I>;

    fn wake(&mut self, cause: Wake, cx: &mut impl Context<Signal<I>>) {
        self.saturation.spread(cause, Signal::Wake, cx);
        self.advance(cx);
    }

    #[inline]
    fn receive(&mut self, port: Port, signal: Signal<I>, cx: &mut impl Context<Signal<I>>) {
        match signal {
            Signal::Wake => {} // the driver has already woken the node
            Signal::Saturate => {
                self.saturation.hear(port);
                self.advance(cx);
            }
            // Figure 2, SATURATED: the smaller of the two ids wins.
            Signal::Election(rival) => self.decide(self.id < rival, cx),
            // Figure 2, PROCESSING: it follows, and tells its children.
            Signal::Notify => self.decide(false, cx),
        }
    }

    #[inline]
    fn role(&self) -> Option<Role<&I>> {
        self.is_root.map(|is_root| if is_root { Role::Leader } else { Role::BlindFollower })
    }

    /// An id that has overtaken its sender's signal waits for it.
    #[inline]
    fn accepts(&self, _: Port, signal: &Signal<I>) -> bool {
        !matches!(signal, Signal::Election(_)) || self.is_saturated()
    }

    #[inline]
    fn phase(&self) -> Option<u64> {
        Some(self.is_saturated().into())
    }

    fn parent(&self) -> Option<Port> {
        self.saturation.parent().filter(|_| self.is_root == Some(false))
    }
}

impl<I: Id> Protocol for TreeRoot<I> {
    const DESCRIPTION: Description = Description {
        summary: "Bare signals from the leaves meet on one link, whose ends compare ids",
        winner: Winner::Other("the smaller end of the link where the signals meet"),
        names_leader: false,
        builds_tree: true,
        bound: Bound::at_most("3n + k - 2, for k initiators", |facts| {
            if facts.nodes == 1 { 0 } else { 3 * facts.nodes + facts.initiators - 2 }
        }),
        ..described("tree-root")
    };

    fn create(local: Local<'_, I>) -> Self {
        let degree = local.degree();
        Self::new(local.id, degree)
    }
}
