//! Matrix Market's coordinate form: a banner, the size, then a line `row column value` for each entry.

use super::builder::{Builder, parse_weight};
use super::lines::{Line, Lines, whole};
use super::{Cause, Fault, source::line_len};

pub(super) fn opens(text: &str) -> bool {
    text.trim_start().get(..14).is_some_and(|start| start.eq_ignore_ascii_case("%%MatrixMarket"))
}

pub(super) fn read(text: &str, builder: &mut Builder) -> Result<(), Fault> {
    let start = text.trim_start();
    let banner = Line { at: text.len() - start.len(), text: &start[..line_len(start)] };
    let lower_case = banner.text.to_lowercase();
    let kinds = Vec::from_iter(lower_case.split_whitespace().skip(1));
    let ["matrix", "coordinate", "real" | "integer" | "pattern", "general" | "symmetric"] =
        kinds[..]
    else {
        return Err(banner.expected(
            "a Matrix Market coordinate matrix that is real, integer or pattern, \
             and general or symmetric",
        ));
    };
    builder.set_directed(kinds.contains(&"general"));
    let mut lines = Lines::new(text);
    let size = lines.next().ok_or(Cause::Empty("nodes"))?;
    let (nodes, entries) = match Vec::from_iter(size.words().take(4).map(whole))[..] {
        [Some(rows), Some(columns), Some(entries)] if rows == columns => (rows, entries),
        _ => return Err(size.expected("as many rows as columns, and the number of entries")),
    };
    builder.declare_numbered(1, nodes, size.at)?;
    for line in lines {
        let [row, column, ref value @ ..] = line.start(4)[..] else {
            return Err(line.expected("a row, a column and perhaps a value"));
        };
        builder.link_keys([row, column], parse_weight(&value.join(" "), line.at)?, line.at)?;
    }
    Cause::check_count("link", entries, builder.listed(), size.at)
}
