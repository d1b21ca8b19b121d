//! Splitting text into rows of cells.
//!
//! The `csv` crate does not fit: it takes `a, "b, c"` for three cells, accepts a quote that is never
//! closed, and knows neither runs of spaces nor networkx's `{...}`.

use std::borrow::Cow;

use super::lines::{is_arrow, is_comment};
use super::source::{line_len, span};
use super::{Cause, Fault, Limit};

/// As a separator, any run of spaces and tabs.
pub(super) const SPACES: u8 = b' ';

#[derive(Clone, Debug)]
pub(super) struct Cell<'a> {
    /// Without its quotes, or the spaces round it.
    pub text: Cow<'a, str>,
    pub quoted: bool,
}

/// A row that is not blank, without the empty cells at its end.
#[derive(Clone, Debug, Default)]
pub(super) struct Row<'a> {
    /// Where it starts, and where the next line does.
    pub at: usize,
    pub end: usize,
    pub cells: Vec<Cell<'a>>,
}

impl Row<'_> {
    /// The text in a column, which is empty if the row is too short.
    #[inline]
    pub fn get(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| &cell.text)
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|cell| &*cell.text)
    }
}

#[derive(Clone)]
pub(super) struct Rows<'a> {
    text: &'a str,
    at: usize,
    separator: u8,
}

impl<'a> Rows<'a> {
    pub fn new(text: &'a str, at: usize, separator: u8) -> Self {
        Self { text, at, separator }
    }

    /// The rows up to the first that is malformed. The real reading will report that one.
    pub fn sample(mut self) -> impl Iterator<Item = Row<'a>> {
        std::iter::from_fn(move || {
            let mut row = Row::default();
            self.next_into(&mut row).ok()?.then_some(row)
        })
    }

    /// Reads the next row into `row`, if there is one.
    pub fn next_into(&mut self, row: &mut Row<'a>) -> Result<bool, Fault> {
        row.cells.clear();
        while row.cells.is_empty() && self.at < self.text.len() {
            row.at = self.at;
            self.skip_spaces();
            if !is_comment(self.rest()) {
                self.cells(row)?;
            }
            self.at = self.text.len().min(self.at + line_len(self.rest()) + 1);
            row.end = self.at;
            while row.cells.pop_if(|cell| cell.text.is_empty()).is_some() {}
        }
        Ok(!row.cells.is_empty())
    }

    #[inline]
    fn cells(&mut self, row: &mut Row<'a>) -> Result<(), Fault> {
        loop {
            let cell = match self.rest().as_bytes().first() {
                Some(b'"') => Cell { text: self.quoted()?, quoted: true },
                _ => Cell { text: self.bare(row.cells.len()), quoted: false },
            };
            Limit::Name.check_at(cell.text.len(), row.at)?;
            let is_arrow = self.separator == SPACES
                && row.cells.len() == 1
                && is_arrow(&cell.text)
                && !cell.quoted;
            if !is_arrow {
                row.cells.push(cell);
            }
            Limit::Definitions.check_at(row.cells.len(), row.at)?;
            self.skip_spaces();
            match self.rest().as_bytes().first() {
                None | Some(b'\n' | b'\r') => return Ok(()),
                Some(b'#') if is_comment(self.rest()) => return Ok(()),
                Some(_) if self.separator == SPACES => {}
                Some(&byte) if byte == self.separator => {
                    self.at += 1;
                    self.skip_spaces();
                }
                Some(_) => return Err(Fault::syntax(self.at, "text follows a closing quote")),
            }
        }
    }

    #[inline]
    fn bare(&mut self, column: usize) -> Cow<'a, str> {
        let (rest, separator) = (self.rest(), self.separator);
        let line = || &rest[..line_len(rest)];
        let enclosed = match rest.as_bytes().first() {
            Some(b'{') if column >= 2 => {
                Some(line().rfind('}').map_or(line().len(), |end| end + 1))
            }
            Some(b'(') if column < 2 => tuple_len(line()),
            _ => None,
        };
        let from = enclosed.unwrap_or(0);
        let mut len = from
            + match separator {
                SPACES => span(&rest[from..], |byte| !byte.is_ascii_whitespace()),
                _ => span(&rest[from..], |b| b != separator && b != b'\n' && b != b'\r'),
            };
        let is_last = rest.as_bytes().get(len) != Some(&separator);
        if separator != SPACES && is_last && rest[from..len].bytes().any(|byte| byte == b'#') {
            len = rest[from..len].find(" # ").map_or(len, |comment| from + comment);
        }
        self.at += len;
        let cell = &rest[..len];
        if cell.is_ascii() { cell.trim_ascii_end().into() } else { tidy(cell) }
    }

    /// A cell in quotes, which may hold line breaks, and `""` for a quote.
    fn quoted(&mut self) -> Result<Cow<'a, str>, Fault> {
        let (rest, mut end) = (&self.rest()[1..], 0);
        loop {
            let unclosed = || Cause::CutShort("this quote is closed".into()).at(self.at);
            end += rest[end..].find('"').ok_or_else(unclosed)?;
            if !rest[end + 1..].starts_with('"') {
                break;
            }
            end += 2;
        }

        Limit::Name.check_at(end, self.at)?;
        self.at += end + 2;
        let text = tidy(&rest[..end]);
        Ok(if text.contains('"') { text.replace("\"\"", "\"").into() } else { text })
    }

    #[inline]
    fn skip_spaces(&mut self) {
        let keep_tabs = self.separator == b'\t';
        self.at += span(self.rest(), |b| b == b' ' || b == 0x0c || (b == b'\t' && !keep_tabs));
    }

    #[inline]
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }
}

/// The cells of one line, without the empty ones at its end. A malformed line has none.
pub(super) fn cells(line: &str, separator: u8) -> Vec<Cow<'_, str>> {
    let row = Rows::new(line, 0, separator).sample().next().unwrap_or_default();
    row.cells.into_iter().map(|cell| cell.text).collect()
}

/// Text pasted from a page has no-break spaces, which would make one name into two.
fn tidy(cell: &str) -> Cow<'_, str> {
    let cell = cell.trim();
    if cell.contains('\u{a0}') { cell.replace('\u{a0}', " ").into() } else { cell.into() }
}

/// The length of a name such as `(0, 1)`, which networkx gives the nodes of a grid.
fn tuple_len(line: &str) -> Option<usize> {
    line.find(')').filter(|&end| line[..end].contains(", ")).map(|end| end + 1)
}
