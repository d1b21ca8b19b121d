//! What every registered protocol goes through, and the exact costs of both.

mod common;
mod costs;
mod exhaustive;
mod pitfalls;

use election_tree_protocols::register;
use election_verify::{Suite, harness::Golden};

#[test]
fn every_protocol_passes_the_property_suite() {
    register(&mut Suite::default());
}

#[test]
fn every_protocol_keeps_its_golden_transcript() {
    register(&mut Golden(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/golden").into()));
}
