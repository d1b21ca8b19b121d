//! Keeping FIFO links in order, on a network that has too many for a table.

use election_core::{End, Port};
use rustc_hash::FxHashMap;

use crate::wiring::Wire;

/// How many of a node's ports fit in a cache line.
const WAYS: usize = 3;
const SMALLEST_LIMIT: usize = 1 << 10;

/// The wires that have a message under way.
#[derive(Default)]
pub(crate) struct SparseLinks {
    /// By node. Empty in a run whose messages never wait for each other.
    pub(crate) recent: Vec<Recent>,
    /// The ports that found no room there.
    spilt: FxHashMap<End, Wire>,
    /// The size at which `spilt` next sheds its idle ports.
    limit: usize,
    /// Stands in for every link when nothing is kept.
    spare: Wire,
}

/// The ports that a node has sent on lately. Few nodes have more in use at once.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Recent {
    ports: [Port; WAYS],
    wires: [Wire; WAYS],
    has_spilt: bool,
}

impl SparseLinks {
    /// Forgets everything, and makes room for so many `nodes`.
    pub(crate) fn reset(&mut self, nodes: usize) {
        let idle = Recent {
            ports: [Port(u32::MAX); WAYS],
            wires: [Wire::default(); WAYS],
            has_spilt: false,
        };
        self.recent.clear();
        self.recent.resize(nodes, idle);
        self.spilt.clear();
        self.limit = SMALLEST_LIMIT;
    }

    /// The wire that leaves `from` if it is busy, and else any that is idle.
    pub(crate) fn wire(&mut self, from: End, now: u64) -> &mut Wire {
        let Some(recent) = self.recent.get_mut(from.node) else { return &mut self.spare };
        // Bit masks, as the way that fits is a matter of chance and a search would branch on it.
        let ways =
            |fits: [bool; WAYS]| fits.iter().rfold(0_u32, |set, &it| set << 1 | u32::from(it));
        let own = ways(recent.ports.map(|port| port == from.port));
        let idle = ways(recent.wires.map(|wire| wire.busy_until <= now));
        let way = std::hint::select_unpredictable(own != 0, own, idle).trailing_zeros() as usize;
        if way < WAYS && !(recent.has_spilt && self.spilt.contains_key(&from)) {
            recent.ports[way] = from.port;
            return &mut recent.wires[way];
        }
        recent.has_spilt = true;
        if self.spilt.len() >= self.limit {
            self.spilt.retain(|_, wire| wire.busy_until > now);
            self.limit = SMALLEST_LIMIT.max(2 * self.spilt.len());
            self.spilt.shrink_to(self.limit);
        }
        self.spilt.entry(from).or_default()
    }
}

#[cfg(test)]
mod tests {
    use election_topologies::seed::{self, Stream, below};

    use super::*;

    #[test]
    fn it_remembers_what_a_table_would() {
        for (ports, longest) in [(3, 10), (9, 30), (4000, 20), (4000, 3000)] {
            let (mut busy, mut table) = (SparseLinks::default(), vec![[0; 2]; ports]);
            let rng = &mut seed::rng(longest, Stream::Schedule);
            busy.reset(2);
            for now in 0..20_000 {
                let (node, port) = (below(2, rng) as usize, below(ports as u64, rng) as usize);
                let until = &mut busy.wire(End { node, port: Port(port as u32) }, now).busy_until;
                assert_eq!(now.max(*until), now.max(table[port][node]));
                *until = (now + 1 + below(longest, rng)).max(*until);
                table[port][node] = *until;
            }
            assert_eq!(busy.spilt.is_empty(), ports <= WAYS);
        }
    }
}
