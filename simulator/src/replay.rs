//! Running a recorded schedule again, one step at a time.

use std::collections::VecDeque;
use std::num::NonZeroU32;

use election_core::driver::{Node, Offer, Starters};
use election_core::{Election, End, Failure, Limit, Links, Outbox, Protocol, Role, Verdict, Wake};
use rustc_hash::FxHashMap;

use crate::{Action, Costs, Damage, Delivery, Event, Fault, Recording, Report, Step, catch_panic};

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

/// The outcome of the next coin flip, if there is one.
type Flip<'f> = &'f mut dyn FnMut(NonZeroU32) -> Option<u32>;

/// An election that takes the steps it is given. It is slow and plain, and tells what each did.
pub struct Replay<'e, 'a, P: Protocol> {
    election: &'e Election<'a, P>,
    pub(crate) nodes: Vec<Node<P>>,
    pub(crate) waiting: Waiting<P::Message>,
    pub(crate) costs: Costs,
    pub(crate) starters: Starters,
    pub(crate) time: u64,
    damage: Damage,
    pub(crate) failure: Option<Failure>,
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
            damage: Damage::default(),
            failure: None,
        }
    }

    /// Takes the steps of a `recording` that holds its messages, and shows each to `watch`.
    pub fn play(
        &mut self,
        recording: &Recording<P::Message>,
        mut watch: impl FnMut(Event<'_, P>),
    ) -> Result<(), Mismatch> {
        let find = |queue: &VecDeque<_>, wanted: &_| {
            queue.iter().position(|message| message == wanted).unwrap_or(usize::MAX)
        };
        self.play_by(recording, find, &mut watch)
    }

    /// The same for a `recording` that names its messages by place.
    pub fn play_places(
        &mut self,
        recording: &Recording<usize>,
        mut watch: impl FnMut(Event<'_, P>),
    ) -> Result<(), Mismatch> {
        self.play_by(recording, |_, &place| place, &mut watch)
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
            let wants =
                || !node.is_awake() || queue.iter().any(|message| node.wants(end.port, message));
            !self.damage.crashed.contains(&end.node) && wants()
        };
        let has_begun = self.starters.count > 0 || !self.damage.is_empty();
        let verdict = if let Some(failure) = &self.failure {
            Verdict::Failed(failure.clone())
        } else if !has_begun || self.waiting.iter().any(can_take) {
            let failure = self.election.judge_unfinished(&state, sent);
            failure.map_or(Verdict::Incomplete(Limit::Messages(sent)), Verdict::Failed)
        } else {
            self.election.judge(state, self.starters, sent)
        };
        Report::new(
            self.election,
            verdict,
            self.costs.clone(),
            self.time,
            self.starters,
            self.damage.clone(),
        )
    }

    pub(crate) fn waiting_at(&self, end: End) -> usize {
        self.waiting.get(&end).map_or(0, VecDeque::len)
    }

    fn play_by<T>(
        &mut self,
        recording: &Recording<T>,
        find: fn(&VecDeque<P::Message>, &T) -> usize,
        watch: &mut dyn FnMut(Event<'_, P>),
    ) -> Result<(), Mismatch> {
        let (mut coins, mut loop_start) = (recording.coins.iter().copied(), None);
        for (step, &Step { time, node, ref action }) in recording.steps.iter().enumerate() {
            let place = |port, name| {
                self.waiting.get(&End { node, port }).map_or(0, |queue| find(queue, name))
            };
            let action = action.rename(place);
            let opens_loop = recording.repeats_from == Some(step);
            if opens_loop {
                loop_start = Some((self.nodes.clone(), self.waiting.clone()));
            }
            // Asking about every waiting message at every step would make a hub quadratic.
            let before_last =
                self.nodes.get(node).filter(|_| step + 1 == recording.steps.len()).cloned();
            let mut flip = |bound: NonZeroU32| coins.next().filter(|&coin| coin < bound.get());
            self.take(&Step { time, node, action }, &mut flip, &mut |event| {
                watch(Event { opens_loop, ..event })
            })
            .map_err(|reason| Mismatch { step, reason })?;
            if let (Some(before), None) = (before_last, &self.failure) {
                self.failure = self.broken_phase(node, &before);
            }
        }
        if loop_start
            .is_some_and(|(nodes, waiting)| nodes == self.nodes && self.has_waiting(&waiting))
        {
            self.failure.get_or_insert(Failure::Endless);
        }
        Ok(())
    }

    /// Takes one step, or says why it cannot be taken.
    pub(crate) fn take(
        &mut self,
        step: &Step<usize>,
        flip: Flip<'_>,
        watch: &mut dyn FnMut(Event<'_, P>),
    ) -> Result<(), &'static str> {
        let Step { time, node, ref action } = *step;
        let state = self.nodes.get(node).ok_or("there is no such node")?;
        let (fault, was_awake, before) =
            (action.fault(), state.is_awake(), state.role().map(Role::cloned));
        let delivery =
            action.message().map(|(port, &place)| self.delivery(End { node, port }, place, fault));
        let mut delivery = delivery.transpose()?;
        if self.damage.crashed.contains(&node) && fault != Some(Fault::Lost) {
            return Err("the node has crashed");
        } else if was_awake && *action == Action::Wake {
            return Err("the node is awake already");
        }
        self.time = time;
        let mut coins = Vec::new();
        let sent = match fault {
            None => self.handle(node, &mut delivery, &mut |bound| {
                flip(bound).inspect(|&coin| coins.push(coin))
            })?,
            Some(fault) => {
                self.suffer(fault, node, delivery.as_ref());
                Vec::new()
            }
        };
        let state = &self.nodes[node];
        let (woke, decided) = (
            state.is_awake() && !was_awake,
            state.role().filter(|role| Some(role.cloned()) != before),
        );
        let (coins, entity) = (&coins[..], state.entity());
        watch(Event {
            time,
            node,
            woke,
            delivery,
            fault,
            coins,
            sent,
            decided,
            entity,
            opens_loop: false,
        });
        Ok(())
    }

    fn delivery(
        &self,
        end: End,
        place: usize,
        fault: Option<Fault>,
    ) -> Result<Delivery<P::Message>, &'static str> {
        let queue = self
            .waiting
            .get(&end)
            .filter(|queue| place < queue.len())
            .ok_or("no such message waits at that port")?;
        let node = &self.nodes[end.node];
        let goes_first = |older| !node.is_awake() || node.wants(end.port, older);
        // A fault may be put down to another of two equal messages, and that changes the order.
        let keeps_order =
            self.election.links() == Links::Fifo && fault.is_none() && self.damage.is_empty();
        if keeps_order && queue.range(..place).any(goes_first) {
            return Err("the message would overtake another on a FIFO link");
        }
        let from = self.election.network().peer(end).node;
        Ok(Delivery { from, port: end.port, place, message: queue[place].clone(), fate: None })
    }

    fn suffer(&mut self, fault: Fault, node: usize, struck: Option<&Delivery<P::Message>>) {
        self.damage.note(fault, node);
        let Some(Delivery { port, place, message, .. }) = struck else { return };
        let end = End { node, port: *port };
        if fault == Fault::Lost {
            self.remove(end, *place);
        } else {
            self.waiting.entry(end).or_default().push_back(message.clone());
        }
    }

    /// Wakes `node` or offers it a `delivery`, and gives what it sent and to whom.
    fn handle(
        &mut self,
        node: usize,
        delivery: &mut Option<Delivery<P::Message>>,
        flip: Flip<'_>,
    ) -> Result<Vec<(End, P::Message)>, &'static str> {
        let (state, mut coins_fit) = (&mut self.nodes[node], true);
        // With no coin to give, the only way out of a handler that waits for heads is to unwind.
        let mut outbox = Outbox::new(|bound| {
            flip(bound).unwrap_or_else(|| {
                coins_fit = false;
                std::panic::resume_unwind(Box::new(()))
            })
        });
        let outcome = catch_panic(|| match delivery {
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
        match delivery {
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
        self.costs.weigh(self.nodes[node].entity());
        Ok(sent)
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

    fn send(&mut self, from: End, message: P::Message) -> Option<(End, P::Message)> {
        let network = self.election.network();
        if from.port.index() >= network.out_degree(from.node) {
            self.failure.get_or_insert(Failure::NoSuchLink(from));
            return None;
        }
        let to = network.peer(from);
        self.costs.count(&message);
        self.waiting.entry(to).or_default().push_back(message.clone());
        Some((to, message))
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
}
