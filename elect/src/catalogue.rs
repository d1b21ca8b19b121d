//! The protocols that the command line knows.

use std::cell::LazyCell;

use anyhow::{Result, bail};
use election_core::{Candidates, Description, Protocol, Registry, Settings};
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
            self.descriptions().all(|about| about.name != name),
            "there is a protocol called `{name}` already; choose another name"
        );
    }

    /// The protocols' descriptions, in the order they were added.
    pub fn descriptions(&self) -> impl Iterator<Item = &Description> {
        self.entries.iter().map(|entry| &entry.about)
    }

    /// The protocol with this name or alias. Its own name goes before another's alias.
    pub(crate) fn find(&self, name: &str) -> Result<&Entry> {
        let own = self.entries.iter().map(|entry| (entry.about.name, entry));
        let aliases = (self.entries.iter())
            .flat_map(|entry| entry.about.aliases.iter().map(move |&alias| (alias, entry)));
        let wanted = bare(name);
        let distance = |known: &str| strsim::damerau_levenshtein(&bare(known), &wanted);
        let nearest = own.chain(aliases).min_by_key(|&(known, _)| (distance(known), known != name));
        match nearest {
            Some((known, entry)) if distance(known) == 0 => Ok(entry),
            Some((known, _)) if distance(known) <= wanted.len() / 4 => bail!(
                "unknown protocol `{name}`; the nearest is `{known}`, and `elect list` shows them all"
            ),
            _ => bail!("unknown protocol `{name}`; `elect list` shows them all"),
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
            let settings = Settings { candidates: Candidates::Usual, ..settings.clone() };
            let rest = Description { restrictions: about.restrictions.repeated_ids(), ..**about };
            // Most protocols are for another shape, and the full check goes over every link.
            about.restrictions.class.contains(topology)
                && rest.admit(topology, keys, settings).is_ok()
                && (!about.restrictions.distinct_ids || *differ)
        };
        self.descriptions().filter(fits).map(|about| about.name).collect()
    }
}

/// `name` in lower case, with hyphens between its words.
fn bare(name: &str) -> String {
    name.trim().to_lowercase().replace(['_', ' '], "-")
}

/// The alias of a protocol that was `typed`, unless that was its own name.
pub(crate) fn alias(about: &Description, typed: &str) -> Option<&'static str> {
    let is_typed = |name: &&str| bare(name) == bare(typed);
    about.aliases.iter().copied().find(is_typed).filter(|_| !is_typed(&about.name))
}

/// A protocol's name, and beside it any `alias` that was typed.
pub(crate) fn title(about: &Description, alias: Option<&str>) -> String {
    alias.map_or(about.name.to_owned(), |alias| format!("{} ({alias})", about.name))
}
