//! Collects the nodes and links that a reader finds, and makes a simple graph of them.

use election_core::{Network, Shape, Weight};

use super::lines::{plain_whole, refuse_spreadsheet_error};
use super::{Cause, Fault, Format, Limit, Loaded, Origin, Repairs, error::excerpt};
use super::{attributes::Attributes, description::Description, index::Index};
use crate::table::{Pair, Table};
use crate::{Topology, memory, nodes::Nodes};

/// The most that a node takes while a file is read, apart from its text.
const BYTES_PER_NODE: usize = 80;

/// Every `at` is a byte of the text, for errors.
#[derive(Default)]
pub(super) struct Builder<'a> {
    nodes: Nodes,
    index: Index,
    /// For each node, where a link first led to it, until it is declared.
    undeclared: Vec<Option<u32>>,
    /// Whether all the nodes are known, so that a new key is an error.
    is_closed: bool,
    /// The memory that the nodes may take before it is checked again.
    allowance: usize,
    /// A missing weight is stored as 0 and never used.
    links: Vec<(Pair, Weight)>,
    /// The attribute that the user asked for.
    weight_key: Option<&'a str>,
    other_attributes: Attributes,
    /// Whether all the links are one-way.
    is_directed: bool,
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

    /// Declares all the nodes: `count` of them, numbered from `first`.
    pub fn declare_numbered(&mut self, first: usize, count: usize, at: usize) -> Result<(), Fault> {
        Limit::Nodes.check_at(count, at)?;
        memory::ensure_each(count as u64, BYTES_PER_NODE as u64)?;
        (first..first + count).try_for_each(|key| self.declare(&key.to_string(), at).map(drop))?;
        self.close();
        Ok(())
    }

    /// Takes no more nodes.
    pub fn close(&mut self) {
        self.is_closed = true;
    }

    /// Gives the first nodes other keys, which must differ. They cannot be looked up afterwards.
    pub fn rename<'k>(&mut self, keys: impl Iterator<Item = &'k str>) {
        keys.enumerate().for_each(|(node, key)| self.nodes.set_key(node, key));
    }

    #[inline]
    fn find_or_add(&mut self, key: &str, at: usize, undeclared: Option<u32>) -> Result<u32, Fault> {
        self.index.find(key, &self.nodes).map_or_else(|| self.add(key, at, undeclared), Ok)
    }

    fn add(&mut self, key: &str, at: usize, undeclared: Option<u32>) -> Result<u32, Fault> {
        refuse_spreadsheet_error(key, at)?;
        if self.is_closed {
            return Err(Cause::UnknownEndpoint(excerpt(key)).at(at));
        }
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

    pub fn has(&self, key: &str) -> bool {
        self.index.find(key, &self.nodes).is_some()
    }

    pub fn labels(&self) -> impl Iterator<Item = Option<&str>> {
        (0..self.nodes.len()).map(|node| self.nodes.label(node))
    }

    pub fn nodes(&self) -> usize {
        self.nodes.len()
    }

    /// How many links there have been, loops and parallel ones included.
    pub fn listed(&self) -> usize {
        self.links.len() + self.repairs.loops as usize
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
    pub fn is_weight(&self, attribute: &str) -> bool {
        attribute.eq_ignore_ascii_case(self.weight_key.unwrap_or("weight"))
    }

    /// Whether the links' other attributes matter, which they do until one has a weight.
    #[inline]
    pub fn wants_attributes(&self) -> bool {
        !self.weighted
    }

    /// Records an attribute that so many `links` have, in case it was meant as their weight.
    #[inline]
    pub fn record_attribute(&mut self, name: &str, value: &str, links: u64) {
        if self.wants_attributes() {
            self.other_attributes.record(name, value, links);
        }
    }

    /// Checks that there is room for so many more links.
    #[inline]
    pub fn expect_links(&self, more: usize, at: usize) -> Result<(), Fault> {
        Limit::Links.check_at(more.saturating_add(self.listed()), at)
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
        Ok(memory::push(&mut self.links, ([a, b], weight))?)
    }

    /// A link between the nodes with these keys.
    #[inline]
    pub fn link_keys(
        &mut self,
        [from, to]: [&str; 2],
        weight: Option<Weight>,
        at: usize,
    ) -> Result<(), Fault> {
        let pair = [self.node(from, at)?, self.node(to, at)?];
        self.link(pair, weight, at)
    }

    /// Says whether all the links are one-way in the file, before or after they are added.
    pub fn set_directed(&mut self, is_directed: bool) {
        self.is_directed = is_directed;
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
        !others.is_empty() && others.iter().all(|&([a, b], _)| a.min(b) > 1)
    }

    pub fn finish(mut self, format: Format) -> Result<Loaded, Fault> {
        self.check()?;
        if self.is_directed {
            self.repairs.arcs = self.listed() as u64;
        }
        let weighted = self.weighted && self.first_unweighted.is_none();
        if !self.weighted {
            self.repairs.unweighted = 0;
        }
        let possible_weights = match self.weighted {
            true => Vec::new(),
            false => self.other_attributes.possible_weights(self.links.len() as u64),
        };
        let successor = self.successor_of_first();
        self.repairs.assumptions.extend(self.remark_on_ids());
        self.links.iter_mut().for_each(|([a, b], _)| (*a, *b) = ((*a).min(*b), (*a).max(*b)));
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
        let mut topology = Topology::from_table(table, Some(self.nodes));
        topology.origin = Some(Origin { format, possible_weights }.into());
        if let Some(successor) = successor.filter(|_| topology.shape() == Shape::Ring) {
            topology = topology.with_right_of_first(successor);
            self.repairs.assumptions.push("\"right\" follows the arrows".into());
        }
        Ok(Loaded { topology, repairs: self.repairs })
    }

    /// If every link is an arc and one leaves each node, where the one from node 0 leads.
    fn successor_of_first(&self) -> Option<usize> {
        let nodes = self.nodes.len();
        (self.links.len() == nodes && self.repairs.arcs == self.listed() as u64).then_some(())?;
        let mut successors = vec![None; nodes];
        for &([from, to], _) in &self.links {
            successors[from as usize].replace(to as usize).is_none().then_some(())?;
        }
        successors[0]
    }

    /// A remark if most keys are numbers, and yet they cannot be the ids.
    fn remark_on_ids(&self) -> Option<String> {
        let odd = self.keys().find(|key| plain_whole(key).is_none())?;
        let numbers = self.keys().filter(|key| key.parse::<f64>().is_ok()).count();
        (2 * numbers >= self.nodes() && self.nodes.keys_as_ids().is_none()).then(|| {
            let (nodes, odd) = (self.nodes(), excerpt(odd));
            format!("the default ids are 1 to {nodes}, not the names, because of {odd:?}")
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
                Err(Cause::NoSuchWeight { key, found: self.other_attributes.names() }.into())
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
