//! Finding the separator, the titles and the header in the first rows of a table.

use super::headings::{is_value, named_ends, names_weights};
use crate::read::Format;
use crate::read::numbers::is_number;
use crate::read::rows::{Row, Rows, SPACES};

/// How many rows decide the separator.
const SAMPLE: usize = 100;
/// How many rows may come before the first link.
pub(in crate::read) const MAX_TITLES: usize = 20;

/// How much a row looks like a link, least first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    NoNames,
    /// Two names, and text where the weight would be.
    ThirdIsText,
    Unweighted,
    Weighted,
}

impl Likeness {
    fn of(row: &Row) -> Self {
        match row.get(2) {
            _ if row.get(0).is_empty() || row.get(1).is_empty() => Self::NoNames,
            "" => Self::Unweighted,
            weight if is_value(weight) => Self::Weighted,
            _ => Self::ThirdIsText,
        }
    }
}

/// The first rows of a table, split with one separator.
pub(super) struct Opening<'a> {
    text: &'a str,
    pub separator: u8,
    pub rows: Vec<Row<'a>>,
}

impl<'a> Opening<'a> {
    /// With the separator that makes the rows look most like links.
    pub fn of(text: &'a str, start: usize, format: Format) -> Self {
        let with = |separator| {
            let rows = Rows::new(text, start, separator).sample();
            let mut cells = 0;
            // Only a table of absurd width is cut short by this.
            let rows = rows.take(SAMPLE).take_while(|row| {
                cells += row.cells.len();
                cells < 1_000_000
            });
            Self { text, separator, rows: rows.collect() }
        };
        // Of equals, the last wins.
        let best = |separators: &[u8]| {
            let best = separators.iter().copied().map(with).max_by_key(Self::score);
            best.filter(|best| best.score() > 0)
        };
        let preferred: &[u8] = match format {
            Format::Csv => b"|,;\t",
            Format::Tsv => b"\t",
            _ => b"",
        };
        best(preferred).or_else(|| best(b" |,;\t")).unwrap_or_else(|| with(SPACES))
    }

    /// Well-known headings outweigh everything else.
    fn score(&self) -> usize {
        let likeness = |row: &Row| {
            let mut names = row.texts().take(2);
            match self.separator {
                // The commas of `(0, 0) (0, 1)` separate nothing.
                _ if row.get(0).contains(") (") => Likeness::NoNames,
                // Nor does the comma of `a b "Oslo, Bergen"`.
                _ if row.get(0).contains(" \"") && !row.cells[0].quoted => Likeness::NoNames,
                SPACES if row.texts().take(2).any(|name| name.ends_with([',', ';', '|'])) => {
                    Likeness::NoNames
                }
                // `Router 1,Router 2` has no weight.
                SPACES if names.any(|name| name.contains([',', ';'])) => {
                    Likeness::of(row).min(Likeness::Unweighted)
                }
                _ => Likeness::of(row),
            }
        };
        let for_header =
            self.named_rows().next().map_or(0, |_| SAMPLE * Likeness::Weighted as usize);
        for_header + self.rows.iter().map(|row| likeness(row) as usize).sum::<usize>()
    }

    /// The rows that have well-known headings, with the columns of the ends.
    pub fn named_rows(&self) -> impl Iterator<Item = (usize, [usize; 2])> {
        let rows = self.rows.iter().take(MAX_TITLES).enumerate();
        rows.filter_map(|(i, row)| {
            Some((i, named_ends(row, self.rows.get(i + 1), self.separator)?))
        })
    }

    /// The first of those that cannot be a link, or whose headings are not nodes.
    pub fn named_header(&self) -> Option<(usize, [usize; 2])> {
        // `node1 node2` is a link if there is a `node3`.
        fn stem(name: &str) -> &str {
            name.trim_end_matches(|c: char| c.is_ascii_digit())
        }
        self.named_rows().find(|&(index, ends)| {
            let row = &self.rows[index];
            let stems = ends.map(|end| stem(row.get(end)));
            row.cells.len() > 2 || !self.occurs_elsewhere(row, &stems, |n| stems.contains(&stem(n)))
        })
    }

    /// The first row that is not a title or a header with unknown headings.
    pub fn first_link(&self) -> usize {
        let mut pairs = self.rows.array_windows().take(MAX_TITLES);
        if let Some(header) = pairs.position(|[row, next]| names_weights(row, next)) {
            return header + 1;
        }
        let first = self.rows.iter().take(MAX_TITLES + 1).position(|row| !self.is_title(row));
        let is_plausible = |&first: &usize| {
            let width = |row: usize| self.rows[row].cells.len();
            Likeness::of(&self.rows[first]) >= Likeness::Unweighted
                || (first > 0 && width(first - 1) == width(first))
        };
        first.filter(is_plausible).unwrap_or(0)
    }

    /// In a connected network every link shares a node with another. So a row is passed over only
    /// if it does not look like the links, and its names occur nowhere else.
    fn is_title(&self, row: &Row) -> bool {
        let numbers = |row: &Row| row.texts().take(2).filter(|name| is_number(name)).count();
        let mut numbered = self.rows.iter().map(numbers).skip_while(|&numbers| numbers < 2);
        let unlike_links = match Likeness::of(row) {
            // A number that stands alone is a count.
            _ if row.cells.len() == 1 => numbers(row) == 0,
            Likeness::NoNames | Likeness::ThirdIsText => numbers(row) < 2,
            Likeness::Unweighted => {
                numbers(row) == 0 && numbered.next().is_some() && numbered.all(|n| n == 2)
            }
            Likeness::Weighted => false,
        };
        // In `New York Boston 5`, the name that occurs again may be the last word.
        let last_word = row.texts().filter(|cell| !is_number(cell)).last().unwrap_or_default();
        let mut names = vec![row.get(0), row.get(1), last_word];
        names.retain(|name| !name.is_empty());
        unlike_links && !self.occurs_elsewhere(row, &names, |name| names.contains(&name))
    }

    /// Whether a row that differs from `row` starts with a name that `is_node`.
    /// Any such name contains one of the `clues`, which saves reading most files twice.
    fn occurs_elsewhere(&self, row: &Row, clues: &[&str], is_node: impl Fn(&str) -> bool) -> bool {
        let has_node =
            |other: &Row| !other.texts().eq(row.texts()) && other.texts().take(2).any(&is_node);
        let mut above = self.rows.iter().take_while(|other| other.at < row.at);
        above.any(|other| Likeness::of(other) >= Likeness::Unweighted && has_node(other))
            || (clues.iter().any(|clue| self.text[row.end..].contains(clue))
                && Rows::new(self.text, row.end, self.separator).sample().any(|r| has_node(&r)))
    }
}
