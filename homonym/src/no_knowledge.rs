//! **No knowledge**: keep reading until the view repeats itself, and never be sure that it has.
//!
//! A node takes the shortest period p of what it has read for the ring, and leads while those p
//! labels are the smallest of their rotations. It passes on only the first 2p labels of its view.
//! A label that breaks the period makes p grow and sets the traffic going again, so it stops just
//! when every node has the true period.
//!
//! - **Restrictions.** A directed or oriented FIFO ring that is asymmetric. Nodes know nothing.
//! - **Winner.** The Lyndon process, once traffic has stopped. This is *message-terminating*: no
//!   node halts or can tell that its role is final, and every node leads at first.
//! - **Cost.** Exactly 2n² messages. A node holds 2n + 1 labels.
//! - **Origin.** Delporte-Gallet, Fauconnier and Tran-The (2014) showed that such an election needs
//!   no knowledge. The slides give only that result, so the rules are our own.
//! - **Departures.** As for [`known_size`](crate::known_size): this needs an orientation, and takes
//!   every asymmetric ring.
//!
//! ```
//! use election_homonym::{NoKnowledge, simulator::simulate, topologies::Topology};
//!
//! let ring: Topology = "directed-ring:5".parse()?;
//! let report = simulate::<NoKnowledge<_>>(&ring, [1, 2, 1, 2, 2])?;
//! assert_eq!((report.verdict.leader(), report.messages.total()), (Some(2), 50));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use election_core::{Promise, prelude::*};

use crate::knowledge::{LYNDON, RING, asymmetric, described};
use crate::view::{Label, View};

/// A node that runs the election without knowledge.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct NoKnowledge<I> {
    view: View<I>,
    /// How many labels of the view it has passed on.
    sent: usize,
}

impl<I: Id> NoKnowledge<I> {
    /// A sleeping node, which sends on [`Port::RIGHT`].
    pub fn new(label: I) -> Self {
        Self { view: View::new(label), sent: 0 }
    }

    /// Sends those labels of the first two periods of its view that it has not sent yet.
    fn pass_on(&mut self, cx: &mut impl Context<Label<I>>) {
        let labels = self.view.labels();
        let due = labels.len().min(2 * self.view.period());
        labels[self.sent..due].iter().for_each(|x| cx.send(Port::RIGHT, Label(x.clone())));
        self.sent = due;
    }
}

impl<I: Id> Entity for NoKnowledge<I> {
    type Id = I;
    type Message = Label<I>;

    fn wake(&mut self, _: Wake, cx: &mut impl Context<Label<I>>) {
        self.pass_on(cx);
    }

    #[inline]
    fn receive(&mut self, _: Port, Label(x): Label<I>, cx: &mut impl Context<Label<I>>) {
        self.view.push(x);
        self.pass_on(cx);
    }

    #[inline]
    fn role(&self) -> Option<Role<&I>> {
        Some(self.view.role())
    }

    fn is_halted(&self) -> bool {
        false
    }

    #[inline]
    fn memory(&self) -> Option<Size> {
        Some(self.view.memory() + Size::number(self.sent as u64))
    }
}

impl<I: Id> Protocol for NoKnowledge<I> {
    const DESCRIPTION: Description = Description {
        summary: "Each node passes on two periods of its view; traffic stops, but nobody halts",
        origin: "our own rules, for a result of Delporte-Gallet, Fauconnier and Tran-The",
        restrictions: RING.provided("asymmetric labels", |facts| asymmetric(facts).map(drop)),
        promise: Promise::Eventual,
        winner: LYNDON,
        bound: Bound::at_most("2n^2", |facts| facts.nodes.saturating_mul(2 * facts.nodes)),
        ..described("homonym-no-knowledge")
    };

    fn create(local: Local<'_, I>) -> Self {
        Self::new(local.id)
    }
}
