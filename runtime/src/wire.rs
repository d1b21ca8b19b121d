//! What travels over a connection: frames in postcard's encoding, each after its length.

use std::future::poll_fn;
use std::io;
use std::task::ready;
use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use serde::{Deserialize, Serialize};
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_rustls::TlsStream;
use tokio_util::bytes::Bytes;
use tokio_util::codec::{Encoder, Framed, LengthDelimitedCodec};

use crate::{Fault, credentials};

/// The wire version, which TLS negotiates. It changes with any frame or built-in message.
pub(crate) const VERSION: &str = "elect/2";
/// The most bytes in a protocol's message.
pub(crate) const LONGEST_MESSAGE: usize = 1 << 20;
const LONGEST_FRAME: usize = LONGEST_MESSAGE + 16;
/// How long a greeting may take, and a connection may stay silent.
pub(crate) const SILENCE_LIMIT: Duration = Duration::from_secs(5);

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Frame {
    /// Each side's first frame, the caller's first.
    Hello(Hello),
    /// In answer to a hello, why the caller is not wanted.
    Refused(String),
    /// How many payloads have arrived over this link, on all its connections. It follows the hello,
    /// and then comes regularly as a heartbeat.
    Received(u64),
    Payload(Payload),
    /// No payload follows, and none is needed. It is answered in kind.
    End,
}

/// What a link delivers exactly once and in order.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Payload {
    /// The wave of the opening [barrier](crate::barrier) that has this label.
    Probe(u128),
    /// Every node has linked up.
    Begin,
    /// A message of the protocol.
    Message(Vec<u8>),
    /// The closing [wave](crate::wave).
    Echo,
    /// Every node has decided.
    Release,
    /// The election cannot finish.
    Abandon(Fault),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Hello {
    pub(crate) election: String,
    pub(crate) protocol: String,
    pub(crate) name: String,
    pub(crate) link: u32,
    /// A random number that a node draws when it starts, so that a restart shows.
    pub(crate) incarnation: u64,
    /// The incarnation that the sender has already met on this link.
    pub(crate) met: Option<u64>,
}

impl Hello {
    /// Whether `other` is from the same election.
    pub(crate) fn admits(&self, other: &Self) -> io::Result<()> {
        let same = |what, ours: &str, theirs: &str| {
            let (us, them) = (&self.name, &other.name);
            (ours == theirs).then_some(()).ok_or_else(|| {
                io::Error::other(format!("{them} has the {what} {theirs:?}, but {us} has {ours:?}"))
            })
        };
        same("protocol", &self.protocol, &other.protocol)?;
        same("election", &self.election, &other.election)
    }
}

/// Frames over TLS.
pub(crate) struct Connection(Box<Framed<TlsStream<TcpStream>, LengthDelimitedCodec>>);

fn codec() -> LengthDelimitedCodec {
    LengthDelimitedCodec::builder().max_frame_length(LONGEST_FRAME).new_codec()
}

impl Connection {
    pub(crate) fn new(stream: TlsStream<TcpStream>) -> io::Result<Self> {
        let (tcp, tls) = stream.get_ref();
        tcp.set_nodelay(true)?;
        if tls.alpn_protocol() != Some(VERSION.as_bytes()) {
            return Err(io::Error::other(format!("the far end does not speak {VERSION}")));
        }
        Ok(Self(Box::new(Framed::new(stream, codec()))))
    }

    /// Waits for the far end's hello, and holds the name in it against its certificate.
    pub(crate) async fn hello(&mut self) -> io::Result<Hello> {
        let hello = match self.receive().await? {
            Frame::Hello(hello) => hello,
            Frame::Refused(reason) => return Err(io::Error::other(reason)),
            Frame::Received(_) | Frame::Payload(_) | Frame::End => return Err(out_of_turn()),
        };
        let chain = self.0.get_ref().get_ref().1.peer_certificates();
        let certificate = chain.and_then(<[_]>::first).expect("both ends show a certificate");
        credentials::certifies(certificate, &hello.name).map(|()| hello)
    }

    /// Lines a frame up. It goes out during [`receive`](Self::receive) or [`close`](Self::close).
    pub(crate) fn queue(&mut self, frame: &Frame) -> io::Result<()> {
        let bytes = postcard::to_stdvec(frame).expect("every frame has an encoding");
        codec().encode(Bytes::from(bytes), self.0.write_buffer_mut())
    }

    /// The next frame. Writing goes on meanwhile, so two busy ends never wait for each other.
    /// Nothing is lost if this is cancelled.
    pub(crate) async fn receive(&mut self) -> io::Result<Frame> {
        let bytes = poll_fn(|cx| {
            let _ = SinkExt::<Bytes>::poll_flush_unpin(&mut self.0, cx)?;
            let next = ready!(self.0.poll_next_unpin(cx));
            let is_cut = |next: &io::Result<_>| {
                next.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::UnexpectedEof)
            };
            let closed = || Err(io::Error::other("the connection was closed"));
            next.filter(|next| !is_cut(next)).unwrap_or_else(closed).into()
        });
        postcard::from_bytes(&bytes.await?)
            .map_err(|error| io::Error::other(format!("a frame makes no sense: {error}")))
    }

    /// Sends what is queued and hangs up. It reads until the far end does too, since closing a
    /// socket with unread data resets it, and the far end could lose our last frames.
    pub(crate) async fn close(mut self) {
        let closing = async {
            SinkExt::<Bytes>::close(&mut self.0).await.ok()?;
            loop {
                self.0.next().await?.ok()?;
            }
        };
        let _: Result<Option<()>, _> = timeout(SILENCE_LIMIT, closing).await;
    }
}

pub(crate) fn out_of_turn() -> io::Error {
    io::Error::other("a frame came out of turn")
}

pub(crate) fn silent() -> io::Error {
    io::Error::other(format!("nothing was heard for {} s", SILENCE_LIMIT.as_secs()))
}

/// Gives up on a `greeting` that takes too long.
pub(crate) async fn promptly<T>(greeting: impl Future<Output = io::Result<T>>) -> io::Result<T> {
    timeout(SILENCE_LIMIT, greeting).await.map_err(|_| silent())?
}
