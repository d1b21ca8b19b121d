//! Limits of time and memory.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use election_core::Limit;
use election_topologies::memory;

use super::{Checker, Progress};

/// How much work is done between two looks at the limits.
const WORK_PER_LOOK: usize = 4096;
/// The operating system is asked about memory less often, as that is slow.
const TIME_PER_WEIGHING: Duration = Duration::from_millis(20);

/// What a check may still spend. The threads of a campaign each have a clone, and share the limits.
#[derive(Clone)]
pub(crate) struct Budget {
    limits: Checker,
    started: Duration,
    work_left: usize,
    next_weighing: Duration,
    pub bytes: Estimate,
    /// How far the check has got, to be reported if a limit runs out.
    pub progress: Progress,
}

/// The checker's own idea of how many bytes it holds.
#[derive(Clone, Default)]
pub(crate) struct Estimate {
    /// In the transition table, and in the searches under way.
    pub table: usize,
    pub search: usize,
    /// The sum of those over all the threads, and this thread's share of it.
    total: Arc<AtomicU64>,
    share: u64,
}

impl Estimate {
    /// Brings this thread's share up to date, and gives the total.
    fn publish(&mut self) -> u64 {
        let share = self.table as u64 + self.search as u64;
        let growth = share.wrapping_sub(std::mem::replace(&mut self.share, share));
        self.total.fetch_add(growth, Relaxed).wrapping_add(growth)
    }

    /// Notes that a check is over, and its tables are gone.
    pub fn release(&mut self) {
        (self.table, self.search) = (0, 0);
        self.publish();
    }
}

impl Budget {
    /// The time starts now.
    pub fn new(limits: Checker) -> Self {
        let (started, (bytes, progress)) = ((limits.clock)(), Default::default());
        Self { limits, started, work_left: 0, next_weighing: TIME_PER_WEIGHING, bytes, progress }
    }

    /// Accounts for some `work`, in units of about a table look-up.
    #[inline]
    pub fn spend(&mut self, work: usize) -> Result<(), Limit> {
        self.work_left = self.work_left.saturating_sub(work);
        if self.work_left == 0 { self.look() } else { Ok(()) }
    }

    /// Checks that so many `bytes` can be had at once.
    pub fn afford(&self, bytes: u64) -> Result<(), Limit> {
        if bytes > self.limits.memory_limit {
            return Err(Limit::Estimate { needed: bytes, allowed: self.limits.memory_limit });
        }
        memory::ensure(bytes).map_err(|_| Limit::FreeMemory(memory::used().unwrap_or(bytes)))
    }

    #[cold]
    fn look(&mut self) -> Result<(), Limit> {
        let Checker { clock, time_limit, memory_limit, .. } = self.limits;
        let (elapsed, estimate) = (clock().saturating_sub(self.started), self.bytes.publish());
        self.work_left = WORK_PER_LOOK;
        if elapsed > time_limit {
            return Err(Limit::Time(time_limit));
        } else if elapsed < self.next_weighing && estimate <= memory_limit {
            return Ok(());
        }
        self.next_weighing = elapsed + TIME_PER_WEIGHING;
        // A gauge sees more than the estimate does, such as what entities allocate. Within the
        // limit, the machine must still have room for the tables to double.
        let used = memory::used().unwrap_or(estimate);
        if used > memory_limit { Err(Limit::Memory(memory_limit)) } else { self.afford(used) }
    }
}
