//! How much memory a run needs.

use election_core::{Admitted, Footprint, Id};
use election_topologies::memory;

use crate::run::NodeSlot;
use crate::wiring::{Address, Wire};

/// With more wires than this for each node, a protocol that uses few links gets no table of them.
const DENSE: u64 = 8;
/// So many more do not matter, as they stay in the cache.
const FEW: u64 = 1 << 12;
/// A guess at what an entity keeps for each port.
const PORT_STATE: usize = 48;

pub(crate) fn is_tabulated<I: Id>(election: &Admitted<'_, I>) -> bool {
    let (nodes, wires) =
        (election.ids().len() as u64, election.network().links().saturating_mul(2));
    (election.description().uses_every_link || wires <= DENSE * nodes + FEW)
        && wires.saturating_add(nodes) <= u32::MAX.into()
}

/// Checks, by a rough estimate, that so many `copies` of a run of `election` fit in memory.
pub fn ensure_memory<I: Id>(
    election: &Admitted<'_, I>,
    Footprint { entity, message }: Footprint,
    copies: u64,
) -> Result<(), memory::TooLarge> {
    let (network, every_link) = (election.network(), election.description().uses_every_link);
    let (nodes, wires) = (network.nodes() as u64, network.links().saturating_mul(2));
    let in_use = if every_link || is_tabulated(election) { wires } else { 4 * nodes };
    let in_use = in_use.max(election.most_in_flight().unwrap_or(0));
    let per_wire =
        size_of::<Wire>() + size_of::<Address>() + if every_link { PORT_STATE } else { 0 };
    let for_nodes = nodes * (size_of::<NodeSlot<()>>() as u64 + entity);
    let one = in_use.saturating_mul(per_wire as u64 + message).saturating_add(for_nodes);
    memory::ensure(one.saturating_mul(copies))
}
