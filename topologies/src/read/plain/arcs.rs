//! Links as a matrix or an adjacency list gives them: from one end at a time.

use election_core::Weight;

use crate::read::{Builder, Fault};
use crate::{memory, table::Pair};

type Arc = (Pair, Option<Weight>);

/// Arcs in order, so that each one's reverse can be found.
pub(super) struct Arcs {
    sorted: Vec<Arc>,
    /// How many have no reverse of the same weight.
    pub one_way: usize,
    pub first_one_way: Option<Pair>,
}

impl Arcs {
    pub fn new(mut sorted: Vec<Arc>) -> Self {
        sorted.sort_unstable();
        let is_one_way =
            |&&([a, b], weight): &&Arc| sorted.binary_search(&([b, a], weight)).is_err();
        let mut one_way = sorted.iter().filter(is_one_way).map(|&(pair, _)| pair);
        let first_one_way = one_way.next();
        let one_way = usize::from(first_one_way.is_some()) + one_way.count();
        Self { sorted, one_way, first_one_way }
    }

    pub fn len(&self) -> usize {
        self.sorted.len()
    }

    /// Whether any leaves or enters `node`.
    pub fn touch(&self, node: u32) -> bool {
        self.sorted.iter().any(|(pair, _)| pair.contains(&node))
    }

    /// Whether so few have no reverse that those are more likely slips.
    pub fn are_nearly_symmetric(&self) -> bool {
        3 * self.one_way <= self.len() && self.one_way <= (self.len() / 10).max(2)
    }

    /// Whether no pair of nodes has two arcs the same way.
    pub fn are_distinct(&self) -> bool {
        self.sorted.is_sorted_by(|earlier, later| earlier.0 < later.0)
    }

    /// An arc and its reverse are one link. If any arc has none, all are reported as arcs.
    pub fn add_to(&self, builder: &mut Builder, at: usize) -> Result<(), Fault> {
        let is_directed = self.one_way > 0;
        builder.set_directed(is_directed);
        memory::ensure_each(self.len() as u64, size_of::<Arc>() as u64)?;
        let mut links = self.sorted.iter().filter(|([from, to], _)| is_directed || from <= to);
        links.try_for_each(|&(pair, weight)| builder.link(pair, weight, at))
    }
}
