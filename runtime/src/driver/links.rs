//! A node's links as its driver sees them: where to send, and which are down.

use std::collections::HashMap;
use std::sync::Arc;

use election_core::Port;
use futures_util::FutureExt;
use rand::RngExt;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;
use tokio::sync::mpsc::{UnboundedSender, channel, unbounded_channel};
use tokio::task::JoinSet;
use tokio::time::Instant;
use tracing::{Instrument, info};

use super::Event;
use crate::acceptor::Acceptor;
use crate::credentials::server_name;
use crate::link::{Connector, Link, MOST_DIALS};
use crate::machine::system_rng;
use crate::wire::{Hello, Payload};
use crate::{Cause, Config, Error, Neighbour};

pub(super) struct Links {
    ports: Vec<LinkStatus>,
    never_up: usize,
    /// Why the acceptor last kept a caller out. That may have been a neighbour.
    turned_away: Option<String>,
    payloads: Vec<UnboundedSender<Payload>>,
    /// Each ends with its port.
    tasks: JoinSet<Port>,
    _acceptor: JoinSet<()>,
}

struct LinkStatus {
    neighbour: Neighbour,
    has_been_up: bool,
    /// Whether the far end has abandoned the election, and whether it has finished.
    has_abandoned: bool,
    has_left: bool,
    is_closed: bool,
    down_since: Option<Instant>,
    trouble: Option<String>,
}

impl Links {
    /// Checks `config`, and starts a task for each link and one for the acceptor.
    pub(super) fn open(
        config: &Config,
        protocol: &str,
        listener: std::net::TcpListener,
        events: &UnboundedSender<Event>,
    ) -> Result<Self, Error> {
        let (tls, dials) = (config.credentials.tls(&config.name)?, config.dials()?);
        let listener = (listener.set_nonblocking(true))
            .and_then(|()| TcpListener::from_std(listener))
            .map_err(|error| Error::Listen(config.listen, error))?;
        let hello = Hello {
            election: config.election.clone(),
            protocol: protocol.to_owned(),
            name: config.name.clone(),
            link: 0,
            incarnation: system_rng().random(),
            met: None,
        };
        let mut acceptor = Acceptor { tls, hello, links: HashMap::new(), events: events.clone() };
        let turns = Arc::new(Semaphore::new(MOST_DIALS));
        let (mut ports, mut payloads, mut tasks) = (Vec::new(), Vec::new(), JoinSet::new());
        for (port, neighbour) in Port::all(dials.len()).zip(config.neighbours.clone()) {
            server_name(&neighbour.name).map_err(|error| Error::Config(error.to_string()))?;
            let connector = if dials[port.index()] {
                Connector::Dials(acceptor.tls.clone(), neighbour.clone(), turns.clone())
            } else {
                let (sender, calls) = channel(1);
                acceptor.links.insert((neighbour.name.clone(), neighbour.link), sender);
                Connector::Answers(calls)
            };
            let (sender, outgoing) = unbounded_channel();
            payloads.push(sender);
            let hello = Hello { link: neighbour.link, ..acceptor.hello.clone() };
            tasks.spawn(
                Link::new(port, hello, outgoing, events.clone()).run(connector).map(move |()| port),
            );
            ports.push(LinkStatus {
                neighbour,
                has_been_up: false,
                has_abandoned: false,
                has_left: false,
                is_closed: false,
                down_since: Some(Instant::now()),
                trouble: None,
            });
        }
        let mut _acceptor = JoinSet::new();
        _acceptor.spawn(acceptor.run(listener).in_current_span());
        Ok(Self { never_up: ports.len(), ports, turned_away: None, payloads, tasks, _acceptor })
    }

    pub(super) fn send(&self, port: Port, payload: Payload) {
        // A link has ended only if the far end needs no more payloads.
        let _ = self.payloads[port.index()].send(payload);
    }

    pub(super) fn send_all(&self, payload: impl Fn() -> Payload) {
        Port::all(self.ports.len()).for_each(|port| self.send(port, payload()));
    }

    /// Ends every link, and waits until each far end has all that was sent.
    pub(super) async fn close(&mut self) {
        self.payloads.clear();
        while let Some(port) = self.tasks.join_next().await {
            self.ports[port.expect("a link neither panics nor is cancelled").index()].is_closed =
                true;
        }
    }

    pub(super) fn still_open(&self) -> Option<Port> {
        self.find(|status| !status.is_closed)
    }

    fn find(&self, test: impl Fn(&LinkStatus) -> bool) -> Option<Port> {
        Port::all(self.ports.len()).find(|port| test(&self.ports[port.index()]))
    }

    pub(super) fn note_up(&mut self, port: Port) {
        let status = &mut self.ports[port.index()];
        info!(neighbour = status.neighbour.name, "link up");
        self.never_up -= usize::from(!status.has_been_up);
        if self.never_up == 0 {
            info!("every link is up");
        }
        (status.has_been_up, status.down_since, status.trouble) = (true, None, None);
    }

    pub(super) fn note_down(&mut self, port: Port, trouble: String) {
        let status = &mut self.ports[port.index()];
        if status.trouble.as_ref() != Some(&trouble) {
            info!(neighbour = status.neighbour.name, trouble, "link down");
        }
        status.down_since.get_or_insert_with(Instant::now);
        status.trouble = Some(trouble);
    }

    pub(super) fn note_left(&mut self, port: Port) {
        self.ports[port.index()].has_left = true;
        self.note_down(port, "the neighbour has left".to_owned());
    }

    pub(super) fn note_abandoned(&mut self, port: Port) {
        self.ports[port.index()].has_abandoned = true;
    }

    pub(super) fn note_turned_away(&mut self, reason: String) {
        self.turned_away = Some(reason);
    }

    pub(super) fn have_all_been_up(&self) -> bool {
        self.never_up == 0
    }

    /// Whether every link is up, or was until its far end left in good order.
    pub(super) fn are_sound(&self) -> bool {
        self.ports.iter().all(|status| status.down_since.is_none() || status.has_left)
    }

    /// The name of a neighbour that has left.
    pub(super) fn departed(&self) -> Option<String> {
        self.ports.iter().find(|status| status.has_left).map(|status| status.neighbour.name.clone())
    }

    pub(super) fn yet_to_abandon(&self) -> Option<Port> {
        self.find(|status| !status.has_abandoned)
    }

    /// The link that has been down for longest, and since when.
    fn longest_down(&self) -> Option<(Instant, Port)> {
        let ports = Port::all(self.ports.len());
        ports.filter_map(|port| Some((self.ports[port.index()].down_since?, port))).min()
    }

    pub(super) fn down_since(&self) -> Option<Instant> {
        self.longest_down().map(|(since, _)| since)
    }

    /// What is wrong with the link that has been down for longest.
    pub(super) fn outage(&self) -> Option<Cause> {
        let (_, port) = self.longest_down()?;
        let status = &self.ports[port.index()];
        let state = if status.has_been_up { "it went down" } else { "it never came up" };
        let trouble = match (&status.trouble, &self.turned_away) {
            (Some(trouble), _) => format!("{state}: {trouble}"),
            (None, Some(reason)) => format!("{state}; the last caller turned away was {reason}"),
            (None, None) => state.to_owned(),
        };
        Some(self.blame(port, trouble))
    }

    pub(super) fn blame(&self, port: Port, trouble: String) -> Cause {
        let Neighbour { name, address, .. } = self.ports[port.index()].neighbour.clone();
        Cause::Link { neighbour: name, address, trouble }
    }
}
