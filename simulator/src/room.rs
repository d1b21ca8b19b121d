//! How much memory a run needs.

use election_core::{Election, Protocol};
use election_topologies::memory;

use crate::post::Letter;
use crate::run::Station;
use crate::wiring::Wire;

/// With more wires than this for each node, a protocol that uses few links gets no table of them.
const DENSE: u64 = 8;
/// So many more do not matter, as they stay in the cache.
const FEW: u64 = 1 << 12;
/// A guess at what an entity keeps for each port.
const PORT_STATE: usize = 48;

pub(crate) fn is_tabulated<P: Protocol>(election: &Election<'_, P>) -> bool {
    let (nodes, wires) =
        (election.ids().len() as u64, election.network().links().saturating_mul(2));
    (P::DESCRIPTION.uses_every_link || wires <= DENSE * nodes + FEW)
        && wires.saturating_add(nodes) <= u32::MAX.into()
}

/// Checks, by a rough estimate, that a run of `election` fits in memory.
pub fn ensure_room<P: Protocol>(election: &Election<'_, P>) -> Result<(), memory::TooLarge> {
    let (network, every_link) = (election.network(), P::DESCRIPTION.uses_every_link);
    let (nodes, wires) = (network.nodes() as u64, network.links().saturating_mul(2));
    let tabulated = is_tabulated(election);
    let in_use = if every_link || tabulated { wires } else { 4 * nodes };
    let in_use = in_use.max(election.most_in_flight().unwrap_or(0));
    let per_wire = size_of::<Wire>()
        + size_of::<Letter<P::Message>>()
        + if every_link { PORT_STATE } else { 0 };
    memory::ensure(
        in_use
            .saturating_mul(per_wire as u64)
            .saturating_add(nodes * size_of::<Station<P>>() as u64),
    )
}
