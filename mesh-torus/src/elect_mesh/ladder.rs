//! Telling a ladder's rungs from its rails.

use alloc::{boxed::Box, vec};

use election_core::prelude::*;

use super::Signal;
use crate::grid::meet;

/// What a node of a ladder has heard, by port.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct RungSearch<I>(Box<[Heard<I>]>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Heard<I> {
    /// The neighbour's id, and whether it is a border.
    hello: Option<(I, bool)>,
    /// The neighbour's other neighbours. If it has only one, that one is listed twice. Corners do not
    /// need these lists, and get none.
    others: Option<[I; 2]>,
}

impl<I: Id> RungSearch<I> {
    pub(super) fn new(degree: usize) -> Self {
        Self(vec![Heard { hello: None, others: None }; degree].into())
    }

    pub(super) fn receive(
        &mut self,
        port: Port,
        signal: Signal<I>,
        cx: &mut impl Context<Signal<I>>,
    ) {
        match signal {
            Signal::Hello { id, border } => {
                self.0[port.index()].hello = Some((id, border));
                if self.0.iter().all(|heard| heard.hello.is_some()) {
                    self.send_lists(cx);
                }
            }
            Signal::Neighbours(first, second) => {
                self.0[port.index()].others =
                    Some([second.unwrap_or_else(|| first.clone()), first]);
            }
            Signal::Wake | Signal::Elect(..) | Signal::Notify(_) => {
                unreachable!("{signal:?} is no part of the survey")
            }
        }
    }

    fn send_lists(&self, cx: &mut impl Context<Signal<I>>) {
        let neighbours = self.0.iter().flat_map(|heard| &heard.hello);
        for (port, (receiver, border)) in Port::all(self.0.len()).zip(neighbours.clone()) {
            let mut others = neighbours.clone().map(|(id, _)| id).filter(|&id| id != receiver);
            if *border && let Some(first) = others.next() {
                cx.send(port, Signal::Neighbours(first.clone(), others.next().cloned()));
            }
        }
    }

    pub(super) fn is_complete(&self) -> bool {
        let is_border = self.0.len() == 3;
        self.0.iter().all(|heard| heard.hello.is_some() && (heard.others.is_some() || !is_border))
    }

    /// The rung is the one link of a border that lies in a square with each of its other two links.
    pub(super) fn rung(&self) -> Option<Port> {
        let lists = self.0.iter().flat_map(|heard| &heard.others);
        let rung = lists.clone().position(|list| lists.clone().all(|other| meet(list, other)))?;
        Some(Port(rung as u32))
    }
}
