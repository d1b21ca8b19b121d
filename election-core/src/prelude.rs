//! What a protocol is written with: `use election_core::prelude::*;`.

#[doc(hidden)]
pub use crate::election_core;
pub use crate::{
    Bound, Candidates, Class, Context, Description, Entity, Facts, Field, Id, Local, Message,
    Parameter, Port, Protocol, Restrictions, Role, Size, Wake, Winner,
};
