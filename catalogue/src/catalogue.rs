//! Protocols by name.

use std::{cell::LazyCell, collections::VecDeque, sync::Arc};

use election_core::{
    Candidates, Definition, Description, Erasable, Erased, Key, Protocol, Registry, Settings, Typed,
};
use election_topologies::Topology;
use serde::{Serialize, de::DeserializeOwned};

use crate::entry::{Entry, Simulate};
use crate::error::Error;

/// Protocols by name. [`with`](Self::with) puts one of your own beside the built-in ones.
#[derive(Default)]
pub struct Catalogue {
    entries: Vec<Entry>,
}

impl Registry for Catalogue {
    type Id = Key;

    fn add<P: Protocol<Id = Key, Message: Serialize + DeserializeOwned> + Erasable>(&mut self) {
        self.push(entry::<P>(Arc::new(Erased(Typed::<P>::default()))));
    }
}

/// The entry of a protocol whose messages can go over a wire.
fn entry<P>(event_loop: Arc<dyn Simulate>) -> Entry
where
    P: Protocol<Id = Key, Message: Serialize + DeserializeOwned> + Erasable,
{
    Entry {
        definition: Arc::new(Erased(Typed::<P>::default())),
        event_loop,
        #[cfg(feature = "codec")]
        codec: Some(election_core::Codec::of::<P::Message>()),
    }
}

/// The families take any type of id, so their event loops are compiled for the keys' ranks.
#[derive(Default)]
struct EventLoops(VecDeque<Arc<dyn Simulate>>);

impl Registry for EventLoops {
    type Id = u64;

    fn add<P: Protocol<Id = u64> + Erasable>(&mut self) {
        self.0.push_back(Arc::new(Erased(Typed::<P>::default())));
    }
}

/// Gives each protocol in turn its event loop.
struct BuiltIn(EventLoops, Catalogue);

impl Registry for BuiltIn {
    type Id = Key;

    fn add<P: Protocol<Id = Key, Message: Serialize + DeserializeOwned> + Erasable>(&mut self) {
        self.1.push(entry::<P>(self.0.0.pop_front().expect("the same protocols as before")));
    }
}

fn register_families<R: Registry>(mut registry: R) -> R {
    election_ring_protocols::register(&mut registry);
    election_tree_protocols::register(&mut registry);
    election_mesh_torus::register(&mut registry);
    election_hypercube::register(&mut registry);
    election_complete_chordal::register(&mut registry);
    election_universal::register(&mut registry);
    election_homonym::register(&mut registry);
    registry
}

impl Catalogue {
    /// Every protocol of every family.
    pub fn built_in() -> Self {
        register_families(BuiltIn(register_families(EventLoops::default()), Self::default())).1
    }

    /// The same, with a protocol of your own.
    ///
    /// # Panics
    /// If its name is taken.
    #[must_use]
    pub fn with<P: Protocol<Id = Key> + Erasable>(self) -> Self {
        self.with_definition(Typed::<P>::default())
    }

    /// The same for a protocol that is a value.
    #[must_use]
    pub fn with_definition(
        mut self,
        definition: impl Definition<Entity: Erasable<Id = Key>> + Send + Sync + 'static,
    ) -> Self {
        let protocol = Arc::new(Erased(definition));
        self.push(Entry {
            definition: protocol.clone(),
            event_loop: protocol,
            #[cfg(feature = "codec")]
            codec: None,
        });
        self
    }

    fn push(&mut self, entry: Entry) {
        let name = entry.description().name;
        assert!(
            self.descriptions().all(|about| about.name != name),
            "there is a protocol called `{name}` already; choose another name"
        );
        self.entries.push(entry);
    }

    /// The protocols' descriptions, in the order they were added.
    pub fn descriptions(&self) -> impl Iterator<Item = &'static Description> {
        self.entries.iter().map(Entry::description)
    }

    /// The protocol with this name or alias. Its own name goes before another's alias.
    pub fn find(&self, name: &str) -> Result<&Entry, Error> {
        let own = self.entries.iter().map(|entry| (entry.description().name, entry));
        let aliases = (self.entries.iter())
            .flat_map(|entry| entry.description().aliases.iter().map(move |&alias| (alias, entry)));
        let wanted = normalised(name);
        let distance = |known: &str| strsim::damerau_levenshtein(&normalised(known), &wanted);
        match own.chain(aliases).min_by_key(|&(known, _)| (distance(known), known != name)) {
            Some((known, entry)) if distance(known) == 0 => Ok(entry),
            nearest => Err(Error::UnknownProtocol {
                name: name.to_owned(),
                nearest: nearest.map(|it| it.0).filter(|it| distance(it) <= wanted.len() / 4),
            }),
        }
    }

    /// The names of the protocols whose restrictions this network, ids and settings meet.
    pub(crate) fn fitting(
        &self,
        network: &Topology,
        keys: &[Key],
        settings: &Settings,
    ) -> Vec<&'static str> {
        // Sorting the ids to see whether they differ takes longest, so it is done once.
        let differ = LazyCell::new(|| {
            let mut sorted = keys.to_vec();
            sorted.sort_unstable();
            sorted.is_sorted_by(|a, b| a < b)
        });
        let fits = |about: &&Description| {
            let settings = Settings { candidates: Candidates::Usual, ..settings.clone() };
            let rest = Description { restrictions: about.restrictions.repeated_ids(), ..**about };
            // Most protocols are for another shape, and the full check goes over every link.
            about.restrictions.class.contains(network)
                && rest.admit(network, keys.to_vec(), settings).is_ok()
                && (!about.restrictions.distinct_ids || *differ)
        };
        self.descriptions().filter(fits).map(|about| about.name).collect()
    }
}

/// `name` in lower case, with hyphens between its words.
fn normalised(name: &str) -> String {
    name.trim().to_lowercase().replace(['_', ' '], "-")
}

/// The alias of a protocol that was `typed`, unless that was its own name.
pub(crate) fn alias(about: &Description, typed: &str) -> Option<&'static str> {
    let is_typed = |name: &&str| normalised(name) == normalised(typed);
    about.aliases.iter().copied().find(is_typed).filter(|_| !is_typed(&about.name))
}
