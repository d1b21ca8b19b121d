//! What a node does: link up, run the entity, close the election or abandon it.

mod abandon;
mod links;

use std::ops::ControlFlow::{self, Break, Continue};
use std::pin::pin;
use std::time::Duration;

use election_core::{Id, Port};
use rand::RngExt;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep_until, timeout};
use tracing::{Instrument, debug, info, info_span};

use crate::barrier::Barrier;
use crate::machine::{Input, Machine, Readiness, StepError, system_rng};
use crate::wave::{Part, Wave};
use crate::wire::Payload;
use crate::{Cause, Config, Error, Fault};
use links::Links;

/// How long a released node waits to be sure that its neighbours are released too.
const CLOSING_TIME: Duration = Duration::from_secs(2);
const YEAR: Duration = Duration::from_secs(365 * 24 * 60 * 60);

pub(crate) enum Event {
    Link(Port, LinkEvent),
    /// A connection was not let in, for this reason.
    TurnedAway(String),
    Stop,
}

pub(crate) enum LinkEvent {
    /// Both ends know each other's incarnation, and payloads flow.
    Up,
    Down(String),
    /// The link can never come up again.
    Lost(String),
    Payload(Payload),
    /// The far end has finished, and all that it sent has come.
    Left,
}

enum Ending {
    /// Every node has decided.
    Released,
    /// There is no leader to release this node, and it has nothing more to do.
    Done,
    /// A node with a provisional role was stopped. The others go on for the time being.
    Stopped,
    Abandoned(Fault),
}

struct Driver<I: Id + 'static> {
    name: String,
    machine: Machine<I>,
    initiator: bool,
    is_provisional: bool,
    links: Links,
    events: UnboundedReceiver<Event>,
    started: Instant,
    timeout: Duration,
    /// `None` once the entity has begun.
    barrier: Option<Barrier>,
    sent: Vec<(Port, Vec<u8>)>,
    readiness: Readiness,
    /// The closing wave, by which the leader learns that every node has decided.
    wave: Wave,
}

/// Starts a node's tasks. The one returned owns the others, and ends with any fault that it met.
pub(crate) fn spawn<I: Id + Send + Sync + 'static>(
    machine: Machine<I>,
    config: Config,
    listener: std::net::TcpListener,
) -> Result<(UnboundedSender<Event>, JoinSet<Option<Fault>>), Error> {
    let _span = info_span!("node", name = config.name).entered();
    let about = machine.about;
    let (sender, events) = unbounded_channel();
    let driver = Driver {
        links: Links::open(&config, about.name, listener, &sender)?,
        name: config.name,
        machine,
        initiator: config.initiator,
        is_provisional: !about.promise.roles_are_final(),
        events,
        started: Instant::now(),
        timeout: config.timeout.min(YEAR),
        barrier: Some(Barrier::new(config.neighbours.len(), system_rng().random())),
        sent: Vec::new(),
        readiness: Readiness::Busy,
        wave: Wave::new(config.neighbours.len()),
    };
    let mut task = JoinSet::new();
    task.spawn(driver.run().in_current_span());
    Ok((sender, task))
}

impl<I: Id + 'static> Driver<I> {
    async fn run(mut self) -> Option<Fault> {
        let ending = self.elect().await;
        let time_left = self.timeout.saturating_sub(self.started.elapsed());
        let (fault, closing) = match ending {
            Ending::Released => {
                info!("every node has decided");
                self.links.send_all(|| Payload::Release);
                (None, CLOSING_TIME.min(time_left))
            }
            Ending::Done => {
                // Undecided neighbours may still need this node's last messages.
                let port = self.close(time_left.saturating_sub(self.grace())).await?;
                let trouble = "this node's last messages were not acknowledged".to_owned();
                return Some(self.fault(self.links.blame(port, trouble)));
            }
            Ending::Stopped => {
                let gone = self.links.departed().map(|node| Fault { node, cause: Cause::Stopped });
                (gone, self.grace())
            }
            Ending::Abandoned(fault) => (Some(self.abandon(fault).await), self.grace()),
        };
        self.close(closing).await;
        fault
    }

    /// Ends the links. Gives one whose far end had not answered within `limit`, or by a stop.
    async fn close(&mut self, limit: Duration) -> Option<Port> {
        let stop = async { while !matches!(self.events.recv().await, Some(Event::Stop) | None) {} };
        tokio::select! {
            () = self.links.close() => {}
            _ = timeout(limit, stop) => debug!("not every neighbour acknowledged the end of its link"),
        }
        self.links.still_open()
    }

    async fn elect(&mut self) -> Ending {
        let mut alarm = pin!(sleep_until(self.alarm()));
        let mut flow = self.advance_barrier();
        loop {
            if let Break(ending) = flow {
                return ending;
            }
            let event = tokio::select! {
                biased;
                () = &mut alarm => return Ending::Abandoned(self.fault(Cause::Timeout)),
                event = self.events.recv() => event.unwrap_or(Event::Stop),
            };
            let is_payload = matches!(event, Event::Link(_, LinkEvent::Payload(_)));
            flow = self.handle(event);
            if !is_payload {
                alarm.as_mut().reset(self.alarm());
            }
        }
    }

    /// The time given to each step of abandoning: asking, hearing the cause, and passing it on.
    fn grace(&self) -> Duration {
        (self.timeout / 20).min(Duration::from_millis(500))
    }

    /// When to abandon the election, so as to be gone within the timeout.
    fn alarm(&self) -> Instant {
        let since = if self.is_provisional { self.links.down_since() } else { Some(self.started) };
        since.map_or(Instant::now() + 100 * YEAR, |since| since + self.timeout - 4 * self.grace())
    }

    fn handle(&mut self, event: Event) -> ControlFlow<Ending> {
        match event {
            Event::Link(port, LinkEvent::Payload(payload)) => return self.read(port, payload),
            Event::Link(port, LinkEvent::Up) => {
                self.links.note_up(port);
                return self.advance_barrier();
            }
            Event::Link(port, LinkEvent::Down(trouble)) => self.links.note_down(port, trouble),
            Event::Link(port, LinkEvent::Left) => self.links.note_left(port),
            Event::Link(port, LinkEvent::Lost(trouble)) => {
                return self.fail(self.links.blame(port, trouble));
            }
            Event::TurnedAway(reason) => self.links.note_turned_away(reason),
            Event::Stop if self.is_provisional && self.links.are_sound() => {
                return Break(Ending::Stopped);
            }
            Event::Stop => return self.fail(self.links.outage().unwrap_or(Cause::Stopped)),
        }
        Continue(())
    }

    fn advance_barrier(&mut self) -> ControlFlow<Ending> {
        let barrier = self.barrier.as_mut().filter(|_| self.links.have_all_been_up());
        let probe = |port, label| self.links.send(port, Payload::Probe(label));
        if barrier.is_some_and(|it| it.advance(probe)) { self.begin() } else { Continue(()) }
    }

    /// Word of this goes ahead of any message, so no message reaches an entity that has not begun.
    fn begin(&mut self) -> ControlFlow<Ending> {
        if self.barrier.take().is_none() {
            return Continue(());
        }
        info!("every node has linked up");
        self.links.send_all(|| Payload::Begin);
        self.step(Input::Begin { initiator: self.initiator })
    }

    fn read(&mut self, port: Port, payload: Payload) -> ControlFlow<Ending> {
        match payload {
            Payload::Message(bytes) => self.step(Input::Message(port, &bytes)),
            Payload::Probe(label) => {
                self.barrier.iter_mut().for_each(|barrier| barrier.hear(port, label));
                self.advance_barrier()
            }
            Payload::Begin => self.begin(),
            Payload::Echo => {
                self.wave.hear(port);
                self.advance_wave()
            }
            Payload::Release if self.wave.has_answered() => Break(Ending::Released),
            // Only a protocol with two leaders releases a node that its wave has not passed.
            Payload::Release => Continue(()),
            Payload::Abandon(fault) => {
                self.links.note_abandoned(port);
                Break(Ending::Abandoned(fault))
            }
        }
    }

    fn step(&mut self, input: Input) -> ControlFlow<Ending> {
        self.readiness = match self.machine.step(input, &mut self.sent) {
            Ok(readiness) => readiness,
            Err(StepError::Panicked(panic)) => return self.fail(Cause::Panicked(panic)),
            Err(StepError::DecisionChanged) => return self.fail(Cause::DecisionChanged),
            // It would come again the same, and to skip it would be to lose it.
            Err(StepError::Unreadable(port)) => {
                let trouble = "its messages are of another type than this node's".to_owned();
                return self.fail(self.links.blame(port, trouble));
            }
        };
        self.sent
            .drain(..)
            .for_each(|(port, bytes)| self.links.send(port, Payload::Message(bytes)));
        if self.readiness == Readiness::Done { Break(Ending::Done) } else { self.advance_wave() }
    }

    fn advance_wave(&mut self) -> ControlFlow<Ending> {
        let part = match self.readiness {
            Readiness::Leader => Part::Starts,
            Readiness::Follower => Part::Joins,
            Readiness::Busy | Readiness::Done => Part::NotReady,
        };
        let is_home = self.wave.advance(part, |port| self.links.send(port, Payload::Echo));
        if is_home { Break(Ending::Released) } else { Continue(()) }
    }

    fn fault(&self, cause: Cause) -> Fault {
        Fault { node: self.name.clone(), cause }
    }

    fn fail(&self, cause: Cause) -> ControlFlow<Ending> {
        Break(Ending::Abandoned(self.fault(cause)))
    }
}
