//! simcore two ways: one component per node (how it is meant to be used), and
//! one component for the whole ring (only its event queue is used). Unit delays
//! take its `emit_ordered` path, which skips the heap.

use crate::proto::{Msg, Protocol, Rng, check, neighbour};
use serde::Serialize;
use simcore::{Event, EventHandler, Simulation, SimulationContext, cast};
use std::{cell::RefCell, rc::Rc};

#[derive(Clone, Serialize)]
struct Packet {
    to: u32,
    port: u8,
    msg: Msg,
}

#[inline]
fn emit<P: Protocol>(
    ctx: &SimulationContext,
    dst: u32,
    packet: Packet,
    rng: &mut Rng,
    last: &mut u64,
) {
    if P::UNIT {
        ctx.emit_ordered(packet, dst, 1.0);
    } else {
        let now = ctx.time() as u64;
        ctx.emit(packet, dst, (rng.arrival(now, last) - now) as f64);
    }
}

struct Node<P> {
    state: P,
    last: [u64; 2],
    next: [u32; 2],
    rng: Rng,
    ctx: SimulationContext,
}

impl<P: Protocol> Node<P> {
    #[inline]
    fn step(&mut self, input: Option<(u8, Msg)>) {
        let mut send = |p: u8, msg| {
            let to = self.next[p as usize];
            emit::<P>(
                &self.ctx,
                to,
                Packet { to, port: p ^ 1, msg },
                &mut self.rng,
                &mut self.last[p as usize],
            );
        };
        match input {
            Some((port, msg)) => self.state.receive(port, msg, &mut send),
            None => self.state.wake(&mut send),
        }
    }
}

impl<P: Protocol> EventHandler for Node<P> {
    fn on(&mut self, event: Event) {
        cast!(match event.data {
            Packet { port, msg, .. } => {
                self.step(Some((port, msg)));
            }
        })
    }
}

pub fn per_node<P: Protocol>(ids: &[u32], mut rng: Rng) -> u64 {
    let n = ids.len() as u32;
    let mut sim = Simulation::new(0);
    let nodes: Vec<_> = (0..n)
        .map(|i| {
            let name = i.to_string();
            let node = Rc::new(RefCell::new(Node {
                state: P::new(ids[i as usize]),
                last: [0; 2],
                next: [neighbour(i, 0, n), neighbour(i, 1, n)],
                rng: Rng(rng.below(u32::MAX).into()),
                ctx: sim.create_context(&name),
            }));
            assert_eq!(sim.add_handler(&name, node.clone()), i);
            node
        })
        .collect();
    nodes.iter().for_each(|node| node.borrow_mut().step(None));
    sim.step_until_no_events();
    check(nodes.iter().map(|node| node.borrow().state.outcome()));
    sim.event_count()
}

struct Ring<P> {
    nodes: Vec<(P, [u64; 2])>,
    rng: Rng,
    ctx: SimulationContext,
}

impl<P: Protocol> Ring<P> {
    #[inline]
    fn step(&mut self, at: u32, input: Option<(u8, Msg)>) {
        let n = self.nodes.len() as u32;
        let (state, last) = &mut self.nodes[at as usize];
        let mut send = |p: u8, msg| {
            let packet = Packet { to: neighbour(at, p, n), port: p ^ 1, msg };
            emit::<P>(&self.ctx, self.ctx.id(), packet, &mut self.rng, &mut last[p as usize]);
        };
        match input {
            Some((port, msg)) => state.receive(port, msg, &mut send),
            None => state.wake(&mut send),
        }
    }
}

impl<P: Protocol> EventHandler for Ring<P> {
    fn on(&mut self, event: Event) {
        cast!(match event.data {
            Packet { to, port, msg } => {
                self.step(to, Some((port, msg)));
            }
        })
    }
}

pub fn flat<P: Protocol>(ids: &[u32], rng: Rng) -> u64 {
    let mut sim = Simulation::new(0);
    let nodes = ids.iter().map(|&id| (P::new(id), [0; 2])).collect();
    let ring = Rc::new(RefCell::new(Ring { nodes, rng, ctx: sim.create_context("ring") }));
    sim.add_handler("ring", ring.clone());
    (0..ids.len() as u32).for_each(|i| ring.borrow_mut().step(i, None));
    sim.step_until_no_events();
    check(ring.borrow().nodes.iter().map(|node| node.0.outcome()));
    sim.event_count()
}
