//! Where a table's links start, and which column holds what.

use super::headings::{is_like_weight, simplified};
use super::{Extra, opening::Opening};
use crate::read::lines::{is_port, whole};
use crate::read::{Builder, Fault, Format, error::excerpt, source::line_at};
use crate::read::{numbers::is_number, rows::Row};

pub(in crate::read) struct Layout<'a> {
    pub separator: u8,
    /// Where the links start.
    pub start: usize,
    pub header: Option<Row<'a>>,
    /// Whether the header has well-known names for the ends of the links.
    pub has_known_header: bool,
    /// Whether the first link has well-known headings for names.
    pub first_link_like_header: bool,
    pub ends: [usize; 2],
    pub weight: Option<usize>,
    /// Gephi's column that says `Directed` or `Undirected`.
    pub direction: Option<usize>,
    /// How many cells a row may have.
    pub width: usize,
}

impl<'a> Layout<'a> {
    /// Whatever is not certain is recorded in `builder`, for the user to see.
    pub fn of(
        text: &'a str,
        start: usize,
        format: Format,
        extra: Extra,
        builder: &mut Builder,
    ) -> Result<Self, Fault> {
        let opening = Opening::of(text, start, format);
        let named = opening.named_header();
        let first_link = named.map_or_else(|| opening.first_link(), |(header, _)| header + 1);
        let (above, links) = opening.rows.split_at(first_link);
        let width = links.first().map_or(0, |row| row.cells.len());
        let header = above.last().filter(|row| named.is_some() || row.cells.len() == width);
        let mut layout = Self {
            separator: opening.separator,
            start: links.first().map_or(above.last().map_or(start, |row| row.end), |row| row.at),
            header: header.cloned(),
            has_known_header: named.is_some(),
            first_link_like_header: opening.named_rows().any(|(row, _)| row == first_link),
            ends: [0, 1],
            weight: Some(2),
            direction: None,
            width: width.max(3),
        };
        let titles = &above[..above.len() - usize::from(header.is_some())];
        if titles
            .iter()
            .any(|title| named.is_none() || title.cells.len() > 1 || is_number(title.get(0)))
        {
            let kept = header.map_or(layout.start, |header| header.at);
            builder.assume(format!("text above line {} skipped", line_at(text, kept)));
        }
        if let Some(header) = header {
            let headings: Vec<_> = header.texts().map(simplified).collect();
            let columns = Columns { header, headings, first_link: links.first() };
            layout.width = header.cells.len();
            layout.direction = columns.headed(|heading| heading == "type").next();
            layout.weight = columns.weight(builder);
            layout.ends = match named {
                Some((_, ends)) => ends,
                None => columns.guess_ends(layout.weight, builder)?,
            };
        } else if width > 3 && extra == Extra::Refused {
            let message = format!(
                "this line has {width} cells, and the file is no square matrix and no adjacency \
                 list; if each line is one link, add a header that names the columns, \
                 with source and target among them"
            );
            return Err(Fault::syntax(layout.start, message));
        } else if extra == Extra::Refused && are_not_links(links) {
            let message = "each line has one name among numbers, as a command or a host would; \
                           keep only the links, under a header with source and target";
            return Err(Fault::syntax(layout.start, message));
        } else if width > 3 {
            builder.assume("columns after the third ignored".into());
        }
        Ok(layout)
    }
}

/// Whether the rows are commands such as `edge 1 2`, or hosts such as `1 alpha 4000`.
fn are_not_links(rows: &[Row]) -> bool {
    let is_all = |[name, number]: [usize; 2]| {
        rows.iter().all(|row| !is_number(row.get(name)) && whole(row.get(number)).is_some())
    };
    let has_one_word = || {
        let mut words = rows.iter().filter(|row| row.cells.len() == 3).map(|row| row.get(0));
        words.next().is_some_and(|first| words.all(|word| word == first))
    };
    rows.len() > 1
        && (is_all([0, 1]) && has_one_word()
            || is_all([1, 0]) && rows.iter().all(|row| is_port(row.get(2))))
}

/// The columns of a table that has a header.
struct Columns<'a> {
    header: &'a Row<'a>,
    /// The header's cells, simplified.
    headings: Vec<String>,
    first_link: Option<&'a Row<'a>>,
}

impl Columns<'_> {
    fn weight(&self, builder: &mut Builder) -> Option<usize> {
        let wanted = simplified(builder.asked_weight().unwrap_or("weight"));
        let certain = (self.header.texts().position(|heading| builder.is_weight(heading)))
            .or_else(|| self.headed(|heading| !heading.is_empty() && heading == wanted).next())
            .or_else(|| self.first_link?.texts().position(|cell| cell.starts_with('{')));
        if certain.is_some() || builder.asked_weight().is_some() {
            return certain;
        }
        let holds_number =
            |&column: &usize| self.first_link.is_some_and(|r| is_number(r.get(column)));
        let mut likely = self.headed(is_like_weight).filter(holds_number);
        let only = likely.next().filter(|_| likely.next().is_none())?;
        builder.assume(format!("weights taken from the column {}", self.quoted(only)));
        Some(only)
    }

    /// The first two columns that are neither weights nor the numbers of rows.
    fn guess_ends(
        &self,
        weight: Option<usize>,
        builder: &mut Builder,
    ) -> Result<[usize; 2], Fault> {
        let is_end =
            |heading: &str| !is_like_weight(heading) && !["", "id", "index"].contains(&heading);
        let mut ends = self.headed(is_end).filter(|&column| Some(column) != weight);
        let (Some(from), Some(to)) = (ends.next(), ends.next()) else {
            let message = "the header lacks two columns of nodes; call them source and target";
            return Err(Fault::syntax(self.header.at, message));
        };
        let [first, second] = [from, to].map(|column| self.quoted(column));
        builder.assume(format!("{first} and {second} taken as the headings of the links' ends"));
        Ok([from, to])
    }

    fn headed(&self, test: impl Fn(&str) -> bool) -> impl Iterator<Item = usize> {
        (0..self.headings.len()).filter(move |&column| test(&self.headings[column]))
    }

    fn quoted(&self, column: usize) -> String {
        format!("{:?}", excerpt(self.header.get(column)))
    }
}
