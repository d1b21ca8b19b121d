//! Files of ids.

use std::path::Path;

use super::{Cause, Fault, ReadError, error::excerpt, list::is_comment, source};
use crate::{ids, memory};

/// One line of a file of ids.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct IdList {
    /// The line, counted from 1.
    pub line: usize,
    /// The ids on it, in node order.
    pub ids: Vec<u64>,
}

/// Reads lists of ids, one to a line, such as `3,1,2`, `3 1 2` or `[3, 1, 2]`.
/// Blank lines, comments and a heading that starts with a letter are passed over.
pub fn read_id_lists(path: &Path) -> Result<Vec<IdList>, ReadError> {
    source::with_file(path, parse)
}

/// Reads all the ids in a file as one list, on however many lines.
pub fn read_ids(path: &Path) -> Result<Vec<u64>, ReadError> {
    Ok(read_id_lists(path)?.into_iter().flat_map(|list| list.ids).collect())
}

fn parse(text: &str) -> Result<Vec<IdList>, Fault> {
    // An id takes at least two bytes in the file, and eight in a vector that may be half empty.
    memory::ensure_each(text.len() as u64, 16)?;
    let (mut lists, mut next) = (Vec::new(), 0);
    for line in 1.. {
        let Some(rest) = text.get(next..) else { break };
        let (at, len) = (next, source::line_len(rest));
        next += len + if rest[len..].starts_with("\r\n") { 2 } else { 1 };
        let content = rest[..len].split('#').next().unwrap_or_default().trim();
        let is_blank = content.chars().all(|c| matches!(c, ',' | ';') || c.is_whitespace());
        let starts_with_letter = |word: &str| word.starts_with(char::is_alphabetic);
        let mut words = content.split([',', ';', '\t']).map(|word| word.trim().trim_matches('"'));
        let is_heading = lists.is_empty() && words.all(|w| w.is_empty() || starts_with_letter(w));
        if is_blank || is_comment(content) || is_heading {
            continue;
        }
        let ids = ids::list(content).map_err(|word| {
            let wanted = format!("an id, a whole number from 0 to {}", u64::MAX);
            Cause::expected(&wanted, Some(&excerpt(word))).at(at)
        })?;
        memory::push(&mut lists, IdList { line, ids })?;
    }
    if lists.is_empty() { Err(Cause::Empty("ids").into()) } else { Ok(lists) }
}
