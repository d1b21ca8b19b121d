//! What every registered protocol goes through, and modules for what is particular to some.

mod as_far;
mod common;
mod counts;
mod embedding;
mod errata;
mod exhaustive;
mod reference;
mod time;
mod worst;

use election_ring_protocols::register;
use election_verify::{Suite, harness::Golden};

#[test]
fn every_protocol_passes_the_property_suite() {
    register(&mut Suite::default());
}

#[test]
fn every_protocol_keeps_its_golden_transcript() {
    register(&mut Golden(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/golden").into()));
}
