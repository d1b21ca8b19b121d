//! Why an experiment cannot go ahead.

use std::io;
use std::path::{Path, PathBuf};

/// Why an experiment cannot go ahead.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A range of sizes is malformed.
    #[error("cannot understand {text:?}: {cause}; write ring:8..1024 or ring:20..100+20")]
    Range {
        /// The network as given.
        text: String,
        /// What is wrong with it.
        cause: &'static str,
    },
    /// A file cannot be read or written.
    #[error("cannot {action} {}: {cause}", path.display())]
    File {
        /// What was tried.
        action: &'static str,
        /// The file.
        path: PathBuf,
        /// What went wrong.
        cause: io::Error,
    },
    /// The folder holds other results.
    #[error("{} {reason}; choose another folder", path.display())]
    Occupied {
        /// The folder.
        path: PathBuf,
        /// What it holds.
        reason: String,
    },
    /// Something that a plan depends on is no longer what it was.
    #[error("{0} has changed since the plan was made; restore it, or make a new plan")]
    Changed(String),
    /// The threads cannot be started.
    #[error("cannot start the threads: {0}")]
    Threads(io::Error),
}

impl Error {
    pub(crate) fn file(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::File { action, path: path.to_owned(), cause }
    }
}
