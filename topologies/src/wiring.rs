//! Where each port leads, before any shuffle.

use std::sync::Arc;

use election_core::{End, Network, Port};

use crate::{grid::Grid, table::Table};

#[derive(Clone, Debug)]
pub(crate) enum Wiring {
    Ring,
    Path,
    /// Node 0 is the hub.
    Star,
    Grid(Grid),
    Hypercube,
    Complete,
    Chordal(Arc<Chords>),
    Table(Arc<Table>),
}

#[derive(Debug)]
pub(crate) struct Chords {
    /// The chord structure, ascending from 1.
    pub lengths: Vec<u32>,
    /// The clockwise distance of each port, ascending. With d it holds n - d.
    pub distances: Vec<u32>,
}

impl Wiring {
    #[inline]
    pub fn degree(&self, nodes: usize, node: usize) -> usize {
        match self {
            Self::Ring => 2,
            Self::Path => usize::from(node > 0) + usize::from(node + 1 < nodes),
            Self::Star if node > 0 => 1,
            Self::Star | Self::Complete => nodes - 1,
            Self::Grid(grid) => grid.degree(node),
            Self::Hypercube => nodes.trailing_zeros() as usize,
            Self::Chordal(chords) => chords.distances.len(),
            Self::Table(table) => table.degree(node),
        }
    }

    #[inline]
    pub fn peer(&self, nodes: usize, end: End) -> End {
        let End { node, port } = end;
        let clockwise = |distance: usize| {
            if distance < nodes - node { node + distance } else { distance - (nodes - node) }
        };
        let (node, port) = match self {
            Self::Ring => {
                (clockwise(if port == Port::RIGHT { 1 } else { nodes - 1 }), port.index() ^ 1)
            }
            Self::Path if node > 0 && port.0 == 0 => (node - 1, usize::from(node > 1)),
            Self::Path => (node + 1, 0),
            Self::Star if node > 0 => (0, node - 1),
            Self::Star => (port.index() + 1, 0),
            Self::Grid(grid) => return grid.peer(end),
            Self::Hypercube => (node ^ 1 << port.0, port.index()),
            Self::Complete => (clockwise(port.index() + 1), nodes - 2 - port.index()),
            Self::Chordal(chords) => {
                let distances = &chords.distances;
                (clockwise(distances[port.index()] as usize), distances.len() - 1 - port.index())
            }
            Self::Table(table) => return table.peer(end),
        };
        End { node, port: Port(port as u32) }
    }
}
