#![doc = include_str!("../README.md")]
#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

pub mod hyper_elect;
pub mod unoriented_hypercube;

pub use election_core::{self, Entity, Outbox, Port, Process, Protocol, Role};
pub use hyper_elect::HyperElect;
pub use unoriented_hypercube::UnorientedHypercube;
#[cfg(feature = "simulate")]
pub use {election_simulator as simulator, election_topologies as topologies};

/// Adds every protocol of this family to `registry`.
#[cfg(feature = "serde")]
pub fn register<R: election_core::Registry>(registry: &mut R) {
    registry.add::<HyperElect<R::Id>>();
    registry.add::<UnorientedHypercube<R::Id>>();
}
