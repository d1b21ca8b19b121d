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
mod drawing;
mod files;
mod gauge;
mod options;
mod output;
mod plans;
mod print;
mod progress;
#[cfg(feature = "sockets")]
mod sockets;
mod steps;
mod watchdog;

pub use catalogue::Catalogue;
pub use election_core::*;
#[cfg(feature = "sockets")]
pub use election_runtime as runtime;
pub use {
    election_simulator as simulator, election_topologies as topologies, election_verify as verify,
};

#[cfg(doctest)]
#[doc = include_str!("../tests/released/examples.md")]
mod released {}
