//! What every registered protocol goes through, and a module for each group of them.

mod anonymous;
mod common;
mod exhaustive;
mod known_k;
mod other_knowledge;
mod outside_the_class;
mod reference;

use election_homonym::contest::Signal;
use election_homonym::{Label, afek_matias, b_k, itai_rodeh, known_size, register, u_k};
use election_verify::{Suite, harness::Golden};

#[test]
fn every_protocol_passes_the_property_suite() {
    register(&mut Suite::default());
}

#[test]
fn every_protocol_keeps_its_golden_transcript() {
    register(&mut Golden(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/golden").into()));
}

#[test]
fn messages_survive_serialisation() {
    let messages = (
        [Signal::Ballot(u_k::Token(1_u64, 2)), Signal::Elected(3_u64)],
        Label(4_u64),
        b_k::Symbol::Shift(5_u64),
        known_size::Segment::First(vec![6_u64, 7]),
        itai_rodeh::Signal::Token { drawn: 8, hops: 9, clean: Some(false) },
        afek_matias::Rank { tails: 10, tiebreak: 1 << 40 },
    );
    assert_eq!(messages, postcard::from_bytes(&postcard::to_allocvec(&messages).unwrap()).unwrap());
}
