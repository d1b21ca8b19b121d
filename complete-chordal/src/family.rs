//! What all four protocols say of themselves.

use election_core::prelude::*;

/// The start of a description in this family.
pub(crate) const fn described(name: &'static str, restrictions: Restrictions) -> Description {
    Description {
        family: "complete-chordal",
        restrictions,
        uses_every_link: false,
        ..Description::named(name)
    }
}
