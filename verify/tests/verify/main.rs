//! The suite and the checker, tried on protocols whose faults are known.

mod campaigns;
mod checker;
mod engines;
mod faulty;
mod reference;
mod suite;
