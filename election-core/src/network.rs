//! Who is linked to whom. Drivers see this; entities see only their own ports.

use core::{cmp::Ordering, fmt, hash::Hash};

/// A node's own number for one of its links, from 0 up to its degree.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Port(pub u32);

impl Port {
    /// On an oriented ring, the port from node v to v + 1. A directed ring sends on no other.
    pub const RIGHT: Self = Self(0);
    /// On an oriented ring, the port from node v to v - 1.
    pub const LEFT: Self = Self(1);

    /// Every port of a node with `degree` links.
    #[inline]
    pub fn all(degree: usize) -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator + Clone {
        (0..degree as u32).map(Self)
    }

    /// The port's number, to index a slice with.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// The other port of a node on a ring.
    #[inline]
    pub fn opposite(self) -> Self {
        Self(self.0 ^ 1)
    }
}

impl fmt::Debug for Port {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "port {}", self.0)
    }
}

/// One end of a link.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct End {
    /// The node, numbered from 0.
    pub node: usize,
    /// That node's port.
    pub port: Port,
}

/// Where a port of an oriented network leads. A node's ports are numbered in the order of their
/// labels, so port i of a hypercube is dimension i + 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum PortLabel {
    /// Ring: to node v + 1.
    Right,
    /// Ring: to node v - 1.
    Left,
    /// Mesh or torus: to the next row.
    North,
    /// Mesh or torus: to the next column.
    East,
    /// Mesh or torus: to the row before.
    South,
    /// Mesh or torus: to the column before.
    West,
    /// Hypercube: dimension i, counted from 1, flips bit i - 1.
    Dimension(u32),
    /// Complete graph or chordal ring: so many places clockwise.
    Distance(u32),
}

/// A link's weight: a finite number, and so totally ordered.
#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(try_from = "f64", into = "f64")
)]
pub struct Weight(f64);

impl TryFrom<f64> for Weight {
    type Error = &'static str;

    fn try_from(value: f64) -> Result<Self, Self::Error> {
        // Adding zero turns -0 into 0, so that equal weights have equal bits.
        value.is_finite().then_some(Self(value + 0.0)).ok_or("a weight must be a finite number")
    }
}

impl From<Weight> for f64 {
    fn from(weight: Weight) -> Self {
        weight.0
    }
}

impl Eq for Weight {}

impl Ord for Weight {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.total_cmp(&other.0)
    }
}

impl PartialOrd for Weight {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Weight {
    fn hash<H: core::hash::Hasher>(&self, state: &mut H) {
        self.0.to_bits().hash(state);
    }
}

impl fmt::Debug for Weight {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0)
    }
}

/// What a network is known to be. Every shape but [`Irregular`](Self::Irregular) is taken on trust
/// to be connected and well formed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Shape {
    /// A ring of two-way links. One node has a loop, and two have parallel links.
    Ring,
    /// A ring whose nodes send only on [`Port::RIGHT`].
    DirectedRing,
    /// A tree, paths and stars included.
    Tree,
    /// A grid, numbered row by row.
    Mesh {
        /// How many rows.
        rows: usize,
        /// How many nodes in a row.
        columns: usize,
    },
    /// A grid that wraps round, numbered row by row.
    Torus {
        /// How many rows.
        rows: usize,
        /// How many nodes in a row.
        columns: usize,
    },
    /// A hypercube. Its dimension is any node's degree.
    Hypercube,
    /// Every two nodes are linked.
    Complete,
    /// A ring with the same chords at every node.
    Chordal,
    /// Anything else.
    Irregular,
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ring => f.write_str("ring"),
            Self::DirectedRing => f.write_str("directed ring"),
            Self::Tree => f.write_str("tree"),
            Self::Mesh { rows, columns } => write!(f, "{rows} x {columns} mesh"),
            Self::Torus { rows, columns } => write!(f, "{rows} x {columns} torus"),
            Self::Hypercube => f.write_str("hypercube"),
            Self::Complete => f.write_str("complete graph"),
            Self::Chordal => f.write_str("chordal ring"),
            Self::Irregular => f.write_str("general graph"),
        }
    }
}

/// Nodes numbered from 0, joined port to port. A regular shape can compute its links.
pub trait Network {
    /// How many nodes.
    fn nodes(&self) -> usize;

    /// How many ports `node` has.
    fn degree(&self, node: usize) -> usize;

    /// The far end of the link at `end`. The far end of that is `end` again.
    fn peer(&self, end: End) -> End;

    /// How many links.
    fn links(&self) -> u64 {
        (0..self.nodes()).map(|node| self.degree(node) as u64).sum::<u64>() / 2
    }

    /// What the network is known to be.
    fn shape(&self) -> Shape {
        Shape::Irregular
    }

    /// Where `end` leads. Either every port has a label or none has.
    fn label(&self, _end: End) -> Option<PortLabel> {
        None
    }

    /// The chord structure of a [`Shape::Chordal`], ascending from 1. Other shapes have none.
    /// A chord d gives each node the labels d and n - d, which alone do not say which was meant.
    fn chords(&self) -> &[u32] {
        &[]
    }

    /// The weight of the link at `end`. Either every link has one or none has.
    fn weight(&self, _end: End) -> Option<Weight> {
        None
    }

    /// The sizes of the connected parts, largest first, if they are known already. A network that
    /// tells is taken on trust to be well formed, so no election has to go over its links.
    fn known_parts(&self) -> Option<&[usize]> {
        None
    }

    /// Whether the ports carry labels. With no ports at all, none lacks one.
    fn is_oriented(&self) -> bool {
        self.degree(0) == 0 || self.label(End { node: 0, port: Port(0) }).is_some()
    }

    /// Where a message that is sent at `from` arrives, unless no link leads out from there.
    fn destination(&self, from: End) -> Option<End> {
        (from.port.index() < self.out_degree(from.node)).then(|| self.peer(from))
    }

    /// How many of `node`'s ports, from port 0 up, it may send on.
    fn out_degree(&self, node: usize) -> usize {
        if self.shape() == Shape::DirectedRing { 1 } else { self.degree(node) }
    }
}
