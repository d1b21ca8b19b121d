//! From a [`Spec`] to a network.

use std::{collections::BTreeSet, str::FromStr};

use election_core::Shape;

use crate::wiring::{Chords, Wiring};
use crate::{Error, LinkCount, MAX_NODES, Spec, Topology, grid::Grid, random};

impl Topology {
    /// The network that `spec` describes. Only `tree` and `random` depend on `seed`.
    pub fn generate(spec: &Spec, seed: u64) -> Result<Self, Error> {
        let (nodes, links) = spec.size()?;
        let grid = |rows, columns, wraps| {
            Wiring::Grid(Grid { rows: rows as u32, columns: columns as u32, wraps })
        };
        let random = || random::connected(nodes, links, seed).map(|t| Wiring::Table(t.into()));
        let (shape, wiring) = match *spec {
            Spec::Ring(_) => (Shape::Ring, Wiring::Ring),
            Spec::DirectedRing(_) => (Shape::DirectedRing, Wiring::Ring),
            Spec::Path(_) => (Shape::Tree, Wiring::Path),
            Spec::Star(_) => (Shape::Tree, Wiring::Star),
            Spec::Tree(_) => (Shape::Tree, random()?),
            Spec::Mesh { rows, columns } => {
                (Shape::Mesh { rows, columns }, grid(rows, columns, false))
            }
            Spec::Torus { rows, columns } => {
                (Shape::Torus { rows, columns }, grid(rows, columns, true))
            }
            Spec::Hypercube(_) => (Shape::Hypercube, Wiring::Hypercube),
            Spec::Complete(_) => (Shape::Complete, Wiring::Complete),
            Spec::Chordal { .. } | Spec::DoubleCube(_) => {
                (Shape::Chordal, Wiring::Chordal(spec.chords(nodes)?.into()))
            }
            Spec::Random { .. } => (Shape::Irregular, random()?),
        };
        Ok(Self::new(nodes, links, shape, wiring))
    }
}

/// Generates a [`Spec`] with seed 0.
impl FromStr for Topology {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::generate(&text.parse()?, 0)
    }
}

impl Spec {
    /// How many nodes and links the network has, or why there is none. It builds nothing.
    pub fn size(&self) -> Result<(usize, u64), Error> {
        let nodes = node_count(match *self {
            Self::Mesh { rows, columns } | Self::Torus { rows, columns } => {
                rows.checked_mul(columns)
            }
            Self::Hypercube(dimensions) => 1_usize.checked_shl(dimensions),
            Self::Ring(nodes)
            | Self::DirectedRing(nodes)
            | Self::Path(nodes)
            | Self::Star(nodes)
            | Self::Tree(nodes)
            | Self::Complete(nodes)
            | Self::DoubleCube(nodes)
            | Self::Chordal { nodes, .. }
            | Self::Random { nodes, .. } => Some(nodes),
        })?;
        let n = nodes as u64;
        let links = match *self {
            Self::Ring(_) | Self::DirectedRing(_) => n,
            Self::Path(_) | Self::Star(_) | Self::Tree(_) => n - 1,
            Self::Mesh { rows, columns } => 2 * n - rows as u64 - columns as u64,
            Self::Torus { rows, columns } if rows.min(columns) < 3 => {
                return Err(self.impossible("each side of a torus must be at least 3".into()));
            }
            Self::Torus { .. } => 2 * n,
            Self::Hypercube(dimensions) => n * u64::from(dimensions) / 2,
            Self::Complete(_) => n * (n - 1) / 2,
            Self::Chordal { .. } | Self::DoubleCube(_) => {
                n * self.chords(nodes)?.distances.len() as u64 / 2
            }
            Self::Random { links, .. } => self.random_links(n, links)?,
        };
        Ok((nodes, links))
    }

    /// The chords and ports of a chordal ring or double cube.
    fn chords(&self, nodes: usize) -> Result<Chords, Error> {
        let chords = match self {
            Self::Chordal { chords, .. } if chords.iter().any(|&d| d == 0 || d >= nodes) => {
                return Err(
                    self.impossible(format!("each chord must be above 0 and below {nodes}"))
                );
            }
            Self::Chordal { chords, .. } if !chords.iter().any(|&d| d == 1 || d == nodes - 1) => {
                return Err(self.impossible("the chords must include 1, the ring itself".into()));
            }
            Self::Chordal { chords, .. } => [&[1], &chords[..]].concat(),
            _ => (0..u32::BITS).map(|power| 1 << power).filter(|&d| d < nodes).collect(),
        };
        let lengths: BTreeSet<_> = chords.iter().map(|&d| d as u32).collect();
        let distances: BTreeSet<_> = lengths.iter().flat_map(|&d| [d, nodes as u32 - d]).collect();
        Ok(Chords { lengths: Vec::from_iter(lengths), distances: Vec::from_iter(distances) })
    }

    fn random_links(&self, n: u64, count: LinkCount) -> Result<u64, Error> {
        let (fewest, most) = (n - 1, n * (n - 1) / 2);
        let links = match count {
            LinkCount::Exactly(links) => links,
            LinkCount::PerNode(each) => n.saturating_mul(each).min(most),
            LinkCount::NLogN => (n * u64::from(n.next_power_of_two().ilog2())).min(most),
            LinkCount::NSqrtN => (u128::from(n).pow(3).isqrt() as u64).min(most),
            LinkCount::Max => most,
        };
        if (fewest..=most).contains(&links) {
            return Ok(links);
        }
        Err(self.impossible(format!("with N = {n}, M must be from {fewest} to {most} links")))
    }

    fn impossible(&self, rule: String) -> Error {
        Error::Impossible { network: self.to_string(), rule }
    }
}

/// A number of nodes that a network can have. `None` stands for one that overflowed.
pub(crate) fn node_count(nodes: Option<usize>) -> Result<usize, Error> {
    match nodes {
        Some(0) => Err(Error::Empty),
        Some(nodes @ ..=MAX_NODES) => Ok(nodes),
        _ => Err(Error::TooManyNodes),
    }
}
