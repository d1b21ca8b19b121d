//! The networks of the survey, each at any size.

use std::fs;
use std::io::{BufWriter, Write};

use anyhow::Result;

use crate::measure::home;

/// Its multiples are well scattered.
const PRIME: u32 = 0x9e37_79b1;

/// A kind of network.
pub struct Shape {
    pub name: &'static str,
    /// Whether it is tried with every option. The rest are close kin of one that is.
    pub is_varied: bool,
    source: Source,
}

enum Source {
    /// Its name on the command line, for about so many nodes.
    Generated(fn(usize) -> String),
    /// The nodes that one of so many nodes is linked to, in an edge list with weights.
    File(fn(usize, usize) -> Vec<usize>),
}

use Source::{File, Generated};

const fn varied(name: &'static str, source: Source) -> Shape {
    Shape { name, is_varied: true, source }
}

const fn plain(name: &'static str, source: Source) -> Shape {
    Shape { name, is_varied: false, source }
}

pub const SHAPES: [Shape; 19] = [
    varied("ring", Generated(|n| format!("ring:{n}"))),
    plain("directed-ring", Generated(|n| format!("directed-ring:{n}"))),
    varied("path", Generated(|n| format!("path:{n}"))),
    varied("star", Generated(|n| format!("star:{n}"))),
    plain("tree", Generated(|n| format!("tree:{n}"))),
    varied("mesh", Generated(|n| format!("mesh:{0}x{0}", n.isqrt()))),
    plain("ladder", Generated(|n| format!("mesh:2x{}", n / 2))),
    varied("torus", Generated(|n| format!("torus:{0}x{0}", n.isqrt()))),
    plain("thin-torus", Generated(|n| format!("torus:3x{}", n / 3))),
    varied("hypercube", Generated(|n| format!("hypercube:{}", (n as f64).log2().round()))),
    varied("complete", Generated(|n| format!("complete:{n}"))),
    varied("chordal", Generated(|n| format!("chordal:{n}:1,{}", n.isqrt()))),
    plain("double-cube", Generated(|n| format!("double-cube:{n}"))),
    plain("sparse", Generated(|n| format!("random:{n}:4n"))),
    plain("dense", Generated(|n| format!("random:{n}:nsqrtn"))),
    plain("ring-file", File(|node, n| vec![(node + 1) % n])),
    // A path, whose last node is the hub of as many leaves.
    plain("broom-file", File(|node, n| Vec::from_iter(node.checked_sub(1).map(|v| v.min(n / 2))))),
    // Two hubs, which share every other node.
    plain("two-hubs-file", File(|node, _| if node < 2 { vec![] } else { vec![0, 1] })),
    // Hubs of every size: each node is linked to two earlier ones, and mostly to the earliest.
    varied("skewed-file", File(skewed)),
];

impl Shape {
    /// The argument for about so many `nodes`. A file is written if need be.
    pub fn network(&self, nodes: usize) -> Result<String> {
        let peers = match self.source {
            Generated(name) => return Ok(name(nodes)),
            File(peers) => peers,
        };
        let folder = home().join("target/networks");
        let path = folder.join(format!("{}-{nodes}.txt", self.name));
        if !path.exists() {
            fs::create_dir_all(folder)?;
            let mut file = BufWriter::new(fs::File::create(&path)?);
            // Out of order, so that neighbours do not lie side by side in memory.
            for node in (0..nodes).map(|place| place * PRIME as usize % nodes) {
                let mut rng = fastrand::Rng::with_seed(node as u64);
                for peer in peers(node, nodes) {
                    writeln!(file, "{} {} {}", name(node), name(peer), rng.u32(1..=1000))?;
                }
            }
            file.flush()?;
        }
        Ok(path.display().to_string())
    }
}

/// A node's name in a file, and so its id: all different, and in no order.
fn name(node: usize) -> u32 {
    (node as u32 + 1).wrapping_mul(PRIME)
}

fn skewed(node: usize, _: usize) -> Vec<usize> {
    let mut rng = fastrand::Rng::with_seed(!node as u64);
    let earlier = |_| (node as f64 * rng.f64().powi(4)) as usize;
    let mut peers = Vec::from_iter((0..node.min(2)).map(earlier));
    peers.dedup();
    peers
}
