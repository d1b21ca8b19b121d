//! How a network differs from the file that it came from.

use std::fmt;

/// What was changed or assumed to make a file into a simple, two-way network. It prints as one line.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Repairs {
    /// One-way arcs that were read as two-way links.
    pub arcs: u64,
    /// Links between nodes that were linked already. The lightest of each set is kept.
    pub merged: u64,
    /// Links from a node to itself, which were dropped.
    pub loops: u64,
    /// Links with no weight although others had one. If there are any, no weight is used.
    pub unweighted: u64,
    /// What was assumed about the layout of a table.
    pub assumptions: Vec<String>,
}

impl Repairs {
    /// Whether the network is just as the file has it.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

impl fmt::Display for Repairs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counts = [
            (self.arcs, "", "arc", "read as two-way"),
            (self.merged, "", "parallel link", "merged"),
            (self.loops, "", "loop", "dropped"),
            (self.unweighted, "all weights ignored, because of ", "link", "without one"),
        ];
        let counted = counts.iter().filter(|(count, ..)| *count > 0);
        let phrases = counted.map(|(count, before, noun, after)| {
            format!("{before}{count} {noun}{} {after}", if *count == 1 { "" } else { "s" })
        });
        let phrases: Vec<_> = phrases.chain(self.assumptions.iter().cloned()).collect();
        if phrases.is_empty() { f.write_str("none") } else { f.write_str(&phrases.join("; ")) }
    }
}
