//! Arrangements of the ids 1 to n that cost a protocol most.
//!
//! Those for protocols with stages are built backwards: start from the winner, and for each stage
//! put in the fewest losers that let everyone so far survive it.

use alloc::{vec, vec::Vec};

use crate::count::fibonacci_stages;

pub(crate) fn ascending(n: usize) -> Vec<u64> {
    (1..=n as u64).collect()
}

/// For Stages and its kin: one in two survives each stage.
pub(crate) fn halving(n: usize) -> Vec<u64> {
    spread(n, 2)
}

/// For Stages with Feedback: one in three survives each stage.
pub(crate) fn thirding(n: usize) -> Vec<u64> {
    spread(n, 3)
}

/// The ring for `n / factor`, with fresh, larger ids between its own.
fn spread(n: usize, factor: usize) -> Vec<u64> {
    if n < factor {
        return ascending(n);
    }
    let survivors = spread(n / factor, factor);
    let mut fresh = survivors.len() as u64 + 1..=n as u64;
    let mut ring = Vec::with_capacity(n);
    for id in survivors {
        ring.push(id);
        ring.extend(fresh.by_ref().take(factor - 1));
    }
    ring.extend(fresh);
    ring
}

/// For Alternate and UniAlternate: wherever an id would lose a step, a new largest id goes between
/// it and the id that it would lose to.
pub(crate) fn alternating(n: usize) -> Vec<u64> {
    let mut ring = undo_stages(n, |ring, is_odd| {
        let mut fresh = ring.len() as i64..;
        let mut grown = Vec::new();
        for [left, id, right] in neighbourhoods(ring) {
            grown.extend(fresh.by_ref().take(usize::from(is_odd && id >= left)));
            grown.push(id);
            grown.extend(fresh.by_ref().take(usize::from(!is_odd && id >= right)));
        }
        grown
    });
    let after = largest(&ring) + 1;
    ring.splice(after..after, ring.len() as u64 + 1..=n as u64);
    ring
}

/// For MinMax and BiMinMax: each id that would lose a stage is followed by a new one that it beats.
pub(crate) fn min_max(n: usize) -> Vec<u64> {
    let mut ring = undo_stages(n, |ring, is_odd| {
        // With this sign, the lower of two ids survives.
        let sign = if is_odd { 1 } else { -1 };
        let mut worst = ring.iter().fold(i64::MIN, |worst, id| worst.max(sign * id));
        let mut grown = Vec::new();
        for [_, id, right] in neighbourhoods(ring) {
            grown.push(id);
            if sign * id >= sign * right {
                worst += 1;
                grown.push(sign * worst);
            }
        }
        grown
    });
    let before = largest(&ring);
    ring.splice(before..before, (ring.len() as u64 + 1..=n as u64).rev());
    ring
}

/// Undoes all the stages that `n` nodes can need, and numbers the ids from 1. `undo` is told whether
/// the stage is odd. The ring's size is the last Fibonacci number up to `n`.
fn undo_stages(n: usize, undo: fn(&[i64], bool) -> Vec<i64>) -> Vec<u64> {
    let stages = (1..fibonacci_stages(n as u64)).rev();
    let ring = stages.fold(vec![0], |ring, stage| undo(&ring, stage % 2 == 1));
    let least = ring.iter().copied().fold(0, i64::min);
    ring.into_iter().map(|id| id.abs_diff(least) + 1).collect()
}

/// Each id between its left and right neighbours.
fn neighbourhoods(ring: &[i64]) -> impl Iterator<Item = [i64; 3]> {
    let n = ring.len();
    (0..n).map(move |at| [at + n - 1, at, at + 1].map(|at| ring[at % n]))
}

/// Where the largest id is.
fn largest(ring: &[u64]) -> usize {
    (0..ring.len()).max_by_key(|&at| ring[at]).unwrap_or(0)
}
