//! A sweep's tables.

use election_catalogue::SweepResult;
use election_catalogue::text::{counted, grouped, printable};
use election_core::Candidates;
use election_experiments::Point;
use election_experiments::rings::{Growth, Table};

use super::layout::table;

pub(crate) fn text(result: &SweepResult) -> String {
    let mut parts = vec![costs(&result.points)];
    parts.extend(result.summary().iter().flatten().map(summary));
    parts.extend(result.points.iter().filter_map(failure));
    parts.join("\n\n")
}

const HEADINGS: [&str; 13] = [
    "Protocol", "Network", "Runs", "Failed", "Min", "Mean", "±95%", "Median", "Max", "Bound",
    "Election", "Bits", "Time",
];

fn costs(points: &[Point]) -> String {
    let headings = [HEADINGS.map(String::from)];
    let mut rows = Vec::from_iter(headings.into_iter().chain(points.iter().map(row)));
    for column in 2..HEADINGS.len() {
        let width = rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
        rows.iter_mut().for_each(|row| row[column] = format!("{:>width$}", row[column]));
    }
    let has_forms = points.iter().any(|point| point.candidates == Candidates::Initiators);
    table(rows)
        + "\n\nMin to Bound count all messages. Election, Bits and Time are means."
        + if has_forms {
            "\nThe candidates are all nodes or, where a row says so, the initiators."
        } else {
            ""
        }
}

fn row(
    Point { protocol, alias, candidates, network, ids, tally, .. }: &Point,
) -> [String; HEADINGS.len()] {
    let total = tally.total.statistics();
    [
        alias.map_or(protocol.name.to_owned(), |alias| format!("{} ({alias})", protocol.name))
            + if *candidates == Candidates::Initiators { " initiators" } else { "" },
        printable(network) + if ids == "worst" { " worst" } else { "" },
        grouped(tally.runs),
        grouped(tally.failures),
        grouped(total.min),
        tenths(total.mean),
        total.ci95.map_or("-".into(), |[_, high]| tenths(high - total.mean)),
        tenths(total.median).trim_end_matches(".0").to_owned(),
        grouped(total.max),
        tally.bound.map_or("-".into(), grouped),
        tenths(tally.election.statistics().mean),
        grouped(tally.bits.statistics().mean.round()),
        tenths(tally.time.statistics().mean),
    ]
}

fn tenths(number: f64) -> String {
    let tenths = (number * 10.0).round() as u128;
    format!("{}.{}", grouped(tenths / 10), tenths % 10)
}

/// What went wrong at a point, and how to see it again.
fn failure(Point { protocol, network, tally, replay, .. }: &Point) -> Option<String> {
    let (first, replay) = tally.first_failure.as_ref().zip(replay.as_ref())?;
    Some(format!(
        "{}: {} on {}: of {}, {} failed and {} met a limit. In the first, {}\n  {replay}",
        if first.is_incomplete { "INCOMPLETE" } else { "FAILED" },
        protocol.name,
        printable(network),
        counted(tally.runs, "run"),
        grouped(tally.failures),
        grouped(tally.incomplete),
        printable(&first.reason),
    ))
}

fn summary(rings: &Table<'_>) -> String {
    let show = |fit: Option<Growth>| fit.map_or("-".to_owned(), |fit| fit.to_string());
    let first = format!("On {} rings", rings.name);
    let headings = [&first, "Bound", "Costliest run", "Average", "Notes"].map(String::from);
    let rows = rings.rows.iter().map(|row| {
        let note = if row.has_worst_ids { "" } else { "random ids only" };
        [row.protocol.into(), show(row.bound), show(row.worst), show(row.average), note.into()]
    });
    let bounds = rings.lower_bounds.map(|bound| {
        let growth = show(rings.growth(bound));
        ["lower bound".into(), String::new(), String::new(), growth, bound.formula.into()]
    });
    table([headings].into_iter().chain(rows).chain(bounds))
}
