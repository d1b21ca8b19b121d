#![cfg_attr(feature = "files", doc = include_str!("../README.md"))]
#![cfg_attr(
    not(feature = "files"),
    doc = "Networks to hold elections on: shapes, port labellings and ids."
)]
#![forbid(unsafe_code)]

mod convert;
mod error;
mod generate;
mod grid;
mod homonyms;
mod ids;
pub mod memory;
mod nodes;
mod numbering;
mod permutation;
mod random;
#[cfg(feature = "files")]
mod read;
mod recognise;
pub mod seed;
mod snapshot;
mod spec;
mod table;
mod topology;
mod wiring;
#[cfg(feature = "files")]
pub mod write;

use memory::TooLarge;
use seed::Stream;

pub use error::Error;
pub use homonyms::Homonyms;
pub use ids::Ids;
pub use nodes::Position;
pub use petgraph;
#[cfg(feature = "files")]
pub use read::{
    Cause, Encoding, Format, IdList, Limit, Loaded, Origin, ReadError, ReadOptions, Repairs, read,
    read_bytes, read_from, read_id_lists, read_ids,
};
pub use snapshot::Snapshot;
pub use spec::{LinkCount, Spec};
pub use topology::{Link, Topology};

/// The most nodes that a network can have.
const MAX_NODES: usize = u32::MAX as usize - 1;
