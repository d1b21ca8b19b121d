//! The threads of a long command, and its progress bar.

use std::io::IsTerminal;
use std::num::NonZeroUsize;
use std::{thread, time::Duration};

use election_catalogue::text::counted;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

const MOST_JOBS_PER_CORE: NonZeroUsize = NonZeroUsize::new(8).unwrap();

/// The number of threads, given the value of `--jobs`.
pub(crate) fn jobs(asked: Option<NonZeroUsize>) -> NonZeroUsize {
    let cores = thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
    asked.unwrap_or(cores).min(cores.saturating_mul(MOST_JOBS_PER_CORE))
}

/// The steps of a progress bar.
const NOTCHES: f64 = 1e9;
/// Work that ends sooner shows no bar.
const PATIENCE: Duration = Duration::from_secs(1);

/// A progress bar on standard error, if that is a terminal. It goes when it is dropped.
pub(crate) struct Bar(ProgressBar);

impl Bar {
    /// A bar with the time left or, for work that has no measure, a spinner.
    pub(crate) fn new(doing: &str, is_measured: bool) -> Self {
        let rest = if is_measured {
            "{wide_bar} {percent}%, {eta} left"
        } else {
            "{spinner} {elapsed} {msg}"
        };
        let style = ProgressStyle::with_template(&format!("{doing} {rest}"));
        let bar = ProgressBar::with_draw_target(Some(NOTCHES as u64), ProgressDrawTarget::hidden())
            .with_style(style.expect("a well-formed template"))
            .with_finish(ProgressFinish::AndClear);
        if std::io::stderr().is_terminal() {
            let unless_done = bar.downgrade();
            thread::spawn(move || {
                thread::sleep(PATIENCE);
                if let Some(bar) = unless_done.upgrade() {
                    bar.set_draw_target(ProgressDrawTarget::stderr());
                    bar.enable_steady_tick(Duration::from_millis(200));
                }
            });
        }
        Self(bar)
    }

    /// Shows that this `fraction` is done.
    pub(crate) fn show(&self, fraction: f64) {
        let is_first = self.0.position() == 0;
        self.0.set_position((fraction * NOTCHES) as u64);
        if is_first {
            // Work that was resumed took no time, and says nothing of the time left.
            self.0.reset_eta();
        }
    }

    /// Shows how many `messages` have been delivered.
    pub(crate) fn count(&self, messages: u64) {
        self.0.set_message(counted(messages, "message"));
    }
}
