//! The queue for any delays: a timing wheel, with an ordered map behind it for the long ones.

use std::collections::BTreeMap;
use std::hint::select_unpredictable;

use crate::queue::{Bucket, EventQueue};

/// One more than the longest delay that the wheel itself takes.
const SPAN: u64 = u128::BITS as u64;
/// The room for items that a bucket may keep when it has none.
const SPARE: usize = 1 << 10;

pub(crate) struct Wheel<T> {
    now: u64,
    /// Bit i is set if something is due at `now + i`.
    occupied: u128,
    /// What is due before `now + SPAN`, by time modulo `SPAN`.
    near: Box<[Bucket<T>; SPAN as usize]>,
    /// How many items of this tick have been taken.
    cursor: usize,
    /// For each later time, its place in `later`. The map is thus the same code for every `T`.
    far: BTreeMap<u64, usize>,
    later: Vec<Bucket<T>>,
    /// The places in `later` that no time has.
    vacant: Vec<usize>,
    /// The first time in `far`.
    first_far: u64,
}

impl<T> Default for Wheel<T> {
    fn default() -> Self {
        let near = Box::new(std::array::from_fn(|_| Vec::new()));
        let (far, later, vacant) = Default::default();
        Self { now: 0, occupied: 0, near, cursor: 0, far, later, vacant, first_far: u64::MAX }
    }
}

impl<T> Wheel<T> {
    #[inline(always)]
    fn slot(&mut self, time: u64) -> &mut Bucket<T> {
        &mut self.near[(time % SPAN) as usize]
    }

    #[cold]
    fn far_bucket(&mut self, time: u64) -> &mut Bucket<T> {
        self.first_far = self.first_far.min(time);
        let place =
            *self.far.entry(time).or_insert_with(|| self.vacant.pop().unwrap_or(self.later.len()));
        if place == self.later.len() {
            self.later.push(Vec::new());
        }
        &mut self.later[place]
    }

    /// Moves what has come within the wheel's span onto it, ahead of anything added later.
    #[cold]
    fn draw_near(&mut self) {
        while let Some(entry) =
            self.far.first_entry().filter(|entry| *entry.key() < self.now + SPAN)
        {
            let (time, place) = entry.remove_entry();
            self.occupied |= 1 << (time - self.now);
            std::mem::swap(&mut self.near[(time % SPAN) as usize], &mut self.later[place]);
            self.vacant.push(place);
        }
        self.first_far = self.far.keys().next().copied().unwrap_or(u64::MAX);
    }
}

impl<T> EventQueue<T> for Wheel<T> {
    const LOCKSTEP: bool = false;

    fn reset(&mut self, time: u64) {
        if self.occupied != 0 {
            self.near.iter_mut().for_each(Vec::clear);
        }
        if !self.far.is_empty() {
            (self.far, self.later, self.vacant) = Default::default();
        }
        (self.now, self.occupied, self.cursor, self.first_far) = (time, 0, 0, u64::MAX);
    }

    fn now(&self) -> u64 {
        self.now
    }

    #[inline(always)]
    fn bucket(&mut self, time: u64) -> &mut Bucket<T> {
        let wait = time - self.now;
        if wait >= SPAN {
            return self.far_bucket(time);
        }
        self.occupied |= 1 << wait;
        self.slot(time)
    }

    #[inline(always)]
    fn pop(&mut self, limit: u64) -> Option<T> {
        let time = if self.occupied == 0 {
            std::hint::cold_path();
            self.first_far
        } else {
            self.now + u64::from(self.occupied.trailing_zeros())
        };
        if time >= limit {
            return None;
        }
        self.skip_to(time);
        let bucket = &mut self.near[(time % SPAN) as usize];
        let item = bucket[self.cursor].take();
        // With few items in flight, whether a tick has another is a coin toss: do not branch on it.
        let last = self.cursor + 1 == bucket.len();
        bucket.truncate(select_unpredictable(last, 0, bucket.len()));
        self.cursor = select_unpredictable(last, 0, self.cursor + 1);
        self.occupied ^= u128::from(last);
        item
    }

    #[inline(always)]
    fn peek(&self, ahead: usize) -> Option<&T> {
        self.near[(self.now % SPAN) as usize].get(self.cursor + ahead)?.as_ref()
    }

    #[inline(always)]
    fn skip_to(&mut self, time: u64) {
        // A jump of `SPAN` or more starts from an empty wheel.
        self.occupied >>= (time - self.now) % SPAN;
        self.now = time;
        if self.first_far < time + SPAN {
            self.draw_near();
        }
    }

    fn trim(&mut self) {
        for bucket in self.near.iter_mut().chain(&mut self.later) {
            if bucket.capacity() > SPARE + 8 * bucket.len() {
                bucket.shrink_to_fit();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::{cmp::Reverse, collections::BinaryHeap};

    use election_topologies::seed::{self, Stream};
    use rand::RngExt;

    use super::*;
    use crate::queue::Lockstep;

    /// Adds items at random, stops at random times, and compares the order with a heap's.
    fn agrees_with_a_heap(mut queue: impl EventQueue<u32>, longest: u64) {
        for seed in 0..50 {
            queue.reset(seed);
            let (mut rng, mut heap, mut items) =
                (seed::rng(seed, Stream::Schedule), BinaryHeap::new(), 0..);
            for _ in 0..500 {
                for item in items.by_ref().take(rng.random_range(0..3)) {
                    let time = queue.now() + rng.random_range(1..=longest);
                    queue.bucket(time).push(Some(item));
                    heap.push(Reverse((time, item)));
                }
                let limit = queue.now() + rng.random_range(1..=2 * longest);
                if let Some(item) = queue.pop(limit) {
                    assert!(queue.now() < limit);
                    assert_eq!(heap.pop(), Some(Reverse((queue.now(), item))));
                } else {
                    assert!(heap.peek().is_none_or(|Reverse((time, _))| *time >= limit));
                    queue.skip_to(limit);
                }
            }
        }
    }

    #[test]
    fn queues_deliver_in_the_order_of_a_heap() {
        agrees_with_a_heap(Lockstep::default(), 1);
        for longest in [1, 3, 127, 128, 129, 400, 1 << 20] {
            agrees_with_a_heap(Wheel::default(), longest);
        }
    }
}
