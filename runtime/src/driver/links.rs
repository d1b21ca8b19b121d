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
use crate::credentials::server_name;
use crate::door::Door;
use crate::link::{Line, Link, TURNS};
use crate::machine::system_rng;
use crate::wire::{Hello, Letter};
use crate::{Cause, Config, Error, Neighbour};

pub(super) struct Links {
    ports: Vec<View>,
    never_up: usize,
    /// Why the door last kept a caller out. That may have been a neighbour.
    turned_away: Option<String>,
    letters: Vec<UnboundedSender<Letter>>,
    /// Each ends with its port.
    tasks: JoinSet<Port>,
    _door: JoinSet<()>,
}

struct View {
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
    /// Checks `config`, and starts a task for each link and one for the door.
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
            life: system_rng().random(),
            met: None,
        };
        let mut door = Door { tls, hello, links: HashMap::new(), events: events.clone() };
        let turns = Arc::new(Semaphore::new(TURNS));
        let (mut ports, mut letters, mut tasks) = (Vec::new(), Vec::new(), JoinSet::new());
        for (port, neighbour) in Port::all(dials.len()).zip(config.neighbours.clone()) {
            server_name(&neighbour.name).map_err(|error| Error::Config(error.to_string()))?;
            let line = if dials[port.index()] {
                Line::Dials(door.tls.clone(), neighbour.clone(), turns.clone())
            } else {
                let (sender, calls) = channel(1);
                door.links.insert((neighbour.name.clone(), neighbour.link), sender);
                Line::Answers(calls)
            };
            let (sender, outgoing) = unbounded_channel();
            letters.push(sender);
            let hello = Hello { link: neighbour.link, ..door.hello.clone() };
            tasks.spawn(
                Link::new(port, hello, outgoing, events.clone()).keep(line).map(move |()| port),
            );
            ports.push(View {
                neighbour,
                has_been_up: false,
                has_abandoned: false,
                has_left: false,
                is_closed: false,
                down_since: Some(Instant::now()),
                trouble: None,
            });
        }
        let mut _door = JoinSet::new();
        _door.spawn(door.keep(listener).in_current_span());
        Ok(Self { never_up: ports.len(), ports, turned_away: None, letters, tasks, _door })
    }

    pub(super) fn send(&self, port: Port, letter: Letter) {
        // A link has ended only if the far end needs no more letters.
        let _ = self.letters[port.index()].send(letter);
    }

    pub(super) fn send_all(&self, letter: impl Fn() -> Letter) {
        Port::all(self.ports.len()).for_each(|port| self.send(port, letter()));
    }

    /// Ends every link, and waits until each far end has all that was sent.
    pub(super) async fn close(&mut self) {
        self.letters.clear();
        while let Some(port) = self.tasks.join_next().await {
            self.ports[port.expect("a link neither panics nor is cancelled").index()].is_closed =
                true;
        }
    }

    pub(super) fn still_open(&self) -> Option<Port> {
        self.find(|view| !view.is_closed)
    }

    fn find(&self, test: impl Fn(&View) -> bool) -> Option<Port> {
        Port::all(self.ports.len()).find(|port| test(&self.ports[port.index()]))
    }

    pub(super) fn note_up(&mut self, port: Port) {
        let view = &mut self.ports[port.index()];
        info!(neighbour = view.neighbour.name, "link up");
        self.never_up -= usize::from(!view.has_been_up);
        if self.never_up == 0 {
            info!("every link is up");
        }
        (view.has_been_up, view.down_since, view.trouble) = (true, None, None);
    }

    pub(super) fn note_down(&mut self, port: Port, trouble: String) {
        let view = &mut self.ports[port.index()];
        if view.trouble.as_ref() != Some(&trouble) {
            info!(neighbour = view.neighbour.name, trouble, "link down");
        }
        view.down_since.get_or_insert_with(Instant::now);
        view.trouble = Some(trouble);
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
        self.ports.iter().all(|view| view.down_since.is_none() || view.has_left)
    }

    /// The name of a neighbour that has left.
    pub(super) fn departed(&self) -> Option<String> {
        self.ports.iter().find(|view| view.has_left).map(|view| view.neighbour.name.clone())
    }

    pub(super) fn yet_to_abandon(&self) -> Option<Port> {
        self.find(|view| !view.has_abandoned)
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
        let view = &self.ports[port.index()];
        let state = if view.has_been_up { "it went down" } else { "it never came up" };
        let trouble = match (&view.trouble, &self.turned_away) {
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
