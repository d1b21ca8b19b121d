//! One link to a row: CSV, TSV and plain edge lists.

mod headings;
mod layout;
mod opening;

pub(super) use self::layout::Layout;
pub(super) use self::opening::MAX_TITLES;
use super::numbers::{Weights, is_number, weight_in_dictionary};
use super::rows::{Row, Rows, SPACES};
use super::source::{line_at, line_len};
use super::{Builder, Cause, Fault, Format, error::excerpt, lines::is_comment, names};

/// What to do with columns after the third, if there is no header.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extra {
    Refused,
    Ignored,
}

/// Reads the table that fills `text` from `start` on, and says how it was laid out.
pub(super) fn read<'a>(
    text: &'a str,
    start: usize,
    format: Format,
    extra: Extra,
    builder: &mut Builder,
) -> Result<Layout<'a>, Fault> {
    let layout = Layout::of(text, start, format, extra, builder)?;
    let mut rows = Rows::new(text, layout.start, layout.separator);
    let (mut row, mut weights) = (Row::default(), Weights::new(layout.separator));
    let headings = layout.header.iter().flat_map(|header| header.texts().enumerate());
    let attributes = Vec::from_iter(headings.filter(|(column, _)| !layout.ends.contains(column)));
    while rows.next_into(&mut row)? {
        // Files that were joined together repeat their header.
        if layout.header.as_ref().is_some_and(|header| header.texts().eq(row.texts())) {
            continue;
        }
        let at = row.at;
        check(&row, &layout).map_err(|problem| {
            let line = excerpt(&text[at..at + line_len(&text[at..])]);
            Fault::syntax(at, format!("{line:?} {problem}"))
        })?;
        let weight = match layout.weight.map_or("", |column| row.get(column)) {
            cell if cell.starts_with('{') => weight_in_dictionary(cell, builder, at)?,
            cell => weights.parse(cell, at).map_err(|fault| with_advice(fault, &layout))?,
        };
        if layout.direction.is_some_and(|column| row.get(column).eq_ignore_ascii_case("directed")) {
            builder.count_arcs(1);
        }
        let (from, to) = (names::key(row.get(layout.ends[0])), names::key(row.get(layout.ends[1])));
        builder.link_keys([&from, &to], weight, at)?;
        for &(column, heading) in
            attributes.iter().take_while(|(column, _)| *column < row.cells.len())
        {
            builder.record_attribute(heading, row.get(column), 1);
        }
    }
    let stands_alone = builder.first_link_stands_alone() && !is_number(builder.key(0));
    if layout.header.is_none() && (stands_alone || layout.first_link_like_header) {
        let line = line_at(text, layout.start);
        builder.assume(format!("line {line} read as a link (if it is a header, start it with #)"));
    }
    if let Some(remark) = names::lookalikes(builder.keys()) {
        builder.assume(remark);
    }
    weights.finish().map(|()| layout)
}

/// What keeps a row from being a link, in words that follow it.
#[inline]
fn check(row: &Row, layout: &Layout) -> Result<(), String> {
    let (cells, width) = (row.cells.len(), layout.width);
    let is_hashtag = |&end: &usize| {
        row.get(end).starts_with('#') && is_comment(row.get(end)) && !row.cells[end].quoted
    };
    if layout.ends.iter().any(|&end| row.get(end).is_empty()) {
        Err("does not name two nodes; each line must be one whole link".into())
    } else if cells > width || (cells < width && width > 3 && layout.header.is_none()) {
        let separator = if layout.separator == SPACES { "a space" } else { "the separator" };
        Err(format!(
            "has {cells} cells where {width} were expected; \
             put one link on a line, and quotes round anything that holds {separator}"
        ))
    } else if layout.ends.iter().any(is_hashtag) {
        Err("has a name that starts with #, as comments do; put such names in quotes".into())
    } else {
        Ok(())
    }
}

/// Without a header, a third cell that is not a number may never have been meant as a weight.
fn with_advice(mut fault: Fault, layout: &Layout) -> Fault {
    let cause = &mut fault.0.1;
    if layout.header.is_none() {
        *cause = Cause::Syntax(format!(
            "{cause}; if it is part of a name, put the name in quotes, and if each line is one \
             link and the third column is not weights, add a header that has source and target"
        ));
    }
    fault
}
