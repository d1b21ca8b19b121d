//! `elect cluster run`.

use std::time::{Duration, Instant, SystemTime};

use anyhow::Result;
use election_catalogue::text::{counted, grouped};
use election_catalogue::{Catalogue, Outcome};
use election_core::driver::{FinalState, Tally};
use election_core::{AnyElection, Costs, Failure, Key, Limit};
use election_runtime::Cause;
use serde_json::json;
use tokio::time::{sleep, timeout};

use super::cluster::{self, Cluster};
use super::host::{block_on, interruption};
use super::member::{Member, Report};
use crate::options::values::seconds;
use crate::output::{self, Exit, Output};
use crate::print;

const MOST_NODES: usize = 1000;
/// The pause between rounds of asking the members how far they are.
const PAUSE: Duration = Duration::from_millis(20);
/// How long a member may take to answer before a timeout is laid at its door.
const HUNG: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
#[group(id = "cluster-run")]
pub(crate) struct Args {
    #[command(flatten)]
    cluster: cluster::Args,
    /// End within this time
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds, allow_negative_numbers = true)]
    timeout: Duration,
}

pub(super) fn execute(catalogue: &Catalogue, args: &Args, out: &mut Output) -> Result<Exit> {
    let cluster = args.cluster.load(catalogue, MOST_NODES)?;
    let mut watch = Watch {
        reports: vec![Report::default(); cluster.setup.keys.len()],
        cluster: &cluster,
        election: cluster.setup.election()?,
        timeout: args.timeout,
        members: Vec::new(),
        started: SystemTime::now(),
        awaited: (0, Instant::now()),
    };
    let outcome = block_on(async {
        let interruption = interruption()?;
        let held = tokio::select! {
            biased;
            () = interruption => None,
            held = timeout(args.timeout, watch.hold()) => Some(held),
        };
        Member::end_all(&mut watch.members).await;
        held.map(|held| held.unwrap_or_else(|_| Ok(watch.timed_out()))).transpose()
    })?;
    let Some(outcome) = outcome else { return Ok(Exit::Interrupted) };
    let is_provisional = !outcome.subject.protocol.promise.roles_are_final();
    let mut json = output::json(&outcome);
    json["provisional"] = is_provisional.into();
    out.result(&json, || {
        let (time, initiators) = (grouped(outcome.time), counted(outcome.initiators, "initiator"));
        let mut rows = print::outcome::summary(
            &outcome,
            &format!("{time} ms ({initiators}, TLS on loopback)"),
        );
        if is_provisional {
            rows.row("Provisional", "no node can tell that these roles are the last");
        }
        rows.finish()
    });
    Ok(Exit::of(&outcome.verdict))
}

/// A cluster's processes, and what each last said.
struct Watch<'a> {
    cluster: &'a Cluster<'a>,
    election: AnyElection<'a, Key>,
    timeout: Duration,
    members: Vec<Member>,
    reports: Vec<Report>,
    /// When the first member was handed its config.
    started: SystemTime,
    /// The member whose report was last asked for, and when.
    awaited: (usize, Instant),
}

impl Watch<'_> {
    async fn hold(&mut self) -> Result<Outcome> {
        if let Some(node) = self.start().await? {
            return Ok(self.lost(node));
        }
        loop {
            let before = self.reports.clone();
            if let Err(node) = self.ask().await {
                return Ok(self.lost(node));
            }
            if self.reports.iter().any(|report| report.fault.is_some()) {
                return self.abandoned();
            }
            if self.reports.iter().all(|report| report.has_finished) {
                return Ok(self.judge(None, None));
            }
            // Two rounds that agree saw one moment. If no message was under way, none ever will be.
            if self.reports == before && self.is_quiet() {
                let outcome = self.judge(None, None);
                let will_close = self.election.description().promise.roles_are_final();
                if !(will_close && outcome.leader.is_some()) {
                    return Ok(outcome);
                }
            }
            sleep(PAUSE).await;
        }
    }

    /// Starts the members and hands out the configs. Gives the node whose process ended instead.
    async fn start(&mut self) -> Result<Option<usize>> {
        for _ in 0..self.reports.len() {
            self.members.push(Member::spawn(self.timeout)?);
            // Let an interruption in.
            tokio::task::yield_now().await;
        }
        let mut addresses = Vec::new();
        for (node, member) in self.members.iter_mut().enumerate() {
            let Some(address) = member.answer().await else { return Ok(Some(node)) };
            addresses.push(address);
        }
        let configs = self.cluster.configs(&addresses)?;
        self.started = SystemTime::now();
        for (member, config) in self.members.iter_mut().zip(configs) {
            member.tell(json!(config)).await;
        }
        Ok(None)
    }

    /// Renews the reports, or gives the node whose process ended without one.
    async fn ask(&mut self) -> Result<(), usize> {
        let running = (0..self.reports.len()).filter(|&node| !self.reports[node].has_finished);
        let running = Vec::from_iter(running);
        for &node in &running {
            self.members[node].tell("").await;
        }
        for node in running {
            self.awaited = (node, Instant::now());
            self.reports[node] = self.members[node].answer().await.ok_or(node)?;
        }
        Ok(())
    }

    fn messages(&self) -> Costs {
        let mut messages = Costs::new(self.election.kinds());
        self.reports.iter().for_each(|report| messages.add(&report.status.sent));
        messages
    }

    fn is_quiet(&self) -> bool {
        let statuses = || self.reports.iter().map(|report| &report.status);
        statuses().all(|status| status.has_begun)
            && statuses().map(|status| status.received).sum::<u64>() == self.messages().total()
    }

    /// The outcome so far, given any `failure` at a node or `limit` that cut the election short.
    fn judge(&self, failure: Option<Failure>, limit: Option<Limit>) -> Outcome {
        let decided = self.reports.iter().filter_map(|report| report.decided).max();
        let ended = decided.filter(|_| limit.is_none()).unwrap_or_else(SystemTime::now);
        let time = ended.duration_since(self.started).unwrap_or_default().as_millis() as u64;
        let mut tally = Tally { messages: self.messages(), failure, ..Tally::new(&[]) };
        for &node in &self.cluster.initiators {
            self.election.note_initiator(&mut tally.initiators, node);
        }
        let status = |node: usize| &self.reports[node].status;
        let role = |node| status(node).role.map_or("undecided".into(), |role| format!("{role:?}"));
        let report = self.election.report(status, tally, time, limit).without_id();
        let conditions = (self.election.settings(), self.election.unmet());
        self.cluster.setup.outcome(conditions, report, &|node| status(node).parent(), &role)
    }

    fn cut_short(&self, reason: Option<String>) -> Outcome {
        let outcome = self.judge(None, Some(Limit::Time(self.timeout)));
        Outcome {
            reason: reason.filter(|_| outcome.blamed.is_none()).or(outcome.reason),
            ..outcome
        }
    }

    fn timed_out(&self) -> Outcome {
        let (node, since) = self.awaited;
        let name = self.cluster.setup.node(node).title();
        let has_hung =
            self.reports.iter().any(|report| report.status.has_begun) && since.elapsed() > HUNG;
        self.cut_short(
            has_hung.then(|| format!("time ran out, and the process of {name} does not answer")),
        )
    }

    fn lost(&self, node: usize) -> Outcome {
        self.cut_short(Some(format!(
            "the process of {} ended",
            self.cluster.setup.node(node).title()
        )))
    }

    fn abandoned(&self) -> Result<Outcome> {
        let fault = self.reports.iter().find_map(|report| report.fault.as_ref());
        let Some(fault) = fault.filter(|fault| fault.cause.is_protocol_failure()) else {
            return Ok(self.cut_short(fault.map(ToString::to_string)));
        };
        let node = fault.node.trim_start_matches("node-").parse()?;
        let failure = match &fault.cause {
            Cause::Panicked(panic) => Failure::Panic { node, panic: panic.clone() },
            _ => Failure::DecisionChanged(vec![node]),
        };
        Ok(self.judge(Some(failure), Some(Limit::Time(self.timeout))))
    }
}
