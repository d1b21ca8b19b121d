//! Any of our entities as a Stateright model. The rules of waking, holding and halting are written
//! out afresh here, so that it shares no code with our checker but the entities themselves.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroU32;
use std::sync::Mutex;

use election_core::{Election, End, Links, Outbox, Port, Protocol, Role, Wake};
use stateright::{Model, Property};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Node<P: Protocol> {
    entity: P,
    awake: bool,
    initiator: bool,
    sent: u64,
    inbox: BTreeMap<Port, Vec<P::Message>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    node: usize,
    /// A port and a place in its queue. `None` wakes the node.
    message: Option<(Port, usize)>,
    coins: Vec<u32>,
}

pub struct Adapter<P: Protocol> {
    start: Vec<Node<P>>,
    ids: Vec<P::Id>,
    peers: Vec<Vec<End>>,
    links: Links,
    /// Whether states record who initiated, as our checker's do when the verdict depends on it.
    marks_initiators: bool,
    /// The leader and the message count of each state in which traffic has stopped.
    pub endings: Mutex<BTreeSet<(P::Id, u64)>>,
}

impl<P: Protocol> Adapter<P> {
    pub fn new(election: &Election<'_, P>) -> Self {
        let (network, nodes) = (election.network(), 0..election.ids().len());
        let asleep = |node| Node {
            entity: election.entity(node),
            awake: false,
            initiator: false,
            sent: 0,
            inbox: BTreeMap::new(),
        };
        let peers = |node| {
            Port::all(network.degree(node)).map(|port| network.peer(End { node, port })).collect()
        };
        Self {
            start: nodes.clone().map(asleep).collect(),
            ids: election.ids().to_vec(),
            peers: nodes.clone().map(peers).collect(),
            links: election.links(),
            marks_initiators: election.elects_smallest_initiator()
                || election.bound(1) != election.bound(nodes.len()),
            endings: Mutex::default(),
        }
    }

    /// The messages that `node` can be offered.
    fn offers(&self, node: &Node<P>) -> Vec<(Port, usize)> {
        let takes = |port, message| {
            !node.awake || node.entity.is_halted() || node.entity.accepts(port, message)
        };
        let most = if self.links == Links::Fifo { 1 } else { usize::MAX };
        let of_port = |(&port, queue): (&Port, &Vec<_>)| {
            let queue = &node.inbox[&port][..queue.len()];
            (0..queue.len())
                .filter(move |&place| takes(port, &queue[place]))
                .take(most)
                .map(move |place| (port, place))
        };
        node.inbox.iter().flat_map(of_port).collect()
    }

    /// The state after `step` or, if it flips more coins than it lists, the next flip's outcomes.
    fn take(&self, state: &[Node<P>], step: &Step) -> Result<Vec<Node<P>>, NonZeroU32> {
        let (mut state, mut coins, mut wanted) = (state.to_vec(), step.coins.iter().copied(), None);
        let mut outbox = Outbox::new(|bound| {
            coins.next().unwrap_or_else(|| wanted.get_or_insert(bound).get() % bound)
        });
        let node = &mut state[step.node];
        if !std::mem::replace(&mut node.awake, true) {
            node.initiator = self.marks_initiators && step.message.is_none();
            node.entity.wake(
                step.message.map_or(Wake::Spontaneous, |(port, _)| Wake::By(port)),
                &mut outbox,
            );
        }
        if let Some((port, place)) = step.message {
            let queue = node.inbox.get_mut(&port).expect("a message waits");
            if node.entity.is_halted() {
                queue.remove(place);
            } else if node.entity.accepts(port, &queue[place]) {
                node.entity.receive(port, queue.remove(place), &mut outbox);
            }
            node.inbox.retain(|_, queue| !queue.is_empty());
        }
        for (port, message) in Vec::from_iter(outbox.drain()) {
            let to = self.peers[step.node][port.index()];
            state[step.node].sent += 1;
            let queue = state[to.node].inbox.entry(to.port).or_default();
            queue.push(message);
            if self.links == Links::Unordered {
                queue.sort_by_cached_key(|message| format!("{message:?}"));
            }
        }
        wanted.map_or(Ok(state), Err)
    }

    /// Whether traffic goes on, or has stopped in a proper election. That is noted.
    fn is_proper(&self, state: &[Node<P>]) -> bool {
        if state.iter().all(|node| !node.awake)
            || state.iter().any(|node| !self.offers(node).is_empty())
        {
            return true;
        }
        let Some(leader) = state.iter().position(|node| node.entity.role() == Some(Role::Leader))
        else {
            return false;
        };
        let id = &self.ids[leader];
        self.endings.lock().unwrap().insert((id.clone(), state.iter().map(|node| node.sent).sum()));
        let follows = |node: &&Node<P>| {
            [Some(Role::Follower(id)), Some(Role::BlindFollower)].contains(&node.entity.role())
        };
        state.iter().all(|node| node.awake)
            && state.iter().filter(follows).count() == state.len() - 1
    }
}

impl<P: Protocol> Model for Adapter<P> {
    type State = Vec<Node<P>>;
    type Action = Step;

    fn init_states(&self) -> Vec<Self::State> {
        vec![self.start.clone()]
    }

    fn actions(&self, state: &Self::State, steps: &mut Vec<Step>) {
        let mut open = Vec::new();
        for (number, node) in state.iter().enumerate() {
            let inputs =
                self.offers(node).into_iter().map(Some).chain((!node.awake).then_some(None));
            open.extend(inputs.map(|message| Step { node: number, message, coins: Vec::new() }));
        }
        while let Some(step) = open.pop() {
            match self.take(state, &step) {
                Ok(_) => steps.push(step),
                Err(sides) => open.extend(
                    (0..sides.get())
                        .map(|coin| Step { coins: [&step.coins[..], &[coin]].concat(), ..step }),
                ),
            }
        }
    }

    fn next_state(&self, state: &Self::State, step: Step) -> Option<Self::State> {
        self.take(state, &step).ok()
    }

    fn properties(&self) -> Vec<Property<Self>> {
        vec![Property::always(
            "a proper election when traffic stops",
            |adapter: &Self, state: &Self::State| adapter.is_proper(state),
        )]
    }
}
