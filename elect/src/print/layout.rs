//! Text in columns.

use std::fmt::Display;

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
pub(crate) struct Summary {
    heading: String,
    rows: Vec<[String; 2]>,
}

impl Summary {
    pub(crate) fn new(heading: impl Display) -> Self {
        Self { heading: heading.to_string(), rows: Vec::new() }
    }

    pub(crate) fn row(&mut self, label: &str, value: impl Display) {
        self.rows.push([label.to_owned(), value.to_string()]);
    }

    pub(crate) fn finish(self) -> String {
        format!("{}\n\n{}", self.heading, table(self.rows))
    }
}
