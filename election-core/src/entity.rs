//! The state machine that runs at each node.

use core::{fmt::Debug, hash::Hash};

use crate::{Context, Message, Port, Size};

/// Any ordered type can be an id. Wrap it in [`core::cmp::Reverse`] to elect the maximum.
pub trait Id: Clone + Ord + Hash + Debug {}

impl<T: Clone + Ord + Hash + Debug> Id for T {}

/// One node's part in a protocol. It does no I/O: all its effects go to a [`Context`].
///
/// Every driver keeps the same promises:
///
/// - [`wake`](Self::wake) is called once, before anything else.
/// - A message that [`accepts`](Self::accepts) refuses is only delayed. Later ones may pass it,
///   even on a FIFO link, so to close a port, refuse by port alone.
/// - Acceptable messages of one FIFO link keep their order. Nothing is promised across ports.
/// - Messages to a node that [`is_halted`](Self::is_halted) are counted and dropped.
pub trait Entity {
    /// What the nodes are told apart by.
    type Id: Id;
    /// What the nodes send each other.
    type Message: Message;

    /// Starts the node. A message that woke it is offered next.
    fn wake(&mut self, cause: Wake, cx: &mut impl Context<Self::Message>);

    /// Handles a message that arrived on `port`.
    fn receive(&mut self, port: Port, message: Self::Message, cx: &mut impl Context<Self::Message>);

    /// What the node has decided. Final once set, unless the protocol's
    /// [`Promise`](crate::Promise) says otherwise.
    fn role(&self) -> Option<Role<&Self::Id>>;

    /// Whether the node wants this message now. If not, the driver holds it until it does.
    fn accepts(&self, _port: Port, _message: &Self::Message) -> bool {
        true
    }

    /// Lets the driver skip offering held messages again: while this stays the same `Some`,
    /// so do the answers of [`accepts`](Self::accepts). Without it, a hub takes quadratic time.
    fn phase(&self) -> Option<u64> {
        None
    }

    /// Whether the node is done with messages. Override it to go on forwarding after deciding.
    fn is_halted(&self) -> bool {
        self.role().is_some()
    }

    /// The port that leads towards the leader, if the protocol builds a spanning tree.
    fn parent(&self) -> Option<Port> {
        None
    }

    /// What the node makes of the link at `port`, for drawing. No driver acts on it.
    fn link(&self, port: Port) -> Option<LinkState> {
        (self.parent() == Some(port)).then_some(LinkState::Parent)
    }

    /// The name of the node's state, for drawing. An enum of states can derive it, with
    /// [`StateName`](crate::StateName).
    fn state_name(&self) -> Option<&'static str> {
        None
    }

    /// The size of the node's variables now, if the protocol counts it. Its parameters are left
    /// out. Drivers ask after every step and report the peak, so this must take constant time.
    fn memory(&self) -> Option<Size> {
        None
    }

    /// The random rank that the node drew, if the protocol's promise is
    /// [`EventualUnlessTied`](crate::Promise::EventualUnlessTied).
    fn random_rank(&self) -> Option<u64> {
        None
    }
}

/// Why a node wakes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wake {
    /// By itself: it is an initiator.
    Spontaneous,
    /// A message arrived on this port.
    By(Port),
}

/// What a node makes of one of its links.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LinkState {
    /// It is directed towards this node.
    In,
    /// It is directed away from this node.
    Out,
    /// It is in a tree, and leads towards the root.
    Parent,
    /// It is in a tree, and leads away from the root.
    Child,
    /// It has no further part to play.
    Discarded,
}

/// What a node has decided.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Role<I> {
    /// It won.
    Leader,
    /// The node with this id won.
    Follower(I),
    /// Another node won, and the protocol does not say which.
    BlindFollower,
    /// No election is possible on this network.
    Impossible,
}

impl<I> Role<I> {
    /// The same role, borrowing the leader's id.
    pub fn as_ref(&self) -> Role<&I> {
        match self {
            Self::Leader => Role::Leader,
            Self::Follower(leader) => Role::Follower(leader),
            Self::BlindFollower => Role::BlindFollower,
            Self::Impossible => Role::Impossible,
        }
    }

    /// The same role, with the leader's id in another form.
    pub fn map<J>(self, convert: impl FnOnce(I) -> J) -> Role<J> {
        match self {
            Self::Leader => Role::Leader,
            Self::Follower(leader) => Role::Follower(convert(leader)),
            Self::BlindFollower => Role::BlindFollower,
            Self::Impossible => Role::Impossible,
        }
    }
}

impl<I: Clone> Role<&I> {
    /// The same role, owning the leader's id.
    pub fn cloned(self) -> Role<I> {
        self.map(I::clone)
    }
}
