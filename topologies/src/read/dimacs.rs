//! DIMACS: a line `p KIND n m`, then m edges `e u v` or arcs `a u v w` between the nodes 1 to n.

use super::builder::{Builder, parse_weight};
use super::lines::{Line, Lines, whole};
use super::{Cause, Fault};

pub(super) fn opens(text: &str) -> bool {
    statements(text).next().and_then(counts).is_some()
}

pub(super) fn read(text: &str, builder: &mut Builder) -> Result<(), Fault> {
    let mut lines = statements(text);
    let problem = lines.next().ok_or(Cause::Empty("nodes"))?;
    let [nodes, links] = counts(problem).ok_or_else(|| problem.expected("\"p edge n m\""))?;
    builder.declare_numbered(1, nodes, problem.at)?;
    for line in lines {
        let words = line.start(5);
        let [kind @ ("e" | "a"), from, to, ref weight @ ..] = words[..] else {
            return Err(line.expected("\"e u v\" or \"a u v w\""));
        };
        builder.count_arcs(u64::from(kind == "a"));
        builder.link_keys([from, to], parse_weight(&weight.join(" "), line.at)?, line.at)?;
    }
    Cause::check_count("link", links, builder.listed(), problem.at)
}

/// The lines that are not comments, which start with `c`.
fn statements(text: &str) -> impl Iterator<Item = Line<'_>> {
    Lines::new(text).filter(|line| line.words().next() != Some("c"))
}

fn counts(line: Line) -> Option<[usize; 2]> {
    let ["p", kind, nodes, links] = line.start(5)[..] else { return None };
    let is_known = ["edge", "edges", "col", "sp", "max", "min"].contains(&kind);
    is_known.then_some([whole(nodes)?, whole(links)?])
}
