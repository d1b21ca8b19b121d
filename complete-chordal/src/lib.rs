#![doc = include_str!("../README.md")]
#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

pub mod bypass;
mod family;

pub mod chordal_elect;
pub mod complete_elect;
pub mod kelect;
pub mod trade_off;

pub use chordal_elect::ChordalElect;
pub use complete_elect::CompleteElect;
pub use election_core::{self, Candidates, Entity, Outbox, Port, Process, Protocol, Role};
pub use kelect::Kelect;
pub use trade_off::TradeOff;
#[cfg(feature = "simulate")]
pub use {election_simulator as simulator, election_topologies as topologies};

/// Adds every protocol of this family to `registry`.
#[cfg(feature = "serde")]
pub fn register<R: election_core::Registry>(registry: &mut R) {
    registry.add::<CompleteElect<R::Id>>();
    registry.add::<TradeOff<R::Id>>();
    registry.add::<Kelect<R::Id>>();
    registry.add::<ChordalElect<R::Id>>();
}
