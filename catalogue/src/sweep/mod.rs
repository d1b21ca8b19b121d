//! Measuring protocols over many runs.

mod case;
mod job;
mod series;

pub use case::SweepCase;
pub use job::{SweepJob, SweepRequest, SweepResult};
