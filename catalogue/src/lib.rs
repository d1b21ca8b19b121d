#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod batch;
mod catalogue;
mod check;
mod entry;
mod error;
mod inspect;
mod listing;
mod network;
mod outcome;
mod run;
mod serialise;
mod setup;
mod sweep;
pub mod text;
mod trace;
mod weight;

pub use batch::{BatchResult, BatchRun, BatchSize, Costliest, Spread};
pub use catalogue::Catalogue;
pub use check::{
    CheckJob, CheckRequest, CheckResult, Counterexample, Coverage, Elections, Finding,
};
pub use entry::Entry;
pub use error::Error;
pub use inspect::{Inspection, Labels};
pub use listing::{Listing, Needs};
pub use network::{NetworkRequest, Ports, is_file, parse_ids};
pub use outcome::{Extremes, Memory, Messages, Outcome, SpanningTree, Subject};
pub use run::{Event, Watch};
pub use serialise::LARGEST_EXACT;
pub use setup::{ElectionRequest, NamedNode, Setup};
pub use sweep::{SweepCase, SweepJob, SweepRequest, SweepResult};
pub use trace::{Trace, TraceWriter};
