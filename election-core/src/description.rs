//! What a protocol says about itself.

use alloc::vec::Vec;
use core::fmt;
use core::ops::{Deref, RangeInclusive};

use crate::{Candidates, Network, Parameters, Refusal, Restrictions};

/// A protocol's names, what it needs and what it promises. Drivers hold it to all of it.
///
/// Start from [`Description::named`] and override what differs.
#[derive(Clone, Copy, Debug)]
pub struct Description {
    /// Its name on the command line.
    pub name: &'static str,
    /// Other names that it goes by.
    pub aliases: &'static [&'static str],
    /// The family that it is listed under.
    pub family: &'static str,
    /// Its idea, in one line.
    pub summary: &'static str,
    /// Who devised it.
    pub origin: &'static str,
    /// What it needs of the network.
    pub restrictions: Restrictions,
    /// The forms that it comes in.
    pub forms: &'static [Candidates],
    /// What its nodes are told beyond their id and ports.
    pub parameters: &'static [Parameter],
    /// Smaller values for the parameters whose defaults give a check too many draws to try.
    pub checked_with: &'static [(&'static str, u64)],
    /// How a run ends.
    pub promise: Promise,
    /// Who wins.
    pub winner: Winner,
    /// Whether followers learn the leader's id.
    pub names_leader: bool,
    /// Whether [`Entity::parent`](crate::Entity::parent) gives a spanning tree rooted in the leader.
    pub builds_tree: bool,
    /// Whether the links' weights decide what it does.
    pub uses_weights: bool,
    /// Whether it may keep state for every port, or send on them all. If not, a dense network
    /// needs memory only in proportion to its nodes.
    pub uses_every_link: bool,
    /// The most messages that can be under way at once, for the estimate of memory. Give it if that is
    /// far more than the number of nodes although the protocol does not use every link.
    pub most_in_flight: Option<fn(&InstanceInfo<'_>) -> u64>,
    /// The most messages that it sends, the notification included.
    pub bound: Bound,
    /// How many it sends on average, where that is known exactly.
    pub average: Option<Average>,
    /// The costliest arrangement of the ids 1 to n, in node order, where one is known.
    pub worst_ids: Option<fn(usize) -> Vec<u64>>,
}

impl Description {
    /// The form that runs when this one is `asked` for, unless the protocol lacks it.
    #[inline]
    pub fn form(&self, asked: Candidates) -> Result<Candidates, Refusal> {
        let has = |form| self.forms.contains(&form);
        let usual = if has(Candidates::All) { Candidates::All } else { Candidates::Initiators };
        match asked {
            Candidates::Usual => Ok(usual),
            _ if has(asked) => Ok(asked),
            _ => Err(Refusal::Form { protocol: self.name, only: usual }),
        }
    }

    /// The same, for an entity's constructor.
    ///
    /// # Panics
    /// If the protocol lacks the form.
    #[inline]
    #[track_caller]
    pub fn expect_form(&self, asked: Candidates) -> Candidates {
        match self.form(asked) {
            Ok(form) => form,
            Err(refusal) => panic!("{refusal}"),
        }
    }

    /// A protocol for any connected network with distinct ids. It survives unordered links, tells
    /// everyone who won, and claims neither a particular winner nor a bound.
    pub const fn named(name: &'static str) -> Self {
        Self {
            name,
            aliases: &[],
            family: "custom",
            summary: "",
            origin: "",
            restrictions: Restrictions::on(crate::Class::Any),
            forms: &[Candidates::All],
            parameters: &[],
            checked_with: &[],
            promise: Promise::Election,
            winner: Winner::Other("any node"),
            names_leader: true,
            builds_tree: false,
            uses_weights: false,
            uses_every_link: true,
            most_in_flight: None,
            bound: Bound::unlimited("not stated"),
            average: None,
            worst_ids: None,
        }
    }
}

/// How a protocol's runs end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Promise {
    /// One node becomes leader and all others followers, each for good.
    Election,
    /// The same, or else every node finds that no election is possible.
    ElectionIfPossible,
    /// Roles may change until traffic stops, and only then make an election.
    Eventual,
    /// The same, with high probability: if several nodes draw the highest
    /// [`random_rank`](crate::Entity::random_rank), they may all lead. Followers do not name the leader.
    EventualUnlessTied,
}

impl Promise {
    /// Whether a node must keep a role once it has taken it.
    pub const fn roles_are_final(self) -> bool {
        matches!(self, Self::Election | Self::ElectionIfPossible)
    }
}

/// Who a protocol elects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Winner {
    /// The candidate with the smallest id. This is checked.
    Smallest,
    /// Someone else, as described.
    Other(&'static str),
}

impl Winner {
    /// The rule in words.
    pub fn describe(self) -> &'static str {
        match self {
            Self::Smallest => "the smallest id",
            Self::Other(rule) => rule,
        }
    }
}

/// A limit on a protocol's messages.
#[derive(Clone, Copy, Debug)]
pub struct Bound {
    /// The limit as people write it, for n nodes, m links and k candidates.
    pub formula: &'static str,
    /// Its exact value. `None` where there is no worst case.
    pub messages: Option<Formula>,
}

/// A number that follows from the [`InstanceInfo`].
#[derive(Clone, Copy)]
pub enum Formula {
    /// A plain function, as a constant description has.
    Function(fn(&InstanceInfo<'_>) -> u64),
    /// One that was made at run time, for a [`Definition`](crate::Definition) that was.
    Closure(&'static (dyn Fn(&InstanceInfo<'_>) -> u64 + Sync)),
}

impl Formula {
    /// Its value.
    pub fn of(self, facts: &InstanceInfo<'_>) -> u64 {
        match self {
            Self::Function(value) => value(facts),
            Self::Closure(value) => value(facts),
        }
    }
}

impl fmt::Debug for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Formula")
    }
}

impl Bound {
    /// No run sends more than `messages`, which must not fall as more nodes initiate.
    pub const fn at_most(formula: &'static str, messages: fn(&InstanceInfo<'_>) -> u64) -> Self {
        Self { formula, messages: Some(Formula::Function(messages)) }
    }

    /// There is no worst case; `mean` says what to expect.
    pub const fn unlimited(mean: &'static str) -> Self {
        Self { formula: mean, messages: None }
    }
}

/// The mean of all a protocol's messages over every order of ids, when everyone starts, ports are
/// oriented and links keep order.
#[derive(Clone, Copy, Debug)]
pub struct Average {
    /// The mean as people write it.
    pub formula: &'static str,
    /// Its value for so many nodes.
    pub messages: fn(usize) -> f64,
}

/// A number that every node is told: knowledge such as the network's size, or a tuning knob.
#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    /// Its name in `--param NAME=VALUE`.
    pub name: &'static str,
    /// What it means.
    pub about: &'static str,
    /// Its value unless the user gives one. It may read the parameters declared before it.
    pub default: fn(&InstanceInfo<'_>) -> u64,
    /// The values that the entity can work with at all, even when forced. Whether a value is true
    /// of the network is for a [`Condition`](crate::Condition) to say.
    pub allowed: fn(&InstanceInfo<'_>) -> RangeInclusive<u64>,
}

/// An election seen from outside, as bounds, conditions and defaults need it.
pub struct InstanceInfo<'a> {
    /// The network.
    pub network: &'a dyn Network,
    /// How many nodes: n.
    pub nodes: u64,
    /// How many links: m.
    pub links: u64,
    /// How many nodes woke before any message reached them. Before a run, n.
    pub initiators: u64,
    /// How many nodes stood for election: k.
    pub candidates: u64,
    /// Which form of the protocol runs.
    pub form: Candidates,
    pub(crate) parameters: &'a Parameters,
    pub(crate) ids: &'a dyn Ranked,
}

impl InstanceInfo<'_> {
    /// The value of a [`Parameter`].
    ///
    /// # Panics
    /// If the protocol does not declare it.
    pub fn parameter(&self, name: &str) -> u64 {
        declared(self.parameters, name)
    }

    /// For each node, how many distinct ids are smaller than its own.
    pub fn ranks(&self) -> Vec<usize> {
        self.ids.ranks()
    }
}

pub(crate) fn declared(parameters: &Parameters, name: &str) -> u64 {
    *parameters.get(name).unwrap_or_else(|| panic!("the protocol declares no parameter `{name}`"))
}

/// Ids of any type, reduced to their order.
pub(crate) trait Ranked {
    /// Two nodes that have the same id.
    fn repeated(&self) -> Option<(usize, usize)>;
    fn ranks(&self) -> Vec<usize>;
}

impl<I: Ord + Clone, T: Deref<Target = [I]>> Ranked for T {
    fn repeated(&self) -> Option<(usize, usize)> {
        // Among a few ids, comparing every pair is several times as quick as sorting a copy.
        if self.len() <= 32 && (1..self.len()).all(|node| !self[..node].contains(&self[node])) {
            return None;
        }
        let mut sorted = self.to_vec();
        sorted.sort_unstable();
        let twice = &sorted.windows(2).find(|pair| pair[0] == pair[1])?[0];
        let mut holders = (0..self.len()).filter(|&node| self[node] == *twice);
        holders.next().zip(holders.next())
    }

    fn ranks(&self) -> Vec<usize> {
        let mut sorted: Vec<_> = self.iter().cloned().zip(0..).collect();
        sorted.sort_unstable();
        let mut ranks = alloc::vec![0; self.len()];
        for (rank, equals) in sorted.chunk_by(|a, b| a.0 == b.0).enumerate() {
            equals.iter().for_each(|&(_, node)| ranks[node] = rank);
        }
        ranks
    }
}
