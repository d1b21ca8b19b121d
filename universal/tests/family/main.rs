//! What every registered protocol goes through, and a module for what is particular to each.

mod common;
mod exhaustive;
mod mega_merger;
mod yo_yo;

use election_universal::register;
use election_verify::{Suite, harness::Golden};

#[test]
fn every_protocol_passes_the_property_suite() {
    register(&mut Suite::default());
}

#[test]
fn every_protocol_keeps_its_golden_transcript() {
    register(&mut Golden(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/golden").into()));
}
