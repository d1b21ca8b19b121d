#![doc = include_str!("../README.md")]
#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;
// The derive macros call the core by this name, so it goes wherever the core is re-exported.
#[doc(hidden)]
pub extern crate self as election_core;
#[cfg(feature = "std")]
extern crate std;

mod briefing;
mod context;
mod costs;
mod description;
mod election;
mod entity;
mod judge;
mod message;
mod network;
mod node;
pub mod panics;
pub mod prelude;
mod process;
mod protocol;
mod refusal;
mod restrictions;
mod settings;
mod shelf;
mod survey;
mod terms;
mod verdict;

pub use briefing::Briefing;
pub use context::{Context, Outbox};
pub use costs::{Costs, Counts};
pub use description::{Average, Bound, Description, Facts, Parameter, Promise, Winner};
pub use election::Election;
pub use election_derive::{Field, Message};
pub use entity::{Entity, Id, LinkState, Role, Wake};
pub use message::{Field, Kind, Kinds, Message, Size};
pub use network::{End, Label, Network, Port, Shape, Weight};
pub use process::Process;
#[cfg(feature = "serde")]
pub use protocol::Registry;
pub use protocol::{Local, Protocol};
pub use refusal::{Refusal, Unmet};
pub use restrictions::{Class, Condition, Restrictions};
pub use settings::{Candidates, Keyword, Links, Parameters, Settings};
pub use survey::{component_sizes, each_component, miswired};
pub use verdict::{Failure, Limit, Verdict};

/// The model's rules, for those who write a driver of many nodes: a simulator or a checker.
pub mod driver {
    pub use crate::judge::{Census, Ended, Starters};
    pub use crate::node::{Node, Offer};
    pub use crate::shelf::Shelf;
}
