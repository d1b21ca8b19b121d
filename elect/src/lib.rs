#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod catalogue;
mod cli;
mod commands;
mod conditions;
mod export;
mod files;
mod key;
mod network;
mod outcome;
mod setup;
mod sockets;
mod story;
mod text;
mod view;

pub use catalogue::Catalogue;
pub use election_core::*;
pub use key::Key;
pub use {
    election_runtime as runtime, election_simulator as simulator,
    election_topologies as topologies, election_verify as verify,
};
