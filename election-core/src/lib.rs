#![doc = include_str!("../README.md")]
#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;
// The derive macros call the core by this name, so it goes wherever the core is re-exported.
#[doc(hidden)]
pub extern crate self as election_core;
#[cfg(feature = "std")]
extern crate std;

mod admitted;
#[cfg(feature = "codec")]
mod codec;
mod connectivity;
mod context;
mod costs;
mod deferred;
mod definition;
mod description;
mod election;
mod entity;
mod erased;
mod judge;
mod key;
mod knowledge;
mod message;
mod network;
mod node;
pub mod panics;
pub mod prelude;
mod process;
mod protocol;
mod refusal;
mod report;
mod restrictions;
mod settings;
mod step;
mod system;
mod verdict;

pub use admitted::Admitted;
#[cfg(feature = "codec")]
pub use codec::Codec;
pub use connectivity::{component_sizes, each_component, miswired};
pub use context::{Context, Outbox};
pub use costs::{Costs, Counts};
pub use definition::{Definition, Footprint, State, Typed};
pub use description::{
    Average, Bound, Description, Formula, InstanceInfo, Parameter, Promise, Winner,
};
pub use election::Election;
pub use election_derive::{Field, Message, Protocol, StateName};
pub use entity::{Entity, Id, LinkState, Role, Wake};
pub use erased::{AnyDefinition, AnyElection, AnyEntity, AnyMessage, Erasable, Erased, erased};
pub use key::{Elect, Key};
pub use knowledge::NodeKnowledge;
pub use message::{Field, Kind, Kinds, Message, Size};
pub use network::{End, Network, Port, PortLabel, Shape, Weight};
pub use process::Process;
#[cfg(feature = "serde")]
pub use protocol::Registry;
pub use protocol::{Local, Protocol};
pub use refusal::{Refusal, Unmet};
pub use report::{FaultCounts, Report};
pub use restrictions::{Class, Condition, Restrictions};
pub use settings::{Candidates, Keyword, Links, Parameters, Settings};
pub use step::{Action, Fault, Step};
pub use system::{Arrival, Disabled, MessageId, System, Transition};
pub use verdict::{Failure, Limit, Verdict};

/// The parts that [`System`] is made of, for those who write a faster driver of many nodes.
pub mod driver {
    pub use crate::deferred::DeferredPool;
    pub use crate::judge::{FinalState, InitiatorSummary, RoleSummary};
    pub use crate::node::{Delivery, Input, Node};
    pub use crate::report::Tally;
}
