//! What every registered protocol goes through, and a module for what is particular to each pair.

mod bypass;
mod captures;
mod common;
mod exhaustive;

use election_complete_chordal::register;
use election_verify::{Suite, harness::Golden};

#[test]
fn every_protocol_passes_the_property_suite() {
    register(&mut Suite::default());
}

#[test]
fn every_protocol_keeps_its_golden_transcript() {
    register(&mut Golden(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/golden").into()));
}
