#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod catalogue;
mod cli;
mod commands;
mod export;
mod key;
mod network;
mod outcome;
mod setup;
mod text;

pub use catalogue::Catalogue;
pub use key::Key;
