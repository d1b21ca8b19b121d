#![doc = include_str!("../README.md")]
#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod count;
pub mod ring;
pub mod stage;
mod worst;

pub mod all_the_way;
pub mod alternate;
pub mod as_far;
pub mod bi_min_max;
pub mod control;
pub mod min_max;
pub mod min_max_plus;
pub mod prob_as_far;
pub mod stages;
pub mod stages_feedback;
pub mod stages_star;
pub mod uni_alternate;
pub mod uni_stages;

pub use all_the_way::AllTheWay;
pub use alternate::Alternate;
pub use as_far::AsFar;
pub use bi_min_max::BiMinMax;
pub use control::Control;
pub use election_core::{self, Candidates, Entity, Outbox, Port, Process, Protocol, Role};
pub use min_max::MinMax;
pub use min_max_plus::MinMaxPlus;
pub use prob_as_far::ProbAsFar;
pub use stages::Stages;
pub use stages_feedback::StagesFeedback;
pub use stages_star::StagesStar;
pub use uni_alternate::UniAlternate;
pub use uni_stages::UniStages;
#[cfg(feature = "simulate")]
pub use {election_simulator as simulator, election_topologies as topologies};

/// Adds every protocol of this family to `registry`.
#[cfg(feature = "serde")]
pub fn register<R: election_core::Registry>(registry: &mut R) {
    registry.add::<AllTheWay<R::Id>>();
    registry.add::<AsFar<R::Id>>();
    registry.add::<ProbAsFar<R::Id>>();
    registry.add::<Control<R::Id>>();
    registry.add::<Stages<R::Id>>();
    registry.add::<StagesStar<R::Id>>();
    registry.add::<StagesFeedback<R::Id>>();
    registry.add::<Alternate<R::Id>>();
    registry.add::<UniStages<R::Id>>();
    registry.add::<UniAlternate<R::Id>>();
    registry.add::<MinMax<R::Id>>();
    registry.add::<MinMaxPlus<R::Id>>();
    registry.add::<BiMinMax<R::Id>>();
}
