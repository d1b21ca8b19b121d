//! The core on its own, without a simulator.

mod costs;
mod derive;
mod elections;
mod fixtures;
mod judge;
mod networks;
mod rules;
mod system;
mod wording;
