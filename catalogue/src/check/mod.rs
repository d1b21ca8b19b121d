//! Checking every schedule of an election, or of many.

mod job;
mod result;

pub use job::{CheckJob, CheckRequest};
pub use result::{CheckResult, Counterexample, Coverage, Elections, Finding};
