//! desque: a bare event queue over one user-owned state, with integer time.

use crate::proto::{Msg, Protocol, Rng, check, neighbour};
use desque::serial::{OkEvent, Simulation};

struct Ring<P> {
    nodes: Vec<(P, [u64; 2])>,
    rng: Rng,
    messages: u64,
}

impl<P> desque::SimState<u64> for Ring<P> {}

#[derive(Debug)]
struct Packet {
    to: u32,
    port: u8,
    msg: Msg,
}

#[inline]
fn step<P: Protocol>(sim: &mut Simulation<Ring<P>, u64>, at: u32, input: Option<(u8, Msg)>) {
    let now = *sim.current_time();
    let n = sim.state().nodes.len() as u32;
    // The state lives inside the simulation, so work on a copy while scheduling.
    let mut state = sim.state().nodes[at as usize].0.clone();
    let mut send = |p: u8, msg| {
        let ring = sim.state_mut();
        ring.messages += 1;
        let last = &mut ring.nodes[at as usize].1[p as usize];
        let time = if P::UNIT { now + 1 } else { ring.rng.arrival(now, last) };
        sim.schedule(Packet { to: neighbour(at, p, n), port: p ^ 1, msg }, time).unwrap();
    };
    match input {
        Some((port, msg)) => state.receive(port, msg, &mut send),
        None => state.wake(&mut send),
    }
    sim.state_mut().nodes[at as usize].0 = state;
}

impl<P: Protocol> OkEvent<Ring<P>, u64> for Packet {
    fn execute(&mut self, sim: &mut Simulation<Ring<P>, u64>) {
        step(sim, self.to, Some((self.port, self.msg)));
    }
}

pub fn run<P: Protocol>(ids: &[u32], rng: Rng) -> u64 {
    let nodes = ids.iter().map(|&id| (P::new(id), [0; 2])).collect();
    let mut sim = Simulation::new(Ring { nodes, rng, messages: 0 }, 0);
    (0..ids.len() as u32).for_each(|i| step(&mut sim, i, None));
    sim.run().unwrap();
    check(sim.state().nodes.iter().map(|node| node.0.outcome()));
    sim.state().messages
}
