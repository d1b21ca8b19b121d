//! Broken protocols, which the suite and the checker must reject.

mod planted;
mod printed;

pub use planted::{Planted, Token, fault};
pub use printed::{AllTheWay, UniStages};
