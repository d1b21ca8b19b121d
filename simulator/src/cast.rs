//! The only part of a replay that knows the protocol's types. The rest is compiled once.

use std::fmt::Debug;
use std::num::NonZeroU32;

use election_core::driver::{Node, Offer, Starters};
use election_core::{
    Costs, Election, End, Kind, LinkState, Links, Message, Network, Outbox, Port, Protocol, Role,
    Wake,
};

use election_core::panics::{self, Panic};

/// The nodes of a replay and their messages. A message is known by its number.
pub(crate) trait Cast {
    fn network(&self) -> &dyn Network;
    fn links(&self) -> Links;
    fn kinds(&self) -> &'static [&'static str];

    fn is_awake(&self, node: usize) -> bool;
    fn entity(&self, node: usize) -> &dyn Debug;
    fn role(&self, node: usize) -> Option<Role<&dyn Debug>>;
    fn phase(&self, node: usize) -> Option<u64>;
    fn link(&self, end: End) -> Option<LinkState>;
    fn wants(&self, end: End, message: usize) -> bool;

    fn message(&self, message: usize) -> &dyn Debug;
    fn kind(&self, message: usize) -> Kind;
    fn are_equal(&self, a: usize, b: usize) -> bool;

    /// Wakes `node`, or offers it a message.
    fn act(&mut self, node: usize, offered: Option<(Port, usize)>, flip: Flip<'_>) -> Deed;
    /// Adds a message to the costs.
    fn count(&mut self, message: usize);

    /// Remembers every node's state.
    fn mark(&mut self);
    fn is_as_marked(&self) -> bool;
}

/// Gives the outcome of a coin flip.
pub(crate) type Flip<'f> = &'f mut dyn FnMut(NonZeroU32) -> u32;

/// What a node did in one step.
pub(crate) struct Deed {
    /// What became of the message, if there was one, or what the node's panic said.
    pub(crate) fate: Result<Option<Offer<()>>, Panic>,
    pub(crate) sent: Vec<(Port, usize)>,
    pub(crate) changed_role: bool,
}

/// The [`Cast`] of one election.
pub(crate) struct Players<'e, 'a, P: Protocol> {
    pub(crate) election: &'e Election<'a, P>,
    pub(crate) nodes: Vec<Node<P>>,
    /// Every message so far, by number.
    pub(crate) messages: Vec<P::Message>,
    pub(crate) costs: Costs,
    pub(crate) starters: Starters,
    marked: Vec<Node<P>>,
}

impl<'e, 'a, P: Protocol> Players<'e, 'a, P> {
    pub(crate) fn new(election: &'e Election<'a, P>) -> Self {
        Self {
            election,
            nodes: (0..election.ids().len()).map(|node| election.node(node)).collect(),
            messages: Vec::new(),
            costs: Costs::of::<P::Message>(),
            starters: Starters::default(),
            marked: Vec::new(),
        }
    }
}

impl<P: Protocol> Cast for Players<'_, '_, P> {
    fn network(&self) -> &dyn Network {
        self.election.network()
    }

    fn links(&self) -> Links {
        self.election.links()
    }

    fn kinds(&self) -> &'static [&'static str] {
        P::Message::KINDS
    }

    fn is_awake(&self, node: usize) -> bool {
        self.nodes[node].is_awake()
    }

    fn entity(&self, node: usize) -> &dyn Debug {
        self.nodes[node].entity()
    }

    fn role(&self, node: usize) -> Option<Role<&dyn Debug>> {
        Some(self.nodes[node].role()?.map(|leader| leader as _))
    }

    fn phase(&self, node: usize) -> Option<u64> {
        self.nodes[node].phase()
    }

    fn link(&self, end: End) -> Option<LinkState> {
        self.nodes[end.node].entity().link(end.port)
    }

    fn wants(&self, end: End, message: usize) -> bool {
        self.nodes[end.node].wants(end.port, &self.messages[message])
    }

    fn message(&self, message: usize) -> &dyn Debug {
        &self.messages[message]
    }

    fn kind(&self, message: usize) -> Kind {
        self.messages[message].kind()
    }

    fn are_equal(&self, a: usize, b: usize) -> bool {
        self.messages[a] == self.messages[b]
    }

    fn act(&mut self, node: usize, offered: Option<(Port, usize)>, flip: Flip<'_>) -> Deed {
        let (state, mut outbox) = (&mut self.nodes[node], Outbox::new(flip));
        let role = state.role().map(Role::cloned);
        let fate = panics::catch(|| {
            let Some((port, message)) = offered else {
                self.election.note_starter(&mut self.starters, node);
                state.wake(Wake::Spontaneous, &mut outbox);
                return None;
            };
            Some(state.offer(port, self.messages[message].clone(), &mut outbox).without_message())
        });
        self.costs.weigh(state.entity());
        let mut sent = Vec::new();
        for (port, message) in outbox.drain() {
            sent.push((port, self.messages.len()));
            self.messages.push(message);
        }
        Deed { fate, sent, changed_role: state.role().map(Role::cloned) != role }
    }

    fn count(&mut self, message: usize) {
        self.costs.count(&self.messages[message]);
    }

    fn mark(&mut self) {
        self.marked = self.nodes.clone();
    }

    fn is_as_marked(&self) -> bool {
        self.marked == self.nodes
    }
}
