//! The set of reachable states as a decision diagram, with one level for each node.
//!
//! A vertex is a sorted list of edges, each a cell and a vertex of the level below. A path from the
//! root to the bottom is one state. Equal vertices are stored once, so nodes that take their steps
//! independently add to the diagram's size where they would multiply the number of states.

mod path;
mod saturate;
mod survey;

use super::cells::{Cells, Stop};
use super::intern::{EMPTY, Lists};
use super::memo::Memo;
use super::{Finding, Witness};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Edge {
    cell: u32,
    child: u32,
}

/// The child of every edge at level 0. The vertex [`EMPTY`] is the set of no states.
const GROUND: u32 = 1;

#[derive(Default)]
struct Level {
    vertices: Lists<Edge>,
    /// By vertex, once known: the events that it can start and that reach above it.
    pending: Vec<Option<u32>>,
    /// By event and vertex.
    fired: Memo,
    /// By the older vertex and the newer.
    unions: Memo,
}

pub(super) struct Diagram<'c, 'r, 'a> {
    pub cells: &'c mut Cells<'r, 'a>,
    levels: Vec<Level>,
    /// The root of each level that is saturated so far.
    roots: Vec<u32>,
    /// Sets of events, each with its top level, in that order.
    event_sets: Lists<(u32, u32)>,
    /// The edges of the vertices under construction, one after another.
    stack: Vec<Edge>,
    workbench: saturate::Workbench,
}

impl<'c, 'r, 'a> Diagram<'c, 'r, 'a> {
    pub fn new(cells: &'c mut Cells<'r, 'a>) -> Self {
        let levels = (0..cells.levels()).map(|_| Level::default()).collect();
        let (roots, event_sets, stack, workbench) = Default::default();
        Self { cells, levels, roots, event_sets, stack, workbench }
    }

    /// Finds every reachable state and judges them all. After a [`Stop`] it can be called again.
    pub fn search(&mut self) -> Result<Finding, Stop> {
        self.stack.clear();
        self.workbench = saturate::Workbench::default();
        for level in self.roots.len() as u32..self.cells.levels() {
            self.stack.push(Edge {
                cell: self.cells.first(level),
                child: *self.roots.last().unwrap_or(&GROUND),
            });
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

    /// How many nodes the search has taken in so far.
    pub fn progress(&self) -> usize {
        self.roots.len()
    }

    fn root(&self) -> u32 {
        self.roots[self.roots.len() - 1]
    }

    fn edges(&self, level: u32, vertex: u32) -> &[Edge] {
        self.levels[level as usize].vertices.get(vertex)
    }

    /// Makes a vertex of the sorted edges on the stack from `mark` up, and takes them off.
    fn finish(&mut self, level: u32, mark: usize) -> u32 {
        let vertex = self.levels[level as usize].vertices.intern(&self.stack[mark..]);
        self.stack.truncate(mark);
        vertex
    }

    /// The union of two children of edges at `level`.
    #[inline]
    fn union_below(&mut self, level: u32, a: u32, b: u32) -> Result<u32, Stop> {
        if a == b || a == EMPTY || b == EMPTY {
            Ok(a.max(b))
        } else {
            self.union(level - 1, a.min(b), a.max(b))
        }
    }

    fn union(&mut self, level: u32, a: u32, b: u32) -> Result<u32, Stop> {
        let here = &self.levels[level as usize];
        if let Some(known) = here.unions.get(a, b) {
            return Ok(known);
        }
        let (mut left, mut right, mark) =
            (here.vertices.range(a), here.vertices.range(b), self.stack.len());
        self.cells.budget.spend(left.len() + right.len())?;
        while !left.is_empty() && !right.is_empty() {
            let vertices = &self.levels[level as usize].vertices;
            let (x, y) = (vertices.item(left.start), vertices.item(right.start));
            left.start += usize::from(x.cell <= y.cell);
            right.start += usize::from(y.cell <= x.cell);
            let edge = if x.cell == y.cell {
                Edge { cell: x.cell, child: self.union_below(level, x.child, y.child)? }
            } else {
                std::cmp::min_by_key(x, y, |edge| edge.cell)
            };
            self.stack.push(edge);
        }
        let vertices = &self.levels[level as usize].vertices;
        self.stack.extend(left.chain(right).map(|place| vertices.item(place)));
        let union = self.finish(level, mark);
        self.levels[level as usize].unions.insert(a, b, union);
        Ok(union)
    }
}
