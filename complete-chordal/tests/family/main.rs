//! What every registered protocol goes through. The modules test what is particular to some.

mod bypass;
mod captures;
mod exhaustive;
mod networks;

use election_complete_chordal::register;
use election_verify::Suite;
use election_verify::harness::{Contract, Golden};

#[test]
fn every_protocol_passes_the_property_suite() {
    register(&mut Suite::default());
}

#[test]
fn every_protocol_keeps_its_contract_with_the_drivers() {
    register(&mut Contract);
}

#[test]
fn every_protocol_matches_its_golden_files() {
    Golden::assert(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/golden"), register);
}
