//! One run's result.

use std::fmt;

use election_core::{
    Description, End, Failure, FaultCounts, Network, Port, Report, Settings, Unmet, Verdict,
};
use serde::{Serialize, Serializer};

use crate::serialise::object;
use crate::setup::{NamedNode, Setup};
use crate::text::{counted, printable};
use crate::weight::exact_sum;

/// How many of the nodes that a failure names are shown with their state.
const SHOWN: usize = 10;

/// What a result is about. It prints as a heading.
#[derive(Clone, Debug, Serialize)]
pub struct Subject {
    /// The protocol.
    #[serde(serialize_with = "name")]
    pub protocol: &'static Description,
    /// Another of its names, if it was asked for by that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub alias: Option<&'static str>,
    /// What the network was called.
    pub network: String,
    /// How many nodes it has.
    pub nodes: usize,
    /// How many links. `None` if it stands for every connected graph.
    pub links: Option<u64>,
}

/// What one run came to.
#[derive(Clone, Debug, Serialize)]
pub struct Outcome {
    /// How it ended.
    #[serde(serialize_with = "verdict")]
    pub verdict: Verdict,
    /// The protocol and the network.
    #[serde(flatten)]
    pub subject: Subject,
    /// Who was elected.
    pub leader: Option<NamedNode>,
    /// The messages sent.
    pub messages: Messages,
    /// The most that the protocol allows itself, if it has a worst case and was not forced.
    pub bound: Option<u64>,
    /// The bits in all messages.
    pub bits: u64,
    /// The bits that an id counts for: enough for the largest.
    #[serde(skip)]
    pub id_bits: u64,
    /// When the last step was taken.
    pub time: u64,
    /// How many nodes woke by themselves.
    pub initiators: usize,
    /// The settings in effect, with every parameter.
    #[serde(flatten, serialize_with = "settings")]
    pub settings: Settings,
    /// The restriction that was not met, if the run was forced.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub forced: Option<String>,
    /// The most that any node held, if the protocol counts that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub memory: Option<Memory>,
    /// The faults that struck.
    #[serde(skip_serializing_if = "FaultCounts::is_empty")]
    pub faults: FaultCounts,
    /// The tree, if the protocol built one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spanning_tree: Option<SpanningTree>,
    /// Why the run did not end as it should.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The nodes that a failure names.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blamed: Option<Vec<NamedNode>>,
    /// The states of the first few of them.
    #[serde(skip)]
    pub blamed_states: Vec<String>,
    /// The seed of a simulated run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
}

/// The messages of a run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Messages {
    /// All of them.
    pub total: u64,
    /// All but the final announcement.
    pub election: u64,
    /// The final announcement.
    pub notification: u64,
    /// Those of each kind.
    #[serde(serialize_with = "object")]
    pub by_kind: Vec<(&'static str, u64)>,
}

/// What a node holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Memory {
    /// All its bits, those of its ids included.
    pub bits: u64,
    /// How many ids.
    pub ids: u64,
}

/// A spanning tree, rooted in the leader.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct SpanningTree {
    /// Its exact weight, in decimal. Links without weights count as 1 each.
    #[serde(serialize_with = "number")]
    pub weight: String,
    /// Each follower's link to its parent.
    #[serde(serialize_with = "count")]
    pub links: Vec<End>,
    /// Whether the network has weights.
    #[serde(skip)]
    pub is_weighted: bool,
}

/// The least and the most of something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Extremes<Most = u64> {
    /// The least.
    pub min: u64,
    /// The most.
    pub max: Most,
}

impl Setup<'_> {
    /// What its results are about.
    pub fn subject(&self) -> Subject {
        let (nodes, links) = (self.topology.nodes(), Some(self.topology.links()));
        Subject {
            protocol: self.description(),
            alias: self.alias,
            network: self.source.clone(),
            nodes,
            links,
        }
    }

    /// The outcome of a run under the `settings` in effect, with any restriction `unmet`, from its
    /// `report` and each node's `parent` and `state`.
    pub fn outcome(
        &self,
        (settings, unmet): (Settings, Option<&Unmet>),
        report: Report<()>,
        parent: &dyn Fn(usize) -> Option<Port>,
        state: &dyn Fn(usize) -> String,
    ) -> Outcome {
        let Report { verdict, messages, bound, memory, time, initiators, faults, .. } = report;
        let (about, id_bits) = (self.description(), self.id_bits());
        let tree = || {
            let link = |node| parent(node).map(|port| End { node, port });
            let links = Vec::from_iter((0..self.keys.len()).filter_map(link));
            let weight = exact_sum(
                links.iter().map(|&end| self.topology.weight(end).map_or(1.0, f64::from)),
            );
            SpanningTree { weight, links, is_weighted: self.topology.is_weighted() }
        };
        let blamed =
            if let Verdict::Failed(failure) = &verdict { Some(failure.nodes()) } else { None };
        let is_proper = matches!(verdict, Verdict::Elected(_) | Verdict::Impossible);
        Outcome {
            subject: self.subject(),
            leader: verdict.leader().map(|node| self.node(node)),
            messages: Messages {
                total: messages.total(),
                election: messages.election(),
                notification: messages.notification(),
                by_kind: messages.by_kind().collect(),
            },
            bound,
            bits: messages.bits(id_bits),
            id_bits,
            time,
            initiators,
            settings,
            forced: unmet.map(|unmet| format!("{} {unmet}", about.name)),
            memory: memory.map(|size| Memory { bits: size.in_bits(id_bits), ids: size.ids }),
            faults,
            spanning_tree: (about.builds_tree && verdict.leader().is_some()).then(tree),
            reason: (!is_proper).then(|| verdict.to_string()),
            blamed: blamed.map(|nodes| nodes.iter().map(|&node| self.node(node)).collect()),
            blamed_states: blamed
                .into_iter()
                .flatten()
                .take(SHOWN)
                .map(|&node| state(node))
                .collect(),
            seed: None,
            verdict,
        }
    }
}

impl Outcome {
    /// How the run ended, in words that a replay of it gives too.
    pub fn gist(&self) -> String {
        let ending = match &self.verdict {
            Verdict::Incomplete(_) => "cut short".to_owned(),
            Verdict::Failed(Failure::AlwaysTied) => Verdict::Tied.to_string(),
            verdict => verdict.to_string(),
        };
        format!("{ending} ({})", counted(self.messages.total, "message"))
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, nodes) = (self.protocol.name, counted(self.nodes, "node"));
        let alias = self.alias.map_or(String::new(), |alias| format!(" ({alias})"));
        match self.links.map(|links| counted(links, "link")) {
            Some(links) => {
                write!(f, "{name}{alias} on {}: {nodes}, {links}", printable(&self.network))
            }
            None => write!(f, "{name}{alias} on every connected graph of {nodes}"),
        }
    }
}

fn name<S: Serializer>(protocol: &Description, out: S) -> Result<S::Ok, S::Error> {
    out.serialize_str(protocol.name)
}

fn verdict<S: Serializer>(verdict: &Verdict, out: S) -> Result<S::Ok, S::Error> {
    out.serialize_str(match verdict {
        Verdict::Elected(_) => "elected",
        Verdict::Impossible => "impossible",
        Verdict::Tied | Verdict::Failed(_) => "failed",
        Verdict::Incomplete(_) => "incomplete",
    })
}

/// `links` is taken, by how many there are.
fn settings<S: Serializer>(settings: &Settings, out: S) -> Result<S::Ok, S::Error> {
    use serde::ser::SerializeMap;
    let mut fields = out.serialize_map(None)?;
    fields.serialize_entry("candidates", &settings.candidates)?;
    fields.serialize_entry("parameters", &settings.parameters)?;
    fields.end()
}

fn number<S: Serializer>(decimal: &str, out: S) -> Result<S::Ok, S::Error> {
    decimal.parse::<f64>().ok().serialize(out)
}

fn count<S: Serializer>(links: &[End], out: S) -> Result<S::Ok, S::Error> {
    links.len().serialize(out)
}
