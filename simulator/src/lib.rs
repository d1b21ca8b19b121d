#![doc = include_str!("../README.md")]

mod budget;
mod context;
mod delays;
mod engine;
mod error;
mod event;
mod faults;
mod initiators;
mod link_layer;
mod memory;
mod prefetch;
mod prefix;
mod queue;
mod recording;
mod replay;
mod run;
mod schedule;
mod sparse_links;
mod wheel;
mod wiring;

pub use delays::Delays;
pub use election_core::{Costs, Report};
pub use engine::{Simulator, simulate};
pub use error::Error;
pub use event::Event;
pub use faults::{Chance, Faults};
pub use initiators::{Initiators, Start};
pub use memory::ensure_memory;
pub use prefix::{Prefix, ScriptedStep};
pub use recording::{Observer, Recording};
pub use replay::{Follower, Mismatch, Replay};
pub use schedule::Schedule;
