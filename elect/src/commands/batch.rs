//! `elect run --batch`: one election for each line of a file of ids.

use std::{collections::BTreeMap, path::Path};

use anyhow::{Context, Result};
use election_core::{Links, Verdict};
use election_experiments::Distribution;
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

/// The messages of the runs on one size of network.
#[derive(Default)]
struct Size {
    runs: usize,
    total: Distribution,
    /// Without the announcement.
    election: Distribution,
}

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
    let (mut sizes, mut costliest) = (BTreeMap::<usize, Size>::new(), None);
    for IdList { line, ids } in read_id_lists(file)? {
        let place = || format!("{}, line {line}", file.display());
        let setup = args.with(network(ids.len()).with_context(place)?, &ids, links);
        args.ensure_weights(&setup.topology, &entry.about)?;
        let outcome = (entry.run)(&setup, schedule, &mut Story::new(None, None))
            .map_err(|error| setup.advise(error, catalogue).context(place()))?;
        failed += usize::from(matches!(outcome.exit(), Exit::Failed));
        incomplete += usize::from(matches!(outcome.exit(), Exit::Incomplete));
        let (messages, size) = (&outcome.report.messages, sizes.entry(ids.len()).or_default());
        size.runs += 1;
        size.total.add(messages.total());
        size.election.add(messages.election());
        totals.push(messages.total());
        if costliest.is_none_or(|(_, most)| messages.total() > most) {
            costliest = Some((line, messages.total()));
        }
        if out.json {
            documents.push(outcome.json(&setup));
            documents[totals.len() - 1]["line"] = line.into();
        } else {
            rows.push(row(line, &setup, &outcome));
        }
    }
    let (costliest, most) = costliest.unwrap_or_default();
    let least = totals.iter().copied().min().unwrap_or(most);
    let mean = totals.iter().sum::<u64>() as f64 / totals.len() as f64;
    out.result(
        || {
            json!({
                "protocol": entry.about.name,
                "seed": schedule.seed,
                "failures": failed,
                "incomplete": incomplete,
                "total": {"min": least, "mean": mean, "max": most},
                "sizes": Vec::from_iter(sizes.iter().map(size_json)),
                "costliest": {"line": costliest, "messages": most},
                "runs": documents,
            })
        },
        || {
            format!(
                "{}\n\n{}\n\nLine {costliest} is the costliest, with {}\n{} of {}: {failed} failed, {incomplete} incomplete; \
                 {} to {} messages, {mean:.1} on average",
                table([HEADINGS.map(String::from)].into_iter().chain(rows)),
                size_table(&sizes),
                counted(most, "message"),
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

fn size_json((nodes, size): (&usize, &Size)) -> Value {
    let [total, election] = [&size.total, &size.election].map(Distribution::statistics);
    json!({"nodes": nodes, "runs": size.runs, "total": total, "election": election})
}

fn size_table(sizes: &BTreeMap<usize, Size>) -> String {
    let mut rows =
        vec![["Nodes", "Runs", "Messages", "Least", "Median", "Mean", "Most"].map(String::from)];
    for (nodes, size) in sizes {
        for (name, messages) in [("all", &size.total), ("without announcement", &size.election)] {
            let found = messages.statistics();
            rows.push([
                nodes.to_string(),
                size.runs.to_string(),
                name.into(),
                found.min.to_string(),
                found.median.to_string(),
                format!("{:.1}", found.mean),
                found.max.to_string(),
            ]);
        }
    }
    table(rows)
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
