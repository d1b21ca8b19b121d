//! Telling a ladder's rungs from its rails.

use alloc::{vec, vec::Vec};

use election_core::{Context, Id, Port};

use super::Signal;
use crate::grid::meet;

/// What a node of a ladder has heard, by port.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Survey<I> {
    /// The neighbour's id, and whether it is a border.
    hellos: Vec<Option<(I, bool)>>,
    /// The neighbour's other neighbours. A corner has no use for them, and is sent none.
    lists: Vec<Option<Vec<I>>>,
}

impl<I: Id> Survey<I> {
    pub(super) fn new(degree: usize) -> Self {
        Self { hellos: vec![None; degree], lists: vec![None; if degree == 3 { 3 } else { 0 }] }
    }

    pub(super) fn receive(
        &mut self,
        port: Port,
        signal: Signal<I>,
        cx: &mut impl Context<Signal<I>>,
    ) {
        match signal {
            Signal::Hello { id, border } => {
                self.hellos[port.index()] = Some((id, border));
                if !self.hellos.contains(&None) {
                    self.send_lists(cx);
                }
            }
            Signal::Neighbours(ids) => self.lists[port.index()] = Some(ids),
            Signal::Wake | Signal::Elect(..) | Signal::Notify(_) => {
                unreachable!("{signal:?} is no part of the survey")
            }
        }
    }

    fn send_lists(&self, cx: &mut impl Context<Signal<I>>) {
        let neighbours = self.hellos.iter().flatten();
        for (port, (receiver, border)) in Port::all(self.hellos.len()).zip(neighbours.clone()) {
            if *border {
                let others = neighbours.clone().map(|(id, _)| id).filter(|&id| id != receiver);
                cx.send(port, Signal::Neighbours(others.cloned().collect()));
            }
        }
    }

    pub(super) fn is_complete(&self) -> bool {
        !self.hellos.contains(&None) && !self.lists.contains(&None)
    }

    /// A border's rung closes a square with each of its other two links, which close none together.
    pub(super) fn rung(&self) -> Option<Port> {
        let lists = self.lists.iter().flatten();
        let rung = lists.clone().position(|list| lists.clone().all(|other| meet(list, other)))?;
        Some(Port(rung as u32))
    }
}
