#![doc = include_str!("../README.md")]

mod agenda;
mod costs;
mod delays;
mod engine;
mod error;
mod event;
mod initiators;
mod meter;
mod post;
mod prefetch;
mod recording;
mod replay;
mod report;
mod trace;
mod wheel;
mod wiring;

pub use costs::Costs;
pub use delays::Delays;
pub use engine::{Schedule, Simulator, ensure_room, simulate};
pub use error::Error;
pub use event::{Delivery, Event};
pub use initiators::{Initiators, Start};
pub use recording::{Action, Recording, Step};
pub use replay::{Mismatch, Replay};
pub use report::{Report, catch_panic};
pub use trace::{Trace, TraceError};
