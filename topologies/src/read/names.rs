//! Node names as people type them.

use std::borrow::Cow;

use hashbrown::HashMap;
use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::error::excerpt;

/// The key of the node that a cell names. Two ways to encode one accented letter are the same, and
/// a data frame writes node 7 as `7.0` in one column and as `7` in the next.
#[inline]
pub(super) fn key(name: &str) -> Cow<'_, str> {
    let is_plain = name.bytes().all(|byte| byte.is_ascii() && byte != b'.');
    if is_plain { name.into() } else { normalised(name) }
}

/// Out of line, since [`key`] is called for both ends of every link.
#[inline(never)]
fn normalised(name: &str) -> Cow<'_, str> {
    let is_whole = |digits: &&str| !digits.is_empty() && digits.bytes().all(|b| b.is_ascii_digit());
    let name = name.strip_suffix(".0").filter(is_whole).unwrap_or(name);
    if name.is_ascii() || is_nfc(name) { name.into() } else { name.nfc().collect() }
}

/// A remark on the first two `keys` that differ only in letter case, width or a final full stop.
/// That may be a slip, or they may be two nodes, such as `a` and `A`.
pub(super) fn lookalikes<'k>(keys: impl Iterator<Item = &'k str>) -> Option<String> {
    let mut seen = HashMap::new();
    let mut words = keys.filter(|key| !key.bytes().all(|byte| byte.is_ascii_digit()));
    words.find_map(|key| {
        let folded =
            String::from_iter(key.trim_end_matches('.').nfkc().flat_map(char::to_lowercase));
        let [first, second] = [seen.insert(folded, key)?, key].map(excerpt);
        Some(format!(
            "{first:?} and {second:?} read as two nodes (if they are one, spell them alike)"
        ))
    })
}
