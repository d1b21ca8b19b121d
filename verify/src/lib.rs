#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod campaign;
mod check;
#[cfg(feature = "harness")]
pub mod harness;
#[cfg(feature = "suite")]
mod suite;

pub use campaign::{
    Campaign, Findings, IdOrders, Instance, Networks, Part, Total, assert_verified,
};
pub use check::{Check, Checker, Counterexample, Engine, Progress, Proof};
pub use num_bigint::BigUint;
#[cfg(feature = "suite")]
pub use suite::{Suite, SuiteError, TestCase, assert_passes_suite};
