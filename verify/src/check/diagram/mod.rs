//! The reachable states as a multi-valued decision diagram (MDD), with one level for each node.
//!
//! A vertex is a sorted list of edges. Each edge has a local state, and leads to a vertex of the
//! level below. A path from the root to the bottom is one state of the network. Equal vertices are
//! stored once, so nodes that take their steps independently add to the diagram's size where they
//! would multiply the number of states.

mod path;
mod queries;
mod saturate;

use super::index::{EventIdx, EventSetIdx, Idx, IndexVec, Level, LocalIdx, Vertex};
use super::local_states::{LocalStates, Stop};
use super::tables::{Lists, Memo};
use super::{Finding, Witness};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Edge {
    local: LocalIdx,
    child: Vertex,
}

/// The vertex with no edges, which is the set of no states.
const EMPTY: Vertex = Vertex(0);
/// The child of every edge at level 0.
const TERMINAL: Vertex = Vertex(1);

/// The vertices of one level, and the results of operations on them.
#[derive(Default)]
struct Layer {
    vertices: Lists<Vertex, Edge>,
    /// Once known, the events that a node at or below a vertex can start, and that reach above it.
    rising: IndexVec<Vertex, Option<EventSetIdx>>,
    fired: Memo<EventIdx, Vertex>,
    unions: Memo<Vertex, Vertex>,
}

pub(super) struct Diagram<'l, 't, 'a> {
    pub locals: &'l mut LocalStates<'t, 'a>,
    layers: IndexVec<Level, Layer>,
    /// The root of each level that is saturated so far.
    pub roots: Vec<Vertex>,
    /// Each event is listed with its top level, and they are sorted by that.
    event_sets: Lists<EventSetIdx, (Level, EventIdx)>,
    /// The edges of the vertices under construction, one vertex after another.
    stack: Vec<Edge>,
    worklist: saturate::Worklist,
}

impl Level {
    fn below(self) -> Self {
        Self(self.0 - 1)
    }
}

impl<'l, 't, 'a> Diagram<'l, 't, 'a> {
    pub fn new(locals: &'l mut LocalStates<'t, 'a>) -> Self {
        let (roots, event_sets, stack, worklist) = Default::default();
        let mut layers = IndexVec::default();
        layers.resize_with(locals.rules.nodes(), Layer::default);
        Self { locals, layers, roots, event_sets, stack, worklist }
    }

    /// Finds every reachable state and judges them all. After a [`Stop`] it can be called again.
    pub fn search(&mut self) -> Result<Finding, Stop> {
        (self.stack, self.worklist) = Default::default();
        for level in (self.roots.len()..self.layers.len()).map(Level::new) {
            self.stack.push(Edge { local: self.locals.initial(level), child: self.root() });
            let root = self.saturate(level, 0)?;
            self.roots.push(root);
        }
        Ok(match self.judge()? {
            Ok(endings) => Finding::Proper { endings, states: self.count()? },
            Err(state) => {
                Finding::Violation(Witness { steps: self.path_to(state)?, repeats_from: None })
            }
        })
    }

    fn root(&self) -> Vertex {
        self.roots.last().copied().unwrap_or(TERMINAL)
    }

    fn edges(&self, level: Level, vertex: Vertex) -> &[Edge] {
        self.layers[level].vertices.get(vertex)
    }

    /// Makes a vertex of the sorted edges on the stack from `mark` up, and takes them off.
    fn finish(&mut self, level: Level, mark: usize) -> Vertex {
        let bytes = &mut self.locals.budget.bytes.search;
        let vertex = self.layers[level].vertices.intern(&self.stack[mark..], bytes);
        // The caller keeps the result in a memo.
        *bytes += 32;
        self.stack.truncate(mark);
        vertex
    }

    /// The union of two children of edges at `level`.
    #[inline]
    fn union_below(&mut self, level: Level, a: Vertex, b: Vertex) -> Result<Vertex, Stop> {
        if a == b || a == EMPTY || b == EMPTY {
            Ok(a.max(b))
        } else {
            self.union(level.below(), a.min(b), a.max(b))
        }
    }

    /// Merges two sorted lists of edges, as a merge sort does.
    fn union(&mut self, level: Level, a: Vertex, b: Vertex) -> Result<Vertex, Stop> {
        let Layer { vertices, unions, .. } = &self.layers[level];
        if let Some(known) = unions.get(a, b) {
            return Ok(known);
        }
        let (mut left, mut right, mark) = (vertices.range(a), vertices.range(b), self.stack.len());
        self.locals.budget.spend(left.len() + right.len())?;
        while !left.is_empty() && !right.is_empty() {
            let edges = &self.layers[level].vertices.items;
            let (x, y) = (edges[left.start], edges[right.start]);
            left.start += usize::from(x.local <= y.local);
            right.start += usize::from(y.local <= x.local);
            let edge = if x.local == y.local {
                Edge { local: x.local, child: self.union_below(level, x.child, y.child)? }
            } else {
                std::cmp::min_by_key(x, y, |edge| edge.local)
            };
            self.stack.push(edge);
        }
        let rest = if left.is_empty() { right } else { left };
        self.stack.extend_from_slice(&self.layers[level].vertices.items[rest]);
        let union = self.finish(level, mark);
        self.layers[level].unions.insert(a, b, union);
        Ok(union)
    }
}
