//! A protocol whose messages are numbered, so that one lost, doubled or out of order is a panic.

use std::num::NonZeroU32;

use election_core::driver::{Delivery, Node};
use election_core::{
    Context, Description, Entity, Kind, Local, Message, Port, Protocol, Role, Size, Wake,
};
use serde::{Deserialize, Serialize};

/// Before each message go `BALLAST` others of 4 kB, to fill the sockets' buffers.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Audited<P: Protocol, const BALLAST: u32 = 0> {
    node: Node<P>,
    held: Vec<(Port, P::Message)>,
    sent: Vec<u32>,
    received: Vec<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Numbered<M>(u32, Result<M, String>);

impl<M: Message> Message for Numbered<M> {
    const KINDS: &[&str] = &["numbered"];

    fn kind(&self) -> Kind {
        Kind::Election(0)
    }

    fn size(&self) -> Size {
        Size::NOTHING
    }
}

struct Numbering<'a, C> {
    outer: &'a mut C,
    sent: &'a mut [u32],
    ballast: u32,
}

impl<M, C: Context<Numbered<M>>> Context<M> for Numbering<'_, C> {
    fn send(&mut self, port: Port, message: M) {
        let ballast = (0..self.ballast).map(|_| Err("ballast ".repeat(500)));
        for content in ballast.chain([Ok(message)]) {
            self.outer.send(port, Numbered(self.sent[port.index()], content));
            self.sent[port.index()] += 1;
        }
    }

    fn choose(&mut self, bound: NonZeroU32) -> u32 {
        self.outer.choose(bound)
    }
}

impl<P: Protocol, const BALLAST: u32> Entity for Audited<P, BALLAST> {
    type Id = P::Id;
    type Message = Numbered<P::Message>;

    fn wake(&mut self, cause: Wake, outer: &mut impl Context<Self::Message>) {
        self.node.wake(cause, &mut Numbering { outer, sent: &mut self.sent, ballast: BALLAST });
    }

    fn receive(
        &mut self,
        port: Port,
        message: Self::Message,
        outer: &mut impl Context<Self::Message>,
    ) {
        let Numbered(number, content) = message;
        assert_eq!(number, self.received[port.index()]);
        self.received[port.index()] += 1;
        self.held.extend(content.map(|message| (port, message)));
        let cx = &mut Numbering { outer, sent: &mut self.sent, ballast: BALLAST };
        while let Some(at) = self.held.iter().position(|(port, it)| self.node.wants(*port, it)) {
            let (port, message) = self.held.remove(at);
            assert!(!matches!(self.node.offer(port, message, cx), Delivery::Deferred(_)));
        }
    }

    fn role(&self) -> Option<Role<&P::Id>> {
        self.node.role()
    }

    fn parent(&self) -> Option<Port> {
        self.node.entity().parent()
    }

    fn is_halted(&self) -> bool {
        false
    }
}

impl<P: Protocol, const BALLAST: u32> Protocol for Audited<P, BALLAST> {
    const DESCRIPTION: Description = P::DESCRIPTION;

    fn create(local: Local<'_, P::Id>) -> Self {
        let none = vec![0; local.degree()];
        let node = Node::new(P::create(local), false);
        Self { node, held: Vec::new(), sent: none.clone(), received: none }
    }
}
