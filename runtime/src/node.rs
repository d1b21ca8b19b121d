//! A running node, as its owner sees it.

use std::net::TcpListener;

use election_core::{AnyDefinition, AnyEntity, Codec, Costs, Erasable, Id, Protocol, Role, erased};
use serde::{Serialize, de::DeserializeOwned};
use tokio::sync::{mpsc::UnboundedSender, watch};
use tokio::task::JoinSet;

use crate::driver::{self, Event};
use crate::machine::Machine;
use crate::{Cause, Config, Error, Fault, Status};

/// Runs `entity` as one node of a real network, until every node has decided.
///
/// To learn its role at the first moment, or where roles are provisional, use a [`Node`].
pub async fn elect<P>(entity: P, config: Config) -> Result<Outcome<P::Id>, Error>
where
    P: Protocol<Message: Serialize + DeserializeOwned> + Erasable,
{
    Node::start(entity, config)?.outcome().await
}

/// How an election ended at one node.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome<I> {
    /// What the node decided.
    pub role: Role<I>,
    /// The protocol's messages that it sent. The closing wave is not among them.
    pub messages: Costs,
    /// What cut the election short after this node had decided. Its role stands, but other nodes
    /// may never have learnt theirs. Beside a provisional role, a neighbour that was stopped first.
    pub fault: Option<Fault>,
}

/// One entity on real links, running on tokio's tasks. Dropping it is a crash.
#[derive(Debug)]
pub struct Node<I> {
    status: watch::Receiver<Status<I>>,
    events: UnboundedSender<Event>,
    driver: JoinSet<Option<Fault>>,
    nothing_sent: Costs,
    is_provisional: bool,
}

impl<I: Id + Send + Sync + 'static> Node<I> {
    /// Listens, and starts to link up with the neighbours.
    ///
    /// # Panics
    /// Outside a tokio runtime that has I/O and timers.
    pub fn start<P>(entity: P, config: Config) -> Result<Self, Error>
    where
        P: Protocol<Id = I, Message: Serialize + DeserializeOwned> + Erasable,
    {
        Self::start_on(config.bind()?, entity, config)
    }

    /// The same, on a `listener` that is bound already.
    pub fn start_on<P>(listener: TcpListener, entity: P, config: Config) -> Result<Self, Error>
    where
        P: Protocol<Id = I, Message: Serialize + DeserializeOwned> + Erasable,
    {
        Self::start_any(
            listener,
            erased::<P>(),
            Codec::of::<P::Message>(),
            AnyEntity::new(entity),
            config,
        )
    }

    /// The same for a `protocol` that is a value.
    pub fn start_any(
        listener: TcpListener,
        protocol: &AnyDefinition<'_, I>,
        codec: Codec,
        entity: AnyEntity<I>,
        config: Config,
    ) -> Result<Self, Error> {
        let (reports, status) = watch::channel(Status::default());
        let machine = Machine::new(protocol, codec, entity, config.neighbours.len(), reports);
        let (events, driver) = driver::spawn(machine, config, listener)?;
        let is_provisional = !protocol.description().promise.roles_are_final();
        Ok(Self {
            status,
            events,
            driver,
            nothing_sent: Costs::new(protocol.kinds()),
            is_provisional,
        })
    }

    /// Waits until the role has changed, and says so; or until the node has finished, and says not.
    /// Nothing is lost if this is cancelled.
    pub async fn role_changed(&mut self) -> bool {
        self.status.changed().await.is_ok()
    }

    /// The node's role and counts now.
    pub fn status(&self) -> Status<I> {
        self.status.borrow().clone()
    }

    /// Whether the role may change for as long as messages arrive. No node can tell when they have
    /// ceased, so this one runs until it is [stopped](Self::stop).
    pub fn is_provisional(&self) -> bool {
        self.is_provisional
    }

    /// Asks the node to finish now. If roles are final, that abandons the election for everyone.
    pub fn stop(&self) {
        // It may have finished already.
        let _ = self.events.send(Event::Stop);
    }

    /// Waits for the node to finish. Await this even when the role is known, since other nodes may
    /// still need this one to pass messages on.
    pub async fn outcome(mut self) -> Result<Outcome<I>, Error> {
        let ended = self.driver.join_next().await.expect("only this waits for the driver");
        let fault = ended.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()));
        let Status { role, sent, .. } = self.status();
        let voids_role = |fault: &Fault| {
            fault.cause.is_protocol_failure()
                || (self.is_provisional && fault.cause != Cause::Stopped)
        };
        match (role, fault) {
            (Some(role), fault) if !fault.as_ref().is_some_and(voids_role) => {
                let mut messages = self.nothing_sent;
                messages.add(&sent);
                Ok(Outcome { role, messages, fault })
            }
            (_, Some(fault)) => Err(fault.into()),
            (_, None) => Err(Fault { node: "this node".to_owned(), cause: Cause::Stopped }.into()),
        }
    }
}
