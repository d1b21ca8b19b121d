//! One module for each subcommand.

pub(crate) mod batch;
pub(crate) mod inspect;
pub(crate) mod list;
pub(crate) mod run;
