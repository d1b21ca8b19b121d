//! The time that a message takes from one entity to the next, beside a bare TCP ping-pong.
//!
//! Each end has a thread of its own. The two kinds of rally take turns, and the medians are printed.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::thread;
use std::time::Instant;

use election_core::{
    Context, Description, Election, Entity, Kind, Local, Message, Port, Protocol, Role, Size, Wake,
};
use election_runtime::{Config, Node};
use election_topologies::Topology;
use serde::{Deserialize, Serialize};

const HOPS: u32 = 100_000;
const ROUNDS: usize = 7;

/// How many hops are left.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Ball(u32);

impl Message for Ball {
    const KINDS: &[&str] = &["ball"];

    fn kind(&self) -> Kind {
        Kind::Election(0)
    }

    fn size(&self) -> Size {
        Size::number(self.0)
    }
}

/// Node 0 serves, and leads once the rally is over.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Player {
    serves: bool,
    is_done: bool,
}

impl Entity for Player {
    type Id = u8;
    type Message = Ball;

    fn wake(&mut self, _: Wake, cx: &mut impl Context<Ball>) {
        if self.serves {
            cx.send(Port(0), Ball(HOPS - 1));
        }
    }

    fn receive(&mut self, port: Port, Ball(left): Ball, cx: &mut impl Context<Ball>) {
        self.is_done = left <= 1;
        if left > 0 {
            cx.send(port, Ball(left - 1));
        }
    }

    fn role(&self) -> Option<Role<&u8>> {
        self.is_done.then_some(if self.serves { Role::Leader } else { Role::Follower(&0) })
    }
}

impl Protocol for Player {
    const DESCRIPTION: Description = Description::named("rally");

    fn create(local: Local<'_, u8>) -> Self {
        Self { serves: local.id == 0, is_done: false }
    }
}

fn listener() -> TcpListener {
    TcpListener::bind("127.0.0.1:0").unwrap()
}

/// A whole election, with its handshake and closing wave.
fn through_the_runtime() {
    let (pair, listeners): (Topology, _) = ("path:2".parse().unwrap(), [listener(), listener()]);
    let addresses = listeners.each_ref().map(|listener| listener.local_addr().unwrap());
    let configs = Config::for_network(&pair, &addresses).unwrap();
    let election = Election::<Player>::new(&pair, [0, 1]).unwrap();
    thread::scope(|scope| {
        for (node, (listener, config)) in listeners.into_iter().zip(configs).enumerate() {
            let player = election.entity(node);
            let play = async { Node::start_on(listener, player, config)?.outcome().await };
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
            scope.spawn(|| {
                let outcome = runtime.unwrap().block_on(play).unwrap();
                assert_eq!(outcome.messages.total(), u64::from(HOPS / 2));
            });
        }
    });
}

/// Four bytes each way, by blocking reads and writes.
fn bare() {
    let listener = listener();
    let mut server = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    let (mut returner, _) = listener.accept().unwrap();
    [&server, &returner].iter().for_each(|end| end.set_nodelay(true).unwrap());
    let mut ball = [0; 4];
    thread::scope(|scope| {
        scope.spawn(move || {
            for _ in 0..HOPS / 2 {
                returner.read_exact(&mut ball).and_then(|()| returner.write_all(&ball)).unwrap();
            }
        });
        for _ in 0..HOPS / 2 {
            server.write_all(&ball).and_then(|()| server.read_exact(&mut ball)).unwrap();
        }
    });
}

fn main() {
    let time = |rally: fn()| {
        let start = Instant::now();
        rally();
        start.elapsed().as_secs_f64() * 1e6 / f64::from(HOPS)
    };
    let rounds = (0..ROUNDS).map(|_| (time(bare), time(through_the_runtime)));
    let times: (Vec<_>, Vec<_>) = rounds.unzip();
    let [bare, ours] = [times.0, times.1].map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[ROUNDS / 2]
    });
    println!("bare TCP  {bare:5.1} µs a hop\nruntime   {ours:5.1} µs a hop, {:.2}x", ours / bare);
}
