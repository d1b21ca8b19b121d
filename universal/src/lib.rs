#![doc = include_str!("../README.md")]
#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

pub mod mega_merger;
pub mod yo_yo;

pub use election_core::{self, Entity, Outbox, Port, Process, Protocol, Role, Weight};
pub use mega_merger::MegaMerger;
pub use yo_yo::YoYo;
#[cfg(feature = "simulate")]
pub use {election_simulator as simulator, election_topologies as topologies};

/// Adds every protocol of this family to `registry`.
#[cfg(feature = "serde")]
pub fn register<R: election_core::Registry>(registry: &mut R) {
    registry.add::<MegaMerger<R::Id>>();
    registry.add::<YoYo<R::Id>>();
}
