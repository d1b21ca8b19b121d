//! Messages in flight, by time of arrival.

/// The items of one tick. A cursor takes them where they lie: moving the vector out for each tick
/// would cost more than a delivery does.
pub(crate) type Bucket<T> = Vec<Option<T>>;

/// Items by the tick they are due, and within a tick in the order they were added.
pub(crate) trait EventQueue<T>: Default {
    /// Whether everything is due one tick after it is added.
    const LOCKSTEP: bool;

    /// Empties the queue, keeps its memory, and starts again at `time`.
    fn reset(&mut self, time: u64);

    fn now(&self) -> u64;

    /// Where to push an item that is due at `time`, which is after now.
    fn bucket(&mut self, time: u64) -> &mut Bucket<T>;

    /// Moves on to the next item and takes it, if it is due before `limit`, which is after now.
    fn pop(&mut self, limit: u64) -> Option<T>;

    /// The item that so many more pops will skip to, if it is due in this tick.
    fn peek(&self, ahead: usize) -> Option<&T>;

    /// Moves to `time`. Nothing may be due before it.
    fn skip_to(&mut self, time: u64);

    /// Frees the room that past ticks have left, unless it is too little to matter.
    fn trim(&mut self);
}

/// The queue for unit delays.
pub(crate) struct Lockstep<T> {
    now: u64,
    due: Bucket<T>,
    cursor: usize,
    next: Bucket<T>,
}

impl<T> Default for Lockstep<T> {
    fn default() -> Self {
        Self { now: 0, due: Vec::new(), cursor: 0, next: Vec::new() }
    }
}

impl<T> EventQueue<T> for Lockstep<T> {
    const LOCKSTEP: bool = true;

    fn reset(&mut self, time: u64) {
        (self.now, self.cursor) = (time, 0);
        self.due.clear();
        self.next.clear();
    }

    fn now(&self) -> u64 {
        self.now
    }

    #[inline(always)]
    fn bucket(&mut self, _: u64) -> &mut Bucket<T> {
        &mut self.next
    }

    #[inline(always)]
    fn pop(&mut self, limit: u64) -> Option<T> {
        while self.cursor >= self.due.len() {
            std::hint::cold_path();
            if self.next.is_empty() || self.now + 1 >= limit {
                return None;
            }
            self.skip_to(self.now + 1);
        }
        self.cursor += 1;
        self.due[self.cursor - 1].take()
    }

    #[inline(always)]
    fn peek(&self, ahead: usize) -> Option<&T> {
        self.due.get(self.cursor + ahead)?.as_ref()
    }

    #[inline(always)]
    fn skip_to(&mut self, time: u64) {
        if time > self.now {
            (self.now, self.cursor) = (time, 0);
            self.due.clear();
            std::mem::swap(&mut self.due, &mut self.next);
        }
    }

    /// Its two buckets are always in use.
    fn trim(&mut self) {}
}
