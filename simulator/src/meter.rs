//! Keeps a run within its budget and the machine's memory.

use election_core::Limit;
use election_topologies::memory;

/// How many deliveries go by between two checks.
const RATION: u64 = 1 << 16;

pub(crate) struct Meter {
    /// How many deliveries have been paid for.
    pub(crate) used: u64,
    /// How many may be made before the next check.
    granted: u64,
    budget: u64,
    /// How many bytes of messages, steps and nodes' memory there is known to be room for.
    room: u64,
}

impl Meter {
    pub(crate) fn new(budget: u64) -> Self {
        Self { used: 0, granted: budget.min(RATION), budget, room: 0 }
    }

    /// Pays for at least one delivery and at most `wanted`, and says for how many. Now and then it
    /// has `take_stock` say how many bytes the run holds, after so many deliveries.
    #[inline(always)]
    pub(crate) fn take(
        &mut self,
        wanted: u64,
        take_stock: impl FnOnce(u64) -> u64,
    ) -> Result<u64, Limit> {
        if self.used == self.granted {
            self.check(take_stock(self.used))?;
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
        if bytes > self.room {
            // The vectors that hold them may double before the next check.
            memory::ensure(2 * bytes).map_err(|_| Limit::FreeMemory(bytes))?;
            self.room = bytes + bytes / 4;
        }
        self.granted = self.budget.min(self.used + RATION);
        Ok(())
    }
}
