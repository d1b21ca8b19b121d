//! Pajek: `*Vertices n` and perhaps their labels, then sections of edges or arcs between 1 to n.

use super::builder::{Builder, parse_weight};
use super::description::{Description, Meaning};
use super::lines::{Line, Lines, whole};
use super::{Cause, Fault};

pub(super) fn opens(text: &str) -> bool {
    let first = Lines::new(text).next().and_then(heading);
    matches!(first.as_deref(), Some("vertices" | "network"))
}

pub(super) fn read(text: &str, builder: &mut Builder) -> Result<(), Fault> {
    let mut lines =
        Lines::new(text).skip_while(|&line| heading(line).as_deref() == Some("network"));
    let first = lines.next().ok_or(Cause::Empty("nodes"))?;
    let mut section = heading(first).unwrap_or_default();
    let nodes = first.words().nth(1).and_then(whole).filter(|_| section == "vertices");
    builder.declare_numbered(
        1,
        nodes.ok_or_else(|| first.expected("\"*Vertices n\""))?,
        first.at,
    )?;
    for line in lines {
        if let Some(next) = heading(line) {
            if !["edges", "arcs", "edgeslist", "arcslist"].contains(&&*next) {
                return Err(line.expected("Pajek's *Edges, *Arcs, *Edgeslist or *Arcslist"));
            }
            section = next;
            continue;
        }
        let (mut words, listed) = (line.words(), builder.listed());
        let node = words.next().unwrap_or_default();
        // What follows a position or a weight says how to draw it.
        match &*section {
            "vertices" => {
                let mut about = Description::default();
                let meanings = [Meaning::Label, Meaning::X, Meaning::Y];
                meanings
                    .into_iter()
                    .zip(words)
                    .for_each(|(meaning, word)| about.set(meaning, word));
                let node = builder.node(node, line.at)?;
                builder.describe(node, &about, line.at)?;
            }
            "edges" | "arcs" => {
                let other = words.next().ok_or_else(|| line.expected("two nodes"))?;
                let weight = words.next().filter(|word| !word.starts_with(char::is_alphabetic));
                let weight = parse_weight(weight.unwrap_or_default(), line.at)?;
                builder.link_keys([node, other], weight, line.at)?;
            }
            _ => words.try_for_each(|other| builder.link_keys([node, other], None, line.at))?,
        }
        if section.starts_with("arcs") {
            builder.count_arcs((builder.listed() - listed) as u64);
        }
    }
    Ok(())
}

/// The name of the section that `line` starts, in lower case.
fn heading(line: Line) -> Option<String> {
    Some(line.words().next()?.strip_prefix('*')?.to_lowercase())
}
