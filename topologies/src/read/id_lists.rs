//! Files of ids.

use std::{borrow::Cow, path::Path};

use super::lines::{is_comment, refuse_spreadsheet_error};
use super::{Cause, Fault, ReadError, error::excerpt, rows, source};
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
/// Blank lines, comments and a heading that starts with a letter are passed over. So is a count
/// that stands alone above its list, or above a column of so many ids, which are then one list.
pub fn read_id_lists(path: &Path) -> Result<Vec<IdList>, ReadError> {
    let mut lists = source::with_file(path, None, parse)?;
    if let [count, column @ ..] = &lists[..]
        && count.ids == [column.len() as u64]
        && let [first, _, ..] = column
        && column.iter().all(|list| list.ids.len() == 1)
    {
        lists = vec![IdList { line: first.line, ids: column.iter().map(|l| l.ids[0]).collect() }];
    }
    Ok(lists)
}

/// Reads all the ids in a file as one list, on however many lines, without a count above a row.
/// A count above a column looks like an id, and stays: [`Ids::from_file`](crate::Ids::from_file)
/// tells them apart.
pub fn read_ids(path: &Path) -> Result<Vec<u64>, ReadError> {
    Ok(source::with_file(path, None, parse)?.into_iter().flat_map(|list| list.ids).collect())
}

fn parse(text: &str) -> Result<Vec<IdList>, Fault> {
    // An id takes at least two bytes in the file, and eight in a vector that may be half empty.
    memory::ensure_each(text.len() as u64, 16)?;
    let (mut lists, mut next) = (Vec::<IdList>::new(), 0);
    // Where the last list was, if it was a number alone and without brackets.
    let mut lone_number = None;
    for line in 1.. {
        let Some(rest) = text.get(next..) else { break };
        let (at, len) = (next, source::line_len(rest));
        next += len + if rest[len..].starts_with("\r\n") { 2 } else { 1 };
        let comment = rest[..len].match_indices('#').find(|&(at, _)| is_comment(&rest[at..]));
        let content = rest[..comment.map_or(len, |(at, _)| at)].trim();
        let is_blank = content.chars().all(|c| matches!(c, ',' | ';' | '"') || c.is_whitespace());
        let starts_with_letter = |word: &str| word.starts_with(char::is_alphabetic);
        let mut words = content.split([',', ';', '\t']).map(|word| word.trim().trim_matches('"'));
        let is_heading = lists.is_empty() && words.all(|w| w.is_empty() || starts_with_letter(w));
        if is_blank || is_comment(content) || is_heading {
            continue;
        }
        let ids = ids_on(content, at)?;
        if let Some(count_at) = lone_number.filter(|_| ids.len() > 1)
            && let Some(count) = lists.pop_if(|count| count.ids != [1])
        {
            Cause::check_count("id", count.ids[0] as usize, ids.len(), count_at)?;
        }
        lone_number = (ids.len() == 1 && !content.starts_with(['[', '('])).then_some(at);
        memory::push(&mut lists, IdList { line, ids })?;
    }
    if lists.is_empty() { Err(Cause::Empty("ids").into()) } else { Ok(lists) }
}

fn ids_on(line: &str, at: usize) -> Result<Vec<u64>, Fault> {
    let plain = without_thousands(line);
    ids::list(&plain).or_else(|word| {
        refuse_spreadsheet_error(word.trim_matches('"'), at)?;
        let wanted = format!("an id, a whole number from 0 to {}", u64::MAX);
        Err(Cause::expected(&wanted, Some(&excerpt(word))).at(at))
    })
}

/// The line with `2,000` as `2000`, where quotes or other separators show that it is one cell.
fn without_thousands(line: &str) -> Cow<'_, str> {
    let is_spaced = |&[a, b, c]: &[u8; 3]| a.is_ascii_digit() && b == b' ' && c.is_ascii_digit();
    let separator = match [b'\t', b';'].into_iter().find(|byte| line.as_bytes().contains(byte)) {
        Some(separator) => separator,
        None if line.as_bytes().array_windows().any(is_spaced) => b' ',
        None if line.contains('"') => b',',
        None => return line.into(),
    };
    let cells = if line.contains(',') { rows::cells(line, separator) } else { Vec::new() };
    if !cells.iter().any(|cell| has_thousands(cell)) {
        return line.into();
    }
    let plain = |cell: &Cow<str>| cell.replace(|c| c == ',' && has_thousands(cell), "");
    Vec::from_iter(cells.iter().map(plain)).join(";").into()
}

fn has_thousands(cell: &str) -> bool {
    let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    cell.split_once(',').is_some_and(|(first, rest)| {
        (1..=3).contains(&first.len())
            && is_digits(first)
            && rest.split(',').all(|group| group.len() == 3 && is_digits(group))
    })
}
