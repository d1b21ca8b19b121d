//! Running a recorded schedule again, one step at a time.

use std::collections::VecDeque;

use election_core::driver::{Node, Offer, Starters};
use election_core::{Election, End, Failure, Limit, Links, Outbox, Protocol, Role, Verdict, Wake};
use rustc_hash::FxHashMap;

use crate::{Action, Costs, Delivery, Event, Recording, Report, Step, catch_panic};

/// A recorded step that the protocol cannot take.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("step {} cannot be taken: {reason}", step + 1)]
pub struct Mismatch {
    /// Which step, counted from 0.
    pub step: usize,
    /// What stands in its way.
    pub reason: &'static str,
}

/// What has been sent to each port and not yet taken, oldest first. No queue is empty.
type Waiting<M> = FxHashMap<End, VecDeque<M>>;

/// An election that takes the steps it is given. It is slow and plain, and tells what each did.
pub struct Replay<'e, 'a, P: Protocol> {
    election: &'e Election<'a, P>,
    nodes: Vec<Node<P>>,
    waiting: Waiting<P::Message>,
    costs: Costs,
    starters: Starters,
    time: u64,
    failure: Option<Failure>,
}

impl<'e, 'a, P: Protocol> Replay<'e, 'a, P> {
    /// An election in which everyone sleeps.
    pub fn new(election: &'e Election<'a, P>) -> Self {
        Self {
            election,
            nodes: (0..election.ids().len()).map(|node| election.node(node)).collect(),
            waiting: FxHashMap::default(),
            costs: Costs::of::<P::Message>(),
            starters: Starters::default(),
            time: 0,
            failure: None,
        }
    }

    /// Takes the steps of a `recording` that holds its messages, and shows each to `watch`.
    pub fn play(
        &mut self,
        recording: &Recording<P::Message>,
        mut watch: impl FnMut(Event<'_, P>),
    ) -> Result<(), Mismatch> {
        self.play_by(
            recording,
            |queue, wanted| queue.iter().position(|message| message == wanted),
            &mut watch,
        )
    }

    /// The same for a `recording` that names its messages by place.
    pub fn play_places(
        &mut self,
        recording: &Recording<usize>,
        mut watch: impl FnMut(Event<'_, P>),
    ) -> Result<(), Mismatch> {
        self.play_by(recording, |queue, &place| (place < queue.len()).then_some(place), &mut watch)
    }

    /// The state of `node`.
    pub fn node(&self, node: usize) -> &Node<P> {
        &self.nodes[node]
    }

    /// Where the steps so far have led. Incomplete if traffic has not stopped and all is well so far.
    pub fn report(&self) -> Report<P::Id> {
        let (sent, state) = (self.costs.total(), |node: usize| &self.nodes[node]);
        let can_take = |(end, queue): (&End, &VecDeque<_>)| {
            let node = &self.nodes[end.node];
            !node.is_awake() || queue.iter().any(|message| node.wants(end.port, message))
        };
        let verdict = if let Some(failure) = &self.failure {
            Verdict::Failed(failure.clone())
        } else if self.starters.count == 0 || self.waiting.iter().any(can_take) {
            let failure = self.election.judge_unfinished(&state, sent);
            failure.map_or(Verdict::Incomplete(Limit::Messages(sent)), Verdict::Failed)
        } else {
            self.election.judge(state, self.starters, sent)
        };
        Report::new(self.election, verdict, self.costs.clone(), self.time, self.starters)
    }

    fn play_by<T>(
        &mut self,
        recording: &Recording<T>,
        find: fn(&VecDeque<P::Message>, &T) -> Option<usize>,
        watch: &mut dyn FnMut(Event<'_, P>),
    ) -> Result<(), Mismatch> {
        let (mut coins, mut loop_start) = (&recording.coins[..], None);
        for (step, Step { time, node, action }) in recording.steps.iter().enumerate() {
            let mismatch = |reason| Mismatch { step, reason };
            let state = self.nodes.get(*node).ok_or(mismatch("there is no such node"))?;
            let delivery = match action {
                Action::Wake if state.is_awake() => {
                    return Err(mismatch("the node is awake already"));
                }
                Action::Wake => None,
                Action::Offer(port, name) => {
                    let end = End { node: *node, port: *port };
                    let place = self.waiting.get(&end).and_then(|queue| find(queue, name));
                    Some(
                        self.delivery(
                            end,
                            place.ok_or(mismatch("no such message waits at that port"))?,
                        )
                        .map_err(mismatch)?,
                    )
                }
            };
            let opens_loop = recording.repeats_from == Some(step);
            if opens_loop {
                loop_start = Some((self.nodes.clone(), self.waiting.clone()));
            }
            // Asking about every waiting message at every step would make a hub quadratic.
            let before_last = (step + 1 == recording.steps.len()).then(|| state.clone());
            self.time = *time;
            self.step(*node, delivery, &mut coins, &mut |event| {
                watch(Event { opens_loop, ..event })
            })
            .map_err(mismatch)?;
            if let (Some(before), None) = (before_last, &self.failure) {
                self.failure = self.broken_phase(*node, &before);
            }
        }
        if loop_start
            .is_some_and(|(nodes, waiting)| nodes == self.nodes && self.has_waiting(&waiting))
        {
            self.failure.get_or_insert(Failure::Endless);
        }
        Ok(())
    }

    /// Whether the same messages wait, in the same order where that matters.
    fn has_waiting(&self, other: &Waiting<P::Message>) -> bool {
        let copies = |queue: &VecDeque<P::Message>, message: &P::Message| {
            queue.iter().filter(|&other| other == message).count()
        };
        let alike = |a: &VecDeque<_>, b: &VecDeque<_>| match self.election.links() {
            Links::Fifo => a == b,
            Links::Unordered => {
                a.iter().chain(b).all(|message| copies(a, message) == copies(b, message))
            }
        };
        other.len() == self.waiting.len()
            && other.iter().all(|(end, a)| self.waiting.get(end).is_some_and(|b| alike(a, b)))
    }

    /// Whether `node` is in the phase that it was in `before`, with other answers.
    fn broken_phase(&self, node: usize, before: &Node<P>) -> Option<Failure> {
        let now = &self.nodes[node];
        before.phase().filter(|&phase| now.phase() == Some(phase))?;
        let differs = |end: &End| {
            self.waiting[end]
                .iter()
                .any(|message| before.wants(end.port, message) != now.wants(end.port, message))
        };
        self.waiting
            .keys()
            .copied()
            .filter(|end| end.node == node)
            .filter(differs)
            .min()
            .map(Failure::BrokenPhase)
    }

    fn delivery(&self, end: End, place: usize) -> Result<Delivery<P::Message>, &'static str> {
        let (queue, node) = (&self.waiting[&end], &self.nodes[end.node]);
        let goes_first = |older| !node.is_awake() || node.wants(end.port, older);
        if self.election.links() == Links::Fifo && queue.range(..place).any(goes_first) {
            return Err("the message would overtake another on a FIFO link");
        }
        let from = self.election.network().peer(end).node;
        Ok(Delivery { from, port: end.port, place, message: queue[place].clone(), fate: None })
    }

    fn step(
        &mut self,
        node: usize,
        mut delivery: Option<Delivery<P::Message>>,
        coins: &mut &[u32],
        watch: &mut dyn FnMut(Event<'_, P>),
    ) -> Result<(), &'static str> {
        let state = &mut self.nodes[node];
        let (woke, before, all_coins) = (!state.is_awake(), state.role().map(Role::cloned), *coins);
        let mut coins_fit = true;
        let mut outbox = Outbox::new(|bound: std::num::NonZeroU32| {
            let coin = coins.split_off_first().copied().filter(|&coin| coin < bound.get());
            coins_fit &= coin.is_some();
            coin.unwrap_or(0)
        });
        let outcome = catch_panic(|| match &mut delivery {
            None => drop(state.wake(Wake::Spontaneous, &mut outbox)),
            Some(got) => {
                got.fate =
                    Some(state.offer(got.port, got.message.clone(), &mut outbox).without_message())
            }
        });
        let outgoing: Vec<_> = outbox.drain().collect();
        if !coins_fit {
            return Err("the recorded coin flips do not fit");
        }
        match &delivery {
            None => self.election.note_starter(&mut self.starters, node),
            Some(Delivery { fate: Some(Offer::Refused(())), .. }) => {}
            Some(taken) => self.remove(End { node, port: taken.port }, taken.place),
        }
        let sent = outgoing
            .into_iter()
            .filter_map(|(port, message)| self.send(End { node, port }, message))
            .collect();
        if let Err(message) = outcome {
            self.failure.get_or_insert(Failure::Panic { node, message });
        }
        let state = &self.nodes[node];
        self.costs.weigh(state.entity());
        let decided = state.role().filter(|role| Some(role.cloned()) != before);
        let coins = &all_coins[..all_coins.len() - coins.len()];
        watch(Event {
            time: self.time,
            node,
            woke,
            delivery,
            coins,
            sent,
            decided,
            entity: state.entity(),
            opens_loop: false,
        });
        Ok(())
    }

    fn remove(&mut self, end: End, place: usize) {
        if self
            .waiting
            .get_mut(&end)
            .is_some_and(|queue| queue.remove(place).is_some() && queue.is_empty())
        {
            self.waiting.remove(&end);
        }
    }

    fn send(&mut self, from: End, message: P::Message) -> Option<(usize, P::Message)> {
        let network = self.election.network();
        if from.port.index() >= network.out_degree(from.node) {
            self.failure.get_or_insert(Failure::NoSuchLink(from));
            return None;
        }
        let to = network.peer(from);
        self.costs.count(&message);
        self.waiting.entry(to).or_default().push_back(message.clone());
        Some((to.node, message))
    }
}
