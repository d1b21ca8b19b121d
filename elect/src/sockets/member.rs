//! A node's process under `elect cluster run`, from both sides. They talk in lines of JSON.
//!
//! The member opens a free port and says which. It is then handed its config, so no key touches the
//! disk. It answers each empty line with a [`Report`], gives a last one when it finishes, and ends as
//! soon as its input does, so it cannot outlive even a parent that was killed.

use std::net::{Ipv4Addr, TcpListener};
use std::process::Stdio;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use election_catalogue::Catalogue;
use election_core::Key;
use election_runtime::{ConfigFile, Error, Fault, Status};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::json;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines, stdin};
use tokio::process::{Child, ChildStdin, ChildStdout, Command};

use super::host::{self, block_on};
use crate::options::values::seconds;
use crate::output::{Exit, Output};

#[derive(clap::Args)]
#[group(id = "member")]
pub(crate) struct Args {
    #[arg(value_parser = seconds)]
    timeout: Duration,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Report {
    pub(super) status: Status<Key>,
    /// When the role last changed.
    pub(super) decided: Option<SystemTime>,
    pub(super) has_finished: bool,
    pub(super) fault: Option<Fault>,
}

pub(super) fn execute(catalogue: &Catalogue, args: &Args, out: &mut Output) -> Result<Exit> {
    let mut say = |line| {
        out.line(line);
        out.flush();
    };
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    say(json!(listener.local_addr()?));
    block_on(async {
        let mut orders = BufReader::new(stdin()).lines();
        let Some(config) = orders.next_line().await? else { return Ok(Exit::Incomplete) };
        let config = ConfigFile::from_toml(&serde_json::from_str::<String>(&config)?)?;
        let mut node = host::start(catalogue, &config, args.timeout, Some(listener))?;
        let mut report = Report::default();
        loop {
            tokio::select! {
                biased;
                has_changed = node.role_changed() => match has_changed {
                    true => report.decided = Some(SystemTime::now()),
                    false => break,
                },
                order = orders.next_line() => {
                    let Some(_) = order? else { return Ok(Exit::Incomplete) };
                    report.status = node.status();
                    say(json!(report));
                }
            }
        }
        (report.status, report.has_finished) = (node.status(), true);
        report.fault = match node.outcome().await {
            Ok(outcome) => outcome.fault,
            Err(Error::Fault(fault)) => Some(fault),
            Err(error) => return Err(error.into()),
        };
        say(json!(report));
        Ok(Exit::Success)
    })
}

/// The parent's side.
pub(super) struct Member {
    process: Child,
    orders: ChildStdin,
    answers: Lines<BufReader<ChildStdout>>,
}

impl Member {
    pub(super) fn spawn(timeout: Duration) -> Result<Self> {
        let mut command = Command::new(std::env::current_exe()?);
        command.args(["cluster", "member", &timeout.as_secs_f64().to_string()]);
        // Ctrl-C goes to the parent alone, which ends its members and waits for them.
        #[cfg(unix)]
        command.process_group(0);
        let process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut process = process.context("cannot start a node's process")?;
        let (orders, answers) = process.stdin.take().zip(process.stdout.take()).expect("piped");
        Ok(Self { process, orders, answers: BufReader::new(answers).lines() })
    }

    /// A member that has ended cannot be told, and its answer shows why.
    pub(super) async fn tell(&mut self, line: impl std::fmt::Display) {
        let _ = self.orders.write_all(format!("{line}\n").as_bytes()).await;
    }

    /// `None` if the process has ended. Other lines are passed over: a protocol may print.
    pub(super) async fn answer<T: DeserializeOwned>(&mut self) -> Option<T> {
        loop {
            if let Ok(answer) = serde_json::from_str(&self.answers.next_line().await.ok()??) {
                return Some(answer);
            }
        }
    }

    /// Kills them all, and waits until they are gone.
    pub(super) async fn end_all(members: &mut [Self]) {
        members.iter_mut().for_each(|member| drop(member.process.start_kill()));
        for member in members {
            let _ = member.process.wait().await;
        }
    }
}
