#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

/// Writes a line on standard error. Unlike `eprintln!`, it does not panic if that is full or closed.
macro_rules! say {
    ($($text:tt)*) => {{
        use std::io::Write;
        let _ = writeln!(std::io::stderr(), $($text)*);
    }};
}

mod catalogue;
mod cli;
mod commands;
mod conditions;
mod export;
mod files;
mod json;
mod key;
mod network;
mod outcome;
mod setup;
mod sockets;
mod story;
mod text;
mod view;
mod weight;

pub use catalogue::Catalogue;
pub use election_core::*;
pub use key::Key;
pub use {
    election_runtime as runtime, election_simulator as simulator,
    election_topologies as topologies, election_verify as verify,
};
