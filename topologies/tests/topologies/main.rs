//! Shapes, ids and files.

mod common;
mod formats;
mod homonyms;
mod layout_round_trip;
mod layouts;
mod lists;
mod round_trip;
mod seeded;
mod shapes;
mod snapshots;
