//! Rings to test on, and short ways to run them.

use election_ring_protocols::Protocol;
use election_ring_protocols::election_core::{End, Erasable, Network, Port, Settings, Shape};
use election_ring_protocols::simulator::{Report, Schedule};
use election_verify::harness::{network, run, shuffled};

/// Seeds, each with a shuffle of 1 to n, for n from 1 to 40.
pub fn random_rings() -> impl Iterator<Item = (u64, Vec<u64>)> {
    (0..200).map(|seed| (seed, shuffled(1 + seed as usize % 40, seed)))
}

/// One run on a `ring` or a `directed-ring`. It must succeed.
pub fn run_ring<P: Erasable + Protocol>(
    shape: &str,
    ids: &[P::Id],
    settings: Settings,
    schedule: &Schedule,
) -> Report<P::Id> {
    run::<P>(&network(format!("{shape}:{}", ids.len())), ids, settings, schedule)
}

/// One run on an oriented FIFO ring, with everyone starting.
pub fn run_plainly<P: Erasable + Protocol>(ids: &[P::Id]) -> Report<P::Id> {
    run_ring::<P>("ring", ids, Settings::default(), &Schedule::default())
}

/// An unoriented ring, which says of each node whether it has right and left reversed.
pub struct Reversed(pub Vec<bool>);

impl Network for Reversed {
    fn nodes(&self) -> usize {
        self.0.len()
    }

    fn degree(&self, _: usize) -> usize {
        2
    }

    fn shape(&self) -> Shape {
        Shape::Ring
    }

    fn peer(&self, End { node, port }: End) -> End {
        let leads_up = (port == Port::RIGHT) != self.0[node];
        let node = (node + if leads_up { 1 } else { self.nodes() - 1 }) % self.nodes();
        End { node, port: if leads_up == self.0[node] { Port::RIGHT } else { Port::LEFT } }
    }
}
