//! One protocol behind a trait object.
//!
//! Only the simulator's event loop is compiled for each protocol. All else takes its erased entities.

use std::sync::Arc;

use election_core::driver::Node;
use election_core::{
    AnyDefinition, AnyEntity, Definition, Description, Election, Erasable, Erased, Key, Network,
    Port, Report, Settings, State, Unmet,
};
use election_simulator::{Error, Schedule, Simulator};

/// One protocol of a [`Catalogue`](crate::Catalogue).
pub struct Entry {
    pub(crate) definition: Arc<dyn Definition<Entity = AnyEntity<Key>> + Send + Sync>,
    pub(crate) event_loop: Arc<dyn Simulate>,
    /// Its messages as bytes, if they can go over a wire.
    #[cfg(feature = "codec")]
    pub codec: Option<election_core::Codec>,
}

impl Entry {
    /// Its names, restrictions and bound.
    pub fn description(&self) -> &'static Description {
        self.definition.description()
    }

    /// The protocol itself.
    pub fn definition(&self) -> &AnyDefinition<'static, Key> {
        &*self.definition
    }
}

/// The ids that an event loop runs on: keys, or their ranks, which take less room and order alike.
trait FromKey {
    fn from_key(key: Key) -> Self;
}

impl FromKey for Key {
    fn from_key(key: Key) -> Self {
        key
    }
}

impl FromKey for u64 {
    fn from_key(key: Key) -> Self {
        key.rank()
    }
}

/// A protocol that can be simulated at the speed of its own types.
pub(crate) trait Simulate: Send + Sync {
    /// `progress` hears now and then how many messages a run has delivered.
    fn simulator<'a>(
        &'a self,
        network: &'a dyn Network,
        keys: &[Key],
        settings: Settings,
        progress: &'a dyn Fn(u64),
    ) -> Result<Box<dyn AnySimulator + 'a>, Error>;
}

impl<D: Definition<Entity: Erasable<Id: FromKey>> + Send + Sync> Simulate for Erased<D> {
    fn simulator<'a>(
        &'a self,
        network: &'a dyn Network,
        keys: &[Key],
        settings: Settings,
        progress: &'a dyn Fn(u64),
    ) -> Result<Box<dyn AnySimulator + 'a>, Error> {
        let ids = keys.iter().copied().map(FromKey::from_key).collect();
        let mut simulator = Simulator::new(Election::of(&self.0, network, ids, settings)?)?;
        simulator.on_progress(progress);
        Ok(Box::new(simulator))
    }
}

/// A [`Simulator`] of any protocol.
pub(crate) trait AnySimulator {
    fn run(&mut self, schedule: &Schedule) -> Result<Report<()>, Error>;
    fn swap_ids(&mut self, swaps: &[(usize, usize)]) -> Result<(), Error>;
    /// The settings in effect, and the restriction that a forced election does not meet.
    fn conditions(&self) -> (Settings, Option<&Unmet>);
    fn parent(&self, node: usize) -> Option<Port>;
    fn describe(&self, node: usize) -> String;
}

impl<E: State> AnySimulator for Simulator<'_, E> {
    fn run(&mut self, schedule: &Schedule) -> Result<Report<()>, Error> {
        self.run(schedule).map(Report::without_id)
    }

    fn swap_ids(&mut self, swaps: &[(usize, usize)]) -> Result<(), Error> {
        self.swap_ids(swaps.iter().copied())
    }

    fn conditions(&self) -> (Settings, Option<&Unmet>) {
        (self.election().settings(), self.election().unmet())
    }

    fn parent(&self, node: usize) -> Option<Port> {
        self.node(node).entity().parent()
    }

    fn describe(&self, node: usize) -> String {
        describe(self.node(node))
    }
}

/// A node's state, in the protocol's own words.
pub(crate) fn describe(node: &Node<impl State>) -> String {
    if node.is_awake() { format!("{:?}", node.entity()) } else { "asleep".to_owned() }
}
