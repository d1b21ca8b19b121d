//! Limits of time and memory.

use std::time::{Duration, Instant};

use election_core::Limit;
use election_topologies::memory;

/// How much work is done between two looks at the clock.
const WORK_PER_LOOK: usize = 4096;
const TIME_PER_WEIGHING: Duration = Duration::from_millis(20);

#[derive(Clone)]
pub(crate) struct Budget {
    started: Instant,
    time: Duration,
    memory: u64,
    work_left: usize,
    next_weighing: Duration,
}

impl Budget {
    /// The clock starts now.
    pub fn new(time: Duration, memory: u64) -> Self {
        Self {
            started: Instant::now(),
            time,
            memory,
            work_left: 0,
            next_weighing: TIME_PER_WEIGHING,
        }
    }

    /// Accounts for some `work`, in units of about a table look-up.
    #[inline]
    pub fn spend(&mut self, work: usize) -> Result<(), Limit> {
        self.work_left = self.work_left.saturating_sub(work);
        if self.work_left == 0 { self.look() } else { Ok(()) }
    }

    /// Checks that so many `bytes` can be had at once.
    pub fn afford(&self, bytes: u64) -> Result<(), Limit> {
        if bytes > self.memory {
            return Err(Limit::Estimate { needed: bytes, allowed: self.memory });
        }
        memory::ensure(bytes).map_err(|_| Limit::FreeMemory(memory::used()))
    }

    #[cold]
    fn look(&mut self) -> Result<(), Limit> {
        self.work_left = WORK_PER_LOOK;
        let elapsed = self.started.elapsed();
        if elapsed > self.time {
            return Err(Limit::Time(self.time));
        }
        if elapsed < self.next_weighing {
            return Ok(());
        }
        self.next_weighing = elapsed + TIME_PER_WEIGHING;
        // The whole process is weighed, as what entities allocate cannot be seen from here. The
        // machine must have room for the tables to double.
        let used = memory::used();
        if used > self.memory { Err(Limit::Memory(self.memory)) } else { self.afford(used) }
    }
}
