//! A network written out in full, so that it reads back the same with no file and no seed.

use std::collections::HashMap;

use election_core::{End, Network, Port, Shape};
use serde::{Deserialize, Serialize};

use crate::nodes::Nodes;
use crate::wiring::Wiring;
use crate::{Error, Position, Spec, Topology, memory};

/// A [`Topology`] in a form for serde: ports, weights, names and positions.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Snapshot {
    /// The [`Spec`] of a regular shape.
    #[serde(skip_serializing_if = "Option::is_none")]
    shape: Option<String>,
    /// Whether the ports carry the shape's labels.
    oriented: bool,
    /// By node and port, the node and port at the far end. An oriented regular shape needs none.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    ports: Vec<Vec<(usize, Port)>>,
    /// By node and port.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    weights: Vec<Vec<f64>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    names: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    positions: Vec<Option<[f64; 2]>>,
}

impl Topology {
    /// This network in a form for serde.
    pub fn snapshot(&self) -> Result<Snapshot, Error> {
        let has_labels = self.is_oriented() && self.shape() != Shape::Irregular;
        let (spec, oriented) = (self.regular_spec(), has_labels && self.numbering.is_none());
        let nodes = if spec.is_some() && oriented { 0..0 } else { 0..self.nodes() };
        memory::ensure_each(if nodes.is_empty() { 0 } else { self.links() }, 64)?;
        let ends = |node| Port::all(self.degree(node)).map(move |port| End { node, port });
        let peers =
            |node| ends(node).map(|end| self.peer(end)).map(|far| (far.node, far.port)).collect();
        let weights = |node| ends(node).filter_map(|end| self.weight(end)).map(f64::from).collect();
        let described = 0..self.described.as_ref().map_or(0, |nodes| nodes.len());
        let positions = Vec::from_iter(
            described.clone().map(|node| self.position(node).map(|at| [at.x, at.y])),
        );
        Ok(Snapshot {
            shape: spec.map(|spec| spec.to_string()),
            oriented,
            ports: nodes.clone().map(peers).collect(),
            weights: nodes.filter(|_| self.is_weighted()).map(weights).collect(),
            names: described.map(|node| self.name(node).into_owned()).collect(),
            positions: if positions.iter().any(Option::is_some) { positions } else { Vec::new() },
        })
    }

    fn regular_spec(&self) -> Option<Spec> {
        let nodes = self.nodes();
        Some(match (&self.wiring, self.shape()) {
            (Wiring::Table(_), _) => return None,
            (_, Shape::DirectedRing) => Spec::DirectedRing(nodes),
            (_, Shape::Mesh { rows, columns }) => Spec::Mesh { rows, columns },
            (Wiring::Grid(grid), _) => {
                Spec::Torus { rows: grid.rows as usize, columns: grid.columns as usize }
            }
            (Wiring::Ring, _) => Spec::Ring(nodes),
            (Wiring::Path, _) => Spec::Path(nodes),
            (Wiring::Star, _) => Spec::Star(nodes),
            (Wiring::Hypercube, _) => Spec::Hypercube(nodes.ilog2()),
            (Wiring::Complete, _) => Spec::Complete(nodes),
            (Wiring::Chordal(_), _) if nodes == 1 => Spec::DoubleCube(nodes),
            (Wiring::Chordal(_), _) => Spec::Chordal {
                nodes,
                chords: self.chords().iter().map(|&chord| chord as usize).collect(),
            },
        })
    }
}

impl Snapshot {
    /// The network again. Nothing in the snapshot is taken on trust.
    pub fn restore(&self) -> Result<Topology, Error> {
        let mut topology = match &self.shape {
            Some(spec) => spec.parse()?,
            None => self.irregular()?,
        };
        if let Some(&(right, _)) = self.ports.first().and_then(|ports| ports.first()) {
            topology = topology.with_right_of_first(right);
        }
        if !self.oriented || !self.ports.is_empty() {
            if !self.oriented {
                topology = self.renumber(&topology).ok_or(Error::Snapshot("ports"))?;
            }
            let fits = |node: usize| {
                let peers =
                    Port::all(topology.degree(node)).map(|port| topology.peer(End { node, port }));
                peers.map(|far| (far.node, far.port)).eq(self.ports[node].iter().copied())
            };
            if self.ports.len() != topology.nodes() || !(0..self.ports.len()).all(fits) {
                return Err(Error::Snapshot("ports"));
            }
        }
        if !self.names.is_empty() {
            topology.described =
                Some(self.nodes(topology.nodes()).ok_or(Error::Snapshot("names"))?.into());
        }
        Ok(topology)
    }

    /// Each link once: its two ends.
    fn links(&self) -> impl Iterator<Item = (End, End)> {
        let ports = self.ports.iter().enumerate().flat_map(|(node, peers)| {
            Port::all(peers.len()).zip(peers).map(move |(port, &(peer, back))| {
                (End { node, port }, End { node: peer, port: back })
            })
        });
        ports.filter(|(near, far)| near < far)
    }

    fn irregular(&self) -> Result<Topology, Error> {
        let nodes = self.ports.len();
        if self.weights.is_empty() {
            return Topology::from_links(
                nodes,
                self.links().map(|(near, far)| (near.node, far.node)),
            );
        }
        let weight = |end: End| self.weights.get(end.node)?.get(end.port.index()).copied();
        let link = |(near, far): (End, End)| {
            Some((near.node, far.node, weight(near).filter(|&w| weight(far) == Some(w))?))
        };
        let links: Option<Vec<_>> = self.links().map(link).collect();
        Topology::from_weighted_links(nodes, links.ok_or(Error::Snapshot("weights"))?)
    }

    /// `topology` with the ports numbered as they are here, if its links are the same.
    fn renumber(&self, topology: &Topology) -> Option<Topology> {
        let degrees_fit = || {
            self.ports.iter().enumerate().all(|(node, peers)| peers.len() == topology.degree(node))
        };
        (self.ports.len() == topology.nodes() && degrees_fit()).then_some(())?;
        let mut unused = HashMap::<_, Vec<_>>::new();
        for node in 0..topology.nodes() {
            for near in Port::all(topology.degree(node)).rev().map(|port| End { node, port }) {
                let far = topology.peer(near);
                unused
                    .entry((node, far.node))
                    .or_default()
                    .extend((near < far).then_some((near.port, far.port)));
            }
        }
        let mut own =
            Vec::from_iter(self.ports.iter().map(|peers| vec![Port(u32::MAX); peers.len()]));
        for (near, far) in self.links() {
            let ports = unused.get_mut(&(near.node, far.node))?.pop()?;
            own[near.node][near.port.index()] = ports.0;
            *own[far.node].get_mut(far.port.index())? = ports.1;
        }
        topology.renumber_ports(own)
    }

    fn nodes(&self, count: usize) -> Option<Nodes> {
        (self.names.len() == count && self.positions.len() <= count).then_some(())?;
        let mut nodes = Nodes::default();
        for (node, name) in self.names.iter().enumerate() {
            nodes.push(&node.to_string());
            nodes.set_label(node, name);
            if let Some(&Some([x, y])) = self.positions.get(node) {
                nodes.set_position(node, Position { x, y });
            }
        }
        Some(nodes)
    }
}
