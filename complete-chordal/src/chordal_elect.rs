//! **Election on chordal rings**: [`Kelect`](crate::Kelect), crossing each gap in several hops.
//!
//! A message always takes the longest chord that does not overshoot, and carries the distance still
//! to go. The nodes on the way forward it, whatever their state. The announcement walks the ring.
//! All other rules are those of [`bypass`](crate::bypass).
//!
//! - **Restrictions.** A chordal ring with any chords that include 1, its ports labelled by
//!   distance. Every node knows the chords, and the labels give n. Distinct ids. Links may reorder.
//! - **Winner.** The smallest id; in the minimum-initiator form, the smallest initiator.
//! - **Cost.** n - 1 for the announcement and, for each stage, twice the hops across all the gaps of
//!   its ring. The rings have at most r = n, k, ⌊k/2⌋, ... nodes for k candidates. With the chords
//!   1 to t a ring takes at most r + ⌊(n - r)/t⌋ hops. On the double cube it takes at most
//!   r log₂(1 + n/r), and the total is under 10n. The schedule does not change the count.
//! - **Origin.** Attiya, van Leeuwen, Santoro and Zaks; section 7 of Santoro's chapter.
//! - **Departures.** The chapter gives only the strategy. Its double cube ends in a chord of at
//!   least n; ours has the powers of two below n.
//!
//! ```
//! use election_complete_chordal::{ChordalElect, simulator::simulate, topologies::Topology};
//!
//! let network: Topology = "chordal:8:1,3".parse()?;
//! let report = simulate::<ChordalElect<_>>(&network, [1, 5, 6, 7, 2, 8, 9, 10])?;
//! assert_eq!(report.leader, Some(1));
//! assert_eq!(report.messages.election(), 2 * (8 + 8 + 4)); // a gap of 4 takes two hops
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use alloc::{boxed::Box, collections::BTreeSet, string::String, vec::Vec};

use election_core::{PortLabel, prelude::*};

use crate::bypass::{Bypass, Direction, Routes, described, most_messages};

/// A node that runs the chordal ring protocol.
pub type ChordalElect<I> = Bypass<I, Chords>;

impl<I: Id> ChordalElect<I> {
    /// A sleeping node of a ring of `nodes` with these `chords` besides 1. It has a port for each
    /// distinct clockwise distance d or `nodes` - d, in ascending order.
    ///
    /// # Panics
    /// If a chord is 0, or not below `nodes`.
    pub fn new(id: I, nodes: u32, chords: &[u32], candidates: Candidates) -> Self {
        assert!(chords.iter().all(|d| (1..nodes).contains(d)), "chords are from 1 to n - 1");
        let lengths: BTreeSet<_> = chords.iter().copied().chain((nodes > 1).then_some(1)).collect();
        let labels: BTreeSet<_> = lengths.iter().flat_map(|&d| [d, nodes - d]).collect();
        let (lengths, labels) = (Vec::from_iter(lengths), Vec::from_iter(labels));
        let routes = Chords::new(&lengths, labels.len(), |port| labels[port.index()]);
        Self::with_routes(id, routes, candidates)
    }
}

/// The routes of a chordal ring: the longest chord that fits.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Chords {
    degree: u32,
    /// How many other nodes there are, which is the largest label.
    others: u32,
    /// Each chord's length and clockwise port, ascending. Empty on a complete graph, where every
    /// distance is a chord.
    table: Box<[(u32, Port)]>,
}

impl Chords {
    fn new(lengths: &[u32], degree: usize, label: impl Fn(Port) -> u32) -> Self {
        let mut ports = Port::all(degree);
        let others = ports.clone().next_back().map_or(0, &label);
        let entry = |&length| Some((length, ports.find(|&port| label(port) == length)?));
        Self { degree: degree as u32, others, table: lengths.iter().filter_map(entry).collect() }
    }
}

impl Routes for Chords {
    const DESCRIPTION: Description = Description {
        summary: "Kelect on a chordal ring, crossing each gap by the longest chords that fit",
        origin: "Attiya, van Leeuwen, Santoro and Zaks",
        bound: Bound::at_most(
            "n-1 + 2 sum(most hops across r gaps, r = n, k, k/2, ..., 2)",
            |facts| {
                most_messages(facts, |gaps| most_hops(facts.network.chords(), facts.nodes, gaps))
            },
        ),
        ..described(
            "chordal-elect",
            Restrictions::on(Class::Chordal).provided("known chords", has_chords),
        )
    };

    fn of<I>(local: &Local<'_, I>) -> Self {
        Self::new(local.chords(), local.degree(), |port| match local.label(port) {
            Some(PortLabel::Distance(distance)) => distance,
            // Forced onto another network, the node takes it for a complete graph.
            _ => port.0 + 1,
        })
    }

    fn hop(&self, direction: Direction, distance: u32) -> (Port, u32) {
        let fitting = &self.table[..self.table.partition_point(|&(length, _)| length <= distance)];
        let (length, port) = fitting.last().copied().unwrap_or((distance, Port(distance - 1)));
        (direction.port(port, self.degree), length)
    }

    fn announcements(&self) -> impl Iterator<Item = (Port, u32)> {
        self.others.checked_sub(1).map(|to_go| (Port(0), to_go)).into_iter()
    }
}

fn has_chords(facts: &InstanceInfo<'_>) -> Result<(), String> {
    let is_complete = facts.network.degree(0) as u64 + 1 == facts.nodes;
    if is_complete || facts.network.chords().first() == Some(&1) {
        return Ok(());
    }
    Err("needs the network's chords, from 1 up: implement `Network::chords`".into())
}

/// The most hops that so many `gaps` can take together, if their lengths add up to `nodes`.
///
/// The shortest gap that takes one more hop is longer by the shortest chord that would still be the
/// longest to fit. Those steps never shrink, so the worst case lengthens all gaps evenly.
fn most_hops(chords: &[u32], nodes: u64, gaps: u64) -> u64 {
    let Some(&longest) = chords.last() else { return gaps };
    let (mut hops, mut gap, mut left) = (0, 0, nodes);
    for [chord, next] in chords.array_windows().map(|pair| pair.map(u64::from)) {
        let steps = (next - chord).saturating_sub(gap).div_ceil(chord);
        let taken = (steps * gaps).min(left / chord);
        (hops, gap, left) = (hops + taken, gap + steps * chord, left - taken * chord);
    }
    hops + left / u64::from(longest)
}
