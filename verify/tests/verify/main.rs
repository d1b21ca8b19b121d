//! The suite and the checker, tried on protocols whose faults are known.

mod faulty;
mod suite;
