//! A line for each node that lists its neighbours, perhaps each with a weight.

mod sample;

use self::sample::{Sample, may_be_regular};
use super::arcs::Arcs;
use super::preamble::{HOST_WORDS, Listing, Naming, Preamble};
use super::{Attempt, Proof};
use crate::memory;
use crate::read::builder::{Builder, parse_weight};
use crate::read::lines::{Line, whole};
use crate::read::{Cause, Fault, Format, error::excerpt, names::key};

/// An edge list with no more words than this can be symmetric by chance.
const FEW_WORDS: usize = 10;

pub(super) fn read(preamble: &Preamble) -> Vec<Attempt> {
    let (lines, sample) = (&preamble.body, Sample::of(&preamble.body));
    let is_asked = preamble.request.format == Format::AdjList;
    let is_evident = is_asked
        || preamble.listing == Listing::HostsAndNeighbours
        || (sample.has_colons && (sample.has_only_nodes || sample.has_weights))
        || (sample.is_ragged && (preamble.nodes.is_some() || sample.has_heads));
    let is_plausible = || match preamble.nodes {
        _ if !sample.has_only_nodes && !sample.has_weights => false,
        Some(nodes) => lines.number(nodes),
        None => sample.width > 3 || sample.is_ragged || may_be_regular(lines),
    };
    if sample.width == 0 || !(is_evident || is_plausible()) {
        return Vec::new();
    }
    let (mut lists, mut faults) = (Vec::new(), Vec::new());
    for (has_heads, is_weighted) in [(true, false), (false, false), (true, true), (false, true)] {
        let form = |naming| Form { preamble, has_heads, is_weighted, naming, is_asked, sample };
        for form in Naming::ALL.map(form).into_iter().filter(Form::is_possible) {
            match form.parse() {
                Ok((builder, arcs)) => {
                    lists.push((form, builder, arcs));
                    // Heads that are the nodes' keys are not also their places.
                    if has_heads {
                        break;
                    }
                }
                Err(fault) => faults.push(fault),
            }
        }
    }
    // The form that came nearest has the error that tells most.
    lists.sort_by_key(|(_, _, arcs)| arcs.one_way);
    faults.retain(|fault| is_evident || fault.is_ambiguity());
    let furthest = faults.into_iter().rev().max_by_key(|fault| (fault.is_ambiguity(), fault.0.0));
    // Above the lines of the nodes 0 to 4, `5` and any count of links are not nodes on no link.
    lists.retain(|(_, builder, arcs)| {
        let is_count = [1, 2]
            .iter()
            .any(|counts| whole(builder.key(0)) == builder.nodes().checked_sub(*counts));
        preamble.nodes.is_some() || !is_count || arcs.touch(0)
    });
    let judged = lists.into_iter().filter_map(|(form, builder, arcs)| form.judge(builder, &arcs));
    judged.chain(furthest.map(Err)).collect()
}

/// One way to take the words of each line.
#[derive(Clone, Copy)]
struct Form<'p, 'a> {
    preamble: &'p Preamble<'a>,
    /// Whether a line starts with its node. If not, the lines are in the order of the nodes.
    has_heads: bool,
    is_weighted: bool,
    naming: Naming,
    /// Whether the user says that the file is an adjacency list.
    is_asked: bool,
    sample: Sample,
}

impl Form<'_, '_> {
    fn is_possible(&self) -> bool {
        match self.preamble.listing {
            Listing::HostsAndNeighbours => !self.has_heads && !self.is_weighted,
            _ if self.is_weighted && !self.sample.has_weights => false,
            _ if !self.is_weighted && self.sample.shows_weights => false,
            _ if self.sample.has_colons && !self.has_heads => false,
            Listing::Absent => self.has_heads == (self.naming == Naming::Keys),
            _ => true,
        }
    }

    /// The nodes, and an arc to each neighbour.
    fn parse(&self) -> Result<(Builder<'static>, Arcs), Fault> {
        let Preamble { body, at, listing, .. } = self.preamble;
        let mut builder = self.nodes()?;
        let lines = body.clone().count();
        if let Some(nodes) = self.preamble.nodes.filter(|&nodes| nodes != lines) {
            let message = format!("the count is {nodes} nodes, but {lines} lines list neighbours");
            return Err(Fault::syntax(*at, message));
        }
        let skipped = if *listing == Listing::HostsAndNeighbours { HOST_WORDS } else { 0 };
        let (mut arcs, mut has_line, mut missing) = (Vec::new(), vec![false; lines], None);
        for (place, line) in (0..).zip(body.clone()) {
            let mut words = line.names().skip(skipped);
            let node = match self.has_heads.then(|| words.next()) {
                Some(head) => builder.node(&key(head.unwrap_or_default()), line.at)?,
                None => place,
            };
            if std::mem::replace(&mut has_line[node as usize], true) {
                return Err(Cause::RepeatedNode(builder.key(node).into()).at(line.at));
            }
            while let Some(word) = words.next() {
                let neighbour = builder.node(&key(word), line.at)?;
                if neighbour as usize >= lines && !self.is_asked {
                    missing.get_or_insert((word, line));
                }
                if neighbour == node
                    && !(self.has_heads && (self.is_asked || self.sample.has_colons))
                {
                    return Err(line.expected("a node's neighbours, without the node among them"));
                }
                let weight = match self.is_weighted.then(|| words.next()) {
                    Some(None) => return Err(line.expected("a weight after each neighbour")),
                    weight => parse_weight(weight.flatten().unwrap_or_default(), line.at)?,
                };
                memory::push(&mut arcs, ([node, neighbour], weight))?;
            }
        }
        let arcs = Arcs::new(arcs);
        match missing {
            None => Ok((builder, arcs)),
            Some((word, _)) if self.sample.width == 3 && arcs.are_nearly_symmetric() => {
                Err(lost_line(word).into())
            }
            Some((word, line)) => Err(no_line(word, line)),
        }
    }

    /// A builder with a node for each line.
    fn nodes(&self) -> Result<Builder<'static>, Fault> {
        let Preamble { body, at, listing, .. } = self.preamble;
        let mut builder = Builder::new(None);
        match (listing, self.naming) {
            (Listing::Absent, Naming::Places(first)) => {
                builder.declare_numbered(first, body.clone().count(), *at)?;
            }
            (Listing::Absent, Naming::Keys) => {
                for line in body.clone() {
                    builder.declare(&key(line.names().next().unwrap_or_default()), line.at)?;
                }
            }
            _ => return self.preamble.builder(self.naming, None),
        }
        Ok(builder)
    }

    fn judge(&self, mut builder: Builder, arcs: &Arcs) -> Option<Attempt> {
        let Some(proof) = self.proof(arcs, builder.nodes()) else {
            let [from, to] = arcs.first_one_way?.map(|node| excerpt(builder.key(node)));
            let message = format!(
                "as an adjacency list, {from:?} lists {to:?} but {to:?} does not list {from:?}; \
                 list each link from both ends"
            );
            let is_telling = self.sample.is_ragged && !self.is_weighted;
            return is_telling.then(|| Err(Cause::Syntax(message).into()));
        };
        let added = arcs.add_to(&mut builder, self.preamble.at);
        Some(added.and_then(|()| self.preamble.finish(builder, Format::AdjList, proof)))
    }

    /// Lists prove themselves by giving each link from both ends, but for a few slips.
    fn proof(&self, arcs: &Arcs, nodes: usize) -> Option<Proof> {
        let (preamble, one_way) = (self.preamble, arcs.one_way);
        let is_vouched_for = self.is_asked || self.sample.has_colons;
        let is_counted = preamble.nodes.is_some() && !preamble.could_be_link;
        let words = arcs.len() + usize::from(self.has_heads) * nodes;
        let is_short = words <= FEW_WORDS && !self.sample.is_ragged;
        let has_few_slips = arcs.are_nearly_symmetric();
        // networkx lists each link once.
        let is_like_networkx = self.has_heads && self.sample.is_ragged;
        match one_way {
            _ if arcs.len() == 0 || !(arcs.are_distinct() || is_vouched_for) => None,
            0 if is_short && preamble.nodes.is_none() && !is_vouched_for => Some(Proof::Agreement),
            0 => Some(Proof::Symmetry),
            _ if has_few_slips && is_counted => Some(Proof::Agreement),
            _ if has_few_slips => Some(Proof::Fits),
            _ if self.is_weighted && !self.sample.shows_weights => None,
            _ if one_way == arcs.len() && is_like_networkx => Some(Proof::Fits),
            _ if (is_vouched_for || self.sample.shows_weights) && self.has_heads => {
                Some(Proof::Fits)
            }
            _ => self.is_asked.then_some(Proof::Repaired),
        }
    }
}

fn no_line(neighbour: &str, line: Line) -> Fault {
    let message = format!(
        "the neighbour {:?} has no line of its own; give every node a line, \
         or if each line is a link, give every link a weight or none",
        excerpt(neighbour)
    );
    Fault::syntax(line.at, message)
}

/// A ring's list that has lost a line is also a weighted path.
fn lost_line(node: &str) -> Cause {
    Cause::Ambiguous {
        first: format!("an adjacency list with no line for {:?}", excerpt(node)),
        second: "an edge list".into(),
        advice: "give --format adjlist or --format edgelist".into(),
    }
}
