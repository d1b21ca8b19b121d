//! What the columns of a table are called.

use crate::read::numbers::is_number;
use crate::read::rows::{Row, SPACES};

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
const LIKE_WEIGHT: [&str; 8] =
    ["weight", "weights", "w", "cost", "distance", "dist", "length", "km"];

/// The columns of the ends, if `row` has well-known headings for them that fit the `next` row.
pub(super) fn named_ends(row: &Row, next: Option<&Row>, separator: u8) -> Option<[usize; 2]> {
    if row.cells.len() > MAX_HEADINGS || row.texts().any(is_value) {
        return None;
    }
    let headings: Vec<_> = row.texts().map(simplified).collect();
    let column = |name: &str| {
        let with = |suffix| headings.iter().position(|h| h.strip_prefix(name) == Some(suffix));
        ["", "id", "node", "nodeid", "name"].into_iter().find_map(with)
    };
    let ends = ENDS.iter().find_map(|[from, to]| Some([column(from)?, column(to)?]))?;
    // `Links from Boston to Rome` is a title.
    let is_sentence = separator == SPACES
        && ends.iter().any(|&end| end > 1)
        && next.is_some_and(|next| next.cells.len() != row.cells.len());
    (!is_sentence).then_some(ends)
}

/// Whether `row` names a column of weights, in which the `next` row has a number.
pub(super) fn names_weights(row: &Row, next: &Row) -> bool {
    let is_weights = |(heading, cell)| simplified(heading) == "weight" && is_number(cell);
    !row.texts().any(is_value) && row.texts().zip(next.texts()).any(is_weights)
}

/// Whether a [`simplified`] heading is one that weights commonly have.
pub(super) fn is_like_weight(heading: &str) -> bool {
    LIKE_WEIGHT.contains(&heading)
}

/// Whether a cell is a number or networkx's attributes.
pub(super) fn is_value(cell: &str) -> bool {
    cell.starts_with('{') || is_number(cell)
}

/// A heading in lower case, without spaces, punctuation or a unit in brackets.
pub(super) fn simplified(heading: &str) -> String {
    let name = heading.split(['(', '[']).next().unwrap_or_default();
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).take(80).collect()
}
