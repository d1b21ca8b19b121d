//! A check's limits, while its network is being built or read.

use std::io::Write;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use election_catalogue::text::printable;
use election_core::Limit;
use election_topologies::memory;
use election_verify::Checker;
use serde_json::json;

use crate::files::{Destination, note_unwritten};
use crate::output::Exit;
use crate::print::{check::limit_in_words, layout::Summary};

const TIME_PER_LOOK: Duration = Duration::from_millis(20);

/// What `build` gives. It cannot be interrupted, so if it passes a limit of the `checker`, another thread
/// reports the check as incomplete and ends the process.
pub(crate) fn within_limits<T>(
    checker: &Checker,
    (protocol, network): (&str, &str),
    outputs: &[Destination<'_>],
    json: bool,
    build: impl FnOnce() -> T,
) -> T {
    let (time, bytes, started) = (checker.time_limit, checker.memory_limit, Instant::now());
    let give_up = |limit: Limit| {
        let report = if json {
            let reason = format!("{limit} while the network was being built");
            format!(
                "{:#}",
                json!({"verdict": "incomplete", "protocol": protocol, "network": network, "leaders": null, "messages": null, "reason": reason})
            )
        } else {
            let mut rows = Summary::new(format!("{protocol} on {}", printable(network)));
            rows.row("INCOMPLETE", limit_in_words(limit));
            rows.row("Reached", "the network was still being built");
            rows.finish()
        };
        note_unwritten(outputs);
        _ = writeln!(std::io::stdout(), "{report}");
        std::process::exit(Exit::Incomplete as i32)
    };
    std::thread::scope(|scope| {
        let (_building, built) = channel::<()>();
        scope.spawn(move || {
            while built.recv_timeout(TIME_PER_LOOK) == Err(RecvTimeoutError::Timeout) {
                if started.elapsed() > time {
                    give_up(Limit::Time(time));
                } else if memory::used() > Some(bytes) {
                    give_up(Limit::Memory(bytes));
                }
            }
        });
        build()
    })
}
