#![doc = include_str!("../README.md")]

mod agenda;
mod delays;
mod engine;
mod error;
mod event;
mod faults;
mod initiators;
mod meter;
mod opening;
mod post;
mod prefetch;
mod recording;
mod replay;
mod report;
mod room;
mod run;
mod trace;
mod wheel;
mod wiring;

pub use delays::Delays;
pub use election_core::Costs;
pub use engine::{Schedule, Simulator, simulate};
pub use error::Error;
pub use event::{Delivery, Event};
pub use faults::{Chance, Damage, Fault, Faults};
pub use initiators::{Initiators, Start};
pub use opening::{Cue, Opening};
pub use recording::{Action, Recording, Step};
pub use replay::{Mismatch, Replay};
pub use report::{Report, catch_panic};
pub use room::ensure_room;
pub use trace::{Trace, TraceError};
