//! The options that set an election up, whatever is then done with it.

use std::borrow::Cow;

use anyhow::{Context, Result, anyhow, ensure};
use election_core::{
    Candidates, Description, Election, Links, Network, Protocol, Refusal, Settings, Unmet,
};
use election_simulator::Error;
use election_topologies::{Ids, Topology, memory};
use serde_json::{Value, json};

use crate::catalogue::{alias, title};
use crate::cli::keyword;
use crate::key::{Elect, Key};
use crate::text::{counted, printable};
use crate::{Catalogue, network};

#[derive(Clone, clap::Args)]
#[group(id = "setup")]
pub(crate) struct Args {
    /// A name from `elect list`
    pub(crate) protocol: String,
    #[command(flatten)]
    pub(crate) network: network::Args,
    /// random (a shuffle of 1..n), ascending, descending, worst, a list in node order such as
    /// 3,1,2, or @FILE. For a ring with up to K copies of a label: repeated:K, asymmetric:K,
    /// unique:K (some label occurs once), or lower-bound:K (K laps of 1..n, then n+1) [default: random; for a file, its node names if they are distinct whole
    /// numbers, else ascending]
    #[arg(long, allow_hyphen_values = true)]
    pub(crate) ids: Option<String>,
    /// Who stands: every node, or only those that wake by themselves [default: all, unless the
    /// protocol has only the other form]
    #[arg(long, value_parser = keyword::<Candidates>(), ignore_case = true)]
    pub(crate) candidates: Option<Candidates>,
    /// Which end of the order of ids wins
    #[arg(long, default_value = "min", ignore_case = true)]
    elect: Elect,
    /// One of the protocol's own settings, such as k=3
    #[arg(long = "param", value_name = "NAME=VALUE", value_parser = parameter)]
    pub(crate) parameters: Vec<(String, u64)>,
    /// Go ahead although a restriction is not met, to see what breaks
    #[arg(long)]
    force: bool,
}

fn parameter(text: &str) -> Result<(String, u64)> {
    let (name, value) = text.split_once('=').context("write it as NAME=VALUE, such as k=3")?;
    Ok((name.trim().to_owned(), value.trim().parse().context("the value must be a whole number")?))
}

/// No election takes fewer bytes than this. Knowing so saves shuffling ids that cannot be used.
const LEAST_PER_NODE: u64 = 112;

/// A network with ids and settings, ready for any protocol.
#[derive(Clone)]
pub(crate) struct Setup {
    /// What the user called the network.
    pub(crate) source: String,
    /// What the user called the protocol.
    pub(crate) typed: String,
    pub(crate) topology: Topology,
    pub(crate) keys: Vec<Key>,
    pub(crate) elect: Elect,
    pub(crate) settings: Settings,
}

impl Args {
    /// Refuses options that could not be obeyed on these `networks`.
    pub(crate) fn vet(&self, networks: &[&String]) -> Result<()> {
        for (place, (name, value)) in self.parameters.iter().enumerate() {
            let differs = |(other, earlier): &(String, u64)| other == name && earlier != value;
            ensure!(
                !self.parameters[..place].iter().any(differs),
                "--param gives {name} two values"
            );
        }
        self.network.vet(networks)
    }

    /// The files that these options read, on these `networks`.
    pub(crate) fn inputs<'a>(&'a self, networks: &[&'a String]) -> Vec<&'a str> {
        network::inputs(networks, self.ids.as_deref())
    }

    pub(crate) fn load(&self, about: &Description, links: Links) -> Result<Setup> {
        self.on(self.network.load()?, self.ids.as_deref(), about, links)
    }

    /// These options on a network that is already to hand, with other `ids`.
    pub(crate) fn on(
        &self,
        topology: Topology,
        ids: Option<&str>,
        about: &Description,
        links: Links,
    ) -> Result<Setup> {
        self.assigning(topology, ids.map(network::ids).transpose()?.as_ref(), about, links)
    }

    /// The same, with `ids` that have been read already.
    pub(crate) fn assigning(
        &self,
        topology: Topology,
        ids: Option<&Ids>,
        about: &Description,
        links: Links,
    ) -> Result<Setup> {
        self.ensure_weights(&topology, about)?;
        memory::ensure(LEAST_PER_NODE * topology.nodes() as u64)?;
        ensure!(
            ids != Some(&Ids::Worst) || about.worst_ids.is_some(),
            "no worst order of ids is known for {}; use --ids random, ascending or descending",
            about.name
        );
        let settings = self.settings(links);
        let setup =
            Setup::new(&self.network, topology, ids, about.worst_ids, self.elect, settings)?;
        Ok(Setup { typed: self.protocol.clone(), ..setup })
    }

    /// A protocol that uses weights must not run past those that a file holds under another name.
    pub(crate) fn ensure_weights(&self, topology: &Topology, about: &Description) -> Result<()> {
        let origin = topology.origin().filter(|_| about.uses_weights && !self.force);
        origin.map_or(Ok(()), |origin| origin.ensure_weights_are_chosen()).map_err(|cause| {
            let (name, source) = (about.name, printable(&self.network.source));
            anyhow!("{source}: {name} uses weights; {cause}, or --force to run without weights")
        })
    }

    /// These options on a network and ids that are already to hand.
    pub(crate) fn with(&self, topology: Topology, ids: &[u64], links: Links) -> Setup {
        let (source, elect) = (self.network.source.clone(), self.elect);
        let keys = ids.iter().map(|&id| elect.key(id)).collect();
        Setup {
            source,
            typed: self.protocol.clone(),
            topology,
            keys,
            elect,
            settings: self.settings(links),
        }
    }

    fn settings(&self, links: Links) -> Settings {
        let parameters = self.parameters.iter().cloned().collect();
        Settings {
            links,
            candidates: self.candidates.unwrap_or_default(),
            parameters,
            force: self.force,
        }
    }
}

impl Setup {
    pub(crate) fn new(
        network: &network::Args,
        topology: Topology,
        ids: Option<&Ids>,
        worst: Option<fn(usize) -> Vec<u64>>,
        elect: Elect,
        settings: Settings,
    ) -> Result<Self> {
        let assignment = ids.map_or_else(|| Cow::Owned(topology.default_ids()), Cow::Borrowed);
        // Checking the ids takes two more copies of them.
        memory::ensure(3 * size_of::<Key>() as u64 * topology.nodes() as u64)?;
        let ids = assignment.assign(topology.nodes(), network.seed, worst)?;
        // What is worst for electing the maximum is the mirror image.
        let (mirrored, top) = (*assignment == Ids::Worst && elect == Elect::Max, ids.len() as u64);
        let keys =
            ids.into_iter().map(|id| elect.key(if mirrored { top + 1 - id } else { id })).collect();
        Ok(Self {
            source: network.source.clone(),
            typed: String::new(),
            topology,
            keys,
            elect,
            settings,
        })
    }

    pub(crate) fn election<P: Protocol<Id = Key>>(&self) -> Result<Election<'_, P>, Refusal> {
        Election::with_settings(&self.topology, self.keys.clone(), self.settings.clone())
    }

    pub(crate) fn id(&self, node: usize) -> u64 {
        self.elect.id(self.keys[node])
    }

    pub(crate) fn ids(&self) -> Vec<u64> {
        self.keys.iter().map(|&key| self.elect.id(key)).collect()
    }

    /// "node 3", or "node 3 (Denver)" if it has a name of its own.
    pub(crate) fn name(&self, node: usize) -> String {
        match printable(&self.topology.name(node)) {
            name if name == node.to_string() => format!("node {node}"),
            name => format!("node {node} ({name})"),
        }
    }

    pub(crate) fn name_and_id(&self, node: usize) -> String {
        format!("{}, id {}", self.name(node), self.id(node))
    }

    pub(crate) fn node_json(&self, node: usize) -> Value {
        json!({"node": node, "name": self.topology.name(node), "id": self.id(node)})
    }

    pub(crate) fn title(&self, about: &Description) -> String {
        title(about, alias(about, &self.typed))
    }

    pub(crate) fn heading(&self, about: &Description) -> String {
        let (nodes, links) =
            (counted(self.topology.nodes(), "node"), counted(self.topology.links(), "link"));
        format!("{} on {}: {nodes}, {links}", self.title(about), printable(&self.source))
    }

    /// Adds the way out to an error that is an unmet restriction.
    pub(crate) fn advise(&self, error: anyhow::Error, catalogue: &Catalogue) -> anyhow::Error {
        let nested = error.downcast_ref().and_then(|error| {
            if let Error::Refused(refusal) = error { Some(refusal) } else { None }
        });
        let unmet = match nested.or(error.downcast_ref()) {
            Some(Refusal::Restriction { unmet, .. }) => unmet,
            Some(Refusal::Form { .. }) => return anyhow!("{error}\nhelp: leave out --candidates"),
            _ => return error,
        };
        let advice = match unmet {
            Unmet::Disconnected { .. } => {
                "use --largest-component to keep the largest part".to_owned()
            }
            Unmet::Fifo => "use --links fifo".to_owned(),
            Unmet::RepeatedId(node, _) => format!("replace one id {} in --ids", self.id(*node)),
            Unmet::Orientation(class) => {
                format!("use a network such as {} with --ports oriented", class.example())
            }
            Unmet::Condition(_) if !self.settings.parameters.is_empty() => {
                "change --param, --ids or the network".to_owned()
            }
            _ => match catalogue.fitting(self).join(", ") {
                names if names.is_empty() => "choose another network".to_owned(),
                names => format!("choose a protocol that fits ({names})"),
            },
        };
        anyhow!("{error}\nhelp: {advice}, or add --force to see what breaks")
    }
}
