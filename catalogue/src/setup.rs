//! Setting an election up, whatever is then done with it.

use std::{borrow::Cow, fmt};

use election_core::{
    AnyElection, Description, Elect, Election, Key, Network, Refusal, Settings, Unmet,
};
use election_topologies::{Ids, Topology, memory};
use serde::Serialize;

use crate::catalogue::{Catalogue, alias};
use crate::entry::Entry;
use crate::error::{Error, ensure};
use crate::network::NetworkRequest;
use crate::text::printable;

/// No election takes fewer bytes for each node. Knowing so saves shuffling ids that cannot be used.
const LEAST_PER_NODE: u64 = 112;

/// A protocol, a network and ids.
#[derive(Clone, Debug, Default)]
pub struct ElectionRequest {
    /// The protocol's name or alias.
    pub protocol: String,
    /// The network.
    pub network: NetworkRequest,
    /// The ids. The default is random ones or, for a file, its [own](Topology::default_ids).
    pub ids: Option<Ids>,
    /// Which end of their order wins.
    pub elect: Elect,
    /// Links, candidates and parameters.
    pub settings: Settings,
}

impl ElectionRequest {
    /// That `protocol` on that `network`, with every default.
    pub fn new(protocol: &str, network: &str) -> Self {
        Self { protocol: protocol.to_owned(), network: network.into(), ..Self::default() }
    }

    /// Each node's key. `worst` is the protocol's worst order of ids, if one is known.
    pub(crate) fn keys(
        &self,
        topology: &Topology,
        worst: Option<fn(usize) -> Vec<u64>>,
    ) -> Result<Vec<Key>, Error> {
        let assignment =
            self.ids.as_ref().map_or_else(|| Cow::Owned(topology.default_ids()), Cow::Borrowed);
        // Checking the ids takes two more copies of them.
        memory::ensure(3 * size_of::<Key>() as u64 * topology.nodes() as u64)?;
        let ids = assignment.assign(topology.nodes(), self.network.seed, worst)?;
        // What is worst for electing the maximum is the mirror image.
        let (mirrored, top) =
            (*assignment == Ids::Worst && self.elect == Elect::Max, ids.len() as u64);
        Ok(ids
            .into_iter()
            .map(|id| self.elect.key(if mirrored { top + 1 - id } else { id }))
            .collect())
    }
}

/// A protocol, with its network loaded and its ids given out. Restrictions are checked when it runs.
#[derive(Clone)]
pub struct Setup<'c> {
    pub(crate) catalogue: &'c Catalogue,
    /// The protocol.
    pub entry: &'c Entry,
    /// Another of its names, if it was asked for by that.
    pub alias: Option<&'static str>,
    /// What the network was called.
    pub source: String,
    /// The network.
    pub topology: Topology,
    /// The ids, in node order.
    pub keys: Vec<Key>,
    /// Which end of their order wins.
    pub elect: Elect,
    /// Links, candidates and parameters, as they were asked for.
    pub settings: Settings,
    /// What the user should know of how the network was read.
    pub notes: Vec<String>,
}

/// One node of a network. It prints as `node 3 (Denver), id 7`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct NamedNode {
    /// Its number.
    pub node: usize,
    /// Its name in the file, or else its number.
    pub name: String,
    /// Its id.
    pub id: u64,
}

impl NamedNode {
    pub(crate) fn new(topology: &Topology, keys: &[Key], node: usize) -> Self {
        Self { node, name: topology.name(node).into(), id: keys[node].into() }
    }

    /// `node 3`, or `node 3 (Denver)` if it has a name of its own.
    pub fn title(&self) -> String {
        match printable(&self.name) {
            name if name == self.node.to_string() => format!("node {name}"),
            name => format!("node {} ({name})", self.node),
        }
    }
}

impl fmt::Display for NamedNode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, id {}", self.title(), self.id)
    }
}

impl Catalogue {
    /// Finds the protocol, loads the network and gives out the ids.
    pub fn set_up(&self, request: &ElectionRequest) -> Result<Setup<'_>, Error> {
        let (entry, mut notes) = (self.find(&request.protocol)?, Vec::new());
        let setup = self.set_up_entry(entry, request, request.network.load(&mut notes)?)?;
        Ok(Setup { notes, ..setup })
    }

    pub(crate) fn set_up_entry<'c>(
        &'c self,
        entry: &'c Entry,
        request: &ElectionRequest,
        topology: Topology,
    ) -> Result<Setup<'c>, Error> {
        let (about, source) = (entry.description(), &request.network.source);
        let (name, needs_weights) = (about.name, about.uses_weights && !request.settings.force);
        if let Some(Err(cause)) =
            topology.origin().filter(|_| needs_weights).map(|it| it.ensure_weights_are_chosen())
        {
            let reason = format!("{name} uses weights; {cause}, or --force to run without weights");
            return Err(Error::Request(reason).within(printable(source)));
        }
        memory::ensure(LEAST_PER_NODE * topology.nodes() as u64)?;
        ensure(
            request.ids != Some(Ids::Worst) || about.worst_ids.is_some(),
            format_args!(
                "no worst order of ids is known for {name}; use --ids random, ascending or descending"
            ),
        )?;
        Ok(Setup {
            catalogue: self,
            entry,
            alias: alias(about, &request.protocol),
            source: source.clone(),
            keys: request.keys(&topology, about.worst_ids)?,
            topology,
            elect: request.elect,
            settings: request.settings.clone(),
            notes: Vec::new(),
        })
    }
}

impl Setup<'_> {
    /// The protocol's description.
    pub fn description(&self) -> &'static Description {
        self.entry.description()
    }

    /// The ids, in node order.
    pub fn ids(&self) -> Vec<u64> {
        self.keys.iter().map(|&key| key.into()).collect()
    }

    /// The name and id of `node`.
    pub fn node(&self, node: usize) -> NamedNode {
        NamedNode::new(&self.topology, &self.keys, node)
    }

    /// The election, if it meets the protocol's restrictions. A [`System`](election_core::System) steps it.
    pub fn election(&self) -> Result<AnyElection<'_, Key>, Error> {
        Election::of(
            self.entry.definition(),
            &self.topology,
            self.keys.clone(),
            self.settings.clone(),
        )
        .map_err(|refusal| self.advise(refusal.into()))
    }

    /// Adds the way out to an error that is an unmet restriction.
    pub(crate) fn advise(&self, error: election_simulator::Error) -> Error {
        let election_simulator::Error::Refused(refusal) = error else { return error.into() };
        let advice = match &refusal {
            Refusal::Restriction { unmet, .. } => {
                self.remedy(unmet) + ", or add --force to see what breaks"
            }
            Refusal::Form { .. } => "leave out --candidates".to_owned(),
            _ => return Error::Run(refusal.into()),
        };
        Error::Refused { refusal, advice }
    }

    fn remedy(&self, unmet: &Unmet) -> String {
        match unmet {
            Unmet::Disconnected { .. } => {
                "use --largest-component to keep the largest part".to_owned()
            }
            Unmet::Fifo => "use --links fifo".to_owned(),
            Unmet::RepeatedId(node, _) => format!("replace one id {:?} in --ids", self.keys[*node]),
            Unmet::Orientation(class) => {
                format!("use a network such as {} with --ports oriented", class.example())
            }
            Unmet::Condition(_) if !self.settings.parameters.is_empty() => {
                "change --param, --ids or the network".to_owned()
            }
            _ => {
                match self.catalogue.fitting(&self.topology, &self.keys, &self.settings).join(", ")
                {
                    names if names.is_empty() => "choose another network".to_owned(),
                    names => format!("choose a protocol that fits ({names})"),
                }
            }
        }
    }

    /// Enough bits for the largest id.
    pub(crate) fn id_bits(&self) -> u64 {
        self.keys.iter().fold(1, |any, &key| any | u64::from(key)).ilog2() as u64 + 1
    }
}
