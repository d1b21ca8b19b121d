//! Describing a network.

use election_core::{Class, Key, Keyword, Network, Settings, Shape, component_sizes};
use election_homonym::Labelling;
use election_topologies::{Ids, Topology, memory};
use serde::Serialize;

use crate::catalogue::Catalogue;
use crate::error::Error;
use crate::network::NetworkRequest;
use crate::outcome::Extremes;
use crate::serialise::in_words;
use crate::setup::{ElectionRequest, NamedNode};

/// What it takes, for each node, to rank a ring's labels and count them.
const LABELLING_BYTES: u64 = 48;

/// What there is to say of a network and its ids.
#[derive(Clone, Debug, Serialize)]
pub struct Inspection {
    /// What it was called.
    pub network: String,
    /// The format that a file was read in.
    pub format: Option<&'static str>,
    /// How many nodes.
    pub nodes: usize,
    /// How many links.
    pub links: u64,
    /// How many connected parts.
    pub components: usize,
    /// How many nodes each has, largest first.
    pub component_sizes: Vec<usize>,
    /// Its shape.
    #[serde(serialize_with = "in_words")]
    pub shape: Shape,
    /// Whether its ports say which way they lead.
    pub oriented: bool,
    /// Whether its links have weights.
    pub weighted: bool,
    /// The attributes of a file that could be its weights.
    pub possible_weights: Vec<String>,
    /// How many links a node has.
    pub degree: Extremes,
    /// Its ids as the labels of a ring, if it is one.
    pub labels: Option<Labels>,
    /// The protocols that fit.
    pub protocols: Vec<&'static str>,
    /// The network itself.
    #[serde(skip)]
    pub topology: Topology,
    /// What the user should know of how it was read.
    #[serde(skip)]
    pub notes: Vec<String>,
}

/// A ring's labels, which may repeat.
#[derive(Clone, Debug, Serialize)]
pub struct Labels {
    /// The names of the classes that the ring is in. It is in K_k for every larger k too.
    pub classes: Vec<String>,
    /// How many labels differ.
    pub distinct: usize,
    /// How often the commonest occurs.
    pub multiplicity: usize,
    /// After how many nodes they repeat.
    pub period: usize,
    /// The node with the smallest label that occurs once.
    pub smallest_unique: Option<NamedNode>,
    /// The node that reads the smallest word upstream, if the ring is asymmetric and oriented.
    pub lyndon: Option<NamedNode>,
}

impl Catalogue {
    /// Describes a `network` with these `ids`, and names the protocols that fit.
    pub fn inspect(&self, network: NetworkRequest, ids: Option<Ids>) -> Result<Inspection, Error> {
        let (request, mut notes) =
            (ElectionRequest { network, ids, ..Default::default() }, Vec::new());
        let topology = request.network.load(&mut notes)?;
        let (keys, parts) = (request.keys(&topology, None)?, component_sizes(&topology));
        let degrees = (0..topology.nodes()).map(|node| topology.degree(node) as u64);
        let is_ring = parts.len() == 1 && Class::Ring.contains(&topology);
        Ok(Inspection {
            network: request.network.source,
            format: topology.origin().map(|origin| origin.format.keyword()),
            nodes: topology.nodes(),
            links: topology.links(),
            components: parts.len(),
            shape: topology.shape(),
            oriented: topology.links() > 0 && parts.len() == 1 && topology.is_oriented(),
            component_sizes: parts,
            weighted: topology.is_weighted(),
            possible_weights: topology
                .origin()
                .map_or(Vec::new(), |it| it.possible_weights.clone()),
            degree: Extremes {
                min: degrees.clone().min().unwrap_or(0),
                max: degrees.max().unwrap_or(0),
            },
            labels: is_ring.then(|| Labels::on(&topology, &keys)).transpose()?,
            protocols: self.fitting(&topology, &keys, &Settings::default()),
            topology,
            notes,
        })
    }
}

impl Labels {
    fn on(ring: &Topology, keys: &[Key]) -> Result<Self, Error> {
        memory::ensure(LABELLING_BYTES * keys.len() as u64)?;
        let Labelling { distinct, multiplicity, period, smallest_unique, lyndon, .. } =
            Labelling::on(ring, keys);
        let within_k = format!("K_{multiplicity}");
        let classes = [Some(&*within_k), lyndon.map(|_| "A"), smallest_unique.map(|_| "U*")];
        let has_direction =
            ring.is_oriented() && matches!(ring.shape(), Shape::Ring | Shape::DirectedRing);
        let named = |node| NamedNode::new(ring, keys, node);
        Ok(Self {
            classes: classes.into_iter().flatten().map(String::from).collect(),
            distinct,
            multiplicity,
            period,
            smallest_unique: smallest_unique.map(named),
            lyndon: lyndon.filter(|_| has_direction).map(named),
        })
    }
}
