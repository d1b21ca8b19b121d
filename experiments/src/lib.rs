#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod distribution;
mod error;
mod files;
mod folder;
mod plan;
pub mod plot;
pub mod results;
pub mod rings;
mod sizes;
pub mod slurm;
mod sweep;
mod tally;

pub use distribution::{Distribution, Statistics};
pub use error::Error;
pub use files::{WholeFile, digest, write_whole};
pub use folder::{Folder, Gaps, Stage};
pub use plan::Plan;
pub use results::Point;
pub use sizes::expand_sizes;
pub use sweep::{Case, Progress, Shard, Sweep};
pub use tally::{FirstFailure, Tally};
