//! Keeps a run within its budget and the machine's memory.

use election_core::Limit;
use election_topologies::memory;

/// How many deliveries go by between two checks.
const DELIVERIES_PER_CHECK: u64 = 1 << 16;

pub(crate) struct Budget<'r> {
    /// How many deliveries have been made, or are reserved by the event loop.
    pub(crate) used: u64,
    /// The value of `used` at which the next check is due.
    granted: u64,
    budget: u64,
    /// The run may hold this many bytes before the memory limit is consulted again.
    checked_bytes: u64,
    message_bytes: u64,
    /// Hears at each check how many deliveries have been made.
    progress: &'r dyn Fn(u64),
}

impl<'r> Budget<'r> {
    pub(crate) fn new(budget: u64, message_bytes: u64, progress: &'r dyn Fn(u64)) -> Self {
        Self {
            used: 0,
            granted: budget.min(DELIVERIES_PER_CHECK),
            budget,
            checked_bytes: 0,
            message_bytes,
            progress,
        }
    }

    /// Reserves at least one delivery and at most `wanted`, and returns how many. When a check is due,
    /// it calls `bytes_held` with the number of deliveries so far and the size of a message.
    #[inline(always)]
    pub(crate) fn take(
        &mut self,
        wanted: u64,
        bytes_held: impl FnOnce(u64, u64) -> u64,
    ) -> Result<u64, Limit> {
        if self.used == self.granted {
            self.check(bytes_held(self.used, self.message_bytes))?;
        }
        let taken = wanted.min(self.granted - self.used);
        self.used += taken;
        Ok(taken)
    }

    #[cold]
    fn check(&mut self, bytes: u64) -> Result<(), Limit> {
        if self.used == self.budget {
            return Err(Limit::Messages(self.budget));
        }
        (self.progress)(self.used);
        if bytes > self.checked_bytes {
            // The vectors that hold them may double before the next check.
            memory::ensure(2 * bytes).map_err(|_| Limit::FreeMemory(bytes))?;
            self.checked_bytes = bytes + bytes / 4;
        }
        self.granted = self.budget.min(self.used + DELIVERIES_PER_CHECK);
        Ok(())
    }
}
