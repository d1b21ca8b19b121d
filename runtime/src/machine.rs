//! An entity behind an interface of bytes.

use std::num::NonZeroU32;

use election_core::driver::FinalState;
use election_core::panics::{self, Panic};
use election_core::{
    AnyDefinition, AnyEntity, AnyMessage, Codec, Costs, Counts, Description, Entity, Id, Outbox,
    Port, Process, Role,
};
use rand::{RngExt, rand_core::UnwrapErr, rngs::SysRng};
use serde::{Deserialize, Serialize};
use tokio::sync::watch;

use crate::wire::LONGEST_MESSAGE;

/// How far a node has come. [`Admitted::judge`](election_core::Admitted::judge) takes those of a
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
    random_rank: Option<u64>,
    has_changed_decision: bool,
}

impl<I> Default for Status<I> {
    fn default() -> Self {
        Self {
            has_begun: false,
            role: None,
            sent: Counts::default(),
            received: 0,
            parent: None,
            random_rank: None,
            has_changed_decision: false,
        }
    }
}

impl<I> FinalState<I> for Status<I> {
    fn role(&self) -> Option<Role<&I>> {
        self.role.as_ref().map(Role::as_ref)
    }

    fn has_changed_decision(&self) -> bool {
        self.has_changed_decision
    }

    fn parent(&self) -> Option<Port> {
        self.parent
    }

    fn random_rank(&self) -> Option<u64> {
        self.random_rank
    }
}

/// What a node's role means for closing the election.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Readiness {
    /// It has no final role, or has found that no election is possible but has not halted yet.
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

pub(crate) enum StepError {
    /// What came on this port is no message of the protocol.
    Unreadable(Port),
    Panicked(Panic),
    DecisionChanged,
}

pub(crate) fn system_rng() -> impl rand::Rng {
    UnwrapErr(SysRng)
}

fn flip(bound: NonZeroU32) -> u32 {
    system_rng().random_range(..bound.get())
}

pub(crate) struct Machine<I: Id + 'static> {
    pub(crate) about: &'static Description,
    process: Process<AnyEntity<I>>,
    codec: Codec,
    degree: usize,
    outbox: Outbox<AnyMessage>,
    costs: Costs,
    /// Its watchers are woken only when the role changes.
    status: watch::Sender<Status<I>>,
}

impl<I: Id + 'static> Machine<I> {
    pub(crate) fn new(
        protocol: &AnyDefinition<'_, I>,
        codec: Codec,
        entity: AnyEntity<I>,
        degree: usize,
        status: watch::Sender<Status<I>>,
    ) -> Self {
        let (about, process, costs) =
            (protocol.description(), Process::new(entity), Costs::new(protocol.kinds()));
        Self { about, process, codec, degree, outbox: Outbox::new(flip), costs, status }
    }

    /// Hands `input` to the entity, and adds what it sends to `sent`.
    pub(crate) fn step(
        &mut self,
        input: Input,
        sent: &mut Vec<(Port, Vec<u8>)>,
    ) -> Result<Readiness, StepError> {
        let step = || self.act(input, sent).and_then(|()| self.report(input));
        panics::catch(step).map_err(StepError::Panicked)?
    }

    fn act(&mut self, input: Input, sent: &mut Vec<(Port, Vec<u8>)>) -> Result<(), StepError> {
        match input {
            Input::Begin { initiator: true } => self.process.start(&mut self.outbox),
            Input::Begin { initiator: false } => {}
            Input::Message(port, bytes) => {
                let message = (self.codec.decode)(bytes).ok_or(StepError::Unreadable(port))?;
                self.process.deliver(port, message, &mut self.outbox);
            }
        }
        for (port, message) in self.outbox.drain() {
            self.costs.count(&message);
            let bytes = (self.codec.encode)(&message);
            assert!(port.index() < self.degree, "the node has no neighbour at {port:?}");
            assert!(bytes.len() <= LONGEST_MESSAGE, "a message is longer than 1 MiB");
            sent.push((port, bytes));
        }
        Ok(())
    }

    fn report(&self, input: Input) -> Result<Readiness, StepError> {
        let (role, entity) = (self.process.role(), self.process.entity());
        let is_final = self.about.promise.roles_are_final();
        let mut has_changed_decision = false;
        self.status.send_if_modified(|status| {
            has_changed_decision = is_final && status.role.is_some() && status.role() != role;
            let has_changed = status.role() != role && !has_changed_decision;
            if has_changed {
                status.role = role.map(Role::cloned);
            }
            (status.has_begun, status.has_changed_decision) = (true, has_changed_decision);
            (status.parent, status.random_rank) = (entity.parent(), entity.random_rank());
            status.sent.clone_from(self.costs.counts());
            status.received += u64::from(matches!(input, Input::Message(..)));
            has_changed
        });
        Ok(match role.filter(|_| is_final) {
            _ if has_changed_decision => return Err(StepError::DecisionChanged),
            Some(Role::Leader) => Readiness::Leader,
            Some(Role::Follower(_) | Role::BlindFollower) => Readiness::Follower,
            Some(Role::Impossible) if self.process.is_halted() => Readiness::Done,
            Some(Role::Impossible) | None => Readiness::Busy,
        })
    }
}
