//! What every family's tests and benchmark have in common.
//!
//! [`Contract`], [`Golden`] and [`Bench`] are registries: each takes a family's `register`. The
//! functions are short ways to set an election up in a test, and panic if that fails.

mod bench;
mod contract;
mod figures;
mod golden;
mod samples;
mod shortcuts;

pub use bench::Bench;
pub use contract::Contract;
pub use golden::Golden;
pub use shortcuts::{
    ascending, bound, check, forced, hostile, network, permutations, run, shuffled, simulator,
    told, unit_delays, unordered,
};

/// A protocol under test. Its type is erased, so that the tests are compiled once.
type Tested = election_core::AnyDefinition<'static, u64>;
