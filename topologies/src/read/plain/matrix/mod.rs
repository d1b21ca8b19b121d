//! A square matrix of 0 and 1 or of weights, perhaps with labels above it and to its left.

mod values;

use std::borrow::Cow;

use self::values::{EMPTY, Matrix, gap, is_gap};
use super::preamble::{Listing, Naming, Preamble};
use super::{Attempt, Proof};
use crate::memory;
use crate::read::lines::{Line, Lines};
use crate::read::numbers::{Weights, is_number};
use crate::read::{Builder, Fault, Format};
use crate::read::{names::key, rows};

pub(super) fn read(preamble: &Preamble) -> Vec<Attempt> {
    let Some(first) = preamble.body.peek() else { return Vec::new() };
    // A separator allows empty cells, decimal commas and labels with spaces.
    let separators = b"\t;,|".iter().filter(|byte| first.text.as_bytes().contains(byte));
    let labellings: &[_] = match preamble.listing {
        Listing::Absent => &[(true, true), (false, false), (true, false), (false, true)],
        Listing::HostsAndNeighbours => &[],
        _ => &[(false, false)],
    };
    let mut attempts = Vec::new();
    for separator in separators.copied().map(Some).chain([None]) {
        for &(has_header, has_row_labels) in labellings {
            attempts.extend(Form { preamble, separator, has_header, has_row_labels }.read());
        }
        if attempts.iter().any(Result::is_ok) {
            break;
        }
    }
    attempts
}

/// One way to divide the lines into labels and cells.
struct Form<'p, 'a> {
    preamble: &'p Preamble<'a>,
    /// If there is none, the cells are the words.
    separator: Option<u8>,
    has_header: bool,
    has_row_labels: bool,
}

impl<'a> Form<'_, 'a> {
    fn read(&self) -> Option<Attempt> {
        let mut rows = self.preamble.body.clone();
        let header = if self.has_header { Some(rows.next()?) } else { None };
        let first = rows.peek()?;
        header.is_none_or(|header| header.text != first.text).then_some(())?;
        let size = self.size(&rows)?;
        let labels = match header {
            Some(header) => self.column_labels(header, size)?,
            None => Vec::new(),
        };
        let is_labelled = self.is_labelled();
        let is_vouched_for = is_labelled || self.preamble.nodes == Some(size);
        // Two lines of two numbers are far more likely two links, unless the first is `inf`.
        let may_be_small = self.is_asked()
            || (is_vouched_for && !self.preamble.could_be_link)
            || first.words().next().is_some_and(|word| word.eq_ignore_ascii_case("inf"));
        if size < 3 && !(may_be_small && (size == 2 || !is_labelled)) {
            return None;
        }
        let starts_symmetric = self.starts_symmetric(&rows, &labels)?;
        let is_evident = self.is_asked() || (size > 3 && (is_vouched_for || starts_symmetric));
        if !is_evident && !rows.number(size) {
            return None;
        }
        let (builder, matrix) = match self.parse(rows, size, labels) {
            Ok(parsed) => parsed,
            Err(fault) => return is_evident.then_some(Err(fault)),
        };
        let is_symmetric = matrix.is_symmetric();
        let attempt = self.finish(builder, &matrix, is_vouched_for || (size > 3 && is_symmetric));
        (attempt.is_ok() || is_evident || is_symmetric).then_some(attempt)
    }

    /// Whether the user says that the file is a matrix.
    fn is_asked(&self) -> bool {
        self.preamble.request.format == Format::Matrix
    }

    fn is_labelled(&self) -> bool {
        self.has_header && self.has_row_labels
    }

    fn cells(&self, line: Line<'a>) -> Vec<Cow<'a, str>> {
        match self.separator {
            Some(separator) => rows::cells(line.text, separator),
            None => match line.start(usize::MAX)[..] {
                // A row of 0 and 1 may have nothing between its cells.
                [bits] if bits.len() > 2 && bits.bytes().all(|bit| matches!(bit, b'0' | b'1')) => {
                    bits.matches(['0', '1']).map(Cow::from).collect()
                }
                ref words => words.iter().copied().map(Cow::from).collect(),
            },
        }
    }

    /// The number of columns of values. With separators, a row may end in empty cells.
    fn size(&self, rows: &Lines<'a>) -> Option<usize> {
        let first = rows.peek()?;
        let widths = rows.clone().map(|line| self.cells(line).len());
        let width = widths.take(self.separators_in(first) + 1).max()?;
        width.checked_sub(self.has_row_labels.into()).filter(|&size| size > 0)
    }

    fn separators_in(&self, line: Line) -> usize {
        line.text.bytes().filter(|&byte| Some(byte) == self.separator).count()
    }

    /// The header's cells, without any that stands above the rows' labels.
    fn column_labels(&self, header: Line<'a>, size: usize) -> Option<Vec<Cow<'a, str>>> {
        let mut cells = self.cells(header);
        if self.has_row_labels && cells.len() == size + 1 && !is_number(&cells[0]) {
            cells.remove(0);
        }
        let mut sorted = Vec::from_iter(&cells);
        sorted.sort_unstable();
        let are_distinct = sorted.is_sorted_by(|a, b| a < b) && !sorted.first()?.is_empty();
        (cells.len() == size && are_distinct).then_some(cells)
    }

    /// Whether the first cells are as in a symmetric matrix. `None` if they are as in no matrix.
    fn starts_symmetric(&self, rows: &Lines<'a>, labels: &[Cow<str>]) -> Option<bool> {
        let mut corner = Vec::new();
        for (place, line) in rows.clone().take(3).enumerate() {
            let mut cells = self.cells(line).into_iter();
            if self.has_row_labels {
                let label = cells.next()?;
                let is_known = || labels.iter().any(|above| key(above) == key(&label));
                (!self.has_header || place > 1 || is_known()).then_some(())?;
            }
            corner.extend([(); 3].map(|()| cells.next().unwrap_or_default()));
        }
        let is_value = |cell: &Cow<str>| gap(cell).is_some() || is_number(cell);
        (self.is_labelled() || corner.iter().take(6).all(is_value)).then_some(())?;
        Some(matches!(&corner[..], [a, b, _, c, d, _, _, _, e] if a == d && d == e && b == c))
    }

    /// The nodes and the cells.
    fn parse(
        &self,
        rows: Lines<'a>,
        size: usize,
        labels: Vec<Cow<'a, str>>,
    ) -> Result<(Builder<'static>, Matrix), Fault> {
        let (preamble, mut matrix) = (self.preamble, Matrix { size, cells: Vec::new() });
        if let Some(nodes) = preamble.nodes.filter(|&nodes| nodes != size) {
            let message = format!("the count is {nodes} nodes, but the matrix has {size} columns");
            return Err(Fault::syntax(preamble.at, message));
        }
        let mut builder = preamble.builder(Naming::Keys, None)?;
        labels.iter().try_for_each(|label| builder.declare(&key(label), preamble.at).map(drop))?;
        let (mut weights, mut end) = (Weights::new(self.separator.unwrap_or(b' ')), preamble.at);
        // The node of each row. Labelled rows may have been sorted.
        let mut order = Vec::new();
        if self.has_header {
            builder.close();
        }
        for (row, line) in (0..).zip(rows) {
            let mut cells = self.cells(line);
            let label = (self.has_row_labels && !cells.is_empty()).then(|| cells.remove(0));
            order.push(match label {
                Some(label) if !self.has_header => builder.declare(&key(&label), line.at)?,
                Some(label) => (builder.node(&key(&label), line.at))
                    .map_err(|_| line.expected("a row with the label of one of the columns"))?,
                None => row,
            });
            let written = (self.separators_in(line) + 1).saturating_sub(self.has_row_labels.into());
            if cells.len() > size || cells.len().max(written) < size {
                return Err(line.expected(&format!("a row of the matrix with {size} cells")));
            }
            cells.resize(size, Cow::default());
            for cell in cells {
                let value = match gap(&cell) {
                    Some(gap) => gap,
                    None => weights.parse(&cell, line.at)?.map_or(EMPTY, f64::from),
                };
                memory::push(&mut matrix.cells, value)?;
            }
            end = line.at;
        }
        let rows = order.len();
        if rows != size {
            let message =
                format!("a matrix is square, and this has {size} columns but {rows} rows");
            return Err(Fault::syntax(end, message));
        }
        matrix
            .sort_rows(&order)
            .ok_or_else(|| Fault::syntax(end, "two rows have the same label"))?;
        if builder.nodes() == 0 {
            builder.declare_numbered(0, size, preamble.at)?;
        }
        weights.finish().map(|()| (builder, matrix))
    }

    /// `is_vouched_for` says that more than its being square shows it to be a matrix.
    fn finish(&self, mut builder: Builder, matrix: &Matrix, is_vouched_for: bool) -> Attempt {
        let at = self.preamble.body.peek().map_or(0, |line| line.at);
        let fault = |message: &str| Err(Fault::syntax(at, message));
        let is_symmetric = matrix.is_symmetric();
        let diagonal_is_sound = match matrix.diagonal() {
            Some(value) => is_gap(value) || is_symmetric || is_vouched_for,
            // An empty corner above values is a sign of labels.
            None if matrix.cells[0] == EMPTY && !self.is_labelled() => false,
            // Loops are believed of a symmetric matrix.
            None => (is_symmetric && is_vouched_for) || self.is_asked(),
        };
        if !(diagonal_is_sound || matrix.is_binary()) {
            return fault("the matrix has links on its diagonal; write 0 there");
        }
        if let Some(huge) = matrix.stand_in_for_infinity() {
            if !self.is_asked() {
                return fault(&format!(
                    "{huge} could be a weight or stand for no link; write inf where there is \
                     no link, or list the links under the header source,target,weight"
                ));
            }
            builder.assume(format!("{huge} read as a weight (write inf where there is no link)"));
        }
        let arcs = matrix.arcs()?;
        if arcs.len() == 0 && matrix.size > 1 {
            return fault("the matrix has no links");
        }
        arcs.add_to(&mut builder, at)?;
        if let [first, second, ..] = &matrix.gaps_off_diagonal()[..] {
            builder.assume(format!("both {first} and {second} read as no link"));
        }
        // A matrix that has lost a row or its first cell looks like a smaller one with labels.
        let has_labels = self.has_header || self.has_row_labels;
        let top = self.preamble.body.peek().map_or(0, |line| self.cells(line).len());
        let is_sure = self.preamble.nodes.is_some() || (self.is_labelled() && top > matrix.size);
        if has_labels && !is_sure && builder.keys().all(is_number) {
            builder.assume("the numbers at the edge of the matrix taken as the nodes' ids".into());
        }
        let proof = match (is_symmetric, is_vouched_for) {
            (true, _) => Proof::Symmetry,
            (false, true) => Proof::Agreement,
            (false, false) => Proof::Fits,
        };
        self.preamble.finish(builder, Format::Matrix, proof)
    }
}
