//! A sweep's results: its tables and its files.

use anyhow::Result;
use election_core::Candidates;
use election_experiments::plot::VIEWS;
use election_experiments::rings::{self, Growth, Table};
use election_experiments::{Folder, Point, results};
use serde_json::{Value, json};

use crate::catalogue::title;
use crate::cli::{Exit, Output};
use crate::json::with_digits;
use crate::text::{counted, grouped, printable, table};

const CSV: &str = "results.csv";
const JSON: &str = "results.json";

/// The files that a sweep may write.
pub(super) fn files() -> Vec<&'static str> {
    let plots = VIEWS.map(|view| view.file);
    [CSV, JSON, "two-way.svg", "one-way.svg"].into_iter().chain(plots).collect()
}

/// Prints the results, and writes them to `folder`.
pub(super) fn deliver(
    points: &[Point],
    has_summary: bool,
    folder: Option<&Folder>,
    out: &mut Output,
) -> Result<Exit> {
    let tables = if has_summary { rings::tables(points) } else { Vec::new() };
    let mut json = results::json(points);
    if has_summary {
        json["summary"] = tables.iter().map(|table| (table.name, summary_json(table))).collect();
    }
    let json = with_digits(json);
    let mut parts = vec![costs(points)];
    parts.extend(tables.iter().map(summary));
    parts.extend(points.iter().filter_map(mishap));
    if let Some(folder) = folder {
        folder.write(CSV, |file| results::write_csv(points, file))?;
        folder.write(JSON, |file| writeln!(file, "{json:#}"))?;
        let views = VIEWS.iter().map(|view| (view.file.to_owned(), view.figure(points)));
        let summaries = tables.iter().map(|table| (format!("{}.svg", table.name), table.figure()));
        for (name, figure) in views.chain(summaries) {
            folder.write(&name, |file| file.write_all(figure.svg().as_bytes()))?;
        }
        say!("note: wrote {CSV}, {JSON} and plots to {}", folder.path().display());
    }
    out.result(|| json, || parts.join("\n\n"));
    Ok(if points.iter().any(|point| point.tally.failures > 0) {
        Exit::Failed
    } else if points.iter().any(|point| point.tally.incomplete > 0) {
        Exit::Incomplete
    } else {
        Exit::Success
    })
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
        title(protocol, *alias)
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
fn mishap(Point { protocol, network, tally, replay, .. }: &Point) -> Option<String> {
    let (mishap, replay) = tally.mishap.as_ref().zip(replay.as_ref())?;
    Some(format!(
        "{}: {} on {}: of {}, {} failed and {} met a limit. In the first, {}\n  {replay}",
        if mishap.is_incomplete { "INCOMPLETE" } else { "FAILED" },
        protocol.name,
        printable(network),
        counted(tally.runs, "run"),
        grouped(tally.failures),
        grouped(tally.incomplete),
        printable(&mishap.reason),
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

fn summary_json(rings: &Table<'_>) -> Value {
    let fit = |fit: Option<Growth>| fit.map(|fit| json!({"factor": fit.factor, "term": fit.term}));
    let rows = rings.rows.iter().map(|row| {
        let [bound, worst, average] = [row.bound, row.worst, row.average].map(fit);
        json!({"protocol": row.protocol, "bound": bound, "worst": worst, "average": average})
    });
    let bounds = rings
        .lower_bounds
        .map(|bound| json!({"formula": bound.formula, "average": fit(rings.growth(bound))}));
    json!({"protocols": Value::from_iter(rows), "lower_bounds": bounds})
}
