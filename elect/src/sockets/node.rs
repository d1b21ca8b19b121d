//! `elect node`.

use std::path::{Path, PathBuf};
use std::pin::pin;
use std::time::Duration;

use anyhow::{Context, Result};
use election_catalogue::{Catalogue, text::printable};
use election_core::driver::FinalState;
use election_core::{Key, Role};
use election_runtime::{Config, ConfigFile, Error, Node, Outcome};
use serde_json::{Value, json};

use super::host::{self, block_on, interruption};
use crate::files::read_text;
use crate::options::values::seconds;
use crate::output::{self, Exit, Output};

#[derive(clap::Args)]
#[group(id = "node")]
pub(crate) struct Args {
    /// A file from `elect cluster init`
    config: PathBuf,
    /// End within this time [default: 60; where roles are provisional, run until stopped, unless a
    /// link is down for 60]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    timeout: Option<Duration>,
}

pub(super) fn execute(catalogue: &Catalogue, args: &Args, out: &mut Output) -> Result<Exit> {
    let unusable = || format!("cannot use {}", args.config.display());
    let config = read_text(&args.config, ConfigFile::LONGEST)
        .and_then(|text| Ok(ConfigFile::from_toml(&text)?))
        .with_context(unusable)?;
    warn_if_exposed(&args.config);
    if let Some(unmet) = &config.forced {
        say!(
            "note: this config was made with --force, so any outcome is possible: {}",
            printable(unmet)
        );
    }
    block_on(async {
        let interruption = interruption()?;
        let timeout = args.timeout.unwrap_or(Config::DEFAULT_TIMEOUT);
        let mut node = host::start(catalogue, &config, timeout, None).with_context(unusable)?;
        // Leaving takes a moment, which must fall within the timeout too.
        let leaving = (timeout / 10).min(Duration::from_secs(1));
        let is_timed = node.is_provisional() && args.timeout.is_some();
        let lifetime = if is_timed { timeout - leaving } else { Duration::MAX };
        let stop = async {
            let _ = tokio::time::timeout(lifetime, interruption).await;
        };
        report_roles(&mut node, stop, &config, out).await;
        let (has_role, is_provisional) = (node.status().role.is_some(), node.is_provisional());
        Ok(match node.outcome().await {
            Ok(Outcome { fault: None, .. }) => Exit::Success,
            Ok(Outcome { fault: Some(fault), .. }) => {
                let fault = printable(&fault.to_string());
                let doubt = if is_provisional {
                    "this role may be stale"
                } else {
                    "other nodes may not have decided"
                };
                say!("note: {doubt}: {fault}");
                Exit::Success
            }
            Err(Error::Fault(fault)) => {
                let reason = printable(&fault.to_string());
                if out.json && (is_provisional || !has_role) {
                    out.line(json!({"status": "undecided", "leader": null, "reason": reason}));
                }
                say!("error: {reason}");
                if fault.cause.is_protocol_failure() { Exit::Failed } else { Exit::Incomplete }
            }
            Err(error) => return Err(error.into()),
        })
    })
}

/// Prints each role at once, until the node has finished.
async fn report_roles(
    node: &mut Node<Key>,
    stop: impl Future<Output = ()>,
    config: &ConfigFile,
    out: &mut Output,
) {
    let (mut stop, mut is_stopping) = (pin!(stop), false);
    loop {
        tokio::select! {
            () = &mut stop, if !is_stopping => {
                is_stopping = true;
                node.stop();
            }
            has_changed = node.role_changed() => {
                if !has_changed {
                    return;
                }
                let (json, text) = describe(node, config);
                out.line(if out.json { output::json(&json).to_string() } else { text });
                out.flush();
            }
        }
    }
}

fn describe(node: &Node<Key>, config: &ConfigFile) -> (Value, String) {
    let status = node.status();
    let role = status.role.map(|role| role.map(u64::from));
    let (word, leader, text) = match role {
        Some(Role::Leader) => ("leader", Some(config.id), "is the leader".to_owned()),
        Some(Role::Follower(id)) => ("follower", Some(id), format!("follows the leader, id {id}")),
        Some(Role::BlindFollower) => ("follower", None, "is a follower".to_owned()),
        Some(Role::Impossible) => ("impossible", None, "finds no election possible".to_owned()),
        None => ("undecided", None, "is undecided".to_owned()),
    };
    let mut json = json!({
        "status": word,
        "leader": leader.map(|id| json!({"id": id})),
        "provisional": node.is_provisional(),
        "name": config.name,
        "id": config.id,
    });
    let mut text = format!("{} (id {}) {text}", config.name, config.id);
    if let Some(parent) = status.parent().and_then(|port| config.neighbour(port)) {
        json["parent"] = parent.into();
        text += &format!(", by way of {parent}");
    }
    if let Some(unmet) = &config.forced {
        json["forced"] = unmet.as_str().into();
        text += " (forced)";
    }
    (json, if node.is_provisional() { text + " (provisional)" } else { text })
}

fn warn_if_exposed(#[cfg_attr(not(unix), allow(unused))] path: &Path) {
    #[cfg(unix)]
    if let Ok(file) = path.metadata()
        && file.is_file()
        && std::os::unix::fs::MetadataExt::mode(&file) & 0o044 != 0
    {
        say!("note: other users can read the key in {}; chmod 600 it", path.display());
    }
}
