//! One link to a line, with its ends joined by punctuation: `(u, v, w)`, `(u,v) w` or `u-v w`.

use super::preamble::Preamble;
use super::{Attempt, Proof, SAMPLE, counted};
use crate::read::lines::{Line, Lines};
use crate::read::names::key;
use crate::read::numbers::{Weights, is_number};
use crate::read::{Builder, Fault, Format};

pub(super) fn read(preamble: &Preamble) -> Vec<Attempt> {
    let (lines, is_asked) = (&preamble.body, preamble.request.format == Format::Pairs);
    let Some(first) = lines.peek().filter(|&line| link(line).is_some() || is_asked) else {
        return Vec::new();
    };
    if preamble.nodes.is_some() {
        return counted::check(preamble, Format::Pairs, None, |builder| links(lines, builder));
    }
    // Names may hold dashes, so `u-v w` could also be a link between `u-v` and `w`.
    let proof = if is_bracketed(first) { Proof::Agreement } else { Proof::Fits };
    let mut builder = Builder::new(None);
    let attempt =
        links(lines, &mut builder).and_then(|()| preamble.finish(builder, Format::Pairs, proof));
    let is_evident = is_asked || lines.clone().take(SAMPLE).all(is_bracketed);
    Vec::from_iter((attempt.is_ok() || is_evident).then_some(attempt))
}

fn links(lines: &Lines, builder: &mut Builder) -> Result<(), Fault> {
    let mut weights = Weights::new(b' ');
    for line in lines.clone() {
        let (ends, weight) = link(line)
            .ok_or_else(|| line.expected("a link such as (u, v, w), (u,v) w or u-v w"))?;
        let [from, to] = ends.map(key);
        builder.link_keys([&from, &to], weights.parse(weight, line.at)?, line.at)?;
    }
    weights.finish()
}

fn is_bracketed(line: Line) -> bool {
    line.text.trim_start_matches([' ', '\t', '"']).starts_with(['(', '['])
}

/// The ends, and the weight or nothing.
fn link(line: Line<'_>) -> Option<([&str; 2], &str)> {
    // A spreadsheet puts quotes round a cell such as `(u, v)`.
    let quoted = line.text.trim().strip_prefix('"').filter(|_| is_bracketed(line));
    let (cell, rest) = quoted.and_then(|text| text.split_once('"')).unwrap_or((line.text, ""));
    let mut words = [cell, rest].into_iter().flat_map(|text| Line { text, ..line }.words());
    let first = words.next()?;
    let ends = if is_bracketed(line) {
        [first, words.next()?]
    } else {
        let (from, to) = ["->", "--", "-"].into_iter().find_map(|dash| first.split_once(dash))?;
        (!from.is_empty() && !to.is_empty() && !to.contains('-')).then_some([from, to])?
    };
    match [words.next(), words.next()] {
        [None, _] => Some((ends, "")),
        [Some(weight), None] if is_number(weight) => Some((ends, weight)),
        _ => None,
    }
}
