//! Small pieces of text for people.

use std::fmt::Display;

/// A number with its thousands set apart.
pub fn grouped(number: impl Display) -> String {
    let digits = number.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// "1 node", "2 nodes".
pub fn counted(number: impl Display, noun: &str) -> String {
    let number = grouped(number);
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

/// A list with commas, cut short if it is long.
pub fn abridged(items: impl IntoIterator<Item: Display>) -> String {
    let mut items = items.into_iter();
    let shown = Vec::from_iter(items.by_ref().take(24).map(|item| item.to_string())).join(",");
    match items.count() {
        0 => shown,
        rest => format!("{shown} and {} more", grouped(rest)),
    }
}

/// Text from a user's file, unable to move the cursor or start a line.
pub fn printable(text: &str) -> String {
    text.chars()
        .map(|c| if c.is_control() { c.escape_default().to_string() } else { c.to_string() })
        .collect()
}
