//! **The trade-off** between messages and time: captures stop early, and the finalists ask everyone.
//!
//! Candidates capture nodes as in [`CompleteElect`], but only up to stage
//! q = ⌈n/k⌉. At most k get there. Each such *finalist* refuses all attacks and sends a claim on
//! every port. A finalist with a smaller id vetoes it. Any other node consents, and drops out if it
//! was a candidate. A finalist that has everyone's consent is the leader.
//!
//! - **Restrictions.** A complete graph, its ports in any order. Distinct ids. Links may reorder.
//!   The parameter `k` is from 1 to n, and ⌈log₂ n⌉ by default.
//! - **Winner.** The smallest finalist: an initiator, but which one depends on the schedule.
//! - **Cost.** At most 2n messages in stage 1 and 4⌊n/i⌋ in each later stage i below q, then
//!   2(n - 1)⌊n/q⌋ for the claims and n - 1 for the announcement. The winner makes q - 1 attacks in a
//!   row, where CompleteElect's makes ⌊n/2⌋. A typical run has far fewer than k finalists, and costs
//!   more than CompleteElect only when k is a sizeable part of n.
//! - **Origin.** Exercises 9.68 and 9.69 of Santoro's chapter, which credits the first result to
//!   Singh and gives no rules. These are our own.
//! - **Departures.** The exercises ask for O(n/k) time in the worst case. These rules do not meet
//!   that: late wake-ups can make a run take more than n ticks. With descending ids and node i waking
//!   at time i, n = 1,024 and k = 64 take 1,056.
//!
//! ```
//! use election_complete_chordal::election_core::{Election, Settings};
//! use election_complete_chordal::simulator::{Schedule, Simulator};
//! use election_complete_chordal::{TradeOff, topologies::Topology};
//!
//! let network: Topology = "complete:128".parse()?;
//! let run = |k| {
//!     let settings = Settings { parameters: [("k".into(), k)].into(), ..Settings::default() };
//!     let ids = Vec::from_iter(0..128);
//!     let election = Election::<TradeOff<_>>::with_settings(&network, ids, settings)?;
//!     Simulator::new(election)?.run(&Schedule::default())
//! };
//! let (thrifty, quick) = (run(2)?, run(128)?);
//! assert!(quick.time < thrifty.time && quick.messages.total() > thrifty.messages.total());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use core::fmt;

use election_core::prelude::*;

use crate::complete_elect::{self, CompleteElect, most_attack_messages};

/// A node that runs the trade-off.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TradeOff<I> {
    captures: CompleteElect<I>,
    poll: Poll,
}

/// How the node's own claim stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Poll {
    /// It has made none.
    Unclaimed,
    /// So many nodes have yet to consent.
    Awaiting(u32),
    Vetoed,
}

/// The trade-off's messages.
#[derive(Clone, PartialEq, Eq, Hash, Message)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Signal<I> {
    /// Part of an attack, or the announcement.
    Captures(#[nested] complete_elect::Signal<I>),
    /// This finalist wants to lead.
    Claim(I),
    /// The sender consents.
    Ok,
    /// The sender is a finalist with a smaller id.
    Veto,
}

impl<I: Id> TradeOff<I> {
    /// A sleeping node with a port to each of `degree` others. Every node needs the same `k`.
    ///
    /// # Panics
    /// If `k` is 0.
    pub fn new(id: I, degree: usize, k: usize) -> Self {
        let captures = CompleteElect::with_goal(id, degree, (degree + 1).div_ceil(k));
        Self { captures, poll: Poll::Unclaimed }
    }

    /// A new finalist makes its claim, and one that has every consent wins.
    fn advance(&mut self, cx: &mut impl Context<Signal<I>>) {
        let CompleteElect { id, degree, .. } = &self.captures;
        if self.poll == Poll::Unclaimed && self.captures.is_finalist() {
            (0..*degree).for_each(|to| cx.send(Port(to), Signal::Claim(id.clone())));
            self.poll = Poll::Awaiting(*degree);
        }
        if self.poll == Poll::Awaiting(0) {
            self.captures.win_if_finalist(&mut cx.wrapping(Signal::Captures));
        }
    }
}

impl<I: Id> Entity for TradeOff<I> {
    type Id = I;
    type Message = Signal<I>;

    fn wake(&mut self, cause: Wake, cx: &mut impl Context<Signal<I>>) {
        self.captures.stand(cause, &mut cx.wrapping(Signal::Captures));
        self.advance(cx);
    }

    #[inline]
    fn receive(&mut self, port: Port, signal: Signal<I>, cx: &mut impl Context<Signal<I>>) {
        match (&mut self.poll, signal) {
            // The attacks follow CompleteElect's rules.
            (_, Signal::Captures(signal)) => {
                self.captures.handle(port, signal, &mut cx.wrapping(Signal::Captures))
            }
            // A finalist vetoes the claim of a larger id.
            (_, Signal::Claim(rival))
                if self.captures.is_finalist() && self.captures.id < rival =>
            {
                cx.send(port, Signal::Veto)
            }
            // Any other node consents, and stops attacking.
            (_, Signal::Claim(_)) => {
                self.captures.withdraw();
                cx.send(port, Signal::Ok);
            }
            // A finalist counts the answers to its claim.
            (Poll::Awaiting(awaited), Signal::Ok) => *awaited -= 1,
            (Poll::Awaiting(_), Signal::Veto) => self.poll = Poll::Vetoed,
            // After one veto, the other answers do not matter.
            (Poll::Vetoed, Signal::Ok | Signal::Veto) => {}
            (Poll::Unclaimed, answer) => unreachable!("{answer:?} answers no claim"),
        }
        self.advance(cx);
    }

    fn role(&self) -> Option<Role<&I>> {
        self.captures.role()
    }

    fn accepts(&self, port: Port, signal: &Signal<I>) -> bool {
        match signal {
            Signal::Captures(signal) => self.captures.accepts(port, signal),
            Signal::Claim(_) | Signal::Ok | Signal::Veto => true,
        }
    }

    fn phase(&self) -> Option<u64> {
        self.captures.phase()
    }
}

const K: Parameter = Parameter {
    name: "k",
    about: "the most finalists: a larger k allows more messages, and takes less time if all start together",
    default: |facts| facts.nodes.next_power_of_two().ilog2().max(1).into(),
    allowed: |facts| 1..=facts.nodes,
};

impl<I: Id> Protocol for TradeOff<I> {
    const DESCRIPTION: Description = Description {
        name: "complete-trade-off",
        aliases: &[],
        summary: "Captures stop at stage n/k, and those who get there ask everyone",
        origin: "after Singh; our own rules",
        parameters: &[K],
        winner: Winner::Other("the smallest finalist, by the schedule"),
        most_in_flight: Some(|facts| most_claims(facts) + 2 * facts.nodes),
        bound: Bound::at_most(
            "attacks below stage q + 2(n-1) floor(n/q) + n-1, q = ceil(n/k)",
            |facts| {
                let others = most_attack_messages(facts.nodes, goal(facts)) + facts.nodes - 1;
                most_claims(facts).saturating_mul(2).saturating_add(others)
            },
        ),
        ..CompleteElect::<I>::DESCRIPTION
    };

    fn create(local: Local<'_, I>) -> Self {
        let (degree, k) = (local.degree(), local.parameter(K.name));
        Self::new(local.id, degree, k as usize)
    }
}

/// The stage at which a candidate becomes a finalist: q.
fn goal(facts: &InstanceInfo<'_>) -> u64 {
    facts.nodes.div_ceil(facts.parameter(K.name))
}

fn most_claims(facts: &InstanceInfo<'_>) -> u64 {
    (facts.nodes - 1) * (facts.nodes / goal(facts))
}

impl<I: fmt::Debug> fmt::Debug for Signal<I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Captures(signal) => signal.fmt(f),
            Self::Claim(id) => f.debug_tuple("Claim").field(id).finish(),
            Self::Ok => f.write_str("Ok"),
            Self::Veto => f.write_str("Veto"),
        }
    }
}
