//! What `elect node` and `elect cluster` share: one node on real links.

mod config;
mod hosts;

use std::net::TcpListener;

use anyhow::{Context, Result, anyhow};
use election_core::driver::Starters;
use election_core::{Briefing, Costs, Limit, Protocol, Unmet, Verdict, panics};
use election_runtime::{Config, Node, Status};
use election_simulator::{Damage, Report};
use serde::{Serialize, de::DeserializeOwned};
use tracing_subscriber::{filter::Targets, prelude::*};

use crate::Key;
use crate::catalogue::Entry;
use crate::outcome::Outcome;
use crate::setup::Setup;
pub(crate) use config::NodeConfig;
pub(crate) use hosts::addresses;

/// The functions that are compiled for a protocol whose messages can go over a wire.
pub(crate) struct Sockets {
    pub(crate) brief: fn(&Setup) -> Result<(Vec<Briefing<Key>>, Option<Unmet>)>,
    pub(crate) start: fn(&Briefing<Key>, Config, TcpListener) -> Result<Node<Key>>,
    pub(crate) judge: fn(&Setup, &Finish) -> Result<Outcome>,
    pub(crate) nothing_sent: Costs,
}

/// How all the nodes of an election were last seen.
pub(crate) struct Finish {
    pub(crate) statuses: Vec<Status<Key>>,
    pub(crate) initiators: Vec<usize>,
    pub(crate) messages: Costs,
    pub(crate) milliseconds: u64,
    /// The limit, if the election was cut short.
    pub(crate) limit: Option<Limit>,
}

impl Sockets {
    pub(crate) fn of<P>() -> Self
    where
        P: Protocol<Id = Key, Message: Serialize + DeserializeOwned + Send> + Send + 'static,
    {
        let brief = |setup: &Setup| {
            let election = setup.election::<P>()?;
            let briefings = (0..setup.keys.len()).map(|node| election.briefing(node));
            Ok((briefings.collect(), election.unmet().cloned()))
        };
        let start = |briefing: &Briefing<Key>, config, listener| {
            let entity = panics::catch(|| briefing.entity::<P>()).map_err(|why| {
                anyhow!("the protocol cannot start with this config: {}", why.message)
            })?;
            Ok(Node::start_on(listener, entity, config)?)
        };
        Self { brief, start, judge: judge::<P>, nothing_sent: Costs::of::<P::Message>() }
    }
}

impl Entry {
    pub(crate) fn sockets(&self) -> Result<&Sockets> {
        self.sockets.as_ref().with_context(|| {
            format!(
                "`{}` cannot run over sockets\nhelp: derive `Serialize` and `Deserialize` for its messages, and add it with `Catalogue::with_sockets`",
                self.about.name
            )
        })
    }
}

fn judge<P: Protocol<Id = Key>>(setup: &Setup, finish: &Finish) -> Result<Outcome> {
    let (election, mut starters) = (setup.election::<P>()?, Starters::default());
    finish.initiators.iter().for_each(|&node| election.note_starter(&mut starters, node));
    let (status, sent) = (|node: usize| &finish.statuses[node], finish.messages.total());
    let verdict = match finish.limit {
        None => election.judge(status, starters, sent),
        Some(limit) => (election.judge_unfinished(&status, sent))
            .map_or(Verdict::Incomplete(limit), Verdict::Failed),
    };
    let (messages, time) = (finish.messages.clone(), finish.milliseconds);
    let report = Report::new(&election, verdict, messages, time, starters, Damage::default());
    let describe = |status: &Status<Key>| match status.role {
        Some(role) => format!("{:?}", role.map(|leader| setup.elect.id(leader))),
        None => "undecided".to_owned(),
    };
    Ok(Outcome::of_ends(setup, &election, report, &status, &describe))
}

/// Runs `work` on this thread, with logs as `RUST_LOG` asks for them.
pub(crate) fn block_on<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    let wanted = std::env::var("RUST_LOG").unwrap_or_default();
    let wanted = wanted
        .parse::<Targets>()
        .inspect_err(|error| say!("note: ignoring RUST_LOG: {error}"))
        .unwrap_or_default();
    let logs = tracing_subscriber::fmt::layer().with_writer(std::io::stderr).with_filter(wanted);
    // A program that embeds this command line may have a subscriber of its own.
    let _ = tracing_subscriber::registry().with(logs).try_init();
    // A hub has a socket for each link, and a cluster has pipes for each node.
    rlimit::increase_nofile_limit(u64::MAX)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let result = runtime.block_on(work);
    // Do not wait for a name lookup or a read that is still blocked.
    runtime.shutdown_background();
    result
}

/// A future that is ready once the process is asked to end. From this call on, asking does not kill it.
#[cfg(unix)]
pub(crate) fn interruption() -> Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) =
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(windows)]
pub(crate) fn interruption() -> Result<impl Future<Output = ()>> {
    let mut ctrl_c = tokio::signal::windows::ctrl_c()?;
    Ok(async move { ctrl_c.recv().await.unwrap_or_default() })
}
