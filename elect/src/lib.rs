#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod catalogue;
mod cli;
mod commands;
mod export;
mod files;
mod key;
mod network;
mod outcome;
mod setup;
mod story;
mod text;

pub use catalogue::Catalogue;
pub use key::Key;
