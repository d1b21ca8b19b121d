//! What a protocol needs of its network.

use alloc::string::String;
use core::fmt;

use crate::{InstanceInfo, Links, Network, Shape, Unmet, component_sizes};

/// What a protocol needs, besides a connected network of reliable links.
#[derive(Clone, Copy, Debug)]
pub struct Restrictions {
    /// The networks that it is for.
    pub class: Class,
    /// Whether ports must carry their [`PortLabel`](crate::PortLabel)s.
    pub oriented: bool,
    /// Whether links must keep order.
    pub fifo: bool,
    /// Whether ids must all differ.
    pub distinct_ids: bool,
    /// Anything further.
    pub condition: Option<Condition>,
}

/// A restriction of one protocol's own. It is checked only on networks of the right class.
#[derive(Clone, Copy, Debug)]
pub struct Condition {
    /// The restriction in a few words.
    pub summary: &'static str,
    /// An error says what is wrong and the way out, in words that follow the protocol's name.
    pub check: fn(&InstanceInfo<'_>) -> Result<(), String>,
}

impl Restrictions {
    /// Distinct ids on a network of `class`, with any port numbering and any order of messages.
    pub const fn on(class: Class) -> Self {
        Self { class, oriented: false, fifo: false, distinct_ids: true, condition: None }
    }

    /// The same, and the network must be oriented.
    pub const fn oriented(self) -> Self {
        Self { oriented: true, ..self }
    }

    /// The same, and links must keep order.
    pub const fn fifo(self) -> Self {
        Self { fifo: true, ..self }
    }

    /// The same, but ids may repeat.
    pub const fn repeated_ids(self) -> Self {
        Self { distinct_ids: false, ..self }
    }

    /// The same, with a [`Condition`].
    pub const fn provided(
        self,
        summary: &'static str,
        check: fn(&InstanceInfo<'_>) -> Result<(), String>,
    ) -> Self {
        Self { condition: Some(Condition { summary, check }), ..self }
    }

    /// The weakest links that the protocol claims to survive.
    pub fn weakest_links(&self) -> Links {
        if self.fifo { Links::Fifo } else { Links::Unordered }
    }

    /// Checks the restrictions that do not depend on the ids.
    pub fn admit(&self, network: &dyn Network, links: Links) -> Result<(), Unmet> {
        let sizes = component_sizes(network);
        if sizes.len() > 1 {
            Err(Unmet::Disconnected { sizes })
        } else if !self.class.contains(network) {
            Err(Unmet::Shape { needs: self.class, found: network.shape() })
        } else if self.oriented && !self.class.is_oriented(network) {
            Err(Unmet::Orientation(self.class))
        } else if self.fifo && links != Links::Fifo {
            Err(Unmet::Fifo)
        } else {
            Ok(())
        }
    }
}

impl fmt::Display for Restrictions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let further = [
            self.oriented.then_some("oriented"),
            self.fifo.then_some("FIFO links"),
            self.distinct_ids.then_some("distinct ids"),
            self.condition.map(|condition| condition.summary),
        ];
        write!(f, "{}", self.class)?;
        further.into_iter().flatten().try_for_each(|words| write!(f, ", {words}"))
    }
}

/// A kind of network that protocols are written for. A network can be in several: a triangle is
/// both a ring and a complete graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// Any network of two-way links.
    Any,
    /// A ring, directed or not. A protocol for directed rings asks for this, oriented.
    Ring,
    /// A ring of two-way links.
    TwoWayRing,
    /// A tree.
    Tree,
    /// A mesh.
    Mesh,
    /// A torus.
    Torus,
    /// A hypercube.
    Hypercube,
    /// A complete graph.
    Complete,
    /// A chordal ring, the complete graph included.
    Chordal,
}

impl Class {
    /// Whether a connected `network` is of this class.
    pub fn contains(self, network: &dyn Network) -> bool {
        let (nodes, shape) = (network.nodes(), network.shape());
        let regular = |degree| (0..nodes).all(|node| network.degree(node) == degree);
        match self {
            Self::Ring | Self::TwoWayRing | Self::Any if shape == Shape::DirectedRing => {
                self == Self::Ring
            }
            Self::Any => true,
            Self::Ring | Self::TwoWayRing => shape == Shape::Ring || regular(2),
            Self::Tree => network.links() + 1 == nodes as u64,
            Self::Mesh => matches!(shape, Shape::Mesh { .. }),
            Self::Torus => matches!(shape, Shape::Torus { .. }),
            Self::Hypercube => shape == Shape::Hypercube,
            Self::Complete => shape != Shape::DirectedRing && regular(nodes - 1),
            Self::Chordal => matches!(shape, Shape::Chordal | Shape::Complete),
        }
    }

    /// Whether a `network` of this class has this class's labels, rather than another's or none.
    fn is_oriented(self, network: &dyn Network) -> bool {
        let shape = network.shape();
        network.is_oriented()
            && match self {
                Self::Ring | Self::TwoWayRing => matches!(shape, Shape::Ring | Shape::DirectedRing),
                Self::Complete => matches!(shape, Shape::Chordal | Shape::Complete),
                Self::Any
                | Self::Tree
                | Self::Mesh
                | Self::Torus
                | Self::Hypercube
                | Self::Chordal => true,
            }
    }

    /// A small network of this class, as the command line names it.
    pub fn example(self) -> &'static str {
        match self {
            Self::Ring | Self::TwoWayRing | Self::Any => "ring:8",
            Self::Tree => "tree:8",
            Self::Mesh => "mesh:4x4",
            Self::Torus => "torus:4x4",
            Self::Hypercube => "hypercube:3",
            Self::Complete => "complete:8",
            Self::Chordal => "chordal:8:1,3",
        }
    }
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Any => "two-way network",
            Self::Ring => "ring",
            Self::TwoWayRing => "two-way ring",
            Self::Tree => "tree",
            Self::Mesh => "mesh",
            Self::Torus => "torus",
            Self::Hypercube => "hypercube",
            Self::Complete => "complete graph",
            Self::Chordal => "chordal ring",
        })
    }
}
