//! A check's result, and what it covers.

use std::collections::BTreeMap;
use std::path::Path;

use election_core::{Candidates, Description, Keyword, Limit, Network, Promise, Settings, Shape};
use election_verify::{BigUint, Campaign, IdOrders, Networks, Progress, Proof, Total};
use serde_json::{Value, json};

use super::verdict::{Checked, Verdict, Violation};
use crate::Key;
use crate::catalogue::alias;
use crate::commands::shards::program;
use crate::json::LARGEST_EXACT;
use crate::network::Ports;
use crate::setup::{self, Setup};
use crate::text::{Sheet, abridged, counted, grouped};

/// What was checked, so that nobody reads more into a verdict.
pub(super) struct Coverage<'a> {
    about: &'a Description,
    setup: &'a Setup,
    campaign: &'a Campaign<Key>,
    ports: String,
    /// The parameters that the user gave.
    typed: &'a [(String, u64)],
}

impl<'a> Coverage<'a> {
    pub fn new(
        about: &'a Description,
        setup: &'a Setup,
        campaign: &'a Campaign<Key>,
        args: &'a setup::Args,
    ) -> Self {
        let is_one = matches!(campaign.networks, Networks::One(_));
        let ports = match args.network.ports {
            _ if setup.topology.shape() == Shape::DirectedRing => "oriented".to_owned(),
            Ports::All => "every numbering".to_owned(),
            Ports::Shuffled => format!("one numbering, shuffled by seed {}", args.network.seed),
            Ports::Oriented if is_one && setup.topology.is_oriented() => "oriented".to_owned(),
            Ports::Oriented if is_one => "one numbering".to_owned(),
            Ports::Oriented => {
                "oriented on rings and complete graphs; elsewhere one numbering for each order"
                    .to_owned()
            }
        };
        Self { about, setup, campaign, ports, typed: &args.parameters }
    }

    /// The parameters that the check made smaller, and the values that a run would give them.
    fn reduced(&self) -> BTreeMap<&'static str, u64> {
        let is_typed = |name: &str| self.typed.iter().any(|(typed, _)| typed == name);
        let names = self.about.checked_with.iter().map(|it| it.0).filter(|name| !is_typed(name));
        let in_a_run = |name| {
            let parameters = self.typed.iter().cloned().collect();
            let settings = Settings { parameters, force: true, ..Settings::default() };
            let usual = self.about.admit(&self.setup.topology, &self.setup.keys, settings).ok()?;
            Some((name, *usual.parameters.get(name)?))
        };
        names.filter_map(in_a_run).collect()
    }

    pub fn is_campaign(&self) -> bool {
        let Campaign { networks, every_port_numbering, ids, .. } = self.campaign;
        *every_port_numbering
            || matches!(networks, Networks::Connected(_))
            || matches!(ids, IdOrders::Every(_))
    }

    fn candidates(&self) -> Candidates {
        self.about.form(self.setup.settings.candidates).unwrap_or_default()
    }

    fn ids(&self, keys: &[Key]) -> Vec<u64> {
        keys.iter().map(|&key| self.setup.elect.id(key)).collect()
    }

    fn leaders(&self, proof: &Proof<Key>) -> Vec<u64> {
        let mut ids = Vec::from_iter(proof.leaders.iter().map(|&key| self.setup.elect.id(key)));
        ids.sort_unstable();
        ids
    }

    /// What a run with no leader comes to.
    fn leaderless(&self) -> &'static str {
        if self.about.promise == Promise::ElectionIfPossible { "impossible" } else { "tied" }
    }

    /// How many elections there are, which a verified campaign has counted.
    fn total(&self, checked: &Checked) -> Total {
        match checked.verdict {
            Verdict::Verified(_) => {
                Total { elections: (checked.verified + checked.unfit) as f64, is_exact: true }
            }
            _ => self.campaign.total(&self.about.restrictions),
        }
    }

    pub fn json(&self, checked: &Checked, steps: Option<Value>) -> Value {
        let Campaign { networks, ids, checker, settings, .. } = self.campaign;
        let is_one = matches!(networks, Networks::One(_));
        let total = self.total(checked);
        let total_json = match total.elections {
            count if count <= LARGEST_EXACT as f64 => json!(count as u64),
            count => json!(count),
        };
        let mut json = json!({
            "verdict": match checked.verdict {
                Verdict::Verified(_) => "verified",
                Verdict::Violated(_) => "violated",
                Verdict::Incomplete(..) => "incomplete",
            },
            "protocol": self.about.name,
            "network": self.setup.source,
            "nodes": self.setup.topology.nodes(),
            "links": is_one.then(|| self.setup.topology.links()),
            "leaders": null,
            "messages": null,
            "elections": checked.counts().map(|(verified, unfit)| json!({"verified": verified, "outside_restrictions": unfit, "total": total_json, "total_is_exact": total.is_exact})),
            "covered": {
                "ids": if let IdOrders::These(keys) = ids { json!(self.ids(keys)) } else { json!("all") },
                "ports": self.ports,
                "links": settings.links.keyword(),
                "initiators": checker.initiators.as_ref().map_or(json!("any"), |nodes| json!(nodes)),
                "candidates": self.candidates().keyword(),
                "parameters": settings.parameters,
            },
        });
        alias(self.about, &self.setup.typed).into_iter().for_each(|it| json["alias"] = it.into());
        if !self.reduced().is_empty() {
            json["covered"]["parameters_in_a_run"] = json!(self.reduced());
        }
        match &checked.verdict {
            Verdict::Verified(proof) => {
                json["leaders"] = self.leaders(proof).into();
                json["messages"] = json!({"min": proof.fewest, "max": proof.most});
                json["states"] = u64::try_from(&proof.states)
                    .ok()
                    .filter(|&states| states <= LARGEST_EXACT)
                    .map_or(proof.states.to_string().into(), Value::from);
                json["termination"] =
                    if proof.most.is_some() { "always" } else { "with probability 1" }.into();
                json["other_endings"] =
                    Value::from_iter(proof.leaderless.then(|| self.leaderless()));
            }
            Verdict::Violated(violation) => {
                let Violation { instance, outcome, .. } = &**violation;
                json["reason"] = outcome.report.verdict.to_string().into();
                json["counterexample"] = outcome.json(instance);
                json["counterexample"]["ids"] = instance.ids().into();
                json["counterexample"]["steps"] = steps.into();
            }
            Verdict::Incomplete(limit, Progress { nodes, node_states, states }) => {
                json["reason"] = limit.to_string().into();
                json["progress"] =
                    json!({"nodes": nodes, "node_states": node_states, "states": states});
            }
        }
        json
    }

    pub fn text(&self, checked: &Checked, trace: Option<&Path>) -> String {
        let nodes = self.setup.topology.nodes();
        let mut sheet = Sheet::new(match self.campaign.networks {
            Networks::One(_) => self.setup.heading(self.about),
            Networks::Connected(_) => format!(
                "{} on every connected graph of {}",
                self.setup.title(self.about),
                counted(nodes, "node")
            ),
        });
        match &checked.verdict {
            Verdict::Verified(proof) => self.proof_rows(proof, &mut sheet),
            Verdict::Violated(violation) => {
                let Violation { instance, outcome, .. } = &**violation;
                outcome.verdict_rows(instance, "VIOLATED", &mut sheet);
                if self.is_campaign() {
                    let links = instance
                        .topology
                        .each_link()
                        .map(|link| format!("{}-{}", link.from, link.to));
                    sheet.row(
                        "Found with",
                        format!("ids {}; links {}", abridged(instance.ids()), abridged(links)),
                    );
                }
                sheet.row(
                    "Trace",
                    trace.map_or("--trace FILE saves this run".to_owned(), |path| {
                        format!("{} replay {}", program(), path.display())
                    }),
                );
            }
            Verdict::Incomplete(limit, _)
                if self.is_campaign() || matches!(limit, Limit::Estimate { .. }) =>
            {
                sheet.row("INCOMPLETE", limit_in_words(*limit));
            }
            Verdict::Incomplete(limit, progress) => {
                sheet.row("INCOMPLETE", limit_in_words(*limit));
                let Progress { nodes: done, node_states, states } = progress;
                let explicit = if *states > 0 {
                    format!(", {} of the network", counted(states, "state"))
                } else {
                    String::new()
                };
                sheet.row(
                    "Reached",
                    format!(
                        "{done} of {} in the diagram, {} of single nodes{explicit}",
                        counted(nodes, "node"),
                        counted(node_states, "state")
                    ),
                );
            }
        }
        if let Some((verified, unfit)) = checked.counts().filter(|_| self.is_campaign()) {
            let share = match checked.verdict {
                Verdict::Verified(_) => String::new(),
                _ => share(verified + unfit, self.total(checked)),
            };
            let unfit = if unfit > 0 {
                format!("; {} outside the restrictions left out", grouped(unfit))
            } else {
                String::new()
            };
            sheet.row("Elections", format!("{} verified{unfit}{share}", grouped(verified)));
        }
        self.scope_rows(
            if let Verdict::Verified(_) = checked.verdict { "Covered" } else { "Asked for" },
            &mut sheet,
        );
        sheet.finish()
    }

    fn proof_rows(&self, proof: &Proof<Key>, sheet: &mut Sheet) {
        let ends = if proof.most.is_some() {
            "every run ends"
        } else {
            "whatever the scheduler does, a run ends with probability 1"
        };
        let has_bound = self.about.bound.messages.is_some() && !self.setup.settings.force;
        let otherwise = match self.about.promise {
            _ if !proof.leaderless => "",
            Promise::ElectionIfPossible => " (or all agree that none can be elected)",
            _ => " (unless the top rank ties)",
        };
        let how = match proof.leaders.is_empty() {
            true => "with no leader: all agree that none can be elected".to_owned(),
            false => format!("with one leader and everyone else its follower{otherwise}"),
        };
        sheet.row("Verified", format!("{ends}, {how}"));
        let leaders = self.leaders(proof);
        sheet.row(
            "Can win",
            if leaders.is_empty() {
                "nobody".to_owned()
            } else {
                format!("id {}", abridged(leaders))
            },
        );
        let range = match proof.most {
            Some(most) if most == proof.fewest => format!("always {}", grouped(most)),
            Some(most) => format!("{} to {}", grouped(proof.fewest), grouped(most)),
            None => format!("{} or more", grouped(proof.fewest)),
        };
        let bound = if has_bound {
            format!(", within the bound {}", self.about.bound.formula)
        } else {
            String::new()
        };
        sheet.row("Messages", range + &bound);
        sheet.row("States", magnitude(&proof.states));
    }

    fn scope_rows(&self, label: &str, sheet: &mut Sheet) {
        let Campaign { ids, checker, settings, .. } = self.campaign;
        sheet.row(
            label,
            format!("every delivery order and coin flip, on {} links", settings.links.keyword()),
        );
        let initiators = match &checker.initiators {
            None => "every set, at any time".to_owned(),
            Some(nodes) if nodes.len() == self.setup.keys.len() => {
                "everyone, before any delivery".to_owned()
            }
            Some(nodes) => format!("only node {}, before any delivery", abridged(nodes)),
        };
        sheet.row(
            "",
            format!("initiators: {initiators}; candidates: {}", self.candidates().keyword()),
        );
        let ids = match ids {
            IdOrders::These(keys) => format!("only {}", abridged(self.ids(keys))),
            IdOrders::Every(_) if self.about.restrictions.distinct_ids => {
                "every order, up to symmetry".to_owned()
            }
            IdOrders::Every(_) => "every labelling, repeats included, up to symmetry".to_owned(),
        };
        sheet.row("", format!("ids: {ids}"));
        sheet.row("", format!("ports: {}", self.ports));
        for (name, value) in &settings.parameters {
            let usual = self.reduced().get(&**name).map_or(String::new(), |usual| {
                format!(", not the {usual} of a default run, which gives too many draws to try")
            });
            sheet.row("", format!("parameter: {name}={value}{usual}"));
        }
    }
}

/// A limit that ran out, and the option that sets it.
pub(super) fn limit_in_words(limit: Limit) -> String {
    match limit {
        Limit::Time(_) => format!("{limit}; --time-limit sets it"),
        Limit::Memory(_) | Limit::Estimate { .. } => format!("{limit}; --memory-limit sets it"),
        Limit::Messages(_) | Limit::Flips(_) | Limit::FreeMemory(_) => limit.to_string(),
    }
}

/// The size of a campaign, and how much of it is `done`.
fn share(done: u64, Total { elections, is_exact }: Total) -> String {
    let size = match elections {
        f64::INFINITY => return ", of more than 10^308".to_owned(),
        count if count <= LARGEST_EXACT as f64 => grouped(count),
        count => format!("{count:.2e}").replace('e', " x 10^"),
    };
    // Two digits, rounded down so that an unfinished campaign is never at 100%.
    let percent = 100.0 * done as f64 / elections;
    let places = (1.0 - percent.log10().floor()).clamp(0.0, 9.0) as i32;
    let percent = (percent * 10_f64.powi(places)).floor() / 10_f64.powi(places);
    match is_exact {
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
