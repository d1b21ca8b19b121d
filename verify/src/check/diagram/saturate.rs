//! Saturation. A vertex is *saturated* when its set of states is closed under every event that
//! touches no level above its own. Only saturated vertices are ever stored, so the root of the top
//! level holds all the reachable states. To *fire* an event is to apply it to a whole set at once.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use election_core::Limit;
use smallvec::SmallVec;

use super::{Diagram, EMPTY, Edge};
use crate::check::index::{EventIdx, EventSetIdx, IndexVec, Level, LocalIdx, Vertex};
use crate::check::local_states::Stop;

/// The edges of the vertices that are being saturated. There is at most one such vertex at each
/// level, so no two have a local state in common.
#[derive(Default)]
pub(super) struct Worklist {
    slots: IndexVec<LocalIdx, Slot>,
    /// The edges whose child has grown since their events were fired. The lowest level comes first,
    /// and then the local state of least depth, so that most children are complete by their turn.
    /// Level, depth and local state are packed into one number, which is quicker to compare.
    queue: BinaryHeap<Reverse<u128>>,
    /// The sets of events under construction, one after another.
    events: Vec<(Level, EventIdx)>,
}

#[derive(Clone, Copy, Default)]
struct Slot {
    child: Vertex,
    queued: bool,
}

impl Diagram<'_, '_, '_> {
    /// Makes a saturated vertex of the edges on the stack from `mark` up, and takes them off. Their
    /// children are saturated already.
    pub(super) fn saturate(&mut self, level: Level, mark: usize) -> Result<Vertex, Stop> {
        let (end, queued_above) = (self.stack.len(), self.worklist.queue.len());
        for place in mark..end {
            self.add_edge(level, self.stack[place])?;
        }
        while self.worklist.queue.len() > queued_above {
            let Some(Reverse(turn)) = self.worklist.queue.pop() else { break };
            let local = LocalIdx(turn as u32);
            self.worklist.slots[local].queued = false;
            self.fire_all(level, Edge { local, child: self.worklist.slots[local].child })?;
        }
        self.stack.drain(mark..end);
        for edge in &mut self.stack[mark..] {
            edge.child = std::mem::take(&mut self.worklist.slots[edge.local].child);
        }
        self.stack[mark..].sort_unstable_by_key(|edge| edge.local);
        Ok(self.finish(level, mark))
    }

    /// Adds the states of an edge to the vertex that is being saturated at `level`.
    #[inline]
    fn add_edge(&mut self, level: Level, Edge { local, child }: Edge) -> Result<(), Stop> {
        let old = *self.worklist.slots.entry(local);
        let child = self.union_below(level, old.child, child)?;
        if child != old.child {
            self.worklist.slots[local] = Slot { child, queued: true };
            if old.child == EMPTY {
                self.stack.push(Edge { local, child });
            }
            if !old.queued {
                let depth = self.locals.depths[local];
                let [level, depth, local] = [level.0, depth, local.0].map(u128::from);
                self.worklist.queue.push(Reverse(level << 64 | depth << 32 | local));
            }
        }
        Ok(())
    }

    /// Fires, from one edge, each event whose top is `level`: first those of that level's node,
    /// and then those in which a node below sends to it.
    fn fire_all(&mut self, level: Level, Edge { local, child }: Edge) -> Result<(), Stop> {
        self.locals.budget.spend(4)?;
        for place in self.locals.moves_of(local)? {
            let step = self.locals.moves[place];
            if self.locals.table.events[step.event].top == level {
                let child = self.fire_below(level, step.event, child)?;
                self.add_edge(level, Edge { local: step.next, child })?;
            }
        }
        let rising = self.rising_from(level, child);
        for place in self.event_sets.range(rising) {
            let (top, event) = self.event_sets.items[place];
            if top > level {
                break;
            }
            let child = self.fire_below(level, event, child)?;
            let local = self.receive(level, event, local)?;
            self.add_edge(level, Edge { local, child })?;
        }
        Ok(())
    }

    /// What `event` makes of the local state of a node that is not its actor.
    #[inline]
    fn receive(&mut self, at: Level, event: EventIdx, local: LocalIdx) -> Result<LocalIdx, Limit> {
        let batch = self.locals.table.events[event].batch_for(at);
        batch.map_or(Ok(local), |batch| self.locals.receive(batch, local))
    }

    /// Fires `event` from the `child` of an edge `at` some level.
    #[inline]
    fn fire_below(&mut self, at: Level, event: EventIdx, child: Vertex) -> Result<Vertex, Stop> {
        if self.locals.table.events[event].bottom >= at {
            return Ok(child);
        }
        let known = self.layers[at.below()].fired.get(event, child);
        known.map_or_else(|| self.fire(at.below(), event, child), Ok)
    }

    /// The saturated set of states that `event` leads to from `vertex`.
    fn fire(&mut self, level: Level, event: EventIdx, vertex: Vertex) -> Result<Vertex, Stop> {
        let (mark, about) = (self.stack.len(), &self.locals.table.events[event]);
        let (actor, top) = (about.actor, about.top);
        for place in self.layers[level].vertices.range(vertex) {
            let Edge { local, child } = self.layers[level].vertices.items[place];
            if level == actor {
                for place in self.locals.known_moves(local) {
                    let step = self.locals.moves[place];
                    if step.event == event {
                        let child = self.fire_below(level, event, child)?;
                        self.stack.push(Edge { local: step.next, child });
                    }
                }
                continue;
            } else if level > actor {
                // The event must be enabled below, or this would make an unreachable local state.
                let rising = self.rising_from(level, child);
                if self.event_sets.get(rising).binary_search(&(top, event)).is_err() {
                    continue;
                }
            }
            let child = self.fire_below(level, event, child)?;
            let local = self.receive(level, event, local)?;
            self.stack.push(Edge { local, child });
        }
        let result = self.saturate(level, mark)?;
        self.layers[level].fired.insert(event, vertex, result);
        Ok(result)
    }

    /// The events that can start in the `child` of an edge at `level`, and reach that level or higher.
    #[inline]
    fn rising_from(&mut self, level: Level, child: Vertex) -> EventSetIdx {
        if level == Level(0) {
            return EventSetIdx::default();
        }
        match self.layers[level.below()].rising.get(child) {
            Some(&Some(known)) => known,
            _ => self.find_rising(level.below(), child),
        }
    }

    fn find_rising(&mut self, level: Level, vertex: Vertex) -> EventSetIdx {
        let (mark, mut previous) = (self.worklist.events.len(), EventSetIdx::default());
        for place in self.layers[level].vertices.range(vertex) {
            let Edge { local, child } = self.layers[level].vertices.items[place];
            let below = self.rising_from(level, child);
            // Edges next to each other often have the same set, which need be added only once.
            let is_repeat = std::mem::replace(&mut previous, below) == below;
            let below = if is_repeat { &[] } else { self.event_sets.get(below) };
            let own = self.locals.moves[self.locals.known_moves(local)].iter();
            let own = own.map(|step| (self.locals.table.events[step.event].top, step.event));
            let all = own.chain(below.iter().copied());
            self.worklist.events.extend(all.filter(|&(top, _)| top > level));
        }
        let mut events = SmallVec::<[_; 16]>::from_slice(&self.worklist.events[mark..]);
        self.worklist.events.truncate(mark);
        events.sort_unstable();
        events.dedup();
        let set = self.event_sets.intern(&events, &mut self.locals.budget.bytes.search);
        *self.layers[level].rising.entry(vertex).insert(set)
    }
}
