//! What the first lines suggest. These quick tests spare an edge list a second reading.

use crate::read::lines::{Line, Lines, whole};
use crate::read::{names::key, numbers::is_number, plain::SAMPLE};

#[derive(Clone, Copy)]
pub(super) struct Sample {
    /// The lines start as `node:`.
    pub has_colons: bool,
    /// Their words could all be nodes.
    pub has_only_nodes: bool,
    /// Their words could be neighbours, each with a weight.
    pub has_weights: bool,
    /// And they can be nothing else, as in `a: b 5 c 3` or `0: 1(5) 2(3)`.
    pub shows_weights: bool,
    /// They differ in length, and not because a name or a number holds a separator.
    pub is_ragged: bool,
    /// Each starts with another word, and they are not just links of which one is cut short.
    pub has_heads: bool,
    /// The most words on a line.
    pub width: usize,
}

impl Sample {
    pub fn of(lines: &Lines) -> Self {
        let lines = Vec::from_iter(lines.clone().take(SAMPLE));
        let rows = Vec::from_iter(lines.iter().map(|line| Vec::from_iter(line.names())));
        // Every other word, from the end of each row.
        let alternate = |skip| rows.iter().flat_map(move |r| r.iter().rev().skip(skip).step_by(2));
        let width = rows.iter().map(Vec::len).max().unwrap_or(0);
        let has_only_nodes = are_alike(rows.iter().flatten());
        let mut heads = Vec::from_iter(rows.iter().map(|row| row.first()));
        heads.sort_unstable();
        let has_weights = width > 3
            && are_alike(alternate(1))
            && rows.iter().all(|row| row.rchunks_exact(2).all(|pair| is_number(pair[1])));
        Self {
            has_colons: lines.len() > 1 && lines.iter().all(|&line| has_colon(line)),
            has_only_nodes,
            has_weights,
            shows_weights: has_weights
                && (!has_only_nodes || lines.iter().any(|line| line.text.matches('(').count() > 1)),
            is_ragged: has_only_nodes
                && width > 2
                && rows.iter().any(|row| row.len() < width)
                && have_one_separator(&lines),
            has_heads: heads.is_sorted_by(|a, b| a < b)
                && (width > 3 || rows.iter().all(|row| row.len() > 1)),
            width,
        }
    }
}

/// Whether the words are all whole numbers, or none is a number.
fn are_alike<'a>(mut words: impl Iterator<Item = &'a &'a str> + Clone) -> bool {
    words.clone().all(|word| whole(&key(word)).is_some()) || !words.any(|word| is_number(word))
}

/// In `New York,Rome` and `1;2;3,5`, one of two separators is part of a cell.
fn have_one_separator(lines: &[Line]) -> bool {
    const MARKS: [char; 4] = [',', ';', '\t', '\''];
    let has_mark = |mark: &&char| lines.iter().any(|line| line.text.trim().contains(**mark));
    let mut cells = lines.iter().flat_map(|line| line.text.split(MARKS));
    let has_space = cells.any(|cell| cell.trim().contains(' '));
    MARKS.iter().filter(has_mark).count() + usize::from(has_space) <= 1
}

/// Whether the line's only colon follows its first word.
fn has_colon(line: Line) -> bool {
    line.text.split_once(':').is_some_and(|(before, after)| {
        let words = Line { text: before, ..line }.start(2).len();
        words == 1 && !after.split('#').next().unwrap_or_default().contains(':')
    })
}

/// Lines of two or three words are links, or else list the neighbours in a ring or a cubic graph.
/// They may do that if a neighbour of one of the first nodes lists that node in turn.
pub(super) fn may_be_regular(lines: &Lines) -> bool {
    // Two lines are tried, in case one has a slip. Adjacent ones would often try the same link.
    let mut tried = lines.clone().enumerate().step_by(2).take(2);
    let is_short = lines.clone().nth(SAMPLE).is_none();
    is_short
        || tried.any(|(place, line)| is_listed_back(&Vec::from_iter(line.names()), place, lines))
}

/// Whether the node whose line has these `words`, and is at this `place`, is listed by a neighbour.
fn is_listed_back(words: &[&str], place: usize, lines: &Lines) -> bool {
    let number = |word: &str| whole(&key(word));
    // In either graph a node is named as many times as a line has words, give or take a slip.
    let is_node = |word: &str| mentions(lines, word).take(5).count().abs_diff(words.len()) <= 1;
    if let [head, _, last] = *words {
        let lists_head = |other: Line| other.start(1) == [last] && other.names().any(|w| w == head);
        if mentions(lines, last).take(4).any(lists_head) && is_node(last) {
            return true;
        }
    }
    // With no heads, the nodes are numbered from 0 or from 1, and none lists itself.
    let Some(lowest) = words.iter().copied().min_by_key(|word| number(word)) else { return false };
    let lists_place = |neighbour: usize| {
        lines.clone().enumerate().skip(neighbour.saturating_sub(1)).take(2).any(|(i, other)| {
            let is_own = |word: &str| number(word) == Some(place + (neighbour - i));
            i <= neighbour && !words.iter().copied().any(is_own) && other.names().any(is_own)
        })
    };
    // A short number is slow to search for, and a long one has its line far down.
    number(lowest)
        .is_some_and(|n| (n < SAMPLE || is_node(lowest)) && lists_place(n) && is_node(lowest))
}

/// The lines that have `word`, found without splitting the others.
fn mentions<'a>(lines: &Lines<'a>, word: &'a str) -> impl Iterator<Item = Line<'a>> {
    let (text, start) = (lines.text, lines.at);
    let is_part = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_alphanumeric);
    let found =
        memchr::memmem::find_iter(&text.as_bytes()[start..], word).map(move |at| start + at);
    found.filter_map(move |at| {
        let (before, after) = text.as_bytes().split_at(at);
        (!is_part(before.last()) && !is_part(after.get(word.len()))).then_some(())?;
        Lines { text, at: memchr::memrchr2(b'\n', b'\r', before).map_or(0, |end| end + 1) }.next()
    })
}
