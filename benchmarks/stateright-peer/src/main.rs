//! `stateright-peer <as-far|stages> <id,id,...> <seconds>`: AsFar on unordered links, or Stages on
//! FIFO links. Everyone wakes first, a reduction made by hand that favours Stateright.

use std::borrow::Cow;
use std::time::Duration;

use stateright::actor::{Actor, ActorModel, ActorModelAction, ActorModelState, Id, Network, Out};
use stateright::{Checker, Model, Property};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Message {
    Elect(u8),
    Notify,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum State {
    Awake { least: u8 },
    Candidate,
    Waiting { closed_left: bool, beaten: bool },
    Defeated,
    Follower,
    Leader,
}

#[derive(Clone)]
struct Node {
    stages: bool,
    id: u8,
    left: Id,
    right: Id,
}

impl Node {
    fn stand(&self, out: &mut Out<Self>) -> State {
        out.send(self.right, Message::Elect(self.id));
        if !self.stages {
            return State::Awake { least: self.id };
        }
        out.send(self.left, Message::Elect(self.id));
        State::Candidate
    }

    fn receive(&self, state: State, from: Id, message: Message, out: &mut Out<Self>) -> State {
        use {Message::*, State::*};
        let mut forward = |next| {
            out.send(if from == self.left { self.right } else { self.left }, message);
            next
        };
        match (state, message) {
            (Leader | Follower, _) => state,
            (_, Notify) => forward(Follower),
            (Awake { .. } | Candidate, Elect(id)) if id == self.id => {
                out.send(self.right, Notify);
                Leader
            }
            (Awake { least }, Elect(id)) if id < least => forward(Awake { least: id }),
            (Awake { .. }, Elect(_)) => state,
            (Candidate, Elect(id)) => {
                Waiting { closed_left: from == self.left, beaten: id < self.id }
            }
            (Waiting { beaten, .. }, Elect(id)) if beaten || id < self.id => Defeated,
            (Waiting { .. }, Elect(_)) => self.stand(out),
            (Defeated, Elect(_)) => forward(Defeated),
        }
    }
}

impl Actor for Node {
    type Msg = Message;
    type State = State;
    type Timer = ();
    type Random = ();
    type Storage = ();

    fn on_start(&self, _: Id, _: &Option<()>, out: &mut Out<Self>) -> State {
        self.stand(out)
    }

    fn on_msg(
        &self,
        _: Id,
        state: &mut Cow<State>,
        from: Id,
        message: Message,
        out: &mut Out<Self>,
    ) {
        // Always mark the state as written. Otherwise Stateright takes a discarded message on an
        // unordered network for a no-op and leaves it in flight, so traffic never stops.
        *state = Cow::Owned(self.receive(**state, from, message, out));
    }
}

/// `ActorModel` has no closed ports, so this wrapper hides deliveries on them.
struct Ring(ActorModel<Node>);

impl Ring {
    fn is_open(&self, state: &ActorModelState<Node>, from: Id, to: Id) -> bool {
        let is_left = from == self.0.actors[usize::from(to)].left;
        !matches!(*state.actor_states[usize::from(to)], State::Waiting { closed_left, .. } if closed_left == is_left)
    }
}

fn count(state: &ActorModelState<Node>, wanted: State) -> usize {
    state.actor_states.iter().filter(|actor| ***actor == wanted).count()
}

impl Model for Ring {
    type State = ActorModelState<Node>;
    type Action = <ActorModel<Node> as Model>::Action;

    fn init_states(&self) -> Vec<Self::State> {
        self.0.init_states()
    }

    fn actions(&self, state: &Self::State, actions: &mut Vec<Self::Action>) {
        self.0.actions(state, actions);
        actions.retain(|action| !matches!(*action, ActorModelAction::Deliver { src, dst, .. } if !self.is_open(state, src, dst)));
    }

    fn next_state(&self, state: &Self::State, action: Self::Action) -> Option<Self::State> {
        self.0.next_state(state, action)
    }

    fn properties(&self) -> Vec<Property<Self>> {
        vec![
            Property::always("never two leaders", |_, state| count(state, State::Leader) <= 1),
            Property::always("elected when traffic stops", |ring: &Self, state: &Self::State| {
                state
                    .network
                    .iter_deliverable()
                    .any(|letter| ring.is_open(state, letter.src, letter.dst))
                    || (count(state, State::Leader), count(state, State::Follower))
                        == (1, ring.0.actors.len() - 1)
            }),
        ]
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let [protocol, ids, seconds] = &args[..] else {
        return Err("usage: <as-far|stages> <id,id,...> <seconds>".into());
    };
    let (stages, ids) =
        (protocol == "stages", ids.split(',').map(str::parse).collect::<Result<Vec<u8>, _>>()?);
    let n = ids.len();
    let nodes = (0..n).map(|i| Node {
        stages,
        id: ids[i],
        left: Id::from((i + n - 1) % n),
        right: Id::from((i + 1) % n),
    });
    let network =
        if stages { Network::new_ordered([]) } else { Network::new_unordered_nonduplicating([]) };
    let (limit, started) = (Duration::from_secs(seconds.parse()?), std::time::Instant::now());
    let checker =
        Ring(ActorModel::new((), ()).actors(nodes).init_network(network)).checker().threads(1);
    // Stateright's own timeout is not heeded by a single thread.
    let checker = checker.spawn_dfs();
    while !checker.is_done() && started.elapsed() < limit {
        std::thread::sleep(Duration::from_millis(50));
    }
    assert!(checker.discoveries().is_empty(), "the protocol fails");
    println!("{{\"states\":{},\"finished\":{}}}", checker.unique_state_count(), checker.is_done());
    // Freeing the states is no part of the verdict.
    std::process::exit(0)
}
