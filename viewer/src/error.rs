//! The limits of what is drawn.

/// The most nodes in a picture.
pub(crate) const MOST_NODES: usize = 1_024;
/// The most links in a picture.
pub(crate) const MOST_LINKS: u64 = 50_000;
/// The most steps in a film.
pub(crate) const MOST_STEPS: usize = 200_000;
/// The most bytes of messages, variables and sentences in a film.
pub(crate) const MOST_BYTES: usize = 100_000_000;
/// The most steps in a space-time figure.
pub const MOST_FIGURE_STEPS: usize = 2_000;

/// Why a run cannot be drawn.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The network is too large.
    #[error(
        "the viewer draws at most {MOST_NODES} nodes and {MOST_LINKS} links, and this network has {nodes} and {links}"
    )]
    Network {
        /// How many nodes it has.
        nodes: usize,
        /// How many links it has.
        links: u64,
    },
    /// Too many steps were asked for. A shorter window will do.
    #[error("{steps} steps are too many to draw: {most} fit")]
    TooLong {
        /// How many were asked for.
        steps: usize,
        /// How many of them fit.
        most: usize,
    },
    /// The run has no such step.
    #[error("there is no step {step}: the run has {steps}")]
    NoSuchStep {
        /// The step that was asked for.
        step: usize,
        /// How many the run has.
        steps: usize,
    },
    /// The step is in the run, but was not filmed.
    #[error("step {0} is outside the window")]
    OutsideWindow(usize),
}
