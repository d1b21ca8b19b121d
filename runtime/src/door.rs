//! Incoming connections: who is let in, and on which link.

use std::collections::{HashMap, VecDeque};
use std::io;
use std::sync::Arc;
use std::time::Duration;

use tokio::net::{TcpListener, TcpStream};
use tokio::sync::mpsc::{Sender, UnboundedSender};
use tokio::task::{AbortHandle, JoinSet};
use tracing::{Instrument, debug};

use crate::credentials::Tls;
use crate::driver::Event;
use crate::wire::{Connection, Frame, Hello, promptly};

/// How many connections may be greeted at once, besides one for each link.
const STRANGERS: usize = 64;

pub(crate) struct Door {
    pub(crate) tls: Tls,
    pub(crate) hello: Hello,
    /// The links that wait to be called, by the neighbour's name and the link's number.
    pub(crate) links: HashMap<(String, u32), Sender<(Connection, Hello)>>,
    pub(crate) events: UnboundedSender<Event>,
}

impl Door {
    /// Greets every caller, for ever. When too many linger, the oldest makes room: refusing the
    /// newest would let silent ones keep a neighbour out.
    pub(crate) async fn keep(self, listener: TcpListener) {
        let door = Arc::new(self);
        let (mut greetings, mut oldest_first) = (JoinSet::new(), VecDeque::<AbortHandle>::new());
        loop {
            let (tcp, caller) = match listener.accept().await {
                Ok(accepted) => accepted,
                Err(error) => {
                    door.turned_away(error.to_string());
                    // Out of file descriptors, most likely. Some may come free.
                    tokio::time::sleep(Duration::from_millis(50)).await;
                    continue;
                }
            };
            while greetings.try_join_next().is_some() {}
            oldest_first.retain(|greeting| !greeting.is_finished());
            if oldest_first.len() >= STRANGERS + door.links.len() {
                oldest_first.drain(..1).for_each(|oldest| oldest.abort());
            }
            let door = door.clone();
            let greeting = async move {
                if let Err(error) = promptly(door.greet(tcp)).await {
                    door.turned_away(format!("{caller}: {error}"));
                }
            };
            oldest_first.push_back(greetings.spawn(greeting.in_current_span()));
        }
    }

    async fn greet(&self, tcp: TcpStream) -> io::Result<()> {
        let mut connection = Connection::new(self.tls.answer(tcp).await?)?;
        let hello = connection.hello().await?;
        match self.link_for(&hello) {
            Ok(link) => (link.send((connection, hello)).await)
                .map_err(|_| io::Error::other("its link has ended")),
            Err(refusal) => {
                connection.queue(&Frame::Refused(refusal.to_string()))?;
                connection.close().await;
                Err(refusal)
            }
        }
    }

    fn link_for(&self, hello: &Hello) -> io::Result<&Sender<(Connection, Hello)>> {
        self.hello.admits(hello)?;
        let Hello { name, link, .. } = hello;
        self.links.get(&(name.clone(), *link)).ok_or_else(|| {
            io::Error::other(format!("{} expects no link {link} from {name}", self.hello.name))
        })
    }

    fn turned_away(&self, reason: String) {
        debug!(reason, "turned a connection away");
        let _ = self.events.send(Event::TurnedAway(reason));
    }
}
