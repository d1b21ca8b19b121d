//! What a protocol is written with: `use election_core::prelude::*;`.

#[doc(hidden)]
pub use crate::election_core;
pub use crate::{
    Bound, Candidates, Class, Context, Description, Entity, Field, Id, InstanceInfo, Local,
    Message, Parameter, Port, Protocol, Restrictions, Role, Size, StateName, Wake, Winner,
};
