//! The Trivial Graph Format: a line `id label` for each node, `#`, then a line `id id label` for
//! each link.

use super::builder::{Builder, parse_weight};
use super::description::{Description, Meaning};
use super::lines::{Line, Lines};
use super::{Fault, source::line_len};

/// An edge list may have a lone `#` too. In TGF the lines above it declare, once each, the nodes
/// of the link below it, and that link is not like them.
pub(super) fn opens(text: &str) -> bool {
    let Some((nodes, mut links)) = sections(text) else { return false };
    let declarations = |key: &str| nodes.clone().filter(|&line| split(line.text).0 == key).count();
    let is_like_link = |line: Line| declarations(split(split(line.text).1).0) > 0;
    links.next().is_some_and(|link| {
        let (from, rest) = split(link.text);
        [from, split(rest).0].map(declarations) == [1, 1]
            && !nodes.clone().take(3).all(|line| is_like_link(line) && !names_itself(line))
    })
}

pub(super) fn read(text: &str, builder: &mut Builder) -> Result<(), Fault> {
    let (nodes, links) = sections(text)
        .ok_or_else(|| Fault::syntax(0, "TGF needs a line with only # between nodes and links"))?;
    for line in nodes {
        let ((key, label), mut about) = (split(line.text), Description::default());
        about.set(Meaning::Label, label);
        let node = builder.declare(key, line.at)?;
        builder.describe(node, &about, line.at)?;
    }
    builder.close();
    for line in links {
        let (from, rest) = split(line.text);
        let (to, label) = split(rest);
        builder.record_attribute("label", label, 1);
        let weight = parse_weight(if builder.is_weight("label") { label } else { "" }, line.at)?;
        builder.link_keys([from, to], weight, line.at)?;
    }
    Ok(())
}

/// The lines above and below the first `#` that is alone on its line and not at the top.
fn sections(text: &str) -> Option<(Lines<'_>, Lines<'_>)> {
    let start = Lines::new(text).next()?.at;
    let is_alone = |&at: &usize| {
        text[..at].ends_with(['\n', '\r']) && text[at..at + line_len(&text[at..])].trim() == "#"
    };
    let at = memchr::memchr_iter(b'#', text.as_bytes()).filter(|&at| at > start).find(is_alone)?;
    Some((Lines::new(&text[..at]), Lines { text, at }))
}

/// Whether a node's label is its id.
fn names_itself(line: Line) -> bool {
    let (key, label) = split(line.text);
    key == label
}

/// The first word, and the rest.
fn split(text: &str) -> (&str, &str) {
    let (first, rest) = text.trim().split_once(char::is_whitespace).unwrap_or((text.trim(), ""));
    (first, rest.trim_start())
}
