#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod convert;
mod error;
mod generate;
mod grid;
mod ids;
pub mod memory;
mod nodes;
mod permutation;
mod random;
mod recognise;
pub mod seed;
mod spec;
mod table;
mod topology;
mod wiring;

pub use error::Error;
pub use ids::Ids;
pub use memory::TooLarge;
pub use nodes::Position;
pub use petgraph;
pub use seed::Stream;
pub use spec::{LinkCount, Spec};
pub use topology::{Link, Topology};

/// The most nodes that a network can have.
pub const MAX_NODES: usize = u32::MAX as usize - 1;
