//! **MinMax+**: MinMax, with values promoted to the next stage before they reach a candidate.
//!
//! In an even stage s, a value that has made F(s + 2) hops is promoted where it is. In an odd stage,
//! it is promoted by the first node that sent a larger value in the stage before, for it is then
//! sure to survive. The node that promotes a value is a candidate again. A candidate that was
//! waiting for that value learns that it has lost when a later stage comes by.
//!
//! - **Restrictions.** A directed or oriented ring. Distinct ids. Links may reorder.
//! - **Winner.** The holder of the last value. On FIFO links the ids' order fixes who, and the count.
//! - **Cost.** With S as in [MinMax](crate::min_max), at most nS messages, less ⌊n F(i) / F(i + 3)⌋
//!   for each odd i from 3 to S - 2, and n to announce the leader: about 1.271 n log₂ n. No
//!   arrangement is known to reach that for every n.
//! - **Origin.** Higham and Przytycka; rules I to V in section 3.7.3 of Santoro's chapter.
//! - **Departures.** An envelope of any later stage defeats a candidate, not only one of the next,
//!   and the node may then promote that very envelope. The text assumes FIFO links; here a node
//!   drops an envelope that a later stage has overtaken.
//!
//! ```
//! use election_ring_protocols::{MinMaxPlus, simulator::simulate, topologies::Topology};
//!
//! let ring: Topology = "directed-ring:4".parse()?;
//! let report = simulate::<MinMaxPlus<_>>(&ring, [1, 3, 2, 4])?;
//! assert_eq!(report.leader, Some(3));
//! assert_eq!(report.messages.election(), 3 * 4);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use election_core::prelude::*;

use crate::count::{fibonacci, fibonacci_stages};
use crate::min_max::survives;
use crate::ring::{Contest, NextState, ONE_WAY, OnRing, described};
use crate::stage::Stage;

/// A node that runs MinMax+.
pub type MinMaxPlus<I> = OnRing<I, Originator<I>>;

/// A value on its way round.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Message)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Envelope<I> {
    /// The value: some node's id.
    pub value: I,
    /// The stage that it competes in.
    pub stage: Stage,
    /// In an even stage, the hops that it may still make, this one included. Otherwise 0.
    #[size(if stage.is_odd() { Size::NOTHING } else { Size::number(*hops) })]
    pub hops: u32,
}

/// A node, with the value and stage of the last envelope that it originated.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Originator<I> {
    value: I,
    stage: Stage,
    state: State,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, StateName)]
enum State {
    Candidate,
    /// It may yet be a candidate again. `seen` is the highest stage that has reached it.
    Defeated {
        seen: Stage,
    },
}

impl<I: Id> Originator<I> {
    /// Becomes a candidate of `stage`. Rule I limits the hops of an even stage s to F(s + 2).
    #[inline]
    fn originate(value: I, stage: Stage, cx: &mut impl Context<Envelope<I>>) -> Self {
        let limit = if stage.is_odd() { 0 } else { fibonacci(u64::from(stage) + 2) };
        let hops = limit.try_into().unwrap_or(u32::MAX);
        cx.send(Port::RIGHT, Envelope { value: value.clone(), stage, hops });
        Self { value, stage, state: State::Candidate }
    }
}

impl<I: Id> Contest<I> for Originator<I> {
    type Message = Envelope<I>;

    const DESCRIPTION: Description = Description {
        aliases: &["higham-przytycka"],
        summary: "MinMax, with values promoted early by distance or by a witness",
        origin: "Higham and Przytycka",
        winner: Winner::Other("the holder of the last value"),
        bound: Bound::at_most("about 1.271 n log2 n + n", most_messages),
        ..described("min-max-plus", ONE_WAY)
    };

    #[inline]
    fn stand(id: &I, cx: &mut impl Context<Envelope<I>>) -> Self {
        Self::originate(id.clone(), Stage::FIRST, cx)
    }

    #[inline(always)]
    fn receive(
        &mut self,
        _: &I,
        _: Port,
        Envelope { value, stage, hops }: Envelope<I>,
        cx: &mut impl Context<Envelope<I>>,
    ) -> NextState {
        let is_promoted = match self.state {
            // An envelope that a later stage has overtaken is dropped.
            State::Candidate if stage < self.stage => return NextState::Same,
            State::Defeated { seen } if stage < seen => return NextState::Same,
            // MinMax's rule 2(a): its value has been all the way round.
            State::Candidate if value == self.value => return NextState::Leader,
            // MinMax's rule 2(b): it takes the value into the next stage, or both drop out.
            State::Candidate if stage == self.stage => {
                if !survives(&value, &self.value, stage) {
                    self.state = State::Defeated { seen: stage };
                    return NextState::Same;
                }
                true
            }
            // By rules III and V a later stage defeats a candidate, so the rest is for both states.
            // Rule IV: it sent a larger value in the even stage before, so this one will survive.
            _ if stage.is_odd() => stage == self.stage.next() && value < self.value,
            // Rule II: the envelope has used up its hops.
            _ => hops <= 1,
        };
        if is_promoted {
            *self = Self::originate(value, stage.next(), cx);
        } else {
            self.state = State::Defeated { seen: stage };
            cx.send(Port::RIGHT, Envelope { value, stage, hops: hops.saturating_sub(1) });
        }
        NextState::Same
    }

    fn state_name(&self) -> Option<&'static str> {
        Some(self.state.state_name())
    }
}

fn most_messages(facts: &InstanceInfo<'_>) -> u64 {
    let (n, stages) = (facts.nodes, fibonacci_stages(facts.nodes));
    let saved = (3..stages - 1).step_by(2).map(|i| n * fibonacci(i) / fibonacci(i + 3));
    n * stages - saved.sum::<u64>() + n
}
