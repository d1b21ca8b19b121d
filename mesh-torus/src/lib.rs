#![doc = include_str!("../README.md")]
#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod grid;

pub mod elect_mesh;
pub mod mark_boundary;
pub mod oriented_mesh;
pub mod unoriented_torus;

pub use elect_mesh::ElectMesh;
pub use election_core::{self, Entity, Outbox, Port, PortLabel, Process, Protocol, Role};
pub use mark_boundary::MarkBoundary;
pub use oriented_mesh::OrientedMesh;
pub use unoriented_torus::UnorientedTorus;
#[cfg(feature = "simulate")]
pub use {election_simulator as simulator, election_topologies as topologies};

/// Adds every protocol of this family to `registry`.
#[cfg(feature = "serde")]
pub fn register<R: election_core::Registry>(registry: &mut R) {
    registry.add::<ElectMesh<R::Id>>();
    registry.add::<OrientedMesh<R::Id>>();
    registry.add::<MarkBoundary<R::Id>>();
    registry.add::<UnorientedTorus<R::Id>>();
}
