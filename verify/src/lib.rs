#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

#[cfg(feature = "harness")]
pub mod harness;
mod suite;

pub use suite::{Case, Suite, SuiteError, assert_passes_suite};
