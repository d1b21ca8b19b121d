//! One module for each subcommand.

pub(crate) mod batch;
pub(crate) mod check;
pub(crate) mod cluster;
pub(crate) mod inspect;
pub(crate) mod list;
pub(crate) mod manual;
pub(crate) mod node;
pub(crate) mod replay;
pub(crate) mod run;
pub(crate) mod shards;
pub(crate) mod sweep;
pub(crate) mod typed;
pub(crate) mod view;
pub(crate) mod workers;
