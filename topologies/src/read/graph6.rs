//! graph6: the number of nodes and the upper triangle of the matrix, six bits to a character.

use super::{Builder, Cause, Fault};

const HEADER: &str = ">>graph6<<";

pub(super) fn opens(text: &str) -> bool {
    text.starts_with(HEADER)
        || text.split_ascii_whitespace().next().is_some_and(|first| first.len() > 1)
            && text.split_ascii_whitespace().all(|graph| parts(graph).is_some())
            && text.lines().all(|line| !line.trim().contains([' ', '\t']))
            && !text.contains('|')
}

pub(super) fn read(text: &str, builder: &mut Builder) -> Result<(), Fault> {
    let mut graphs = text.trim_start_matches(HEADER).split_ascii_whitespace();
    let graph = graphs.next().ok_or(Cause::Empty("nodes"))?;
    let (nodes, triangle) =
        parts(graph).ok_or_else(|| Cause::expected("a graph in graph6", Some(graph)).at(0))?;
    if let Some(second) = graphs.next() {
        return Err(Cause::SecondGraph.at(second.as_ptr().addr() - text.as_ptr().addr()));
    }
    builder.declare_numbered(0, nodes, 0)?;
    let pairs = (1..nodes as u32).flat_map(|column| (0..column).map(move |row| [row, column]));
    let bits = triangle.iter().flat_map(|byte| (0..6).rev().map(move |bit| (byte - 63) >> bit & 1));
    let mut links = pairs.zip(bits).filter(|&(_, bit)| bit == 1);
    links.try_for_each(|(pair, _)| builder.link(pair, None, 0))
}

/// The number of nodes and the characters of the triangle, if there are just enough of them.
fn parts(graph: &str) -> Option<(usize, &[u8])> {
    graph.bytes().all(|byte| (63..=126).contains(&byte)).then_some(())?;
    let (size, triangle) = match graph.as_bytes() {
        [126, rest @ ..] => rest.split_at_checked(3)?,
        bytes => bytes.split_at_checked(1)?,
    };
    let nodes = size.iter().fold(0, |nodes, &byte| nodes << 6 | u64::from(byte - 63));
    let pairs = nodes * nodes.saturating_sub(1) / 2;
    (triangle.len() as u64 == pairs.div_ceil(6)).then_some((nodes as usize, triangle))
}
