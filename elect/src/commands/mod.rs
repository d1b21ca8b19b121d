//! One module for each subcommand.

pub(crate) mod check;
pub(crate) mod check_shards;
pub(crate) mod inspect;
pub(crate) mod list;
pub(crate) mod manual;
pub(crate) mod replay;
pub(crate) mod run;
pub(crate) mod shards;
pub(crate) mod sweep;
pub(crate) mod view;
