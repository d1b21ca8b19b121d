#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod camera;
mod error;
mod figure;
mod film;
mod layout;
mod page;
mod poses;
mod post;
mod text;
mod theme;
mod wires;

pub use camera::{Camera, Options};
pub use error::{Error, MOST_FIGURE_STEPS};
pub use film::Film;
pub use page::is_page;
pub use theme::Theme;
