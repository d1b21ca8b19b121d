//! Winners and election messages, calculated from the ids without passing a message.

use std::collections::HashMap;

/// The leader's id, and the election messages.
pub type Result = (u64, u64);

/// A value, and the node that holds it.
#[derive(Clone, Copy)]
struct Held {
    value: u64,
    node: usize,
}

impl Held {
    fn moved_to(self, node: usize) -> Self {
        Self { node, ..self }
    }
}

/// Applies `rule` to the stage's number and each candidate between its two neighbours, until one
/// candidate is left. Gives its id and the number of stages, its lap of honour included.
fn eliminate(ids: &[u64], mut rule: impl FnMut(u64, [Held; 3]) -> Option<Held>) -> (u64, u64) {
    let mut ring: Vec<_> = ids.iter().zip(0..).map(|(&value, node)| Held { value, node }).collect();
    let mut stage = 1;
    while ring.len() > 1 {
        let around = |at| [at + ring.len() - 1, at, at + 1].map(|at: usize| ring[at % ring.len()]);
        ring = (0..ring.len()).filter_map(|at| rule(stage, around(at))).collect();
        stage += 1;
    }
    (ids[ring[0].node], stage)
}

fn size(ids: &[u64]) -> u64 {
    ids.len() as u64
}

fn hops(ids: &[u64], from: Held, to: Held) -> usize {
    (to.node + ids.len() - from.node) % ids.len()
}

fn smallest(ids: &[u64]) -> u64 {
    *ids.iter().min().unwrap()
}

/// The hops from `node` to a smaller id, each `stride` nodes to the right, or else a whole lap.
fn to_smaller(ids: &[u64], node: usize, stride: usize) -> u64 {
    let n = ids.len();
    (1..n).find(|hops| ids[(node + hops * stride) % n] < ids[node]).unwrap_or(n) as u64
}

fn is_local_minimum([left, held, right]: [Held; 3]) -> bool {
    held.value < left.value.min(right.value)
}

pub fn all_the_way(ids: &[u64]) -> Result {
    (smallest(ids), size(ids).pow(2))
}

/// On an oriented FIFO ring.
pub fn as_far(ids: &[u64]) -> Result {
    (smallest(ids), (0..ids.len()).map(|node| to_smaller(ids, node, 1)).sum())
}

/// The most that any schedule can cost: each id probes until a smaller one is in range.
pub fn control_ceiling(ids: &[u64], base: u64) -> u64 {
    let cost = |node| {
        let clear = [1, ids.len() - 1].map(|stride| to_smaller(ids, node, stride));
        let (mut messages, mut distance) = (0, 1);
        loop {
            let costs = clear.map(|hops| if hops <= distance { hops } else { 2 * distance });
            messages += costs[0] + costs[1];
            if clear[0].min(clear[1]) <= distance {
                return messages;
            }
            distance *= base;
        }
    };
    (0..ids.len()).map(cost).sum()
}

pub fn stages(ids: &[u64]) -> Result {
    let (leader, stages) = eliminate(ids, |_, three| is_local_minimum(three).then_some(three[1]));
    (leader, 2 * size(ids) * stages)
}

pub fn alternate(ids: &[u64]) -> Result {
    let (leader, steps) = eliminate(ids, |step, [left, held, right]| {
        (held.value < if step % 2 == 1 { left } else { right }.value).then_some(held)
    });
    (leader, size(ids) * steps)
}

/// Alternate as section 3.7.3 would have it, with the larger id surviving each even step.
pub fn min_max_alternate(ids: &[u64]) -> Result {
    let (leader, steps) = eliminate(ids, |step, [left, held, right]| match step % 2 {
        1 => (held.value < left.value).then_some(held),
        _ => (held.value > right.value).then_some(held),
    });
    (leader, size(ids) * steps)
}

pub fn uni_stages(ids: &[u64]) -> Result {
    let (leader, stages) = eliminate(ids, |_, three @ [_, held, right]| {
        is_local_minimum(three).then_some(held.moved_to(right.node))
    });
    (leader, size(ids) * (2 * stages - 1))
}

pub fn uni_alternate(ids: &[u64]) -> Result {
    let (leader, steps) = eliminate(ids, |step, [left, held, right]| match step % 2 {
        1 => (held.value < left.value).then_some(held),
        _ => (held.value < right.value).then_some(held.moved_to(right.node)),
    });
    (leader, size(ids) * steps)
}

pub fn min_max(ids: &[u64]) -> Result {
    let (leader, stages) = eliminate(ids, |stage, [_, held, right]| {
        ((held.value < right.value) == (stage % 2 == 1)).then_some(held.moved_to(right.node))
    });
    (leader, size(ids) * stages)
}

/// On FIFO links.
pub fn min_max_plus(ids: &[u64]) -> Result {
    let fibonacci = |i| (0..i).fold((0, 1), |(a, b), _| (b, a + b)).0;
    let (mut messages, mut originated) = (size(ids), HashMap::new());
    let (leader, _) = eliminate(ids, |stage, [_, held, right]| {
        originated.insert((stage, held.node), held.value);
        let (gap, after) = (hops(ids, held, right), |hops| (held.node + hops) % ids.len());
        let promotes = |&hops: &usize| match stage % 2 {
            1 => originated.get(&(stage - 1, after(hops))).is_some_and(|&sent| sent > held.value),
            _ => hops == fibonacci(stage + 2),
        };
        let travelled = (1..gap).find(promotes).unwrap_or(gap);
        messages += travelled as u64;
        let survives = travelled < gap || (held.value < right.value) == (stage % 2 == 1);
        survives.then_some(held.moved_to(after(travelled)))
    });
    (leader, messages)
}
