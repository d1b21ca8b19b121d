//! Lines and their words, for the formats that take any punctuation as a space.

use std::iter;

use super::source::{line_at, line_len};
use super::{Cause, Fault, error::excerpt};

/// What a spreadsheet shows in place of a value that it cannot compute.
const SPREADSHEET_ERRORS: [&str; 12] = [
    "#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!", "#SPILL!", "#CALC!",
    "#ERROR!", "#BEZUG!", "#WERT!",
];

/// The lines that hold more than a comment or empty cells.
#[derive(Clone)]
pub(super) struct Lines<'a> {
    pub text: &'a str,
    /// Where the next line starts.
    pub at: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub at: usize,
    /// Without its ending.
    pub text: &'a str,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0 }
    }

    pub fn peek(&self) -> Option<Line<'a>> {
        self.clone().next()
    }

    /// Whether just so many are left.
    pub fn number(&self, count: usize) -> bool {
        self.clone().take(count.saturating_add(1)).count() == count
    }

    /// Words for a note on the line that starts `at`: "line 7".
    pub fn place(&self, at: usize) -> String {
        format!("line {}", line_at(self.text, at))
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    #[inline]
    fn next(&mut self) -> Option<Line<'a>> {
        loop {
            let rest = self.text.get(self.at..).filter(|rest| !rest.is_empty())?;
            let line = Line { at: self.at, text: &rest[..line_len(rest)] };
            self.at += line.text.len() + 1;
            if rest.as_bytes()[0].is_ascii_alphanumeric() || line.words().next().is_some() {
                return Some(line);
            }
        }
    }
}

impl<'a> Line<'a> {
    /// The words before any comment. What is in double quotes is one word.
    pub fn words(self) -> impl Iterator<Item = &'a str> + Clone {
        let mut rest = self.text;
        iter::from_fn(move || {
            loop {
                rest = rest.trim_start_matches(is_punctuation);
                if rest.is_empty() || is_comment(rest) {
                    return None;
                }
                let word;
                (word, rest) = match rest.strip_prefix('"') {
                    Some(quoted) => quoted.split_once('"').unwrap_or((quoted, "")),
                    None => rest.split_at(rest.find(is_punctuation).unwrap_or(rest.len())),
                };
                if !word.is_empty() {
                    return Some(word.trim_matches('\'').trim_end_matches(':'));
                }
            }
        })
    }

    /// The words, without any arrows between them.
    pub fn names(self) -> impl Iterator<Item = &'a str> + Clone {
        self.words().filter(|word| !is_arrow(word))
    }

    /// The first `count` words, or all if there are fewer.
    pub fn start(self, count: usize) -> Vec<&'a str> {
        self.words().take(count).collect()
    }

    /// An error that quotes this line.
    pub fn expected(self, wanted: &str) -> Fault {
        Cause::expected(wanted, Some(self.text.trim())).at(self.at)
    }
}

#[inline]
fn is_punctuation(c: char) -> bool {
    matches!(c, ',' | ';' | ':' | '|' | '=' | '(' | ')' | '[' | ']' | '{' | '}')
        || c.is_whitespace()
}

#[inline]
pub(super) fn is_arrow(word: &str) -> bool {
    matches!(word, "-" | "--" | "->" | "<->")
}

/// The value of a word that is all digits.
#[inline]
pub(super) fn whole(word: &str) -> Option<usize> {
    word.starts_with(|c: char| c.is_ascii_digit()).then(|| word.parse().ok())?
}

/// The same, without leading zeros: `07` and `7` are two nodes.
pub(super) fn plain_whole(word: &str) -> Option<usize> {
    whole(word).filter(|_| word == "0" || !word.starts_with('0'))
}

/// Ports below 1024 need privileges, so a smaller number is more likely a weight.
pub(super) fn is_port(word: &str) -> bool {
    whole(word).is_some_and(|port| (1000..=65535).contains(&port))
}

/// Whether a comment starts here.
#[inline]
pub(super) fn is_comment(text: &str) -> bool {
    match text.as_bytes() {
        [b'#', ..] => !SPREADSHEET_ERRORS.iter().any(|error| text.starts_with(error)),
        bytes => matches!(bytes, [b'%', ..] | [b'/', b'/', ..]),
    }
}

/// Fails if `name` is what a spreadsheet shows for a broken formula.
#[inline]
pub(super) fn refuse_spreadsheet_error(name: &str, at: usize) -> Result<(), Fault> {
    if name.starts_with('#') && SPREADSHEET_ERRORS.contains(&name) {
        return Err(Cause::SpreadsheetError(excerpt(name)).at(at));
    }
    Ok(())
}
