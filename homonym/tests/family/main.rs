//! What every registered protocol goes through. The modules test what is particular to some.

mod anonymous;
mod exhaustive;
mod known_k;
mod networks;
mod other_knowledge;
mod outside_the_class;
mod reference;

use election_homonym::register;
use election_verify::Suite;
use election_verify::harness::{Contract, Golden};

#[test]
fn every_protocol_passes_the_property_suite() {
    // B_k can send n^4 messages.
    register(&mut Suite { max_nodes: 16, ..Suite::default() });
}

#[test]
fn every_protocol_keeps_its_contract_with_the_drivers() {
    register(&mut Contract);
}

#[test]
fn every_protocol_matches_its_golden_files() {
    Golden::assert(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/golden"), register);
}
