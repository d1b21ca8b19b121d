#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod acceptor;
mod barrier;
mod config;
mod config_file;
mod credentials;
mod driver;
mod error;
mod link;
mod machine;
mod node;
mod wave;
mod wire;

pub use config::{Config, Neighbour};
pub use config_file::ConfigFile;
pub use credentials::Credentials;
pub use error::{Cause, Error, Fault};
pub use machine::Status;
pub use node::{Node, Outcome, elect};
