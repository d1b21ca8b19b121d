//! The model, as a transition system.

use alloc::{collections::BTreeMap, vec::Vec};
use core::{fmt, num::NonZeroU32};

use crate::driver::{Delivery, Input, Node, Tally};
use crate::{
    Action, Election, End, Failure, Fault, Limit, Links, Outbox, Report, Role, State, Step, panics,
};

/// An election in progress: each node's state, and the messages under way.
///
/// This is the definition of a run. [`enabled`](Self::enabled) lists what may happen next, and
/// [`apply`](Self::apply) makes one such step happen. The simulator and the checker are faster ways to
/// do the same, and are tested against it.
#[derive(Clone)]
pub struct System<'e, 'a, E: State> {
    election: &'e Election<'a, E>,
    nodes: Vec<Node<E>>,
    /// By the port that they are going to, and then by age.
    waiting: BTreeMap<(End, MessageId), E::Message>,
    next_message: MessageId,
    tally: Tally,
}

/// A message's number in its run. They count up from 0, and a duplicate gets a new one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MessageId(pub u64);

/// What a [`Step`] did.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Transition<M> {
    /// The step.
    pub step: Step,
    /// Whether the node woke.
    pub woke: bool,
    /// The message that the step concerns.
    pub arrival: Option<Arrival<M>>,
    /// The outcomes of the node's coin flips.
    pub coins: Vec<u32>,
    /// The messages that are newly under way, in order, and where they are going.
    pub sent: Vec<(End, MessageId)>,
    /// Whether the node's role changed.
    pub changed_role: bool,
}

/// The message that a [`Step`] concerns.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Arrival<M> {
    /// Its number.
    pub id: MessageId,
    /// The node that sent it.
    pub from: usize,
    /// The message.
    pub message: M,
    /// What the node did with it. `None` if the node panicked, or the step is a fault.
    pub delivery: Option<Delivery<()>>,
}

/// Why a [`Step`] cannot be taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Disabled(pub &'static str);

impl<'e, 'a, E: State> System<'e, 'a, E> {
    /// The state in which everyone sleeps.
    pub fn new(election: &'e Election<'a, E>) -> Self {
        let nodes = (0..election.ids().len()).map(|node| election.node(node)).collect();
        let tally = Tally::new(election.kinds());
        Self { election, nodes, waiting: BTreeMap::new(), next_message: MessageId(0), tally }
    }

    /// The election.
    pub fn election(&self) -> &'e Election<'a, E> {
        self.election
    }

    /// Each node's state.
    pub fn nodes(&self) -> &[Node<E>] {
        &self.nodes
    }

    /// What has been counted so far.
    pub fn tally(&self) -> &Tally {
        &self.tally
    }

    /// Every message under way, by the port that it is going to and then by age.
    pub fn in_flight(&self) -> impl ExactSizeIterator<Item = (End, &E::Message)> {
        self.waiting.iter().map(|(&(end, _), message)| (end, message))
    }

    /// The messages that wait at `end`, oldest first.
    pub fn queue(&self, end: End) -> impl Iterator<Item = (MessageId, &E::Message)> {
        let from_here = self.waiting.range((end, MessageId(0))..);
        from_here.map_while(move |(&(at, id), message)| (at == end).then_some((id, message)))
    }

    /// The message with this number, if it waits at `end`.
    pub fn message(&self, end: End, id: MessageId) -> Option<&E::Message> {
        self.waiting.get(&(end, id))
    }

    /// The steps that may come next if nothing fails: a sleeper may wake, or a message be delivered.
    /// There are none once a rule has been broken.
    pub fn enabled(&self) -> impl Iterator<Item = Step> {
        let sleepers = (0..self.nodes.len()).filter(|&node| !self.nodes[node].is_awake());
        let wakings = sleepers
            .filter(|node| self.is_up(*node))
            .map(|node| Step { node, action: Action::Wake });
        wakings.chain(self.deliveries()).filter(|_| self.tally.failure.is_none())
    }

    fn deliveries(&self) -> impl Iterator<Item = Step> {
        let mut previous = None;
        let ends = self.in_flight().map(|(end, _)| end);
        let ends =
            ends.filter(move |&end| previous.replace(end) != Some(end) && self.is_up(end.node));
        ends.flat_map(|end @ End { node, port }| {
            let places = self.election.links().deliverable(self.acceptable(end));
            places.map(move |place| Step { node, action: Action::Offer(port, place) })
        })
    }

    /// The places of the messages at `end` that the node would react to.
    fn acceptable(&self, end: End) -> impl Iterator<Item = usize> {
        let reacts = move |message| self.nodes[end.node].reacts_to(end.port, message);
        self.queue(end).enumerate().filter_map(move |(place, (_, it))| reacts(it).then_some(place))
    }

    fn is_up(&self, node: usize) -> bool {
        !self.tally.faults.crashed.contains(&node)
    }

    /// Takes a `step`, with `choose` for its coin flips. Besides the enabled steps it takes any fault,
    /// and the offer of a message that the node then defers.
    pub fn apply(
        &mut self,
        step: Step,
        choose: &mut dyn FnMut(NonZeroU32) -> u32,
    ) -> Result<Transition<E::Message>, Disabled> {
        let Step { node, action } = step;
        let arrival = self.admit(step)?;
        let (coins, sent) = Default::default();
        let mut done = Transition { step, woke: false, arrival, coins, sent, changed_role: false };
        action.fault().into_iter().for_each(|fault| self.tally.faults.note(fault, node));
        match (action, &done.arrival) {
            (Action::Wake, _) => {
                self.election.note_initiator(&mut self.tally.initiators, node);
                self.react(Input::Wake, &mut done, choose);
            }
            (Action::Offer(port, _), Some(Arrival { id, message, .. })) => {
                let id = *id;
                let delivery = self.react(Input::Message(port, message.clone()), &mut done, choose);
                done.arrival.iter_mut().for_each(|arrival| arrival.delivery = delivery);
                if delivery != Some(Delivery::Deferred(())) {
                    self.waiting.remove(&(End { node, port }, id));
                }
            }
            (Action::Lose(port, _), Some(lost)) => {
                _ = self.waiting.remove(&(End { node, port }, lost.id))
            }
            (Action::Duplicate(port, _), Some(Arrival { message, .. })) => {
                done.sent.push(self.enqueue(End { node, port }, message.clone()));
            }
            // A crash is only counted, and the other actions always have their message.
            (Action::Crash, _) | (_, None) => {}
        }
        Ok(done)
    }

    /// The same, and the node is held to the promise of its [phase](crate::Entity::phase). That takes
    /// a question about each message that waits for it.
    pub fn apply_strictly(
        &mut self,
        step: Step,
        choose: &mut dyn FnMut(NonZeroU32) -> u32,
    ) -> Result<Transition<E::Message>, Disabled> {
        let (node, before) = (step.node, self.nodes.get(step.node).cloned());
        let done = self.apply(step, choose)?;
        let waiting =
            self.in_flight().filter(|(end, _)| end.node == node).map(|(end, it)| (end.port, it));
        if let Some(port) =
            before.and_then(|before| self.nodes[node].breaks_phase(&before, waiting))
        {
            self.tally.failure.get_or_insert(Failure::BrokenPhase(End { node, port }));
        }
        Ok(done)
    }

    /// Checks that `step` can be taken, and finds its message.
    fn admit(&self, Step { node, action }: Step) -> Result<Option<Arrival<E::Message>>, Disabled> {
        let state = self.nodes.get(node).ok_or(Disabled("there is no such node"))?;
        if !self.is_up(node) && action.fault() != Some(Fault::Lost) {
            return Err(Disabled("the node has crashed"));
        } else if state.is_awake() && action == Action::Wake {
            return Err(Disabled("the node is awake already"));
        }
        let Some((port, &place)) = action.message() else { return Ok(None) };
        let end = End { node, port };
        let (id, message) =
            self.queue(end).nth(place).ok_or(Disabled("no such message waits at that port"))?;
        // After a loss the order is not checked. A recording names a lost message by its value, so its
        // replay may have removed the wrong one of two that are equal.
        if place > 0 && action.fault().is_none() && self.tally.faults.lost == 0 {
            let older = self.acceptable(end).take_while(|&older| older < place);
            if !self.election.links().deliverable(older.chain([place])).any(|next| next == place) {
                return Err(Disabled("the message would overtake another on a FIFO link"));
            }
        }
        let from = self.election.network().peer(end).node;
        Ok(Some(Arrival { id, from, message: message.clone(), delivery: None }))
    }

    /// Runs a node's handler, and puts what it sends on the links.
    fn react(
        &mut self,
        input: Input<E::Message>,
        done: &mut Transition<E::Message>,
        choose: &mut dyn FnMut(NonZeroU32) -> u32,
    ) -> Option<Delivery<()>> {
        let node = done.step.node;
        let state = &mut self.nodes[node];
        let (was_awake, role) = (state.is_awake(), state.role().map(Role::cloned));
        let mut outbox = Outbox::new(|bound| *done.coins.push_mut(choose(bound)));
        let delivery = panics::catch(|| state.step(input, &mut outbox));
        let sent = panics::catch(|| {
            outbox
                .drain()
                .filter_map(|(port, message)| self.send(End { node, port }, message))
                .collect()
        });
        let state = &self.nodes[node];
        self.tally.messages.weigh(state.entity());
        done.woke = !was_awake;
        done.changed_role = state.role().map(Role::cloned) != role;
        let delivery = sent.map(|sent| done.sent = sent).and(delivery);
        delivery.unwrap_or_else(|panic| {
            self.tally.failure.get_or_insert(Failure::Panic { node, panic });
            None
        })
    }

    fn send(&mut self, from: End, message: E::Message) -> Option<(End, MessageId)> {
        let Some(to) = self.election.network().destination(from) else {
            self.tally.failure.get_or_insert(Failure::NoSuchLink(from));
            return None;
        };
        self.tally.messages.count(&message);
        Some(self.enqueue(to, message))
    }

    fn enqueue(&mut self, to: End, message: E::Message) -> (End, MessageId) {
        let id = self.next_message;
        self.next_message.0 += 1;
        self.waiting.insert((to, id), message);
        (to, id)
    }

    /// Whether the nodes and the links are as they are in `other`, so that the same runs can follow.
    pub fn is_like(&self, other: &Self) -> bool {
        let copies = |system: &Self, (end, it): (End, &_)| {
            system.queue(end).filter(|one| one.1 == it).count()
        };
        self.nodes == other.nodes
            && match self.election.links() {
                Links::Fifo => self.in_flight().eq(other.in_flight()),
                Links::Unordered => {
                    self.waiting.len() == other.waiting.len()
                        && self.in_flight().all(|it| copies(self, it) == copies(other, it))
                }
            }
    }

    /// Where the steps so far have led, at this `time`. It is incomplete if traffic has not stopped
    /// and all is well so far.
    pub fn report(&self, time: u64) -> Report<E::Id> {
        let has_begun = self.tally.initiators.count > 0 || !self.tally.faults.is_empty();
        let has_ended = has_begun && self.deliveries().next().is_none();
        let cut_short = (!has_ended).then(|| Limit::Messages(self.tally.messages.total()));
        self.election.report(|node| &self.nodes[node], self.tally.clone(), time, cut_short)
    }
}

impl fmt::Display for Disabled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

impl core::error::Error for Disabled {}
