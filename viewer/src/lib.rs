#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod camera;
mod diff;
mod error;
mod figure;
mod film;
mod layout;
mod link_styles;
mod page;
mod text;
mod theme;

pub use camera::{Camera, Options};
pub use error::{Error, MOST_FIGURE_STEPS};
pub use film::Film;
pub use page::is_page;
pub use theme::Theme;
