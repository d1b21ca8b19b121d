//! One run's result.

use election_catalogue::text::{abridged, counted, grouped};
use election_catalogue::{Memory, Outcome};
use election_core::{Failure, FaultCounts, Keyword, Limit, Verdict};

use super::layout::Summary;

/// The result of a simulated run. `timing` says where its delays came from.
pub(crate) fn simulated(outcome: &Outcome, timing: &str) -> String {
    let (ticks, links) = (counted(outcome.time, "tick"), outcome.settings.links.keyword());
    let initiators = counted(outcome.initiators, "initiator");
    summary(outcome, &format!("{ticks} ({initiators}, {links} links, {timing})")).finish()
}

/// The result of a run that took this `time`.
pub(crate) fn summary(outcome: &Outcome, time: &str) -> Summary {
    let Outcome { subject, messages, bits, id_bits, .. } = outcome;
    let mut rows = Summary::new(subject);
    verdict_rows(outcome, "FAILED", &mut rows);
    let kinds = Vec::from_iter(
        messages.by_kind.iter().map(|(kind, count)| format!("{} {kind}", grouped(count))),
    );
    rows.row("Messages", format!("{} = {}", grouped(messages.total), kinds.join(" + ")));
    let formula = subject.protocol.bound.formula;
    match outcome.bound {
        Some(bound) => rows.row("Bound", format!("{} = {formula}", grouped(bound))),
        None if outcome.forced.is_some() => rows.row("Bound", "none outside the restrictions"),
        None => rows.row("Bound", format!("none; {formula}")),
    }
    rows.row("Bits", format!("{}, with ids of {}", grouped(bits), counted(id_bits, "bit")));
    if let Some(Memory { bits, ids }) = outcome.memory {
        let (all, rest) = (counted(bits, "bit"), counted(bits - ids * id_bits, "bit"));
        rows.row(
            "Memory",
            format!("{all} = {} + {rest}, the most at any node", counted(ids, "id")),
        );
    }
    rows.row("Time", time);
    if let Some(tree) = &outcome.spanning_tree {
        let weight = if tree.is_weighted { &format!(", weight {}", tree.weight) } else { "" };
        rows.row(
            "Tree",
            format!("{}{weight}, rooted in the leader", counted(tree.links.len(), "link")),
        );
    }
    for (name, value) in &outcome.settings.parameters {
        rows.row("Parameter", format!("{name}={value}"));
    }
    rows
}

/// The rows that say how the run ended. `failed` is the label of a failure.
pub(super) fn verdict_rows(outcome: &Outcome, failed: &str, rows: &mut Summary) {
    let reason = outcome.reason.as_deref().unwrap_or_default();
    match &outcome.verdict {
        Verdict::Elected(_) => outcome.leader.iter().for_each(|leader| rows.row("Leader", leader)),
        verdict @ Verdict::Impossible => rows.row("Impossible", verdict),
        Verdict::Tied => rows.row("TIED", reason),
        Verdict::Failed(_) => rows.row(failed, reason),
        Verdict::Incomplete(Limit::Messages(_)) => {
            rows.row("INCOMPLETE", format!("{reason}; --max-messages sets it"))
        }
        Verdict::Incomplete(_) => rows.row("INCOMPLETE", reason),
    }
    if let Verdict::Failed(Failure::Panic { panic, .. }) = &outcome.verdict {
        panic.location.iter().for_each(|location| rows.row("", format!("at {location}")));
    }
    for (node, state) in outcome.blamed.iter().flatten().zip(&outcome.blamed_states) {
        rows.row("", format!("{node}: {state}"));
    }
    let FaultCounts { lost, duplicated, crashed } = &outcome.faults;
    let faults = [
        (*lost > 0).then(|| format!("{} lost", counted(lost, "message"))),
        (*duplicated > 0).then(|| format!("{} duplicated", counted(duplicated, "message"))),
        (!crashed.is_empty()).then(|| format!("node {} crashed", abridged(crashed))),
    ];
    if !outcome.faults.is_empty() {
        let faults = Vec::from_iter(faults.into_iter().flatten()).join(", ");
        rows.row(
            "Faults",
            format!("{faults}; {} assumes that nothing fails", outcome.subject.protocol.name),
        );
    }
    outcome.forced.iter().for_each(|unmet| rows.row("Forced", unmet));
}
