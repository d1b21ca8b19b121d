//! The values of a matrix, and which of them are links.

use election_core::Weight;

use crate::memory;
use crate::read::{Fault, plain::arcs::Arcs};

/// Ways to write "no link" that are not numbers.
const NO_LINK: [&str; 12] =
    ["-", "--", "–", "—", "∞", "inf", "+inf", "infinity", "nan", "na", "none", "null"];

/// Stands for an empty cell. [`f64::INFINITY`] stands for any of [`NO_LINK`].
pub(super) const EMPTY: f64 = f64::NEG_INFINITY;

/// The value of a cell that has no number and stands for no link.
pub(super) fn gap(cell: &str) -> Option<f64> {
    let is_no_link = || NO_LINK.iter().any(|word| word.eq_ignore_ascii_case(cell));
    if cell.is_empty() { Some(EMPTY) } else { is_no_link().then_some(f64::INFINITY) }
}

/// Whether a value stands for no link in every matrix.
pub(super) fn is_gap(value: f64) -> bool {
    value == 0.0 || value == -1.0 || value.is_infinite()
}

pub(super) struct Matrix {
    pub size: usize,
    /// Row after row.
    pub cells: Vec<f64>,
}

impl Matrix {
    /// Moves each row to the place that `order` gives it. `None` if two have the same.
    pub fn sort_rows(&mut self, order: &[u32]) -> Option<()> {
        let mut rows = Vec::from_iter(order.iter().zip(self.cells.chunks(self.size)));
        rows.sort_by_key(|&(place, _)| place);
        rows.is_sorted_by(|a, b| a.0 < b.0).then_some(())?;
        if !order.is_sorted() {
            self.cells = rows.into_iter().flat_map(|(_, cells)| cells).copied().collect();
        }
        Some(())
    }

    /// Every cell, with its row and column.
    fn entries(&self) -> impl Iterator<Item = ([usize; 2], f64)> + Clone {
        let rows = self.cells.chunks(self.size).enumerate();
        rows.flat_map(|(row, cells)| (0..).zip(cells).map(move |(column, &v)| ([row, column], v)))
    }

    fn off_diagonal(&self) -> impl Iterator<Item = f64> + Clone {
        self.entries().filter(|([row, column], _)| row != column).map(|(_, value)| value)
    }

    /// The value on the diagonal, if it has only one.
    pub fn diagonal(&self) -> Option<f64> {
        let mut diagonal = self.cells.iter().step_by(self.size + 1);
        diagonal.all(|&value| value == self.cells[0]).then_some(self.cells[0])
    }

    /// The diagonal's value stands for no link too, unless it is the 1 of "reaches itself".
    fn is_link(&self) -> impl Fn(f64) -> bool + use<> {
        let diagonal = self.diagonal().filter(|&value| value != 1.0);
        move |value| !is_gap(value) && Some(value) != diagonal
    }

    pub fn is_binary(&self) -> bool {
        self.cells.iter().all(|&value| value == 0.0 || value == 1.0)
    }

    pub fn is_symmetric(&self) -> bool {
        self.entries().all(|([row, column], value)| {
            let mirrored = self.cells[column * self.size + row];
            value == mirrored || (is_gap(value) && is_gap(mirrored))
        })
    }

    /// In a matrix with no gaps, a value such as 9999 that dwarfs the others.
    pub fn stand_in_for_infinity(&self) -> Option<f64> {
        self.off_diagonal().all(self.is_link()).then_some(())?;
        let largest = self.off_diagonal().reduce(f64::max)?;
        let next = self.off_diagonal().filter(|&value| value < largest).reduce(f64::max)?;
        let digits = largest.to_string();
        let is_nines = digits.bytes().all(|digit| digit == b'9');
        // Such as 32767, the most that a type of integer holds.
        let is_limit = largest > 32000.0 && (largest + 1.0).log2().fract() == 0.0;
        let is_round = digits.trim_end_matches('0') == "1" && largest >= 5.0 * next;
        (largest >= 99.0 && (is_round || (is_nines || is_limit) && largest >= 2.0 * next))
            .then_some(largest)
    }

    /// The numbers that stand for no link between two nodes. If there are two, one may be a weight.
    pub fn gaps_off_diagonal(&self) -> Vec<f64> {
        let is_used = |gap: &f64| self.off_diagonal().any(|value| value == *gap);
        let diagonal = self.diagonal().filter(|&value| !is_gap(value) && value != 1.0);
        [0.0, -1.0, f64::INFINITY].into_iter().chain(diagonal).filter(is_used).collect()
    }

    /// A matrix whose links are all 1 has no weights.
    pub fn arcs(&self) -> Result<Arcs, Fault> {
        let (is_link, has_loops) = (self.is_link(), self.diagonal().is_none());
        let links = (self.entries())
            .filter(|&([row, column], value)| is_link(value) && (has_loops || row != column));
        let is_weighted = links.clone().any(|(_, value)| value != 1.0);
        let mut arcs = Vec::new();
        for (pair, value) in links {
            let weight = Weight::try_from(value).ok().filter(|_| is_weighted);
            memory::push(&mut arcs, (pair.map(|node| node as u32), weight))?;
        }
        Ok(Arcs::new(arcs))
    }
}
