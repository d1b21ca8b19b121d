//! The announcement, in O(n) messages.
//!
//! The leader labels its first a = 2^j - 1 ports 1 to a. In the subcube that they span, every node
//! is a word of the Hamming code or next to exactly one. The labels are carried from word to word,
//! and each word starts a wave whose inner ports are its unlabelled ones. These waves tile the
//! cube.
//!
//! A *step* carries the labels from a node x to its neighbour y. Each other labelled link of x
//! closes a square with the link to y, and the node of that square that is opposite x is found by
//! both: y sends a `Tag` one hop, and x sends the label two hops. The node that gets both tells y
//! the label.

use alloc::{boxed::Box, collections::BTreeMap, vec, vec::Vec};

use election_core::prelude::*;

use super::wave::{Copies, Hop};
use super::{Me, plan};

/// The messages of the announcement. Steps count from 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Field)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Signal<I> {
    /// A wave with the leader's id.
    Notify(I, Hop),
    /// From x to y: the leader's id, and which step this is.
    Step(I, u32),
    /// From y to its other neighbours, in this step.
    Tag(u32),
    /// From x: in this step, this is the label of the link that the message crosses.
    Label(u32, u8),
    /// The same, passed on to the receiver's other neighbours.
    Relayed(u32, u8),
    /// To y: this is the label of the link that the message crosses.
    Found(u8),
}

/// One node's part in the announcement.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Announcer<I> {
    copies: Copies,
    /// By step, whichever of a tag and a label came first. Most never get their other half.
    halves: BTreeMap<u32, Half>,
    arrival: Option<Box<Arrival<I>>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Half {
    Tag(Port),
    Label(u8),
}

/// What y knows while a step to it is under way.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Arrival<I> {
    leader: I,
    step: u32,
    /// The ports of the labels from 1 up.
    ports: Vec<Option<Port>>,
}

/// Starts the announcement at the leader, which is the first word.
pub(super) fn start<I: Id>(me: &Me<I>, cx: &mut impl Context<Signal<I>>) {
    let labelled: Vec<_> = Port::all(plan::labels(me.dimensions).into()).collect();
    carry_on(&me.id, 0, &labelled, me.dimensions, cx);
}

/// Acts at the node that the labels have reached after `step` steps. Every third such node is a
/// word of the code, and starts a wave.
fn carry_on<I: Id>(
    leader: &I,
    step: u32,
    labelled: &[Port],
    dimensions: u8,
    cx: &mut impl Context<Signal<I>>,
) {
    if step.is_multiple_of(3) {
        for port in Port::all(dimensions.into()) {
            let hop = Hop { number: 1, inner: !labelled.contains(&port), radius: 0 };
            cx.send(port, Signal::Notify(leader.clone(), hop));
        }
    }
    if u64::from(step) < plan::steps(labelled.len() as u8) {
        for (label, &port) in (1..).zip(labelled) {
            let crosses = label == label_crossed(step);
            cx.send(
                port,
                if crosses {
                    Signal::Step(leader.clone(), step)
                } else {
                    Signal::Label(step, label)
                },
            );
        }
    }
}

/// The words are visited in Gray order. Each basis vector is three labels whose XOR is zero: one
/// that is no power of two, its lowest bit, and the rest of it.
fn label_crossed(step: u32) -> u8 {
    let vector = (step / 3 + 1).trailing_zeros() as usize;
    let label = (3..=u8::MAX).filter(|label| !label.is_power_of_two()).nth(vector);
    let label = label.expect("there are more labels than bits in a step");
    let lowest = 1 << label.trailing_zeros();
    [label, lowest, label - lowest][step as usize % 3]
}

impl<I: Id> Announcer<I> {
    pub(super) fn new() -> Self {
        Self { copies: Copies::default(), halves: BTreeMap::new(), arrival: None }
    }

    pub(super) fn receive(
        &mut self,
        dimensions: u8,
        port: Port,
        signal: Signal<I>,
        cx: &mut impl Context<Signal<I>>,
    ) {
        let others = Port::all(dimensions.into()).filter(|&other| other != port);
        match signal {
            // The wave of one word spreads over that word's part of the cube.
            Signal::Notify(leader, hop) => {
                for (port, hop) in self.copies.add(port, hop, dimensions) {
                    cx.send(port, Signal::Notify(leader.clone(), hop));
                }
            }
            // This node is y: it tags its other neighbours, and knows one label already.
            Signal::Step(leader, step) => {
                others.for_each(|other| cx.send(other, Signal::Tag(step)));
                let ports = vec![None; plan::labels(dimensions).into()];
                self.arrival = Some(Box::new(Arrival { leader, step, ports }));
                self.learn(label_crossed(step), port, dimensions, cx);
            }
            // The node opposite x in a square gets a tag and a label, and tells y the label.
            Signal::Tag(step) => self.pair(step, Half::Tag(port), cx),
            Signal::Label(step, label) => {
                others.for_each(|other| cx.send(other, Signal::Relayed(step, label)));
            }
            Signal::Relayed(step, label) => self.pair(step, Half::Label(label), cx),
            // This node is y: once it has every label, it takes the next step.
            Signal::Found(label) => self.learn(label, port, dimensions, cx),
        }
    }

    fn pair(&mut self, step: u32, half: Half, cx: &mut impl Context<Signal<I>>) {
        match (self.halves.remove(&step), half) {
            (None, half) => drop(self.halves.insert(step, half)),
            (Some(Half::Tag(port)), Half::Label(label))
            | (Some(Half::Label(label)), Half::Tag(port)) => cx.send(port, Signal::Found(label)),
            // Two labels: it is opposite x in a square without y, and no tag will come.
            (Some(Half::Label(_)), Half::Label(_)) => {}
            (Some(Half::Tag(_)), Half::Tag(_)) => unreachable!("y tags each neighbour once"),
        }
    }

    fn learn(&mut self, label: u8, port: Port, dimensions: u8, cx: &mut impl Context<Signal<I>>) {
        let arrival = self.arrival.as_mut().expect("labels are found only after a step");
        arrival.ports[usize::from(label) - 1] = Some(port);
        if let Some(labelled) = arrival.ports.iter().copied().collect::<Option<Vec<_>>>() {
            carry_on(&arrival.leader, arrival.step + 1, &labelled, dimensions, cx);
            self.arrival = None;
        }
    }
}

impl<I> Signal<I> {
    /// The leader, if the message names it.
    pub(super) fn leader(&self) -> Option<&I> {
        match self {
            Self::Notify(leader, _) | Self::Step(leader, _) => Some(leader),
            Self::Tag(_) | Self::Label(..) | Self::Relayed(..) | Self::Found(_) => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Fifteen labels are first used at 22 dimensions, beyond what the other tests can simulate.
    #[test]
    fn the_words_and_their_neighbours_tile_the_labelled_subcube() {
        for labels in [1, 3, 7, 15] {
            let (mut covered, mut node) = (vec![0; 1 << labels], 0);
            for step in 0..=plan::steps(labels) as u32 {
                if step.is_multiple_of(3) {
                    covered[node] += 1;
                    (0..labels).for_each(|bit| covered[node ^ 1 << bit] += 1);
                }
                node ^= 1 << (label_crossed(step) - 1);
            }
            assert!(covered.iter().all(|&times| times == 1), "{labels} labels");
        }
    }
}
