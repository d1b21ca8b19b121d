#![doc = include_str!("../README.md")]
#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

pub mod as_far;
pub mod ring;
pub mod stages;

pub use as_far::AsFar;
pub use election_core::{
    self, Candidates, Entity, Outbox, Port, Process, Protocol, Registry, Role,
};
pub use stages::Stages;
#[cfg(feature = "simulate")]
pub use {election_simulator as simulator, election_topologies as topologies};

/// Adds every protocol of this family to `registry`.
pub fn register<R: Registry>(registry: &mut R) {
    registry.add::<AsFar<R::Id>>();
    registry.add::<Stages<R::Id>>();
}
