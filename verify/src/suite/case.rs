//! One run of the suite, in the command line's terms.

use std::fmt;

use election_core::{AnyDefinition, AnyElection, Election, Id, Keyword, Refusal, Settings};
use election_simulator::Schedule;
use election_topologies::{Ids, Spec, Topology};

/// One run. It prints as the command that repeats it.
#[derive(Clone, Debug, PartialEq)]
pub struct TestCase {
    /// The protocol's name.
    pub protocol: &'static str,
    /// The network.
    pub network: Spec,
    /// Whether its ports are shuffled.
    pub shuffled: bool,
    /// The ids, in node order.
    pub ids: Vec<u32>,
    /// Links, candidates and parameters.
    pub settings: Settings,
    /// Initiators and delays. Its seed also fixes a random network and the ports.
    pub schedule: Schedule,
}

impl TestCase {
    /// Builds the network.
    pub fn topology(&self) -> Result<Topology, election_topologies::Error> {
        let topology = Topology::generate(&self.network, self.schedule.seed)?;
        Ok(if self.shuffled { topology.shuffle_ports(self.schedule.seed) } else { topology })
    }

    /// Sets a `protocol` up on that network.
    pub fn election<'a, I: Id + From<u32> + 'static>(
        &self,
        protocol: &'a AnyDefinition<'_, I>,
        network: &'a Topology,
    ) -> Result<AnyElection<'a, I>, Refusal> {
        let ids: Vec<_> = self.ids.iter().map(|&id| id.into()).collect();
        Election::of(protocol, network, ids, self.settings.clone())
    }
}

impl fmt::Display for TestCase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { protocol, network, settings, schedule, .. } = self;
        let ids = Ids::List(self.ids.iter().map(|&id| id.into()).collect());
        let ports = if self.shuffled { "shuffled" } else { "oriented" };
        write!(f, "elect run {protocol} {network} --ids {ids} --ports {ports}")?;
        let Settings { links, candidates, parameters, .. } = settings;
        write!(f, " --links {} --candidates {}", links.keyword(), candidates.keyword())?;
        parameters.iter().try_for_each(|(name, value)| write!(f, " --param {name}={value}"))?;
        write!(f, " --initiators {} --delays {}", schedule.initiators, schedule.delays.keyword())?;
        schedule.budget.iter().try_for_each(|budget| write!(f, " --max-messages {budget}"))?;
        write!(f, " --seed {} --steps", schedule.seed)
    }
}
