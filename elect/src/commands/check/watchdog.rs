//! A check's limits, while its network is being built or read.

use std::io::Write;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use election_core::{Description, Limit};
use election_topologies::memory;
use serde_json::json;

use super::Args;
use super::report::limit_in_words;
use crate::cli::Exit;
use crate::text::{Sheet, printable};

const TIME_PER_LOOK: Duration = Duration::from_millis(20);

/// What `build` gives. It cannot be interrupted, so if it passes a limit of `args`, another thread
/// reports the check as incomplete and ends the process.
pub(super) fn within_limits<T>(
    args: &Args,
    about: &Description,
    json: bool,
    build: impl FnOnce() -> T,
) -> T {
    let (time, bytes, started) = (args.time_limit, args.memory_bytes(), Instant::now());
    let (protocol, network) = (about.name, &args.setup.network.source);
    let give_up = |limit: Limit| {
        let report = if json {
            let reason = format!("{limit} while the network was being built");
            format!(
                "{:#}",
                json!({"verdict": "incomplete", "protocol": protocol, "network": network, "leaders": null, "messages": null, "reason": reason})
            )
        } else {
            let mut sheet = Sheet::new(format!("{protocol} on {}", printable(network)));
            sheet.row("INCOMPLETE", limit_in_words(limit));
            sheet.row("Reached", "the network was still being built");
            sheet.finish()
        };
        _ = writeln!(std::io::stdout(), "{report}");
        std::process::exit(Exit::Incomplete as i32)
    };
    std::thread::scope(|scope| {
        let (_building, built) = channel::<()>();
        scope.spawn(move || {
            while built.recv_timeout(TIME_PER_LOOK) == Err(RecvTimeoutError::Timeout) {
                if started.elapsed() > time {
                    give_up(Limit::Time(time));
                } else if memory::used() > bytes {
                    give_up(Limit::Memory(bytes));
                }
            }
        });
        build()
    })
}
