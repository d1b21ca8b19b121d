//! Results, as text for people.

pub(crate) mod batch;
pub(crate) mod check;
pub(crate) mod inspection;
pub(crate) mod layout;
pub(crate) mod outcome;
pub(crate) mod sweep;

/// Passes on what the user should know of how the input was read.
pub(crate) fn notes(notes: &[String]) {
    notes.iter().for_each(|note| say!("note: {note}"));
}
