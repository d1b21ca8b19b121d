//! What a process needs to host a real node.

use std::{net::TcpListener, time::Duration};

use anyhow::{Context, Result};
use election_catalogue::{Catalogue, Entry};
use election_core::{Codec, Key};
use election_runtime::{ConfigFile, Node};
use tracing_subscriber::{filter::Targets, prelude::*};

/// How the protocol's messages go over a wire.
pub(super) fn codec(entry: &Entry) -> Result<Codec> {
    entry.codec.with_context(|| {
        format!(
            "`{}` cannot run over sockets\nhelp: derive `Serialize` and `Deserialize` for its messages, and add it with `Catalogue::with_sockets`",
            entry.description().name
        )
    })
}

/// Starts the node of a `config`, on `listener` if it has one already.
pub(super) fn start(
    catalogue: &Catalogue,
    config: &ConfigFile,
    timeout: Duration,
    listener: Option<TcpListener>,
) -> Result<Node<Key>> {
    let entry = catalogue.find(&config.protocol)?;
    Ok(config.start(entry.definition(), codec(entry)?, timeout, listener)?)
}

/// Runs `work` on this thread, with logs as `RUST_LOG` asks for them.
pub(super) fn block_on<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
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
pub(super) fn interruption() -> Result<impl Future<Output = ()>> {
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
pub(super) fn interruption() -> Result<impl Future<Output = ()>> {
    let mut ctrl_c = tokio::signal::windows::ctrl_c()?;
    Ok(async move { ctrl_c.recv().await.unwrap_or_default() })
}
