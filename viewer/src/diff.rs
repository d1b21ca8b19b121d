//! A step changes few of a node's variables, so a film keeps only the lines that differ.

use serde::Serialize;

use crate::text::legible;

/// How many differing lines are searched for one that both texts have.
const HORIZON: usize = 32;

/// Replaces some lines of a text. Its place counts the lines as the edits before it have left them.
#[derive(Debug, Serialize)]
pub(crate) struct Edit {
    pub at: usize,
    pub removed: usize,
    pub added: Vec<String>,
}

/// Edits that turn `old` into `new`. They are found greedily, so they need not be the fewest.
pub(crate) fn edits(old: &str, new: &str) -> Vec<Edit> {
    let [old, new] = [old, new].map(|text| Vec::from_iter(text.lines()));
    let same_end = old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a == b).count();
    let (mut old, new) = (&old[..old.len() - same_end], &new[..new.len() - same_end]);
    let (mut edits, mut at) = (Vec::new(), 0);
    while !old.is_empty() || at < new.len() {
        let (removed, added) = next_common_line(old, &new[at..]);
        if removed + added == 0 {
            (old, at) = (&old[1..], at + 1);
        } else {
            let lines = new[at..][..added].iter().map(|line| legible(line));
            edits.push(Edit { at, removed, added: lines.collect() });
            (old, at) = (&old[removed..], at + added);
        }
    }
    edits
}

/// The places of the nearest line that both have, or else their ends.
fn next_common_line(old: &[&str], new: &[&str]) -> (usize, usize) {
    let mut nearest_first = (0..HORIZON).flat_map(|sum| (0..=sum).map(move |a| (a, sum - a)));
    let is_common = |&(a, b): &(usize, usize)| a < old.len() && old.get(a) == new.get(b);
    nearest_first.find(is_common).unwrap_or((old.len(), new.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_edits_turn_any_text_into_any_other() {
        // The digits of a number in base 3, one to a line, and a text that is beyond the horizon.
        let text = |n: u32| {
            let rests = std::iter::successors(Some(n), |n| Some(n / 3)).take_while(|&n| n > 0);
            String::from_iter(rests.map(|n| format!("{}\n", n % 3)))
        };
        let texts = Vec::from_iter((0..243).map(text).chain([format!("{}1\n2", "x\n".repeat(40))]));
        for (old, new) in texts.iter().flat_map(|old| texts.iter().map(move |new| (old, new))) {
            let mut lines = Vec::from_iter(old.lines().map(String::from));
            for Edit { at, removed, added } in edits(old, new) {
                lines.splice(at..at + removed, added);
            }
            assert!(lines.iter().eq(new.lines()), "from {old:?} to {new:?}");
        }
    }

    #[test]
    fn lines_between_two_changes_are_left_alone() {
        let edits = edits("a\nb\nc\nd\ne\nf", "a\nB\nB\nc\nd\nf");
        let edits = Vec::from_iter(edits.iter().map(|it| (it.at, it.removed, it.added.concat())));
        assert_eq!(edits, [(1, 1, "BB".to_owned()), (5, 1, String::new())]);
    }
}
