//! Storage for the messages that nodes do not want yet.

use alloc::vec::Vec;

use crate::Port;

/// The held messages of any number of [`Node`](crate::driver::Node)s, in one allocation.
#[derive(Clone, Debug)]
pub struct DeferredPool<M> {
    slots: Vec<Slot<M>>,
    vacant: Vec<u32>,
}

#[derive(Clone, Debug)]
struct Slot<M> {
    entry: Option<(Port, M)>,
    next: u32,
}

/// One node's messages, oldest first: a circular list, known by its newest slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct DeferredQueue {
    newest: u32,
}

impl DeferredQueue {
    pub(crate) const EMPTY: Self = Self { newest: u32::MAX };
}

impl<M> Default for DeferredPool<M> {
    fn default() -> Self {
        Self { slots: Vec::new(), vacant: Vec::new() }
    }
}

impl<M> DeferredPool<M> {
    /// Forgets every message and keeps the memory. The nodes that used the pool must go too.
    pub fn clear(&mut self) {
        self.slots.clear();
        self.vacant.clear();
    }

    /// The most messages that were held at once.
    pub fn peak(&self) -> usize {
        self.slots.len()
    }

    /// Adds a slot to the end of `queue`, for the caller to fill.
    pub(crate) fn append(&mut self, queue: &mut DeferredQueue) -> &mut Option<(Port, M)> {
        let at = self.vacant.pop().unwrap_or_else(|| {
            self.slots.push(Slot { entry: None, next: 0 });
            self.slots.len() as u32 - 1
        });
        let oldest = match *queue {
            DeferredQueue::EMPTY => at,
            DeferredQueue { newest } => {
                core::mem::replace(&mut self.slots[newest as usize].next, at)
            }
        };
        queue.newest = at;
        let slot = &mut self.slots[at as usize];
        slot.next = oldest;
        &mut slot.entry
    }

    /// Removes the oldest `wanted` message after the slot `passed`, and moves `passed` up to it.
    pub(crate) fn take(
        &mut self,
        queue: &mut DeferredQueue,
        passed: &mut Option<u32>,
        wanted: impl Fn(Port, &M) -> bool,
    ) -> Option<(Port, M)> {
        while *queue != DeferredQueue::EMPTY && *passed != Some(queue.newest) {
            let before = passed.unwrap_or(queue.newest);
            let at = self.slots[before as usize].next;
            let slot = &mut self.slots[at as usize];
            if let Some(entry) = slot.entry.take_if(|(port, message)| wanted(*port, message)) {
                self.slots[before as usize].next = slot.next;
                self.vacant.push(at);
                if at == queue.newest {
                    *queue = passed.map_or(DeferredQueue::EMPTY, |newest| DeferredQueue { newest });
                }
                return Some(entry);
            }
            *passed = Some(at);
        }
        None
    }
}
