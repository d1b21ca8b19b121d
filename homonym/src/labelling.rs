//! Which classes a labelled ring is in.

use alloc::vec::Vec;
use core::{cmp::Ordering, hash::Hash};

use election_core::{End, Network, prelude::*};
use hashbrown::HashMap;

/// What the labels of a ring allow, found in expected linear time.
///
/// A node's *view* is its own label, then its predecessor's, and so on against the direction of
/// travel. The classes are:
///
/// | Class | Meaning | Test |
/// |---|---|---|
/// | K_k | No label occurs more than k times | `multiplicity <= k` |
/// | A | Asymmetric: no rotation short of a full turn keeps the labels | `lyndon.is_some()` |
/// | U\* | Some label occurs once. This implies A | `smallest_unique.is_some()` |
///
/// ```
/// use election_homonym::Labelling;
///
/// let ring = Labelling::of(&[1, 2, 1, 2, 2]);
/// assert_eq!((ring.multiplicity, ring.smallest_unique, ring.lyndon), (3, None, Some(2)));
/// assert_eq!(Labelling::of(&[1, 2, 1, 2]).period, 2);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Labelling {
    /// How many different labels there are.
    pub distinct: usize,
    /// The most nodes that share a label.
    pub multiplicity: usize,
    /// The least rotation that keeps the labels. It is n unless the ring is symmetric.
    pub period: usize,
    /// The node with the smallest of the labels that occur once.
    pub smallest_unique: Option<usize>,
    /// The Lyndon process: the one node with the smallest view. A symmetric ring has none.
    pub lyndon: Option<usize>,
}

impl Labelling {
    /// The ring with these labels, in the direction that messages travel.
    ///
    /// # Panics
    /// If there are no labels.
    pub fn of<I: Ord + Hash>(labels: &[I]) -> Self {
        assert!(!labels.is_empty(), "a ring has at least one node");
        let (tallies, (smallest_view, period)) = (tally(labels), smallest_view(labels));
        let unique = tallies.values().filter(|tally| tally.copies == 1).map(|tally| tally.holder);
        Self {
            distinct: tallies.len(),
            multiplicity: tallies.values().map(|tally| tally.copies).fold(1, usize::max),
            period,
            smallest_unique: unique.min_by_key(|&node| &labels[node]),
            lyndon: (period == labels.len()).then_some(smallest_view),
        }
    }

    /// The same for `labels` in node order. Messages travel the way of node 0's [`Port::RIGHT`].
    ///
    /// # Panics
    /// It may, unless `ring` is a ring with one label for each node.
    pub fn on<I: Ord + Hash>(ring: &dyn Network, labels: &[I]) -> Self {
        let onward = |&end: &End| {
            let End { node, port } = ring.peer(end);
            Some(End { node, port: port.opposite() })
        };
        let lap = core::iter::successors(Some(End { node: 0, port: Port::RIGHT }), onward);
        let nodes = lap.map(|end| end.node).take(ring.nodes());
        let found = Self::of(&Vec::from_iter(nodes.clone().map(|node| &labels[node])));
        let node_at = |place| nodes.clone().nth(place);
        Self {
            smallest_unique: found.smallest_unique.and_then(node_at),
            lyndon: found.lyndon.and_then(node_at),
            ..found
        }
    }
}

/// A node with the smallest view, and the ring's period.
fn smallest_view<I: Ord>(labels: &[I]) -> (usize, usize) {
    let n = labels.len();
    let node = |upstream: usize| n - 1 - upstream % n;
    // Views are numbered upstream. Of those before `rival`, only `best` can be the smallest. A
    // mismatch rules out the larger view, and those that start inside its matched part.
    let (mut best, mut rival, mut matched) = (0, 1, 0);
    while rival < n && matched < n {
        match labels[node(best + matched)].cmp(&labels[node(rival + matched)]) {
            Ordering::Equal => matched += 1,
            Ordering::Less => (rival, matched) = (rival + matched + 1, 0),
            Ordering::Greater => {
                best = rival.max(best + matched + 1);
                (rival, matched) = (best + 1, 0);
            }
        }
    }
    (node(best), if matched == n { rival - best } else { n })
}

/// A label, known by one of its holders, and how often it occurs.
struct Tally {
    holder: usize,
    copies: usize,
}

fn tally<I: Eq + Hash>(labels: &[I]) -> HashMap<&I, Tally> {
    let mut tallies = HashMap::with_capacity(labels.len());
    for (holder, label) in labels.iter().enumerate() {
        tallies.entry(label).or_insert(Tally { holder, copies: 0 }).copies += 1;
    }
    tallies
}
