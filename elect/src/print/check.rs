//! A check's result, and what it covers.

use election_catalogue::text::{abridged, counted, grouped};
use election_catalogue::{
    CheckJob, CheckResult, Coverage, Elections, Extremes, Finding, LARGEST_EXACT,
};
use election_core::{Keyword, Limit};
use election_verify::{BigUint, Engine, Progress};

use super::layout::Summary;
use super::outcome::verdict_rows;

/// `trace` says how to see a counterexample again.
pub(crate) fn text(job: &CheckJob<'_>, result: &CheckResult<'_>, trace: &str) -> String {
    let (mut rows, is_verified) = (Summary::new(&result.subject), result.leaders.is_some());
    match &result.finding {
        Finding::Verified { states, other_endings, .. } => {
            proof_rows(result, other_endings, job.setup.settings.force, &mut rows);
            match job.campaign.checker.engine {
                Engine::Diagram => rows.row("States", magnitude(states)),
                engine => rows.row(
                    "States",
                    format!("{}, unreduced ({})", magnitude(states), engine.keyword()),
                ),
            }
        }
        Finding::Violated { counterexample: run, .. } => {
            verdict_rows(&run.outcome, "VIOLATED", &mut rows);
            if job.is_campaign() {
                let links =
                    run.trace.setup.topology.each_link().map(|it| format!("{}-{}", it.from, it.to));
                rows.row(
                    "Found with",
                    format!("ids {}; links {}", abridged(&run.ids), abridged(links)),
                );
            }
            rows.row("Trace", trace);
        }
        Finding::Incomplete { limit, progress } => {
            rows.row("INCOMPLETE", limit_in_words(*limit));
            if !job.is_campaign() && !matches!(limit, Limit::Estimate { .. }) {
                rows.row("Reached", reached(progress, result.subject.nodes));
            }
        }
    }
    if let Some(elections) = result.elections.filter(|_| job.is_campaign()) {
        let unfit = match elections.outside_restrictions {
            0 => String::new(),
            unfit => format!("; {} outside the restrictions left out", grouped(unfit)),
        };
        let share = if is_verified { String::new() } else { share(elections) };
        rows.row("Elections", format!("{} verified{unfit}{share}", grouped(elections.verified)));
    }
    coverage_rows(result, if is_verified { "Covered" } else { "Asked for" }, &mut rows);
    rows.finish()
}

fn reached(&Progress { nodes, node_states, states, .. }: &Progress, all_nodes: usize) -> String {
    let explicit =
        if states > 0 { &format!(", {} of the network", counted(states, "state")) } else { "" };
    let (all_nodes, node_states) = (counted(all_nodes, "node"), counted(node_states, "state"));
    format!("{nodes} of {all_nodes} in the diagram, {node_states} of single nodes{explicit}")
}

fn proof_rows(
    result: &CheckResult<'_>,
    other_endings: &[&str],
    is_forced: bool,
    rows: &mut Summary,
) {
    let (Some(leaders), Some(Extremes { min, max })) = (&result.leaders, result.messages) else {
        return;
    };
    let ends = match max {
        Some(_) => "every run ends",
        None => "whatever the scheduler does, a run ends with probability 1",
    };
    let otherwise = match other_endings {
        [] => "",
        ["impossible"] => " (or all agree that none can be elected)",
        _ => " (unless the top rank ties)",
    };
    if leaders.is_empty() {
        rows.row("Verified", format!("{ends}, with no leader: all agree that none can be elected"));
        rows.row("Can win", "nobody");
    } else {
        rows.row(
            "Verified",
            format!("{ends}, with one leader and everyone else its follower{otherwise}"),
        );
        rows.row("Can win", format!("id {}", abridged(leaders)));
    }
    let range = match max {
        Some(max) if max == min => format!("always {}", grouped(max)),
        Some(max) => format!("{} to {}", grouped(min), grouped(max)),
        None => format!("{} or more", grouped(min)),
    };
    let bound = result.subject.protocol.bound;
    let within = format!(", within the bound {}", bound.formula);
    rows.row("Messages", range + if bound.messages.is_some() && !is_forced { &within } else { "" });
}

fn coverage_rows(
    CheckResult { covered, subject, .. }: &CheckResult<'_>,
    label: &str,
    rows: &mut Summary,
) {
    let Coverage {
        ids, ports, links, initiators, candidates, parameters, parameters_in_a_run, ..
    } = covered;
    rows.row(label, format!("every delivery order and coin flip, on {} links", links.keyword()));
    let initiators = match initiators {
        None => "every set, at any time",
        Some(nodes) if nodes.len() == subject.nodes => "everyone, before any delivery",
        Some(nodes) => &format!("only node {}, before any delivery", abridged(nodes)),
    };
    rows.row("", format!("initiators: {initiators}; candidates: {}", candidates.keyword()));
    let ids = match ids {
        Some(ids) => &format!("only {}", abridged(ids)),
        None if subject.protocol.restrictions.distinct_ids => "every order, up to symmetry",
        None => "every labelling, repeats included, up to symmetry",
    };
    rows.row("", format!("ids: {ids}"));
    rows.row("", format!("ports: {ports}"));
    for (name, value) in parameters {
        let usual = parameters_in_a_run.get(name).map_or(String::new(), |usual| {
            format!(", not the {usual} of a default run, which gives too many draws to try")
        });
        rows.row("", format!("parameter: {name}={value}{usual}"));
    }
}

/// A limit that ran out, and the option that sets it.
pub(crate) fn limit_in_words(limit: Limit) -> String {
    match limit {
        Limit::Time(_) => format!("{limit}; --time-limit sets it"),
        Limit::Memory(_) | Limit::Estimate { .. } => format!("{limit}; --memory-limit sets it"),
        Limit::Messages(_) | Limit::Flips(_) | Limit::FreeMemory(_) => limit.to_string(),
    }
}

/// The size of a campaign, and how much of it is done.
fn share(Elections { verified, outside_restrictions, total, total_is_exact }: Elections) -> String {
    let size = match total {
        f64::INFINITY => return ", of more than 10^308".to_owned(),
        count if count <= LARGEST_EXACT as f64 => grouped(count),
        count => format!("{count:.2e}").replace('e', " x 10^"),
    };
    // Two digits, rounded down so that an unfinished campaign is never at 100%.
    let percent = 100.0 * (verified + outside_restrictions) as f64 / total;
    let places = (1.0 - percent.log10().floor()).clamp(0.0, 9.0) as i32;
    let percent = (percent * 10_f64.powi(places)).floor() / 10_f64.powi(places);
    match total_is_exact {
        true => format!(", of {size} in all: {percent}% done"),
        false => format!(", of at most {size}: at least {percent}% done"),
    }
}

/// A count in full, or past 18 digits its size.
fn magnitude(count: &BigUint) -> String {
    let digits = count.to_string();
    if digits.len() <= 18 {
        grouped(digits)
    } else {
        format!("{}.{} x 10^{}", &digits[..1], &digits[1..3], digits.len() - 1)
    }
}
