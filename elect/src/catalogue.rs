//! The protocols that the command line knows.

use std::cell::LazyCell;

use anyhow::{Result, bail};
use election_core::{Description, Protocol, Registry};
use serde::{Serialize, de::DeserializeOwned};

use crate::Key;
use crate::commands::{check, replay, run, sweep};
use crate::setup::Setup;
use crate::sockets::Sockets;

/// Protocols by name. [`with`](Self::with) puts one of your own beside the built-in ones.
#[derive(Default)]
pub struct Catalogue {
    pub(crate) entries: Vec<Entry>,
}

/// One protocol, and the few functions that are compiled for it. The rest is not generic.
pub(crate) struct Entry {
    pub(crate) about: Description,
    pub(crate) run: run::Simulate,
    pub(crate) replay: replay::Play,
    pub(crate) check: check::Verify,
    pub(crate) repeat: sweep::Repeat,
    pub(crate) sockets: Option<Sockets>,
}

impl Registry for Catalogue {
    type Id = Key;

    fn add<P>(&mut self)
    where
        P: Protocol<Id = Key, Message: Serialize + DeserializeOwned + Send> + Send + 'static,
    {
        self.entries.push(Entry { sockets: Some(Sockets::of::<P>()), ..Entry::of::<P>() });
    }
}

impl Entry {
    fn of<P: Protocol<Id = Key, Message: Send>>() -> Self {
        Self {
            about: P::DESCRIPTION,
            run: run::simulate::<P>,
            replay: replay::play::<P>,
            check: check::verify::<P>,
            repeat: sweep::repeat::<P>,
            sockets: None,
        }
    }
}

impl Catalogue {
    /// Every protocol of every family.
    pub fn built_in() -> Self {
        let mut catalogue = Self::default();
        election_ring_protocols::register(&mut catalogue);
        election_tree_protocols::register(&mut catalogue);
        election_mesh_torus::register(&mut catalogue);
        election_hypercube::register(&mut catalogue);
        election_complete_chordal::register(&mut catalogue);
        election_universal::register(&mut catalogue);
        election_homonym::register(&mut catalogue);
        catalogue
    }

    /// The same, with a protocol of your own, for every command but `node` and `cluster`.
    ///
    /// # Panics
    /// If its name is taken.
    #[must_use]
    pub fn with<P: Protocol<Id = Key, Message: Send>>(mut self) -> Self {
        self.assert_free(P::DESCRIPTION.name);
        self.entries.push(Entry::of::<P>());
        self
    }

    /// The same, with a protocol of your own whose messages can go over a wire, for every command.
    ///
    /// # Panics
    /// If its name is taken.
    #[must_use]
    pub fn with_sockets<P>(mut self) -> Self
    where
        P: Protocol<Id = Key> + Send + Sync + 'static,
        P::Message: Serialize + DeserializeOwned + Send + Sync,
    {
        self.assert_free(P::DESCRIPTION.name);
        self.add::<P>();
        self
    }

    fn assert_free(&self, name: &str) {
        assert!(
            self.find(name).is_err(),
            "there is a protocol called `{name}` already; choose another name"
        );
    }

    /// The protocols' descriptions, in the order they were added.
    pub fn descriptions(&self) -> impl Iterator<Item = &Description> {
        self.entries.iter().map(|entry| &entry.about)
    }

    pub(crate) fn find(&self, name: &str) -> Result<&Entry> {
        let wanted = name.trim().to_lowercase().replace(['_', ' '], "-");
        let names = self.entries.iter().flat_map(|entry| {
            entry.about.aliases.iter().chain([&entry.about.name]).map(move |&name| (name, entry))
        });
        match names
            .min_by_key(|(known, _)| strsim::damerau_levenshtein(&known.to_lowercase(), &wanted))
        {
            Some((known, entry)) if known.eq_ignore_ascii_case(&wanted) => Ok(entry),
            Some((known, _)) => bail!(
                "unknown protocol `{name}`; the nearest is `{known}`, and `elect list` shows them all"
            ),
            None => bail!("unknown protocol `{name}`"),
        }
    }

    /// The names of the protocols whose restrictions `setup` meets.
    pub(crate) fn fitting(&self, setup: &Setup) -> Vec<&'static str> {
        let Setup { topology, keys, settings, .. } = setup;
        // Sorting the ids to see whether they differ takes longest, so it is done once.
        let differ = LazyCell::new(|| {
            let mut sorted = keys.clone();
            sorted.sort_unstable();
            sorted.is_sorted_by(|a, b| a < b)
        });
        let fits = |about: &&Description| {
            let rest = Description { restrictions: about.restrictions.repeated_ids(), ..**about };
            // Most protocols are for another shape, and the full check goes over every link.
            about.restrictions.class.contains(topology)
                && rest.admit(topology, keys, settings.clone()).is_ok()
                && (!about.restrictions.distinct_ids || *differ)
        };
        self.descriptions().filter(fits).map(|about| about.name).collect()
    }
}
