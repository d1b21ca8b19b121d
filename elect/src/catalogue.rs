//! The command line, as a library.

use std::{ops::Deref, process::ExitCode};

use election_core::{Erasable, Key, Protocol, Registry};
use serde::{Serialize, de::DeserializeOwned};

/// The protocols that the command line knows. It dereferences to the [catalogue] that does the work.
///
/// [catalogue]: election_catalogue::Catalogue
#[derive(Default)]
pub struct Catalogue(election_catalogue::Catalogue);

impl Catalogue {
    /// Every protocol of every family.
    pub fn built_in() -> Self {
        Self(election_catalogue::Catalogue::built_in())
    }

    /// The same, with a protocol of your own, for every command but `node` and `cluster`.
    ///
    /// # Panics
    /// If its name is taken.
    #[must_use]
    pub fn with<P: Protocol<Id = Key> + Erasable>(self) -> Self {
        Self(self.0.with::<P>())
    }

    /// The same, with a protocol of your own whose messages can go over a wire, for every command.
    ///
    /// # Panics
    /// If its name is taken.
    #[must_use]
    pub fn with_sockets<P>(mut self) -> Self
    where
        P: Protocol<Id = Key, Message: Serialize + DeserializeOwned + Sync> + Erasable + Sync,
    {
        self.0.add::<P>();
        self
    }

    /// Runs the command line on this process's arguments.
    pub fn main(&self) -> ExitCode {
        crate::cli::main(&self.0)
    }
}

impl Deref for Catalogue {
    type Target = election_catalogue::Catalogue;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}
