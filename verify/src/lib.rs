#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod campaign;
mod check;
#[cfg(feature = "harness")]
pub mod harness;
mod suite;

pub use campaign::{
    Campaign, Findings, IdOrders, Instance, Networks, Part, Total, assert_verified,
};
pub use check::{Check, Checker, Counterexample, Engine, Progress, Proof};
pub use num_bigint::BigUint;
pub use suite::{Case, Suite, SuiteError, assert_passes_suite};
