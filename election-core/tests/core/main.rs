//! The core on its own, without a simulator.

mod costs;
mod elections;
mod fixtures;
mod judge;
mod networks;
mod rules;
mod wording;
