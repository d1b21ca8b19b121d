//! Saturation. A vertex is *saturated* when no event that stays at or below its level leads out of
//! its set of states. Only saturated vertices are ever stored, so the root is the answer.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use election_core::Limit;

use super::{Diagram, Edge};
use crate::check::cells::Stop;
use crate::check::intern::EMPTY;

/// The vertices being saturated: at most one for each level, so they share no cell.
#[derive(Default)]
pub(super) struct Workbench {
    /// By cell.
    slots: Vec<Slot>,
    /// The cells whose child has grown since their events were fired. The lowest level comes first,
    /// and then the youngest cell, so that most cells are complete by the time their turn comes.
    queue: BinaryHeap<Reverse<(u64, u32)>>,
    events: Vec<(u32, u32)>,
}

#[derive(Clone, Copy, Default)]
struct Slot {
    child: u32,
    queued: bool,
}

impl Diagram<'_, '_, '_> {
    /// Saturates the edges on the stack from `mark` up, whose children are saturated already.
    pub(super) fn saturate(&mut self, level: u32, mark: usize) -> Result<u32, Stop> {
        let (seeds, waiting) = (self.stack.len(), self.workbench.queue.len());
        for place in mark..seeds {
            let Edge { cell, child } = self.stack[place];
            self.merge(level, cell, child)?;
        }
        while self.workbench.queue.len() > waiting {
            let Some(Reverse((_, cell))) = self.workbench.queue.pop() else { break };
            let slot = &mut self.workbench.slots[cell as usize];
            slot.queued = false;
            let child = slot.child;
            self.fire_all(level, cell, child)?;
        }
        self.stack.drain(mark..seeds);
        for edge in &mut self.stack[mark..] {
            edge.child = std::mem::take(&mut self.workbench.slots[edge.cell as usize].child);
        }
        self.stack[mark..].sort_unstable_by_key(|edge| edge.cell);
        Ok(self.finish(level, mark))
    }

    /// Adds states to the vertex on the workbench at `level`.
    #[inline]
    fn merge(&mut self, level: u32, cell: u32, child: u32) -> Result<(), Stop> {
        if self.workbench.slots.len() <= cell as usize {
            self.workbench.slots.resize(self.cells.len(), Slot::default());
        }
        let old = self.workbench.slots[cell as usize];
        let child = self.union_below(level, old.child, child)?;
        if child != old.child {
            self.workbench.slots[cell as usize] = Slot { child, queued: true };
            if old.child == EMPTY {
                self.stack.push(Edge { cell, child });
            }
            if !old.queued {
                let turn = u64::from(level) << 32 | u64::from(self.cells.ages[cell as usize]);
                self.workbench.queue.push(Reverse((turn, cell)));
            }
        }
        Ok(())
    }

    /// Fires, from one edge, each event whose top is `level`: the node's own, and those from below.
    fn fire_all(&mut self, level: u32, cell: u32, child: u32) -> Result<(), Stop> {
        self.cells.budget.spend(4)?;
        for place in self.cells.moves_of(cell)? {
            let step = self.cells.moves[place];
            if self.cells.reactions.events[step.event as usize].top == level {
                let child = self.fire_below(level, step.event, child)?;
                self.merge(level, step.next, child)?;
            }
        }
        let pending = self.pending_below(level, child);
        for place in self.event_sets.range(pending) {
            let (top, event) = self.event_sets.item(place);
            if top > level {
                break;
            }
            let child = self.fire_below(level, event, child)?;
            let cell = self.receive(level, event, cell)?;
            self.merge(level, cell, child)?;
        }
        Ok(())
    }

    /// What `event` makes of a `cell` that is not its actor's.
    #[inline]
    fn receive(&mut self, level: u32, event: u32, cell: u32) -> Result<u32, Limit> {
        let parcel = self.cells.reactions.events[event as usize].parcel(level);
        parcel.map_or(Ok(cell), |parcel| self.cells.deliver(parcel, cell))
    }

    /// The saturated set that `event` leads to from the `child` of an edge at `level`.
    #[inline]
    fn fire_below(&mut self, level: u32, event: u32, child: u32) -> Result<u32, Stop> {
        if self.cells.reactions.events[event as usize].bottom >= level {
            return Ok(child);
        }
        match self.levels[level as usize - 1].fired.get(event, child) {
            Some(known) => Ok(known),
            None => self.fire(level - 1, event, child),
        }
    }

    fn fire(&mut self, level: u32, event: u32, vertex: u32) -> Result<u32, Stop> {
        let (mark, about) = (self.stack.len(), &self.cells.reactions.events[event as usize]);
        let (actor, top) = (about.actor, about.top);
        for place in self.levels[level as usize].vertices.range(vertex) {
            let Edge { cell, child } = self.levels[level as usize].vertices.item(place);
            if level == actor {
                for place in self.cells.known_moves(cell) {
                    let step = self.cells.moves[place];
                    if step.event == event {
                        let child = self.fire_below(level, event, child)?;
                        self.stack.push(Edge { cell: step.next, child });
                    }
                }
            } else if level < actor || self.is_pending_below(level, child, (top, event)) {
                let edge = Edge {
                    child: self.fire_below(level, event, child)?,
                    cell: self.receive(level, event, cell)?,
                };
                self.stack.push(edge);
            }
        }
        let result = self.saturate(level, mark)?;
        self.levels[level as usize].fired.insert(event, vertex, result);
        Ok(result)
    }

    #[inline]
    fn is_pending_below(&mut self, level: u32, child: u32, event: (u32, u32)) -> bool {
        let pending = self.pending_below(level, child);
        self.event_sets.get(pending).binary_search(&event).is_ok()
    }

    /// The events that can start in the `child` of an edge at `level`, and reach that level.
    #[inline]
    fn pending_below(&mut self, level: u32, child: u32) -> u32 {
        let Some(level) = level.checked_sub(1) else { return EMPTY };
        match self.levels[level as usize].pending.get(child as usize) {
            Some(&Some(known)) => known,
            _ => self.find_pending(level, child),
        }
    }

    fn find_pending(&mut self, level: u32, vertex: u32) -> u32 {
        let (mark, mut previous) = (self.workbench.events.len(), EMPTY);
        for place in self.levels[level as usize].vertices.range(vertex) {
            let Edge { cell, child } = self.levels[level as usize].vertices.item(place);
            let below = self.pending_below(level, child);
            let below =
                if std::mem::replace(&mut previous, below) == below { EMPTY } else { below };
            let own = self.cells.moves[self.cells.known_moves(cell)].iter();
            let own =
                own.map(|step| (self.cells.reactions.events[step.event as usize].top, step.event));
            let all = own.chain(self.event_sets.get(below).iter().copied());
            self.workbench.events.extend(all.filter(|&(top, _)| top > level));
        }
        let mut events = self.workbench.events.split_off(mark);
        events.sort_unstable();
        events.dedup();
        let (set, here) = (self.event_sets.intern(&events), &mut self.levels[level as usize]);
        here.pending.resize(here.vertices.len(), None);
        here.pending[vertex as usize] = Some(set);
        set
    }
}
