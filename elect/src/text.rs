//! Small pieces of text for people.

use std::fmt::Display;

/// A number with its thousands set apart.
pub(crate) fn grouped(number: impl Display) -> String {
    let digits = number.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// "1 node", "2 nodes".
pub(crate) fn counted(number: impl Display, noun: &str) -> String {
    let number = grouped(number);
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

/// A list with commas, cut short if it is long.
pub(crate) fn abridged(items: impl IntoIterator<Item: Display>) -> String {
    let mut items = items.into_iter();
    let shown = Vec::from_iter(items.by_ref().take(24).map(|item| item.to_string())).join(",");
    match items.count() {
        0 => shown,
        rest => format!("{shown} and {} more", grouped(rest)),
    }
}

/// Text from a user's file, unable to move the cursor or start a line.
pub(crate) fn printable(text: &str) -> String {
    text.chars()
        .map(|c| if c.is_control() { c.escape_default().to_string() } else { c.to_string() })
        .collect()
}

/// Rows in aligned columns.
pub(crate) fn table<const N: usize>(rows: impl IntoIterator<Item = [String; N]>) -> String {
    let rows: Vec<_> = rows.into_iter().collect();
    let widths: [_; N] =
        std::array::from_fn(|i| rows.iter().map(|row| row[i].chars().count()).max().unwrap_or(0));
    let line = |row: &[String; N]| {
        let cells = row
            .iter()
            .zip(widths)
            .map(|(cell, width)| cell.clone() + &" ".repeat(width + 2 - cell.chars().count()));
        cells.collect::<String>().trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// A heading, and under it values beside their labels.
pub(crate) struct Sheet {
    heading: String,
    rows: Vec<[String; 2]>,
}

impl Sheet {
    pub(crate) fn new(heading: String) -> Self {
        Self { heading, rows: Vec::new() }
    }

    pub(crate) fn row(&mut self, label: &str, value: impl Display) {
        self.rows.push([label.to_owned(), value.to_string()]);
    }

    pub(crate) fn finish(self) -> String {
        format!("{}\n\n{}", self.heading, table(self.rows))
    }
}
