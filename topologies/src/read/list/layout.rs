//! Working out a table's separator, header and columns from its first rows.

use super::numbers::is_number;
use super::rows::{Row, Rows, SPACES};
use crate::read::{Builder, Format, error::excerpt, source::line_at};

/// How many rows decide the separator, and how many of them may be titles.
const SAMPLE: usize = 100;
const MAX_TITLES: usize = 20;
/// A wider row is not searched for well-known headings.
const MAX_HEADINGS: usize = 1000;

/// Headings of the two ends of a link, as [`simplified`] leaves them.
const ENDS: [[&str; 2]; 19] = [
    ["source", "target"],
    ["source", "destination"],
    ["source", "dest"],
    ["src", "dst"],
    ["src", "dest"],
    ["src", "tgt"],
    ["from", "to"],
    ["origin", "destination"],
    ["start", "end"],
    ["tail", "head"],
    ["parent", "child"],
    ["u", "v"],
    ["node1", "node2"],
    ["nodea", "nodeb"],
    ["vertex1", "vertex2"],
    ["id1", "id2"],
    ["site1", "site2"],
    ["sitea", "siteb"],
    ["endpoint1", "endpoint2"],
];

/// Headings that are taken for weights if no column is called `weight`.
const LIKE_WEIGHT: [&str; 7] = ["w", "weights", "cost", "distance", "dist", "length", "km"];

pub(super) struct Layout<'a> {
    pub separator: u8,
    /// Where the links start.
    pub start: usize,
    pub header: Option<Row<'a>>,
    pub ends: [usize; 2],
    pub weight: Option<usize>,
    /// Gephi's column that says `Directed` or `Undirected`.
    pub direction: Option<usize>,
    /// How many cells a row may have.
    pub width: usize,
}

impl<'a> Layout<'a> {
    /// Whatever is not certain is recorded in `builder`, for the user to see.
    pub fn of(text: &'a str, format: Format, builder: &mut Builder) -> Self {
        let separator = separator(text, format);
        let rows: Vec<_> = Rows::new(text, 0, separator).sample().take(MAX_TITLES + 2).collect();
        let opening = Opening { text, separator, rows };
        let named = opening.named_header();
        let first_link = named.map_or_else(|| opening.first_link(), |(header, _)| header + 1);
        let (above, links) = opening.rows.split_at(first_link);
        let width = links.first().map_or(0, |row| row.cells.len());
        let header = above.last().filter(|row| named.is_some() || row.cells.len() == width);
        let mut layout = Self {
            separator,
            start: links.first().map_or_else(|| opening.after(above.last()), |row| row.at),
            header: header.cloned(),
            ends: [0, 1],
            weight: Some(2),
            direction: None,
            width: width.max(3),
        };
        let titles = &above[..above.len() - usize::from(header.is_some())];
        if titles.iter().any(|title| named.is_none() || title.cells.len() > 1) {
            builder.assume(format!("text above line {} skipped", line_at(text, layout.start)));
        }
        match header {
            Some(header) => layout.find_columns(header, named.map(|n| n.1), links.first(), builder),
            None if width > 3 => builder.assume("columns after the third ignored".into()),
            None => {}
        }
        layout
    }

    fn find_columns(
        &mut self,
        header: &Row,
        ends: Option<[usize; 2]>,
        first_link: Option<&Row>,
        builder: &mut Builder,
    ) {
        let headings: Vec<_> = header.texts().map(simplified).collect();
        let quoted = |column| format!("{:?}", excerpt(header.get(column)));
        let is_like_weight = |&column: &usize| LIKE_WEIGHT.contains(&&*headings[column]);
        let holds =
            |column, test: fn(&str) -> bool| first_link.is_some_and(|r| test(r.get(column)));
        let columns = 0..headings.len();
        self.width = headings.len();
        self.direction = headings.iter().position(|heading| heading == "type");
        let wanted = simplified(builder.asked_weight().unwrap_or("weight"));
        self.weight = (columns.clone().find(|&column| builder.is_weight(header.get(column))))
            .or_else(|| headings.iter().position(|heading| *heading == wanted))
            .or_else(|| {
                columns.clone().find(|&column| holds(column, |cell| cell.starts_with('{')))
            });
        self.ends = ends.unwrap_or_else(|| {
            let is_index = |column: usize| matches!(&*headings[column], "" | "id" | "index");
            let is_end = |&c: &usize| Some(c) != self.weight && !is_like_weight(&c) && !is_index(c);
            let mut ends = columns.clone().filter(is_end);
            let ends = ends.next().zip(ends.next()).map_or([0, 1], Into::into);
            let [from, to] = ends.map(quoted);
            builder.assume(format!("{from} and {to} taken as the headings of the links' ends"));
            ends
        });
        if self.weight.is_none() && builder.asked_weight().is_none() {
            let mut likely = columns.filter(is_like_weight).filter(|&c| holds(c, is_number));
            if let (Some(column), None) = (likely.next(), likely.next()) {
                builder.assume(format!("weights taken from the column {}", quoted(column)));
                self.weight = Some(column);
            }
        }
    }
}

/// The first rows of a table.
struct Opening<'a> {
    text: &'a str,
    separator: u8,
    rows: Vec<Row<'a>>,
}

impl Opening<'_> {
    /// The row with well-known headings, and the columns of the ends.
    fn named_header(&self) -> Option<(usize, [usize; 2])> {
        self.rows.iter().take(MAX_TITLES + 1).enumerate().find_map(|(index, row)| {
            let ends = named_ends(row)?;
            // `node1 node2` is a link if there is a `node3`.
            let stems = ends.map(|end| row.get(end).trim_end_matches(|c: char| c.is_ascii_digit()));
            let is_node =
                |name: &str| stems.contains(&name.trim_end_matches(|c: char| c.is_ascii_digit()));
            (!self.occurs_elsewhere(row, ends, &stems, is_node)).then_some((index, ends))
        })
    }

    /// The first row that is not a title or an unknown header.
    ///
    /// In a connected network every link shares a node with another, so only a row that does not
    /// look like a link, and whose names occur nowhere else, is passed over.
    fn first_link(&self) -> usize {
        let numbered = |row: &Row| is_number(row.get(0)) && is_number(row.get(1));
        let mut from_first_numbered = self.rows.iter().skip_while(|row| !numbered(row));
        let ends_numbered =
            from_first_numbered.next().is_some() && from_first_numbered.all(numbered);
        let is_title = |row: &Row| {
            // In `New York Boston 5`, the name that occurs again may be the last word.
            let last_word = row.texts().filter(|cell| !is_number(cell)).last().unwrap_or_default();
            let names = [row.get(0), row.get(1), last_word];
            let unlike_links = match likeness(row) {
                2 => ends_numbered && !is_number(names[0]) && !is_number(names[1]),
                likeness => likeness < 2,
            };
            let is_node = |name: &str| !name.is_empty() && names.contains(&name);
            unlike_links && !numbered(row) && !self.occurs_elsewhere(row, [0, 1], &names, is_node)
        };
        let first = self.rows.iter().position(|row| !is_title(row)).unwrap_or(0);
        let has_header =
            first > 0 && self.rows[first - 1].cells.len() == self.rows[first].cells.len();
        if has_header || self.rows.get(first).is_some_and(|row| likeness(row) >= 2) {
            first
        } else {
            0
        }
    }

    /// Whether a row that differs from `row` has a name that `is_node` in one of the `columns`.
    /// Any such name contains one of the `clues`, which saves reading most files twice.
    fn occurs_elsewhere(
        &self,
        row: &Row,
        columns: [usize; 2],
        clues: &[&str],
        is_node: impl Fn(&str) -> bool,
    ) -> bool {
        let below = self.after(Some(row));
        let has_node = |other: &Row| {
            !other.texts().eq(row.texts()) && columns.iter().any(|&c| is_node(other.get(c)))
        };
        self.rows.iter().any(|other| other.at < row.at && likeness(other) >= 2 && has_node(other))
            || clues.iter().any(|clue| !clue.is_empty() && self.text[below..].contains(clue))
                && Rows::new(self.text, below, self.separator).sample().any(|r| has_node(&r))
    }

    /// Where the text after `row` starts.
    fn after(&self, row: Option<&Row>) -> usize {
        let Some(row) = row else { return 0 };
        let mut rows = Rows::new(self.text, row.at, self.separator);
        // It was read once already, so it cannot fail.
        _ = rows.next_into(&mut Row::default());
        rows.position()
    }
}

/// The separator that makes the first rows look most like links.
fn separator(text: &str, format: Format) -> u8 {
    let score = |separator| {
        let rows = Rows::new(text, 0, separator).sample().take(SAMPLE);
        let points = |row: Row| match named_ends(&row) {
            Some(_) => 3 * SAMPLE,
            // The commas of `(0, 0) (0, 1)` separate nothing.
            None if row.get(0).contains(") (") => 0,
            None if separator != SPACES => likeness(&row),
            None if row.texts().take(2).any(|name| name.ends_with([',', ';', '|'])) => 0,
            None if row.texts().take(2).any(|name| name.contains([',', ';'])) => {
                likeness(&row).min(2)
            }
            None => likeness(&row),
        };
        rows.map(points).sum::<usize>()
    };
    // Of equals, the last wins.
    let best = |separators: &[u8]| {
        let scored = separators.iter().map(|&separator| (separator, score(separator)));
        scored.filter(|&(_, score)| score > 0).max_by_key(|&(_, score)| score).map(|best| best.0)
    };
    let preferred: &[u8] = match format {
        Format::Csv => b"|,;\t",
        Format::Tsv => b"\t",
        _ => b"",
    };
    best(preferred).or_else(|| best(b" |,;\t")).unwrap_or(SPACES)
}

/// How much a row looks like a link: 0 without two names, 1 with text where the weight would be,
/// 2 with two names alone, and 3 with a weight.
fn likeness(row: &Row) -> usize {
    match row.get(2) {
        _ if row.get(0).is_empty() || row.get(1).is_empty() => 0,
        "" => 2,
        weight if weight.starts_with('{') || is_number(weight) => 3,
        _ => 1,
    }
}

/// The columns of the ends, if this row has well-known headings for them.
fn named_ends(row: &Row) -> Option<[usize; 2]> {
    let is_value = |cell: &str| cell.starts_with('{') || is_number(cell);
    if row.cells.len() > MAX_HEADINGS || row.texts().any(is_value) {
        return None;
    }
    let headings: Vec<_> = row.texts().map(simplified).collect();
    let column = |name: &str| {
        let spelt =
            |suffix: &str| headings.iter().position(|h| h.strip_prefix(name) == Some(suffix));
        ["", "id", "node", "nodeid", "name"].into_iter().find_map(spelt)
    };
    ENDS.iter().find_map(|[from, to]| Some([column(from)?, column(to)?]))
}

/// A heading in lower case, without spaces, punctuation or a unit in brackets.
fn simplified(heading: &str) -> String {
    let name = heading.split(['(', '[']).next().unwrap_or_default();
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).take(80).collect()
}
