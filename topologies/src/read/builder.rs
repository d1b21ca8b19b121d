//! Collects the nodes and links that a reader finds, and makes a simple graph of them.

use election_core::Weight;

use super::index::Index;
use super::{Cause, Fault, Limit, Loaded, Repairs, description::Description, error::excerpt};
use crate::table::{Pair, Table};
use crate::{Topology, memory, nodes::Nodes};

/// How many attributes are offered in place of one that no link has.
const ALTERNATIVES: usize = 12;
/// The most that a node takes while a file is read, apart from its text.
const BYTES_PER_NODE: usize = 80;

/// Every `at` is a byte of the text, for errors.
#[derive(Default)]
pub(super) struct Builder<'a> {
    nodes: Nodes,
    index: Index,
    /// For each node, where a link first led to it, until it is declared.
    undeclared: Vec<Option<u32>>,
    /// The memory that the nodes may take before it is checked again.
    allowance: usize,
    /// The lower node comes first. A missing weight is stored as 0 and never used.
    links: Vec<(Pair, Weight)>,
    /// The attribute that the user asked for.
    weight_key: Option<&'a str>,
    other_attributes: Vec<String>,
    weighted: bool,
    first_unweighted: Option<usize>,
    repairs: Repairs,
}

impl<'a> Builder<'a> {
    pub fn new(weight_key: Option<&'a str>) -> Self {
        Self { weight_key, ..Self::default() }
    }

    /// The node with this key, in a format that needs no declarations.
    #[inline]
    pub fn node(&mut self, key: &str, at: usize) -> Result<u32, Fault> {
        self.find_or_add(key, at, None)
    }

    /// The node with this key, which the file must declare, before or after.
    #[inline]
    pub fn endpoint(&mut self, key: &str, at: usize) -> Result<u32, Fault> {
        self.find_or_add(key, at, Some(at as u32))
    }

    /// Declares a node, which may be done once.
    pub fn declare(&mut self, key: &str, at: usize) -> Result<u32, Fault> {
        let node = self.endpoint(key, at)?;
        match self.undeclared[node as usize].take() {
            Some(_) => Ok(node),
            None => Err(Cause::RepeatedNode(excerpt(key)).at(at)),
        }
    }

    #[inline]
    fn find_or_add(&mut self, key: &str, at: usize, undeclared: Option<u32>) -> Result<u32, Fault> {
        self.index.find(key, &self.nodes).map_or_else(|| self.add(key, at, undeclared), Ok)
    }

    fn add(&mut self, key: &str, at: usize, undeclared: Option<u32>) -> Result<u32, Fault> {
        self.make_room(key, at)?;
        let node = self.nodes.len() as u32;
        self.nodes.push(key);
        self.undeclared.push(undeclared);
        self.index.insert(node, &self.nodes);
        Ok(node)
    }

    #[inline]
    pub fn key(&self, node: u32) -> &str {
        self.nodes.key(node as usize)
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        (0..self.nodes.len()).map(|node| self.nodes.key(node))
    }

    pub fn describe(&mut self, node: u32, about: &Description, at: usize) -> Result<(), Fault> {
        if let Some(label) = about.label.as_ref().filter(|label| !label.trim().is_empty()) {
            self.make_room(label, at)?;
            self.nodes.set_label(node as usize, label);
        }
        if let Some(position) = about.position() {
            self.nodes.set_position(node as usize, position);
        }
        Ok(())
    }

    /// Checks the limits before one more name is stored.
    fn make_room(&mut self, name: &str, at: usize) -> Result<(), Fault> {
        let (nodes, text) = (self.nodes.len() + 1, self.nodes.text_len() + name.len());
        Limit::Name.check_at(name.len(), at)?;
        Limit::Nodes.check_at(nodes, at)?;
        Limit::Bytes.check_at(text, at)?;
        let taken = nodes * BYTES_PER_NODE + text;
        if taken > self.allowance {
            self.allowance = taken + taken / 8;
            memory::ensure(2 * self.allowance as u64)?;
        }
        Ok(())
    }

    /// The attribute that the user asked for weights from.
    pub fn asked_weight(&self) -> Option<&'a str> {
        self.weight_key
    }

    /// Whether a link's attribute of this name is its weight.
    #[inline]
    pub fn is_weight(&mut self, attribute: &str) -> bool {
        let is_weight = attribute.eq_ignore_ascii_case(self.weight_key.unwrap_or("weight"));
        if !is_weight && self.weight_key.is_some() && !self.weighted {
            let (others, attribute) = (&mut self.other_attributes, excerpt(attribute));
            if others.len() < ALTERNATIVES && !others.contains(&attribute) {
                others.push(attribute);
            }
        }
        is_weight
    }

    /// Checks that there is room for so many more links.
    #[inline]
    pub fn expect_links(&self, more: usize, at: usize) -> Result<(), Fault> {
        Limit::Links
            .check_at(more.saturating_add(self.links.len() + self.repairs.loops as usize), at)
    }

    #[inline]
    pub fn link(&mut self, [a, b]: Pair, weight: Option<Weight>, at: usize) -> Result<(), Fault> {
        self.expect_links(1, at)?;
        self.weighted |= weight.is_some();
        if a == b {
            self.repairs.loops += 1;
            return Ok(());
        }
        let weight = weight.unwrap_or_else(|| {
            self.repairs.unweighted += 1;
            self.first_unweighted.get_or_insert(at);
            Weight::try_from(0.0).expect("0 is finite")
        });
        Ok(memory::push(&mut self.links, ([a.min(b), a.max(b)], weight))?)
    }

    /// Records that so many of the links are one-way in the file.
    #[inline]
    pub fn count_arcs(&mut self, arcs: u64) {
        self.repairs.arcs += arcs;
    }

    pub fn assume(&mut self, assumption: String) {
        self.repairs.assumptions.push(assumption);
    }

    /// Whether there are other links, and none of them touches the first.
    pub fn first_link_stands_alone(&self) -> bool {
        let [([0, 1], _), others @ ..] = self.links.as_slice() else { return false };
        !others.is_empty() && others.iter().all(|&([low, _], _)| low > 1)
    }

    pub fn finish(mut self) -> Result<Loaded, Fault> {
        self.check()?;
        let weighted = self.weighted && self.first_unweighted.is_none();
        if !self.weighted {
            self.repairs.unweighted = 0;
        }
        // Sorting also makes the ports independent of the order in which the links were listed.
        self.links.sort_unstable_by_key(|&([low, high], _)| u64::from(low) << 32 | u64::from(high));
        let listed = self.links.len();
        self.links.dedup_by(|later, kept| {
            let parallel = later.0 == kept.0;
            if parallel {
                kept.1 = kept.1.min(later.1);
            }
            parallel
        });
        self.repairs.merged = (listed - self.links.len()) as u64;
        memory::ensure(Table::bytes(self.nodes.len(), self.links.len() as u64, weighted))?;
        let links = self.links.iter().map(|&(pair, weight)| (pair, weighted.then_some(weight)));
        let table = Table::new(self.nodes.len(), links);
        Ok(Loaded {
            topology: Topology::from_table(table, Some(self.nodes)),
            repairs: self.repairs,
        })
    }

    fn check(&self) -> Result<(), Fault> {
        if let Some((node, at)) = (0..).zip(&self.undeclared).find_map(|(n, &at)| Some((n, at?))) {
            return Err(Cause::UnknownEndpoint(excerpt(self.key(node))).at(at as usize));
        }
        match (self.weight_key.map(String::from), self.first_unweighted) {
            _ if self.nodes.len() == 0 => Err(Cause::Empty("nodes").into()),
            (Some(key), Some(at)) if self.weighted => Err(Cause::MissingWeight(key).at(at)),
            (Some(key), Some(_)) => {
                Err(Cause::NoSuchWeight { key, found: self.other_attributes.clone() }.into())
            }
            _ => Ok(()),
        }
    }
}

/// A weight as programs write it. A blank is no weight.
#[inline]
pub(super) fn parse_weight(text: &str, at: usize) -> Result<Option<Weight>, Fault> {
    let text = text.trim_ascii();
    match text.parse::<f64>().ok().and_then(|number| Weight::try_from(number).ok()) {
        None if !text.is_empty() => Err(Cause::BadWeight(excerpt(text)).at(at)),
        weight => Ok(weight),
    }
}
