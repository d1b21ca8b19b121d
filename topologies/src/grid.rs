//! The ports of meshes and tori.

use election_core::{End, Port, PortLabel};

/// In the order of ports. Opposite directions are two apart.
const COMPASS: [PortLabel; 4] =
    [PortLabel::North, PortLabel::East, PortLabel::South, PortLabel::West];

/// Nodes numbered row by row.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Grid {
    pub rows: u32,
    pub columns: u32,
    pub wraps: bool,
}

impl Grid {
    #[inline]
    pub fn degree(&self, node: usize) -> usize {
        self.exits(self.place(node)).count_ones() as usize
    }

    pub fn peer(&self, end: End) -> End {
        let (row, column) = self.place(end.node);
        let direction = self.direction((row, column), end.port);
        let next = |at, size| if at + 1 == size { 0 } else { at + 1 };
        let previous = |at, size| if at == 0 { size - 1 } else { at - 1 };
        let (row, column) = match direction {
            0 => (next(row, self.rows), column),
            1 => (row, next(column, self.columns)),
            2 => (previous(row, self.rows), column),
            _ => (row, previous(column, self.columns)),
        };
        let exits_before = self.exits((row, column)) & ((1 << (direction ^ 2)) - 1);
        End { node: (row * self.columns + column) as usize, port: Port(exits_before.count_ones()) }
    }

    pub fn label(&self, end: End) -> PortLabel {
        COMPASS[self.direction(self.place(end.node), end.port) as usize]
    }

    /// A node's row and column.
    #[inline]
    fn place(&self, node: usize) -> (u32, u32) {
        (node as u32 / self.columns, node as u32 % self.columns)
    }

    /// One bit for each direction of the compass in which there is a link.
    #[inline]
    fn exits(&self, (row, column): (u32, u32)) -> u32 {
        let open = [row + 1 < self.rows, column + 1 < self.columns, row > 0, column > 0];
        open.iter().rfold(0, |bits, &open| bits << 1 | u32::from(open || self.wraps))
    }

    #[inline]
    fn direction(&self, place: (u32, u32), port: Port) -> u32 {
        (0..port.0).fold(self.exits(place), |exits, _| exits & (exits - 1)).trailing_zeros()
    }
}
