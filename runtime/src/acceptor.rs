//! Incoming connections: who is let in, and on which link.

use std::collections::HashMap;
use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use tokio::net::{TcpListener, TcpStream};
use tokio::sync::mpsc::{Sender, UnboundedSender};
use tokio::task::{AbortHandle, JoinSet};
use tracing::{Instrument, debug};

use crate::credentials::Tls;
use crate::driver::Event;
use crate::wire::{Connection, Frame, Hello, promptly};

/// How many connections may be greeted at once, besides one for each link.
const SPARE_HANDSHAKES: usize = 64;

pub(crate) struct Acceptor {
    pub(crate) tls: Tls,
    pub(crate) hello: Hello,
    /// The links that wait to be called, by the neighbour's name and the link's number.
    pub(crate) links: HashMap<(String, u32), Sender<(Connection, Hello)>>,
    pub(crate) events: UnboundedSender<Event>,
}

struct Handshake {
    task: AbortHandle,
    caller: SocketAddr,
    has_spoken: Arc<AtomicBool>,
}

impl Acceptor {
    /// Accepts connections for ever. When too many handshakes are pending, it drops the oldest that
    /// has sent nothing, or else the oldest. Dropping the newest would let idle callers keep a neighbour out.
    pub(crate) async fn run(self, listener: TcpListener) {
        let acceptor = Arc::new(self);
        let (mut tasks, mut oldest_first) = (JoinSet::new(), Vec::<Handshake>::new());
        loop {
            let (tcp, caller) = match listener.accept().await {
                Ok(accepted) => accepted,
                Err(error) => {
                    acceptor.turned_away(error.to_string());
                    // Out of file descriptors, most likely. Some may come free.
                    tokio::time::sleep(Duration::from_millis(50)).await;
                    continue;
                }
            };
            while tasks.try_join_next().is_some() {}
            oldest_first.retain(|greeting| !greeting.task.is_finished());
            if oldest_first.len() >= SPARE_HANDSHAKES + acceptor.links.len() {
                let silent = oldest_first.iter().position(|it| !it.has_spoken.load(Relaxed));
                let Handshake { task, caller, .. } = oldest_first.remove(silent.unwrap_or(0));
                task.abort();
                acceptor.turned_away(format!("{caller}: too many connections were waiting"));
            }
            let (acceptor, has_spoken) = (acceptor.clone(), Arc::<AtomicBool>::default());
            let spoken = has_spoken.clone();
            let greet = async move {
                if let Err(error) = promptly(acceptor.greet(tcp, &spoken)).await {
                    acceptor.turned_away(format!("{caller}: {error}"));
                }
            };
            let task = tasks.spawn(greet.in_current_span());
            oldest_first.push(Handshake { task, caller, has_spoken });
        }
    }

    async fn greet(&self, tcp: TcpStream, has_spoken: &AtomicBool) -> io::Result<()> {
        tcp.peek(&mut [0]).await?;
        has_spoken.store(true, Relaxed);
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
