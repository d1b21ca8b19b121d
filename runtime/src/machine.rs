//! An entity behind an interface of bytes. This is all that is compiled for each protocol.

use std::num::NonZeroU32;

use election_core::driver::Ended;
use election_core::panics::{self, Panic};
use election_core::{Costs, Counts, Outbox, Port, Process, Protocol, Role};
use rand::{RngExt, rand_core::UnwrapErr, rngs::SysRng};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use tokio::sync::watch;

use crate::wire::LONGEST_MESSAGE;

/// How far a node has come. [`Election::judge`](election_core::Election::judge) takes those of a
/// whole network.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Status<I> {
    /// Whether the protocol has begun here, which it does once every node has linked up.
    pub has_begun: bool,
    /// What the entity has decided.
    pub role: Option<Role<I>>,
    /// The protocol's messages that it has sent.
    pub sent: Counts,
    /// How many it has been handed.
    pub received: u64,
    parent: Option<Port>,
    lot: Option<u64>,
    has_recanted: bool,
}

impl<I> Default for Status<I> {
    fn default() -> Self {
        Self {
            has_begun: false,
            role: None,
            sent: Counts::default(),
            received: 0,
            parent: None,
            lot: None,
            has_recanted: false,
        }
    }
}

impl<I> Ended<I> for Status<I> {
    fn role(&self) -> Option<Role<&I>> {
        self.role.as_ref().map(Role::as_ref)
    }

    fn has_recanted(&self) -> bool {
        self.has_recanted
    }

    fn parent(&self) -> Option<Port> {
        self.parent
    }

    fn lot(&self) -> Option<u64> {
        self.lot
    }
}

/// What a node's role means for closing the election.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Standing {
    /// It has no final role, or still has work to do with no leader to release it.
    Busy,
    Leader,
    Follower,
    /// It has found that no election is possible, and needs no more messages.
    Done,
}

#[derive(Clone, Copy)]
pub(crate) enum Input<'a> {
    Begin { initiator: bool },
    Message(Port, &'a [u8]),
}

pub(crate) enum Mishap {
    /// What came on this port is no message of the protocol.
    Unreadable(Port),
    Panicked(Panic),
    Recanted,
}

pub(crate) trait Machine: Send {
    /// Hands `input` to the entity, and adds what it sends to `sent`.
    fn step(&mut self, input: Input, sent: &mut Vec<(Port, Vec<u8>)>) -> Result<Standing, Mishap>;
}

pub(crate) fn system_rng() -> impl rand::Rng {
    UnwrapErr(SysRng)
}

fn flip(bound: NonZeroU32) -> u32 {
    system_rng().random_range(..bound.get())
}

pub(crate) struct Hosted<P: Protocol> {
    process: Process<P>,
    degree: usize,
    outbox: Outbox<P::Message>,
    costs: Costs,
    /// Its watchers are woken only when the role changes.
    status: watch::Sender<Status<P::Id>>,
}

impl<P: Protocol<Message: Serialize + DeserializeOwned>> Hosted<P> {
    pub(crate) fn new(entity: P, degree: usize, status: watch::Sender<Status<P::Id>>) -> Self {
        let (process, costs) = (Process::new(entity), Costs::of::<P::Message>());
        Self { process, degree, outbox: Outbox::new(flip), costs, status }
    }

    fn act(&mut self, input: Input, sent: &mut Vec<(Port, Vec<u8>)>) -> Result<(), Mishap> {
        match input {
            Input::Begin { initiator: true } => self.process.start(&mut self.outbox),
            Input::Begin { initiator: false } => {}
            Input::Message(port, bytes) => {
                let message = postcard::from_bytes(bytes).map_err(|_| Mishap::Unreadable(port))?;
                self.process.deliver(port, message, &mut self.outbox);
            }
        }
        for (port, message) in self.outbox.drain() {
            self.costs.count(&message);
            let bytes = postcard::to_stdvec(&message).expect("postcard can encode the message");
            assert!(port.index() < self.degree, "the node has no neighbour at {port:?}");
            assert!(bytes.len() <= LONGEST_MESSAGE, "a message is longer than 1 MiB");
            sent.push((port, bytes));
        }
        Ok(())
    }

    fn report(&self, input: Input) -> Result<Standing, Mishap> {
        let (role, entity) = (self.process.role(), self.process.entity());
        let is_final = P::DESCRIPTION.promise.roles_are_final();
        let mut has_recanted = false;
        self.status.send_if_modified(|status| {
            has_recanted = is_final && status.role.is_some() && status.role() != role;
            let has_changed = status.role() != role && !has_recanted;
            if has_changed {
                status.role = role.map(Role::cloned);
            }
            (status.has_begun, status.has_recanted) = (true, has_recanted);
            (status.parent, status.lot) = (entity.parent(), entity.lot());
            status.sent.clone_from(self.costs.counts());
            status.received += u64::from(matches!(input, Input::Message(..)));
            has_changed
        });
        Ok(match role.filter(|_| is_final) {
            _ if has_recanted => return Err(Mishap::Recanted),
            Some(Role::Leader) => Standing::Leader,
            Some(Role::Follower(_) | Role::BlindFollower) => Standing::Follower,
            Some(Role::Impossible) if self.process.is_halted() => Standing::Done,
            Some(Role::Impossible) | None => Standing::Busy,
        })
    }
}

impl<P> Machine for Hosted<P>
where
    P: Protocol<Id: Send + Sync, Message: Serialize + DeserializeOwned + Send> + Send,
{
    fn step(&mut self, input: Input, sent: &mut Vec<(Port, Vec<u8>)>) -> Result<Standing, Mishap> {
        let step = || self.act(input, sent).and_then(|()| self.report(input));
        panics::catch(step).map_err(Mishap::Panicked)?
    }
}
