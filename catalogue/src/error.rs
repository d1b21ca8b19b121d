//! Why a request cannot be carried out.

use election_core::Refusal;
use election_simulator::Mismatch;
use election_topologies::{ReadError, memory::TooLarge};

/// Why a request cannot be carried out. A protocol's fault is a verdict, not an error.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No protocol has this name.
    #[error("unknown protocol `{name}`; {}`elect list` shows them all", match nearest {
        Some(nearest) => format!("the nearest is `{nearest}`, and "),
        None => String::new(),
    })]
    UnknownProtocol {
        /// The name.
        name: String,
        /// One that it may be a slip for.
        nearest: Option<&'static str>,
    },
    /// The protocol, the network and the ids do not fit together.
    #[error("{refusal}\nhelp: {advice}")]
    Refused {
        /// What does not fit.
        refusal: Refusal,
        /// The way out.
        advice: String,
    },
    /// The request asks for what cannot be done, for this reason.
    #[error("{0}")]
    Request(String),
    /// A network or its ids cannot be made.
    #[error(transparent)]
    Network(#[from] election_topologies::Error),
    /// A file of a network or of ids cannot be read.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// The work would not fit in memory.
    #[error(transparent)]
    TooLarge(#[from] TooLarge),
    /// A run cannot start.
    #[error(transparent)]
    Run(#[from] election_simulator::Error),
    /// A sweep cannot go ahead.
    #[error(transparent)]
    Sweep(#[from] election_experiments::Error),
    /// The text is JSON, but no trace.
    #[error("this is not a trace; `elect run --trace` and `elect check --trace` write them")]
    NotATrace,
    /// The text is not whole, or not JSON.
    #[error("this is not a trace, or it is damaged: {0}")]
    DamagedTrace(serde_json::Error),
    /// A later release wrote the trace.
    #[error(
        "this trace has format version {found}, and this release reads version {latest}; upgrade elect"
    )]
    TraceVersion {
        /// Its version.
        found: u64,
        /// This release's.
        latest: u64,
    },
    /// The protocol cannot take a step of a trace.
    #[error(transparent)]
    Mismatch(#[from] Mismatch),
    /// An error in one part of a larger request.
    #[error("{place}: {cause}")]
    Within {
        /// Which part.
        place: String,
        /// The error.
        cause: Box<Error>,
    },
}

impl Error {
    pub(crate) fn within(self, place: impl ToString) -> Self {
        Self::Within { place: place.to_string(), cause: self.into() }
    }
}

/// Refuses a request for this `reason`, unless it `is_sound`.
pub(crate) fn ensure(is_sound: bool, reason: impl ToString) -> Result<(), Error> {
    if is_sound { Ok(()) } else { Err(Error::Request(reason.to_string())) }
}
