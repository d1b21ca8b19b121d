//! One run's result, for people and for scripts.

use std::fmt;

use election_core::driver::{Ended, Node};
use election_core::{
    Description, Election, End, Failure, Keyword, Limit, Network, Protocol, Settings, Unmet,
    Verdict,
};
use election_simulator::{Damage, Report, Schedule};
use serde_json::{Value, json};

use crate::Key;
use crate::catalogue::alias;
use crate::cli::{Exit, Output};
use crate::setup::Setup;
use crate::text::{Sheet, abridged, counted, grouped};
use crate::weight::exact_sum;

/// How many of a failure's nodes are shown with their state.
const SHOWN: usize = 10;

/// A run's report, with what is wanted of its end state.
pub(crate) struct Outcome {
    pub(crate) about: Description,
    pub(crate) report: Report<Key>,
    pub(crate) settings: Settings,
    unmet: Option<Unmet>,
    /// Each follower's link to its parent, if the protocol built a spanning tree.
    pub(crate) tree: Option<Vec<End>>,
    /// The first few nodes that a failure names, and their states.
    suspects: Vec<(usize, String)>,
    /// What cut a real election short, if it was not the time limit.
    cause: Option<String>,
}

/// Where a run's timing came from.
#[derive(Clone, Copy)]
pub(crate) enum Timing<'a> {
    Simulated(&'a Schedule),
    Saved,
    /// Processes and sockets.
    Real,
}

impl Outcome {
    pub(crate) fn new<'n, P: Protocol<Id = Key> + 'n>(
        setup: &Setup,
        election: &Election<'_, P>,
        report: Report<Key>,
        state: &dyn Fn(usize) -> &'n Node<P>,
    ) -> Self {
        let describe = |node: &Node<P>| {
            setup.elect.show(fmt::from_fn(|f| {
                if node.is_awake() { node.entity().fmt(f) } else { f.write_str("asleep") }
            }))
        };
        Self::of_ends(setup, election, report, state, &describe)
    }

    /// The same from any record of how the nodes ended.
    pub(crate) fn of_ends<'n, P: Protocol<Id = Key>, S: Ended<Key> + 'n>(
        setup: &Setup,
        election: &Election<'_, P>,
        report: Report<Key>,
        state: &dyn Fn(usize) -> &'n S,
        describe: &dyn Fn(&S) -> String,
    ) -> Self {
        let parent = |node| state(node).parent().map(|port| End { node, port });
        let has_tree = P::DESCRIPTION.builds_tree && report.leader.is_some();
        let tree = has_tree.then(|| (0..setup.keys.len()).filter_map(parent).collect());
        let blamed =
            if let Verdict::Failed(failure) = &report.verdict { failure.nodes() } else { &[] };
        let suspects =
            blamed.iter().take(SHOWN).map(|&node| (node, describe(state(node)))).collect();
        Self {
            about: P::DESCRIPTION,
            settings: election.settings(),
            unmet: election.unmet().cloned(),
            tree,
            suspects,
            report,
            cause: None,
        }
    }

    pub(crate) fn cut_short_by(self, cause: Option<String>) -> Self {
        Self { cause, ..self }
    }

    /// The verdict in words.
    fn reason(&self) -> String {
        match (&self.report.verdict, &self.cause) {
            (Verdict::Incomplete(_), Some(cause)) => cause.clone(),
            (verdict, _) => verdict.to_string(),
        }
    }

    pub(crate) fn exit(&self) -> Exit {
        match self.report.verdict {
            Verdict::Elected(_) | Verdict::Impossible => Exit::Success,
            Verdict::Tied | Verdict::Failed(_) => Exit::Failed,
            Verdict::Incomplete(_) => Exit::Incomplete,
        }
    }

    /// The tree's weight. Links without weights count as 1 each.
    fn tree_weight(&self, setup: &Setup) -> Option<String> {
        let weight = |&end| setup.topology.weight(end).map_or(1.0, f64::from);
        Some(exact_sum(self.tree.as_ref()?.iter().map(weight)))
    }

    pub(crate) fn json(&self, setup: &Setup) -> Value {
        let Report { verdict, messages, bound, time, initiators, .. } = &self.report;
        let node = |node| setup.node_json(node);
        let mut json = json!({
            "verdict": match verdict {
                Verdict::Elected(_) => "elected",
                Verdict::Impossible => "impossible",
                Verdict::Tied | Verdict::Failed(_) => "failed",
                Verdict::Incomplete(_) => "incomplete",
            },
            "protocol": self.about.name,
            "network": setup.source,
            "nodes": setup.topology.nodes(),
            "links": setup.topology.links(),
            "leader": verdict.leader().map(node),
            "messages": {
                "total": messages.total(),
                "election": messages.election(),
                "notification": messages.notification(),
                "by_kind": Value::from_iter(messages.by_kind()),
            },
            "bound": bound,
            "bits": messages.bits(id_bits(setup)),
            "time": time,
            "initiators": initiators,
            "candidates": self.settings.candidates.keyword(),
            "parameters": self.settings.parameters,
        });
        alias(&self.about, &setup.typed).into_iter().for_each(|it| json["alias"] = it.into());
        if let Some(unmet) = &self.unmet {
            json["forced"] = format!("{} {unmet}", self.about.name).into();
        }
        if let Some(memory) = self.report.memory {
            json["memory"] = json!({"bits": memory.in_bits(id_bits(setup)), "ids": memory.ids});
        }
        if let damage @ Damage { lost, duplicated, crashed } = &self.report.damage
            && !damage.is_empty()
        {
            json["faults"] = json!({"lost": lost, "duplicated": duplicated, "crashed": crashed});
        }
        if let Some(weight) = self.tree_weight(setup) {
            json["spanning_tree"] =
                json!({"weight": weight.parse::<f64>().ok(), "links": setup.topology.nodes() - 1});
        }
        if !matches!(self.exit(), Exit::Success) {
            json["reason"] = self.reason().into();
        }
        if let Verdict::Failed(failure) = verdict {
            json["blamed"] = failure.nodes().iter().copied().map(node).collect();
        }
        json
    }

    /// The rows that say how the run ended.
    pub(crate) fn verdict_rows(&self, setup: &Setup, failed: &str, sheet: &mut Sheet) {
        let who = |node| setup.name_and_id(node);
        match &self.report.verdict {
            Verdict::Elected(node) => sheet.row("Leader", who(*node)),
            verdict @ Verdict::Impossible => sheet.row("Impossible", verdict),
            verdict @ Verdict::Tied => sheet.row("TIED", verdict),
            Verdict::Failed(failure) => sheet.row(failed, failure),
            Verdict::Incomplete(limit @ Limit::Messages(_)) => {
                sheet.row("INCOMPLETE", format!("{limit}; --max-messages sets it"))
            }
            Verdict::Incomplete(_) => sheet.row("INCOMPLETE", self.reason()),
        }
        if let Verdict::Failed(Failure::Panic { panic, .. }) = &self.report.verdict {
            panic.location.iter().for_each(|location| sheet.row("", format!("at {location}")));
        }
        for (node, state) in &self.suspects {
            sheet.row("", format!("{}: {state}", who(*node)));
        }
        let Damage { lost, duplicated, crashed } = &self.report.damage;
        let faults = [
            (*lost > 0).then(|| format!("{} lost", counted(lost, "message"))),
            (*duplicated > 0).then(|| format!("{} duplicated", counted(duplicated, "message"))),
            (!crashed.is_empty()).then(|| format!("node {} crashed", abridged(crashed))),
        ];
        if !self.report.damage.is_empty() {
            let faults = Vec::from_iter(faults.into_iter().flatten()).join(", ");
            sheet
                .row("Faults", format!("{faults}; {} assumes that nothing fails", self.about.name));
        }
        if let Some(unmet) = &self.unmet {
            sheet.row("Forced", format!("{} {unmet}", self.about.name));
        }
    }

    /// How the run ended, in words that a replay of it gives too.
    pub(crate) fn gist(&self) -> String {
        let Report { verdict, messages, .. } = &self.report;
        let ending = match verdict {
            Verdict::Incomplete(_) => "cut short".to_owned(),
            Verdict::Failed(Failure::AlwaysTied) => Verdict::Tied.to_string(),
            _ => verdict.to_string(),
        };
        format!("{ending} ({})", counted(messages.total(), "message"))
    }

    pub(crate) fn print(
        &self,
        setup: &Setup,
        steps: Option<Value>,
        timing: Timing,
        out: &mut Output,
    ) {
        let json = || {
            let mut json = self.json(setup);
            match timing {
                Timing::Simulated(schedule) => json["seed"] = schedule.seed.into(),
                Timing::Saved => {}
                Timing::Real => json["provisional"] = self.is_provisional().into(),
            }
            steps.into_iter().for_each(|steps| json["steps"] = steps);
            json
        };
        out.result(json, || self.text(setup, timing));
    }

    fn is_provisional(&self) -> bool {
        !self.about.promise.roles_are_final()
    }

    fn text(&self, setup: &Setup, timing: Timing) -> String {
        let Report { messages, bound, time, initiators, .. } = &self.report;
        let mut sheet = Sheet::new(setup.heading(&self.about));
        self.verdict_rows(setup, "FAILED", &mut sheet);
        let kinds: Vec<_> =
            messages.by_kind().map(|(kind, count)| format!("{} {kind}", grouped(count))).collect();
        sheet.row("Messages", format!("{} = {}", grouped(messages.total()), kinds.join(" + ")));
        let formula = self.about.bound.formula;
        match bound {
            Some(bound) => sheet.row("Bound", format!("{} = {formula}", grouped(bound))),
            None if self.unmet.is_some() => sheet.row("Bound", "none outside the restrictions"),
            None => sheet.row("Bound", format!("none; {formula}")),
        }
        let width = id_bits(setup);
        sheet.row(
            "Bits",
            format!("{}, with ids of {}", grouped(messages.bits(width)), counted(width, "bit")),
        );
        if let Some(memory) = self.report.memory {
            let (all, ids) = (counted(memory.in_bits(width), "bit"), counted(memory.ids, "id"));
            let rest = counted(memory.bits, "bit");
            sheet.row("Memory", format!("{all} = {ids} + {rest}, the most at any node"));
        }
        let (links, initiators) = (self.settings.links.keyword(), counted(initiators, "initiator"));
        let ticks = |how| format!("{} ({initiators}, {links} links, {how})", counted(time, "tick"));
        let time = match timing {
            Timing::Simulated(Schedule { delays, seed, .. }) => {
                ticks(format!("{} delays, seed {seed}", delays.keyword()))
            }
            Timing::Saved => ticks("as saved".to_owned()),
            Timing::Real => format!("{} ms ({initiators}, TLS on loopback)", grouped(time)),
        };
        sheet.row("Time", time);
        if matches!(timing, Timing::Real) && self.is_provisional() {
            sheet.row("Provisional", "no node can tell that these roles are the last");
        }
        if let Some((tree, weight)) = self.tree.as_ref().zip(self.tree_weight(setup)) {
            let weight = if setup.topology.is_weighted() {
                format!(", weight {weight}")
            } else {
                String::new()
            };
            sheet.row(
                "Tree",
                format!("{}{weight}, rooted in the leader", counted(tree.len(), "link")),
            );
        }
        for (name, value) in &self.settings.parameters {
            sheet.row("Parameter", format!("{name}={value}"));
        }
        sheet.finish()
    }
}

/// Enough bits for the largest id.
pub(crate) fn id_bits(setup: &Setup) -> u64 {
    (0..setup.keys.len()).fold(1, |any, node| any | setup.id(node)).ilog2() as u64 + 1
}
