//! One link: payloads exactly once and in order, over as many connections as it takes.
//!
//! Each end keeps its payloads until the other has acknowledged them. A connection opens with each
//! end saying how many it has received, and the other goes on from there.

use std::collections::VecDeque;
use std::future::pending;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use election_core::Port;
use tokio::net::TcpStream;
use tokio::sync::Semaphore;
use tokio::sync::mpsc::{Receiver, UnboundedReceiver, UnboundedSender};
use tokio::time::{MissedTickBehavior, interval, sleep};

use crate::Neighbour;
use crate::credentials::Tls;
use crate::driver::{Event, LinkEvent};
use crate::wire::{
    Connection, Frame, Hello, Payload, SILENCE_LIMIT, out_of_turn, promptly, silent,
};

/// How many calls a node makes at once. With no limit, the handshakes of a dense network could
/// slow each other until all ran out of time.
pub(crate) const MOST_DIALS: usize = 8;
const HEARTBEAT: Duration = Duration::from_secs(1);
/// Letters are acknowledged with each heartbeat, and after every so many.
const BATCH: u64 = 256;
/// The wait before calling again doubles from the first of these to the second.
const REDIAL: [Duration; 2] = [Duration::from_millis(2), Duration::from_millis(250)];

/// Where a link gets its connections.
pub(crate) enum Connector {
    /// It calls the neighbour. The semaphore limits how many of the node's links do so at once.
    Dials(Tls, Neighbour, Arc<Semaphore>),
    /// From the [acceptor](crate::acceptor), which has heard and admitted the hello.
    Answers(Receiver<(Connection, Hello)>),
}

impl Connector {
    /// A connection on which `ours` has gone out or is queued, and the far end's hello.
    async fn connect(&mut self, ours: Hello) -> io::Result<(Connection, Hello)> {
        let Self::Dials(tls, neighbour, turns) = self else { return self.called(ours).await };
        let _turn = turns.acquire().await;
        promptly(async {
            let tcp = TcpStream::connect(&neighbour.address).await?;
            let mut connection = Connection::new(tls.call(tcp, &neighbour.name).await?)?;
            connection.queue(&Frame::Hello(ours.clone()))?;
            let theirs = connection.hello().await?;
            ours.admits(&theirs).map(|()| (connection, theirs))
        })
        .await
    }

    /// The same, once the far end calls.
    async fn called(&mut self, ours: Hello) -> io::Result<(Connection, Hello)> {
        let Self::Answers(calls) = self else { return pending().await };
        let Some((mut connection, theirs)) = calls.recv().await else { return pending().await };
        connection.queue(&Frame::Hello(ours)).map(|()| (connection, theirs))
    }
}

pub(crate) struct Link {
    port: Port,
    hello: Hello,
    /// What the node sends. It closes this when it needs the link no more.
    payloads: UnboundedReceiver<Payload>,
    events: UnboundedSender<Event>,
    unacknowledged: VecDeque<Frame>,
    acknowledged: u64,
    received: u64,
    redial: Duration,
}

impl Link {
    pub(crate) fn new(
        port: Port,
        hello: Hello,
        payloads: UnboundedReceiver<Payload>,
        events: UnboundedSender<Event>,
    ) -> Self {
        let (unacknowledged, redial) = (VecDeque::new(), REDIAL[0]);
        Self { port, hello, payloads, events, unacknowledged, acknowledged: 0, received: 0, redial }
    }

    /// Keeps the link going until either end is done with it.
    pub(crate) async fn run(mut self, mut connector: Connector) {
        let mut attempt = connector.connect(self.hello.clone()).await;
        loop {
            let error = match attempt {
                Ok((connection, theirs)) => {
                    if let Err(trouble) = self.recognise(&theirs) {
                        self.tell(LinkEvent::Lost(trouble));
                        return connection.close().await;
                    }
                    let ours = self.hello.clone();
                    tokio::select! {
                        biased;
                        // The far end calls again when it has given up on this connection.
                        newer = connector.called(ours) => {
                            attempt = newer;
                            continue;
                        }
                        ended = self.carry(connection) => match ended {
                            Ok(()) => return,
                            Err(error) => error,
                        },
                    }
                }
                Err(error) => error,
            };
            self.tell(LinkEvent::Down(error.to_string()));
            sleep(self.redial).await;
            self.redial = (2 * self.redial).min(REDIAL[1]);
            attempt = connector.connect(self.hello.clone()).await;
        }
    }

    /// Ties the link to one incarnation of each end. A node that starts again has forgotten what it sent
    /// and received, and could vote twice.
    fn recognise(&mut self, theirs: &Hello) -> Result<(), String> {
        let restarted = if *self.hello.met.get_or_insert(theirs.incarnation) != theirs.incarnation {
            &theirs.name
        } else if theirs.met.is_some_and(|incarnation| incarnation != self.hello.incarnation) {
            &self.hello.name
        } else {
            return Ok(());
        };
        Err(format!("{restarted} was restarted, and has lost its state"))
    }

    /// Uses one connection until it fails or the link ends.
    async fn carry(&mut self, mut connection: Connection) -> io::Result<()> {
        self.resume(&mut connection).await?;
        let mut heartbeat = interval(HEARTBEAT);
        heartbeat.set_missed_tick_behavior(MissedTickBehavior::Delay);
        heartbeat.reset();
        let (mut silence, mut has_ended) = (Duration::ZERO, false);
        loop {
            tokio::select! {
                biased;
                _ = heartbeat.tick() => {
                    silence += HEARTBEAT;
                    if silence > SILENCE_LIMIT {
                        return Err(silent());
                    }
                    connection.queue(&Frame::Received(self.received))?;
                }
                payload = self.payloads.recv(), if !has_ended => match payload {
                    Some(payload) => connection.queue(self.unacknowledged.push_back_mut(Frame::Payload(payload)))?,
                    None => {
                        has_ended = true;
                        connection.queue(&Frame::End)?;
                    }
                },
                frame = connection.receive() => {
                    silence = Duration::ZERO;
                    match frame? {
                        Frame::Payload(payload) => self.take(payload, &mut connection)?,
                        Frame::Received(count) => self.forget(count)?,
                        Frame::End => break,
                        Frame::Hello(_) | Frame::Refused(_) => return Err(out_of_turn()),
                    }
                }
            }
        }
        if !has_ended {
            self.tell(LinkEvent::Left);
            connection.queue(&Frame::End)?;
        }
        connection.close().await;
        Ok(())
    }

    /// Agrees on where the last connection left off, and sends again what it lost.
    async fn resume(&mut self, connection: &mut Connection) -> io::Result<()> {
        connection.queue(&Frame::Received(self.received))?;
        let Frame::Received(count) = promptly(connection.receive()).await? else {
            return Err(out_of_turn());
        };
        self.forget(count)?;
        self.redial = REDIAL[0];
        self.tell(LinkEvent::Up);
        self.unacknowledged.iter().try_for_each(|frame| connection.queue(frame))
    }

    fn take(&mut self, payload: Payload, connection: &mut Connection) -> io::Result<()> {
        self.received += 1;
        self.tell(LinkEvent::Payload(payload));
        if self.received.is_multiple_of(BATCH) {
            connection.queue(&Frame::Received(self.received))?;
        }
        Ok(())
    }

    /// Lets go of our payloads, up to the `count` that the far end has.
    fn forget(&mut self, count: u64) -> io::Result<()> {
        let newly = (count.checked_sub(self.acknowledged))
            .filter(|&newly| newly <= self.unacknowledged.len() as u64)
            .ok_or_else(|| io::Error::other("the far end miscounts what it was sent"))?;
        self.unacknowledged.drain(..newly as usize);
        self.acknowledged = count;
        Ok(())
    }

    fn tell(&self, event: LinkEvent) {
        // A node that has stopped listening is about to end its links.
        let _ = self.events.send(Event::Link(self.port, event));
    }
}
