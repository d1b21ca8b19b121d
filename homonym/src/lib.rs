#![doc = include_str!("../README.md")]
#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod knowledge;
mod labelling;
pub mod rules;
pub mod view;

pub mod a_k;
pub mod afek_matias;
pub mod b_k;
pub mod itai_rodeh;
pub mod known_size;
pub mod no_knowledge;
pub mod size_bound;
pub mod u_k;

pub use a_k::HomonymA;
pub use afek_matias::AfekMatias;
pub use b_k::HomonymB;
pub use election_core::{self, Entity, Outbox, Port, Process, Protocol, Role};
pub use itai_rodeh::ItaiRodeh;
pub use known_size::KnownSize;
pub use labelling::Labelling;
pub use no_knowledge::NoKnowledge;
pub use size_bound::SizeBound;
pub use u_k::HomonymU;
#[cfg(feature = "simulate")]
pub use {election_simulator as simulator, election_topologies as topologies};

/// Adds every protocol of this family to `registry`.
#[cfg(feature = "serde")]
pub fn register<R: election_core::Registry>(registry: &mut R) {
    registry.add::<HomonymU<R::Id>>();
    registry.add::<HomonymA<R::Id>>();
    registry.add::<HomonymB<R::Id>>();
    registry.add::<KnownSize<R::Id>>();
    registry.add::<SizeBound<R::Id>>();
    registry.add::<NoKnowledge<R::Id>>();
    registry.add::<ItaiRodeh<R::Id>>();
    registry.add::<AfekMatias<R::Id>>();
}
