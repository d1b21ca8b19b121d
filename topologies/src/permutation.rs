//! A random order of one node's ports that is computed, never stored.

use election_core::Port;

use crate::seed::mix;

/// Degrees up to this are shuffled exactly. Higher ones get this many steps.
const MAX_STEPS: u32 = 16;

/// A series of steps, each its own inverse, so that the reversed series undoes it.
pub(crate) struct Permutation {
    key: u64,
    degree: u32,
}

impl Permutation {
    #[inline]
    pub fn new(key: u64, node: usize, degree: usize) -> Self {
        Self { key: key.wrapping_add(node as u64 * u64::from(MAX_STEPS)), degree: degree as u32 }
    }

    #[inline]
    pub fn apply(&self, port: Port) -> Port {
        Port(self.steps().fold(port.0, |port, step| self.step(step, port)))
    }

    #[inline]
    pub fn undo(&self, port: Port) -> Port {
        Port(self.steps().rfold(port.0, |port, step| self.step(step, port)))
    }

    #[inline]
    fn steps(&self) -> std::ops::Range<u32> {
        1..self.degree.min(MAX_STEPS)
    }

    #[inline]
    fn step(&self, step: u32, port: u32) -> u32 {
        let random = mix(mix(self.key.wrapping_add(step.into())));
        let below = |bound: u32| ((u128::from(random) * u128::from(bound)) >> 64) as u32;
        if self.degree <= MAX_STEPS {
            // One swap of a Fisher-Yates shuffle.
            let other = below(step + 1);
            return if port == step || port == other { port ^ step ^ other } else { port };
        }
        // One round of swap-or-not (Hoang, Morris and Rogaway): a random reflection pairs the ports
        // up, and each pair tosses a coin. In the first all swap, so any one port is exactly uniform.
        let pivot = below(self.degree);
        let partner = if port <= pivot { pivot - port } else { self.degree - (port - pivot) };
        let swap = step == 1 || mix(random ^ u64::from(port.max(partner))) >> 63 == 1;
        std::hint::select_unpredictable(swap, partner, port)
    }
}
