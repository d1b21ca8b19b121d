//! A sweep's results, as CSV and JSON.

use std::io;

use election_core::{Candidates, Description, Keyword};
use serde_json::{Value, json};

use crate::rings::{LowerBound, Table};
use crate::{Statistics, Tally};

/// The version of both formats.
const VERSION: u32 = 1;

/// One protocol on one network, measured.
#[derive(Clone, Debug)]
pub struct Point {
    /// The protocol.
    pub protocol: Description,
    /// Another of its names, if it was asked for by that.
    pub alias: Option<&'static str>,
    /// Which of its forms ran.
    pub candidates: Candidates,
    /// The network, such as `ring:16`.
    pub network: String,
    /// What the network has in common with its other sizes, such as `ring`.
    pub shape: String,
    /// How the ids were given out, such as `random`.
    pub ids: String,
    /// How many nodes.
    pub nodes: usize,
    /// How many links.
    pub links: u64,
    /// The exact mean of all messages, where it is known.
    pub average: Option<f64>,
    /// The runs.
    pub tally: Tally,
    /// The command that repeats the run in [`Tally::first_failure`].
    pub replay: Option<String>,
}

impl Point {
    fn facts(&self) -> [(&'static str, Value); 10] {
        [
            ("protocol", self.protocol.name.into()),
            ("network", self.network.clone().into()),
            ("nodes", self.nodes.into()),
            ("links", self.links.into()),
            ("ids", self.ids.clone().into()),
            ("runs", self.tally.runs.into()),
            ("failures", self.tally.failures.into()),
            ("incomplete", self.tally.incomplete.into()),
            ("bound", self.tally.bound.into()),
            ("known_average", self.average.into()),
        ]
    }

    fn costs(&self) -> [(&'static str, Statistics); 4] {
        let Tally { total, election, bits, time, .. } = &self.tally;
        [("total", total), ("election", election), ("bits", bits), ("time", time)]
            .map(|(name, values)| (name, values.statistics()))
    }

    fn kinds(&self) -> impl Iterator<Item = (&str, Statistics)> {
        self.tally.by_kind.iter().map(|(kind, values)| (&**kind, values.statistics()))
    }

    fn json(&self) -> Value {
        let entry = |(name, statistics)| (name, json!(statistics));
        let mut json = Value::from_iter(self.facts().into_iter().chain(self.costs().map(entry)));
        json["candidates"] = self.candidates.keyword().into();
        self.alias.into_iter().for_each(|alias| json["alias"] = alias.into());
        json["by_kind"] = self.kinds().map(entry).collect();
        if let Some(first_failure) = &self.tally.first_failure {
            json["first_failure"] = json!({"seed": first_failure.seed, "reason": first_failure.reason, "replay": self.replay});
        }
        json
    }
}

/// The points, and any `summary` of them, as one JSON document.
pub fn json(points: &[Point], summary: Option<&[Table<'_>]>) -> Value {
    let mut json =
        json!({"version": VERSION, "points": Value::from_iter(points.iter().map(Point::json))});
    if let Some(tables) = summary {
        json["summary"] = tables.iter().map(|table| (table.name, summary_json(table))).collect();
    }
    json
}

fn summary_json(table: &Table<'_>) -> Value {
    let bound = |it: LowerBound| json!({"formula": it.formula, "average": table.growth(it)});
    json!({"protocols": table.rows, "lower_bounds": table.lower_bounds.map(bound)})
}

const COLUMNS: [&str; 6] = ["min", "mean", "median", "max", "ci95_low", "ci95_high"];

/// Writes a row for each point. A kind of message that its protocol lacks has empty cells.
pub fn write_csv(points: &[Point], out: impl io::Write) -> io::Result<()> {
    let mut kinds = Vec::from_iter(
        points.iter().flat_map(|point| &point.tally.by_kind).map(|(kind, _)| &**kind),
    );
    kinds.sort_unstable();
    kinds.dedup();
    let mut writer = csv::Writer::from_writer(out);
    for (place, point) in points.iter().enumerate() {
        let row = row(point, &kinds);
        if place == 0 {
            writer.write_record(row.iter().map(|(heading, _)| heading))?;
        }
        writer.write_record(row.into_iter().map(|(_, value)| cell(value)))?;
    }
    writer.flush()
}

fn row(point: &Point, kinds: &[&str]) -> Vec<(String, Value)> {
    let costs = point.costs().map(|(name, statistics)| (name.to_owned(), Some(statistics)));
    let own = Vec::from_iter(point.kinds());
    let kinds = kinds.iter().map(|kind| {
        (format!("kind_{kind}"), own.iter().find(|(name, _)| name == kind).map(|found| found.1))
    });
    let mut row = Vec::from(point.facts().map(|(name, value)| (name.to_owned(), value)));
    for (name, statistics) in costs.into_iter().chain(kinds) {
        let all = json!(statistics);
        let values = COLUMNS[..4].iter().map(|&column| &all[column]);
        let values = values.chain([&all["ci95"][0], &all["ci95"][1]]).cloned();
        row.extend(COLUMNS.iter().map(|column| format!("{name}_{column}")).zip(values));
    }
    row.extend([
        ("replay".into(), point.replay.clone().into()),
        ("version".into(), VERSION.into()),
        ("candidates".into(), point.candidates.keyword().into()),
    ]);
    row
}

fn cell(value: Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => inert(&text),
        number if number.is_f64() => format!("{:.4}", number.as_f64().unwrap_or_default()),
        number => number.to_string(),
    }
}

/// `text` with an apostrophe wherever a spreadsheet could see a formula begin: at the start, or
/// after a character at which some split cells.
fn inert(text: &str) -> String {
    let guard = |part: &str| {
        let start = part.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
        format!("{}{part}", if start.starts_with(['=', '+', '-', '@']) { "'" } else { "" })
    };
    text.split_inclusive([';', '\t', '\r', '\n']).map(guard).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn text_never_starts_a_formula() {
        let cells = ["=1+1", " @x", "-2", "+a", "a;=b", "\t=c", "yo-yo"].map(super::inert);
        assert_eq!(cells, ["'=1+1", "' @x", "'-2", "'+a", "a;'=b", "\t'=c", "yo-yo"]);
    }
}
