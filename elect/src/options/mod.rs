//! The options that several commands share.

pub(crate) mod argv;
pub(crate) mod election;
pub(crate) mod export;
pub(crate) mod network;
pub(crate) mod schedule;
pub(crate) mod values;
