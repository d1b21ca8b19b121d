//! The result of `run --batch`.

use election_catalogue::text::{counted, grouped};
use election_catalogue::{BatchResult, BatchRun, BatchSize, Costliest, NamedNode, Spread};
use election_core::Verdict;

use super::layout::table;

pub(crate) fn text(batch: &BatchResult) -> String {
    let BatchResult { protocol, failures, incomplete, runs, .. } = batch;
    let (Costliest { line, messages }, Spread { min, mean, max }) = (batch.costliest, batch.total);
    let run_headings = ["Line", "Nodes", "Leader", "Id", "Messages", "Bound", "Time"];
    let size_headings = ["Nodes", "Runs", "Messages", "Least", "Median", "Mean", "Most"];
    format!(
        "{}\n\n{}\n\nLine {line} is the costliest, with {}\n{} of {protocol}: {failures} failed, \
         {incomplete} incomplete; {} to {} messages, {mean:.1} on average",
        table([run_headings.map(String::from)].into_iter().chain(runs.iter().map(run_row))),
        table(
            [size_headings.map(String::from)]
                .into_iter()
                .chain(batch.sizes.iter().flat_map(size_rows))
        ),
        counted(messages, "message"),
        counted(runs.len(), "run"),
        grouped(min),
        grouped(max),
    )
}

fn size_rows(size: &BatchSize) -> [[String; 7]; 2] {
    [("all", &size.total), ("without announcement", &size.election)].map(|(name, messages)| {
        [
            size.nodes.to_string(),
            size.runs.to_string(),
            name.into(),
            messages.min.to_string(),
            messages.median.to_string(),
            format!("{:.1}", messages.mean),
            messages.max.to_string(),
        ]
    })
}

fn run_row(BatchRun { outcome, line }: &BatchRun) -> [String; 7] {
    let leader = outcome.leader.as_ref();
    let without_leader = match outcome.verdict {
        Verdict::Elected(_) | Verdict::Impossible => "impossible",
        Verdict::Tied => "TIED",
        Verdict::Failed(_) => "FAILED",
        Verdict::Incomplete(_) => "INCOMPLETE",
    };
    let or_dash = |number: Option<u64>| number.map_or("-".into(), |number| number.to_string());
    [
        line.to_string(),
        outcome.subject.nodes.to_string(),
        leader.map_or(without_leader.into(), NamedNode::title),
        or_dash(leader.map(|leader| leader.id)),
        outcome.messages.total.to_string(),
        or_dash(outcome.bound),
        outcome.time.to_string(),
    ]
}
