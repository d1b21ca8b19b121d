//! One protocol behind a trait object.
//!
//! Only the simulator's event loop is compiled for each protocol. All else takes its erased entities.

use election_core::driver::Node;
use election_core::{
    Admitted, AnyDefinition, AnyEntity, Definition, Description, Election, Erasable, Erased, Key,
    Network, Port, Report, Settings, State,
};
use election_simulator::{Error, Schedule, Simulator};

/// One protocol of a [`Catalogue`](crate::Catalogue).
pub struct Entry {
    pub(crate) protocol: Box<dyn Simulate>,
    /// Its messages as bytes, if they can go over a wire.
    #[cfg(feature = "codec")]
    pub codec: Option<election_core::Codec>,
}

impl Entry {
    pub(crate) fn new(
        definition: impl Definition<Entity: Erasable<Id = Key>> + Send + Sync + 'static,
    ) -> Self {
        Self {
            protocol: Box::new(Erased(definition)),
            #[cfg(feature = "codec")]
            codec: None,
        }
    }

    /// Its names, restrictions and bound.
    pub fn description(&self) -> &'static Description {
        self.protocol.description()
    }

    /// The protocol itself.
    pub fn definition(&self) -> &AnyDefinition<'static, Key> {
        &*self.protocol
    }
}

/// A protocol that can be simulated at the speed of its own types.
pub(crate) trait Simulate: Definition<Entity = AnyEntity<Key>> + Send + Sync {
    /// `progress` hears now and then how many messages a run has delivered.
    fn simulator<'a>(
        &'a self,
        network: &'a dyn Network,
        keys: Vec<Key>,
        settings: Settings,
        progress: &'a dyn Fn(u64),
    ) -> Result<Box<dyn AnySimulator + 'a>, Error>;
}

impl<D: Definition<Entity: Erasable<Id = Key>> + Send + Sync> Simulate for Erased<D> {
    fn simulator<'a>(
        &'a self,
        network: &'a dyn Network,
        keys: Vec<Key>,
        settings: Settings,
        progress: &'a dyn Fn(u64),
    ) -> Result<Box<dyn AnySimulator + 'a>, Error> {
        let mut simulator = Simulator::new(Election::of(&self.0, network, keys, settings)?)?;
        simulator.on_progress(progress);
        Ok(Box::new(simulator))
    }
}

/// A [`Simulator`] of any protocol.
pub(crate) trait AnySimulator {
    fn run(&mut self, schedule: &Schedule) -> Result<Report<Key>, Error>;
    fn swap_ids(&mut self, swaps: &[(usize, usize)]) -> Result<(), Error>;
    fn election(&self) -> &Admitted<'_, Key>;
    fn parent(&self, node: usize) -> Option<Port>;
    fn describe(&self, node: usize) -> String;
}

impl<E: State<Id = Key>> AnySimulator for Simulator<'_, E> {
    fn run(&mut self, schedule: &Schedule) -> Result<Report<Key>, Error> {
        self.run(schedule)
    }

    fn swap_ids(&mut self, swaps: &[(usize, usize)]) -> Result<(), Error> {
        self.swap_ids(swaps.iter().copied())
    }

    fn election(&self) -> &Admitted<'_, Key> {
        self.election()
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
