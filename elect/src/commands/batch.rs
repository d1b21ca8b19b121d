//! `elect run --batch`: one election for each line of a file of ids.

use std::path::Path;

use anyhow::{Context, Result};
use election_core::{Links, Verdict};
use election_simulator::Schedule;
use election_topologies::{IdList, read_id_lists};
use serde_json::{Value, json};

use crate::Catalogue;
use crate::cli::{Exit, Output};
use crate::outcome::Outcome;
use crate::setup::{self, Setup};
use crate::story::Story;
use crate::text::{counted, grouped, table};

const HEADINGS: [&str; 7] = ["Line", "Nodes", "Leader", "Id", "Messages", "Bound", "Time"];

/// Every line has the same schedule, so `--ids` with that line repeats its run.
/// A line that cannot be run is bad input, and then nothing is printed.
pub(crate) fn execute(
    catalogue: &Catalogue,
    args: &setup::Args,
    links: Links,
    schedule: &Schedule,
    file: &Path,
    out: &mut Output,
) -> Result<Exit> {
    let entry = catalogue.find(&args.protocol)?;
    let network = args.network.sized_by_ids()?;
    let (mut rows, mut documents, mut totals) = (Vec::new(), Vec::<Value>::new(), Vec::new());
    let (mut failed, mut incomplete) = (0, 0);
    for IdList { line, ids } in read_id_lists(file)? {
        let place = || format!("{}, line {line}", file.display());
        let setup = args.with(network(ids.len()).with_context(place)?, &ids, links);
        let outcome = (entry.run)(&setup, schedule, &mut Story::new(None, None))
            .map_err(|error| setup.advise(error, catalogue).context(place()))?;
        failed += usize::from(matches!(outcome.exit(), Exit::Failed));
        incomplete += usize::from(matches!(outcome.exit(), Exit::Incomplete));
        totals.push(outcome.report.messages.total());
        if out.json {
            documents.push(outcome.json(&setup));
            documents[totals.len() - 1]["line"] = line.into();
        } else {
            rows.push(row(line, &setup, &outcome));
        }
    }
    let (least, most) = totals.iter().fold((u64::MAX, 0), |(a, b), &n| (a.min(n), b.max(n)));
    let mean = totals.iter().sum::<u64>() as f64 / totals.len() as f64;
    out.result(
        || {
            json!({
                "protocol": entry.about.name,
                "seed": schedule.seed,
                "failures": failed,
                "incomplete": incomplete,
                "total": {"min": least, "mean": mean, "max": most},
                "runs": documents,
            })
        },
        || {
            format!(
                "{}\n\n{} of {}: {failed} failed, {incomplete} incomplete; \
                 {} to {} messages, {mean:.1} on average",
                table([HEADINGS.map(String::from)].into_iter().chain(rows)),
                counted(totals.len(), "run"),
                entry.about.name,
                grouped(least),
                grouped(most),
            )
        },
    );
    Ok(match (failed, incomplete) {
        (0, 0) => Exit::Success,
        (0, _) => Exit::Incomplete,
        _ => Exit::Failed,
    })
}

fn row(line: usize, setup: &Setup, outcome: &Outcome) -> [String; HEADINGS.len()] {
    let report = &outcome.report;
    let leader = match report.verdict {
        Verdict::Elected(node) => setup.name(node),
        Verdict::Impossible => "impossible".into(),
        Verdict::Tied => "TIED".into(),
        Verdict::Failed(_) => "FAILED".into(),
        Verdict::Incomplete(_) => "INCOMPLETE".into(),
    };
    let or_dash = |number: Option<u64>| number.map_or("-".into(), |number| number.to_string());
    [
        line.to_string(),
        setup.keys.len().to_string(),
        leader,
        or_dash(report.verdict.leader().map(|node| setup.id(node))),
        report.messages.total().to_string(),
        or_dash(report.bound),
        report.time.to_string(),
    ]
}
