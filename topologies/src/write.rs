//! Writing a network, with the outcome of an election marked on it.
//!
//! What is written reads back with the same nodes in the same order, and the same keys, names,
//! positions, links and weights. Give these functions a buffered writer.

use std::io::{self, Write};

use election_core::{End, Network, Port, Shape};
use hashbrown::HashSet;
use serde::Serialize;
use serde_json::Value;

use crate::{Link, Topology, read::decode_entities};

/// What to mark on a network. The default is nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Marks<'a> {
    /// The node that was elected. It gets the attribute `leader`.
    pub leader: Option<usize>,
    /// The links of a spanning tree, either way round. They get the attribute `tree`.
    pub tree: &'a [(usize, usize)],
    /// The ids in node order, or none. They become the attribute `election_id`.
    pub ids: &'a [u64],
}

impl Marks<'_> {
    /// Each link of `network`, and whether it is in the tree.
    fn links(&self, network: &Topology) -> impl Iterator<Item = (Link, bool)> {
        let ordered = |a: usize, b: usize| (a.min(b), a.max(b));
        let mut tree: HashSet<_> = self.tree.iter().map(|&(a, b)| ordered(a, b)).collect();
        let is_turned = network.is_turned_ring();
        network.each_link().map(move |link @ Link { from, to, .. }| {
            let is_leftward =
                is_turned && network.peer(End { node: from, port: Port::LEFT }).node == to;
            let link = if is_leftward { Link { from: to, to: from, ..link } } else { link };
            (link, tree.remove(&ordered(from, to)))
        })
    }
}

/// Whether the links are written as arrows, which then lead to the right.
fn is_directed(network: &Topology) -> bool {
    network.shape() == Shape::DirectedRing || network.is_turned_ring()
}

/// Writes Graphviz's DOT. The leader is filled in, and the tree is drawn in bold.
pub fn dot(mut out: impl Write, network: &Topology, marks: &Marks) -> io::Result<()> {
    let directed = is_directed(network);
    writeln!(out, "{} {{", if directed { "digraph" } else { "graph" })?;
    for node in 0..network.nodes() {
        let (key, name) = (network.key(node), network.name(node));
        // Graphviz draws `&lt;` as `<`.
        let has_entity = decode_entities(&name) != name;
        let label = if has_entity { name.replace('&', "&amp;").into() } else { name };
        let attributes = [
            (label != key).then(|| format!("label={}", quoted(&label))),
            network.position(node).map(|at| format!("pos=\"{},{}\"", at.x, at.y)),
            marks.ids.get(node).map(|id| format!("election_id={id}")),
            (marks.leader == Some(node))
                .then(|| "leader=true, style=filled, fillcolor=gold".into()),
        ];
        statement(&mut out, &quoted(&key), attributes)?;
    }
    let weight_name = dot_weight_name(network);
    for (link, in_tree) in marks.links(network) {
        let ends = [link.from, link.to].map(|node| quoted(&network.key(node)));
        let attributes = [
            link.weight.map(|weight| format!("{weight_name}={}", f64::from(weight))),
            in_tree.then(|| "tree=true, penwidth=3".into()),
        ];
        statement(&mut out, &ends.join(if directed { " -> " } else { " -- " }), attributes)?;
    }
    writeln!(out, "}}")
}

/// Graphviz lays a graph out by `weight`, which must be a positive whole number, and adds weights up
/// in 32 bits. It ignores `Weight`, and our reader takes either.
fn dot_weight_name(network: &Topology) -> &'static str {
    const SAFE_TOTAL: f64 = 1e6;
    let mut weights = network.each_link().map_while(|link| link.weight).map(f64::from);
    let suits_graphviz = weights.clone().sum::<f64>() <= SAFE_TOTAL
        && weights.all(|weight| weight >= 1.0 && weight.fract() == 0.0);
    if suits_graphviz { "weight" } else { "Weight" }
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

fn statement(
    out: &mut impl Write,
    subject: &str,
    attributes: impl IntoIterator<Item = Option<String>>,
) -> io::Result<()> {
    match attributes.into_iter().flatten().collect::<Vec<_>>().as_slice() {
        [] => writeln!(out, "  {subject};"),
        attributes => writeln!(out, "  {subject} [{}];", attributes.join(", ")),
    }
}

/// Writes node-link JSON, with the links under `edges` as networkx has them.
pub fn json(mut out: impl Write, network: &Topology, marks: &Marks) -> io::Result<()> {
    let directed = is_directed(network);
    let multigraph = network.shape() == Shape::Ring && network.nodes() == 2;
    writeln!(out, r#"{{"directed": {directed}, "multigraph": {multigraph}, "graph": {{}},"#)?;
    let nodes = (0..network.nodes()).map(|node| JsonNode {
        id: json_key(network, node),
        name: Some(network.name(node)).filter(|name| *name != network.key(node)).map(String::from),
        pos: network.position(node).map(|at| [at.x, at.y]),
        election_id: marks.ids.get(node).copied(),
        leader: (marks.leader == Some(node)).then_some(true),
    });
    list(&mut out, "nodes", nodes)?;
    writeln!(out, ",")?;
    let links = marks.links(network).map(|(link, in_tree)| JsonLink {
        source: json_key(network, link.from),
        target: json_key(network, link.to),
        weight: link.weight.map(f64::from),
        tree: in_tree.then_some(true),
    });
    list(&mut out, "edges", links)?;
    writeln!(out, "}}")
}

/// One item to a line, and never all in memory.
fn list(out: &mut impl Write, key: &str, items: impl Iterator<Item: Serialize>) -> io::Result<()> {
    write!(out, " \"{key}\": [")?;
    for (index, item) in items.enumerate() {
        write!(out, "{}\n  ", if index == 0 { "" } else { "," })?;
        serde_json::to_writer(&mut *out, &item)?;
    }
    write!(out, "\n ]")
}

/// A key is written as a number if it reads back the same.
fn json_key(network: &Topology, node: usize) -> Value {
    let key = network.key(node);
    let number = key.parse().ok().filter(|number: &u32| number.to_string() == key);
    number.map_or_else(|| key.into(), Value::from)
}

#[derive(Serialize)]
struct JsonNode {
    id: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pos: Option<[f64; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    election_id: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    leader: Option<bool>,
}

#[derive(Serialize)]
struct JsonLink {
    source: Value,
    target: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    weight: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tree: Option<bool>,
}
