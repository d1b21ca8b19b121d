//! A TCP proxy that ruins connections.

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use election_topologies::seed::{self, Stream};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;

use crate::cluster::Cluster;

/// How many reads it takes to set a link up: three of TLS, two hellos and two counts, less those
/// that go out together.
pub const GREETING: u64 = 5;

#[derive(Clone, Copy)]
pub struct Disruption {
    /// How many connections of each link are ruined.
    pub connections: usize,
    /// Each passes a number of reads in this range, and a random part of the next.
    pub reads: [u64; 2],
    /// Whether it then stays open and silent, as in a partition.
    pub hangs: bool,
}

/// A proxy on each link of a cluster.
pub struct Proxies {
    _tasks: JoinSet<()>,
    cuts: Arc<AtomicUsize>,
}

impl Proxies {
    pub async fn on(cluster: &mut Cluster, disruption: Disruption, seed: u64) -> Self {
        let (mut tasks, cuts) = (JoinSet::new(), Arc::default());
        let ends = cluster.configs.iter_mut().flat_map(|config| &mut config.neighbours);
        for (end, neighbour) in (0..).zip(ends) {
            let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
            let target = neighbour.address.parse().unwrap();
            neighbour.address = listener.local_addr().unwrap().to_string();
            tasks.spawn(serve(listener, target, disruption, seed * 1000 + end, Arc::clone(&cuts)));
        }
        Self { _tasks: tasks, cuts }
    }

    /// How many connections were ruined after their greeting, while they carried letters.
    pub fn cuts(&self) -> usize {
        self.cuts.load(Relaxed)
    }
}

async fn serve(
    from: TcpListener,
    to: SocketAddr,
    disruption: Disruption,
    seed: u64,
    cuts: Arc<AtomicUsize>,
) {
    let (mut rng, mut connections) = (seed::rng(seed, Stream::Faults), JoinSet::new());
    for number in 0.. {
        let (mut a, _) = from.accept().await.unwrap();
        let Ok(mut b) = TcpStream::connect(to).await else { continue };
        [&a, &b].iter().for_each(|end| end.set_nodelay(true).unwrap());
        let [fewest, most] = disruption.reads;
        let reads = fewest + seed::below(most - fewest + 1, &mut rng);
        let (part, cuts) = (seed::below(u32::MAX.into(), &mut rng) as usize, cuts.clone());
        connections.spawn(async move {
            if number >= disruption.connections {
                let _ = tokio::io::copy_bidirectional(&mut a, &mut b).await;
            } else if pass(&mut a, &mut b, reads, part).await.is_some() {
                cuts.fetch_add(usize::from(reads > GREETING), Relaxed);
                if disruption.hangs {
                    std::future::pending().await
                }
            }
        });
    }
}

/// `None` if the connection ended by itself first.
async fn pass(a: &mut TcpStream, b: &mut TcpStream, reads: u64, part: usize) -> Option<()> {
    let (mut from_a, mut from_b) = (vec![0; 8192], vec![0; 8192]);
    for read in 0..=reads {
        let (bytes, to) = tokio::select! {
            length = a.read(&mut from_a) => (&from_a[..length.ok()?], &mut *b),
            length = b.read(&mut from_b) => (&from_b[..length.ok()?], &mut *a),
        };
        if bytes.is_empty() {
            return None;
        }
        let length = if read == reads { part % (bytes.len() + 1) } else { bytes.len() };
        to.write_all(&bytes[..length]).await.ok()?;
    }
    Some(())
}
