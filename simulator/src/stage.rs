//! The links of a replay, and the rules for its steps.

use std::collections::VecDeque;
use std::num::NonZeroU32;

use election_core::driver::Offer;
use election_core::{End, Failure, Links, Port};
use rustc_hash::FxHashMap;

use crate::cast::{Cast, Deed};
use crate::{Action, Damage, Delivery, Event, Fault, Step};

/// The messages that have been sent to each port and not yet taken, oldest first. No queue is empty.
type Waiting = FxHashMap<End, VecDeque<usize>>;

/// The outcome of the next coin flip, if there is one.
type Coins<'f> = &'f mut dyn FnMut(NonZeroU32) -> Option<u32>;

/// All of a replay but its nodes.
#[derive(Default)]
pub(crate) struct Stage {
    waiting: Waiting,
    pub(crate) time: u64,
    pub(crate) damage: Damage,
    pub(crate) failure: Option<Failure>,
    /// What was waiting at the step from which the run is said to repeat.
    marked: Option<Waiting>,
}

impl Stage {
    /// The messages that wait at `end`, oldest first.
    pub(crate) fn queue(&self, end: End) -> impl Iterator<Item = usize> {
        self.waiting.get(&end).into_iter().flatten().copied()
    }

    /// Every waiting message, by port and then by age.
    pub(crate) fn all_waiting(&self) -> Vec<(End, usize)> {
        let mut ends = Vec::from_iter(self.waiting.keys().copied());
        ends.sort_unstable();
        ends.into_iter().flat_map(|end| self.queue(end).map(move |it| (end, it))).collect()
    }

    /// Whether some node can take a message.
    pub(crate) fn has_traffic(&self, cast: &dyn Cast) -> bool {
        self.waiting.iter().any(|(&end, queue)| {
            !self.damage.crashed.contains(&end.node)
                && queue.iter().any(|&message| can_take(cast, end, message))
        })
    }

    /// Takes one step, or says why it cannot be taken.
    pub(crate) fn take(
        &mut self,
        cast: &mut dyn Cast,
        step: &Step<usize>,
        flip: Coins<'_>,
        watch: &mut dyn FnMut(Event<'_>),
    ) -> Result<(), &'static str> {
        let Step { time, node, ref action } = *step;
        if node >= cast.network().nodes() {
            return Err("there is no such node");
        }
        let (fault, was_awake) = (action.fault(), cast.is_awake(node));
        let find = |(port, &place)| self.delivery(cast, End { node, port }, place, fault);
        let mut delivery = action.message().map(find).transpose()?;
        if self.damage.crashed.contains(&node) && fault != Some(Fault::Lost) {
            return Err("the node has crashed");
        } else if was_awake && *action == Action::Wake {
            return Err("the node is awake already");
        }
        self.time = time;
        let (mut coins, mut sent, mut changed_role) = (Vec::new(), Vec::new(), false);
        if let Some(fault) = fault {
            self.suffer(fault, node, delivery);
        } else {
            let flip = &mut |bound| flip(bound).inspect(|&coin| coins.push(coin));
            let deed = act(cast, node, delivery, flip)?;
            changed_role = deed.changed_role;
            sent = self.settle(cast, node, &mut delivery, deed);
        }
        watch(Event {
            time,
            node,
            woke: cast.is_awake(node) && !was_awake,
            delivery,
            fault,
            coins: &coins,
            sent,
            decided: cast.role(node).filter(|_| changed_role),
            opens_loop: false,
            cast,
        });
        Ok(())
    }

    /// The same, and the node fails if it stays in its phase and changes its mind on a message.
    pub(crate) fn take_warily(
        &mut self,
        cast: &mut dyn Cast,
        step: &Step<usize>,
        flip: Coins<'_>,
        watch: &mut dyn FnMut(Event<'_>),
    ) -> Result<(), &'static str> {
        let node = step.node;
        let phase = (node < cast.network().nodes()).then(|| cast.phase(node)).flatten();
        let asked =
            self.all_waiting().into_iter().filter(|it| phase.is_some() && it.0.node == node);
        let answers = FxHashMap::from_iter(asked.map(|it| (it, cast.wants(it.0, it.1))));
        self.take(cast, step, flip, watch)?;
        if self.failure.is_none() && cast.phase(node) == phase {
            let differs = |it: &(End, usize)| {
                answers.get(it).is_some_and(|&wanted| wanted != cast.wants(it.0, it.1))
            };
            let broken = self.all_waiting().into_iter().find(differs);
            self.failure = broken.map(|(end, _)| Failure::BrokenPhase(end));
        }
        Ok(())
    }

    /// Remembers how things stand.
    pub(crate) fn mark(&mut self, cast: &mut dyn Cast) {
        cast.mark();
        self.marked = Some(self.waiting.clone());
    }

    /// Fails the run if it has come back to where it was marked.
    pub(crate) fn close_loop(&mut self, cast: &dyn Cast) {
        let Some(marked) = self.marked.take() else { return };
        let copies = |queue: &VecDeque<usize>, message| {
            queue.iter().filter(|&&other| cast.are_equal(message, other)).count()
        };
        let alike = |a: &VecDeque<_>, b: &VecDeque<_>| {
            a.len() == b.len()
                && match cast.links() {
                    Links::Fifo => a.iter().zip(b).all(|(&a, &b)| cast.are_equal(a, b)),
                    Links::Unordered => a.iter().all(|&it| copies(a, it) == copies(b, it)),
                }
        };
        if cast.is_as_marked()
            && marked.len() == self.waiting.len()
            && marked.iter().all(|(end, a)| self.waiting.get(end).is_some_and(|b| alike(a, b)))
        {
            self.failure.get_or_insert(Failure::Endless);
        }
    }

    fn delivery(
        &self,
        cast: &dyn Cast,
        end: End,
        place: usize,
        fault: Option<Fault>,
    ) -> Result<Delivery, &'static str> {
        let message = self.waiting.get(&end).and_then(|queue| queue.get(place));
        let &message = message.ok_or("no such message waits at that port")?;
        // A fault may be put down to another of two equal messages, and that changes the order.
        let keeps_order = cast.links() == Links::Fifo && fault.is_none() && self.damage.is_empty();
        if keeps_order && self.queue(end).take(place).any(|older| can_take(cast, end, older)) {
            return Err("the message would overtake another on a FIFO link");
        }
        let from = cast.network().peer(end).node;
        Ok(Delivery { from, port: end.port, place, message, fate: None })
    }

    fn suffer(&mut self, fault: Fault, node: usize, struck: Option<Delivery>) {
        self.damage.note(fault, node);
        let Some(Delivery { port, place, message, .. }) = struck else { return };
        if fault == Fault::Lost {
            self.remove(End { node, port }, place);
        } else {
            self.waiting.entry(End { node, port }).or_default().push_back(message);
        }
    }

    /// Takes from the links what `node` took, and adds what it sent. Says where that is going.
    fn settle(
        &mut self,
        cast: &mut dyn Cast,
        node: usize,
        delivery: &mut Option<Delivery>,
        Deed { fate, sent, .. }: Deed,
    ) -> Vec<(End, usize)> {
        if let Some(got) = delivery {
            got.fate = fate.clone().ok().flatten();
            if got.fate != Some(Offer::Refused(())) {
                self.remove(End { node, port: got.port }, got.place);
            }
        }
        let send = |(port, message): (Port, _)| self.send(cast, End { node, port }, message);
        let sent = sent.into_iter().filter_map(send).collect();
        if let Err(panic) = fate {
            self.failure.get_or_insert(Failure::Panic { node, panic });
        }
        sent
    }

    fn remove(&mut self, end: End, place: usize) {
        let empties = |queue: &mut VecDeque<_>| queue.remove(place).is_some() && queue.is_empty();
        if self.waiting.get_mut(&end).is_some_and(empties) {
            self.waiting.remove(&end);
        }
    }

    fn send(&mut self, cast: &mut dyn Cast, from: End, message: usize) -> Option<(End, usize)> {
        if from.port.index() >= cast.network().out_degree(from.node) {
            self.failure.get_or_insert(Failure::NoSuchLink(from));
            return None;
        }
        let to = cast.network().peer(from);
        cast.count(message);
        self.waiting.entry(to).or_default().push_back(message);
        Some((to, message))
    }
}

/// Whether a `message` at `end` would wake its node or be wanted there.
fn can_take(cast: &dyn Cast, end: End, message: usize) -> bool {
    !cast.is_awake(end.node) || cast.wants(end, message)
}

/// Wakes `node` or offers it a `delivery`.
fn act(
    cast: &mut dyn Cast,
    node: usize,
    delivery: Option<Delivery>,
    flip: Coins<'_>,
) -> Result<Deed, &'static str> {
    let mut coins_fit = true;
    // With no coin to give, the only way out of a handler that waits for heads is to unwind.
    let deed = cast.act(node, delivery.map(|got| (got.port, got.message)), &mut |bound| {
        flip(bound).unwrap_or_else(|| {
            coins_fit = false;
            std::panic::resume_unwind(Box::new(()))
        })
    });
    coins_fit.then_some(deed).ok_or("the recorded coin flips do not fit")
}
