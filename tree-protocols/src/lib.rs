#![doc = include_str!("../README.md")]
#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod saturation;

pub mod tree_min;
pub mod tree_root;

pub use election_core::{self, Candidates, Entity, Outbox, Port, Process, Protocol, Role};
pub use tree_min::TreeMin;
pub use tree_root::TreeRoot;
#[cfg(feature = "simulate")]
pub use {election_simulator as simulator, election_topologies as topologies};

/// Adds every protocol of this family to `registry`.
#[cfg(feature = "serde")]
pub fn register<R: election_core::Registry>(registry: &mut R) {
    registry.add::<TreeMin<R::Id>>();
    registry.add::<TreeRoot<R::Id>>();
}
