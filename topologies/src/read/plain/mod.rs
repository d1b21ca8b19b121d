//! Text that does not say what it is. Every layout is tried, and the one with the best proof is used.

mod adjacency;
mod arcs;
mod counted;
mod matrix;
mod pairs;
mod preamble;
mod reading;
mod ring;
mod table;

use self::preamble::Preamble;
use self::reading::{Proof, Reading};
use super::lines::{Line, Lines, whole};
use super::{Builder, Cause, Fault, Format, Loaded, list};

/// How many lines show what a file is like.
const SAMPLE: usize = 100;

/// What a layout makes of a text. There is no attempt if the text is nothing like the layout, and
/// an error if it is like it but breaks its rules.
type Attempt = Result<Reading, Fault>;

/// The layouts other than a table. If several fail, the first one's error is shown.
const LAYOUTS: [(Format, Layout); 5] = [
    (Format::Ring, ring::read),
    (Format::Matrix, matrix::read),
    (Format::Pairs, pairs::read),
    (Format::AdjList, adjacency::read),
    (Format::Counted, counted::read),
];

type Layout = fn(&Preamble) -> Vec<Attempt>;

/// What the user asked for.
#[derive(Clone, Copy)]
struct Request<'a> {
    /// The layout, or the kind of table that the file's name suggests.
    format: Format,
    weight: Option<&'a str>,
}

/// Reads `text` in the layout that fits it. `by_name` is the kind of table that it may be.
pub(super) fn read(text: &str, by_name: Format, weight: Option<&str>) -> Result<Loaded, Fault> {
    let (text, mut builder) = (without_end_mark(text), Builder::new(weight));
    let table = list::read(text, 0, by_name, list::Extra::Refused, &mut builder);
    // Only what the table takes for titles is worth skipping for the other layouts.
    let titles_end = table
        .as_ref()
        .map_or(text.len(), |table| if table.has_known_header { 0 } else { table.start });
    let rows = builder.listed();
    let table = table.and_then(|layout| table::finish(text, &layout, builder, by_name));
    let request = Request { format: by_name, weight };
    let rows = table.is_ok().then_some(rows);
    let (mut readings, fault) = attempts(text, titles_end, rows, request);
    if !readings.is_empty() {
        readings.splice(0..0, table);
        return reading::choose(readings, weight);
    }
    match table {
        Ok(mut table) => {
            table::check_first_link(text, &mut table)?;
            let outweighs = |fault: &Fault| match table.proof {
                Proof::Repaired => true,
                Proof::Fits => fault.is_ambiguity(),
                Proof::Agreement | Proof::Symmetry => false,
            };
            fault.filter(outweighs).map_or(Ok(table.loaded), Err)
        }
        Err(table_fault) => Err(fault.unwrap_or(table_fault)),
    }
}

/// Reads `text` as a table, because the user says that it is one. A count may stand alone above it.
pub(super) fn read_table(text: &str, kind: Format, weight: Option<&str>) -> Result<Loaded, Fault> {
    let mut builder = Builder::new(weight);
    match list::read(text, 0, kind, list::Extra::Ignored, &mut builder) {
        Ok(_) => builder.finish(kind),
        Err(fault) if Lines::new(text).next().is_some_and(|line| line.start(2).len() == 1) => {
            read_as(text, Format::Counted, weight).map_err(|_| fault)
        }
        Err(fault) => Err(fault),
    }
}

/// Reads `text` in one of the [`LAYOUTS`].
pub(super) fn read_as(text: &str, format: Format, weight: Option<&str>) -> Result<Loaded, Fault> {
    let text = without_end_mark(text);
    match attempts(text, text.len(), None, Request { format, weight }) {
        (readings, _) if !readings.is_empty() => reading::choose(readings, weight),
        (_, Some(fault)) => Err(fault),
        (_, None) => Err(Cause::Syntax(format!("the file is not laid out as {format:#}")).into()),
    }
}

/// The readings that skip the fewest titles, and the first error that tells something.
/// `table_rows` is how many links the text has as a table, if it can be read as one.
fn attempts(
    text: &str,
    titles_end: usize,
    table_rows: Option<usize>,
    request: Request,
) -> (Vec<Reading>, Option<Fault>) {
    let (mut lines, mut readings, mut first_fault) = (Lines::new(text), Vec::new(), None);
    let layouts =
        LAYOUTS.iter().filter(|(format, _)| request.format.is_table() || request.format == *format);
    for titles in 0..=list::MAX_TITLES {
        for preamble in Preamble::all(&lines, request, titles > 0) {
            // `5 6` may well be a link, and then it is no fault that the counts disagree.
            let rows = || table_rows.unwrap_or_else(|| lines.clone().count());
            if preamble.could_be_link && !preamble.may_count(rows()) {
                continue;
            }
            let is_telling =
                !preamble.could_be_link || (table_rows.is_none() && preamble.is_like_counts());
            for attempt in layouts.clone().flat_map(|(_, read)| read(&preamble)) {
                match attempt {
                    Ok(reading) => readings.push(reading),
                    Err(fault) if is_telling => _ = first_fault.get_or_insert(fault),
                    Err(_) => {}
                }
            }
        }
        let Some(first) = lines.next() else { break };
        if !readings.is_empty() || first.at >= titles_end || !is_title(first, &lines) {
            break;
        }
    }
    (readings, first_fault)
}

/// A last line `END`, `EOF` or `-1` is not part of the network, unless it occurs above too.
fn without_end_mark(text: &str) -> &str {
    let above = |mark| {
        let above = text.trim_end().strip_suffix(mark)?;
        (above.ends_with(['\n', '\r']) && !above.contains(mark)).then_some(above)
    };
    ["END", "EOF", "-1"].into_iter().find_map(above).unwrap_or(text)
}

/// A title starts with words that are not numbers, and that the lines `below` do not use.
fn is_title(line: Line, below: &Lines) -> bool {
    let start = Vec::from_iter(line.words().take(2).take_while(|word| whole(word).is_none()));
    let mut used = below.clone().take(SAMPLE).flat_map(|line| line.words().take(SAMPLE));
    !start.is_empty() && !used.any(|word| start.contains(&word))
}
