//! Storage for the messages that nodes do not want yet.

use alloc::vec::Vec;

use crate::Port;

/// The held messages of any number of [`Node`](crate::driver::Node)s, in one allocation.
#[derive(Clone, Debug)]
pub struct Shelf<M> {
    slots: Vec<Slot<M>>,
    vacant: Vec<u32>,
}

#[derive(Clone, Debug)]
struct Slot<M> {
    letter: Option<(Port, M)>,
    next: u32,
}

/// One node's messages, oldest first: a circular list, known by its newest slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Pile {
    newest: u32,
}

impl Pile {
    pub(crate) const EMPTY: Self = Self { newest: u32::MAX };
}

impl<M> Default for Shelf<M> {
    fn default() -> Self {
        Self { slots: Vec::new(), vacant: Vec::new() }
    }
}

impl<M> Shelf<M> {
    /// Forgets every message and keeps the memory. The nodes that used the shelf must go too.
    pub fn clear(&mut self) {
        self.slots.clear();
        self.vacant.clear();
    }

    /// The most messages that were held at once.
    pub fn peak(&self) -> usize {
        self.slots.len()
    }

    /// Adds a slot to the end of `pile`, for the caller to fill.
    pub(crate) fn append(&mut self, pile: &mut Pile) -> &mut Option<(Port, M)> {
        let at = self.vacant.pop().unwrap_or_else(|| {
            self.slots.push(Slot { letter: None, next: 0 });
            self.slots.len() as u32 - 1
        });
        let oldest = match *pile {
            Pile::EMPTY => at,
            Pile { newest } => core::mem::replace(&mut self.slots[newest as usize].next, at),
        };
        pile.newest = at;
        let slot = &mut self.slots[at as usize];
        slot.next = oldest;
        &mut slot.letter
    }

    /// Removes the oldest `wanted` message after the slot `passed`, and moves `passed` up to it.
    pub(crate) fn take(
        &mut self,
        pile: &mut Pile,
        passed: &mut Option<u32>,
        wanted: impl Fn(Port, &M) -> bool,
    ) -> Option<(Port, M)> {
        while *pile != Pile::EMPTY && *passed != Some(pile.newest) {
            let before = passed.unwrap_or(pile.newest);
            let at = self.slots[before as usize].next;
            let slot = &mut self.slots[at as usize];
            if let Some(letter) = slot.letter.take_if(|(port, message)| wanted(*port, message)) {
                self.slots[before as usize].next = slot.next;
                self.vacant.push(at);
                if at == pile.newest {
                    *pile = passed.map_or(Pile::EMPTY, |newest| Pile { newest });
                }
                return Some(letter);
            }
            *passed = Some(at);
        }
        None
    }
}
