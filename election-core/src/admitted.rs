//! Whether a protocol, a network and ids fit together. This is the same code for every protocol.

use alloc::{borrow::ToOwned, vec::Vec};

use crate::description::Ranked;
use crate::{
    Candidates, Description, Id, InstanceInfo, Links, Local, Network, Parameters, Refusal,
    Settings, Shape, Unmet, miswired,
};

/// A network, ids and settings that meet a protocol's restrictions: the part of an
/// [`Election`](crate::Election) that does not depend on the type of its entities.
#[derive(Clone)]
pub struct Admitted<'a, I> {
    about: &'a Description,
    network: &'a dyn Network,
    links: u64,
    ids: Vec<I>,
    settings: Settings,
    /// Those in `settings`, and the defaults of the rest.
    parameters: Parameters,
    /// What is amiss however the ids are arranged.
    unmet: Option<Unmet>,
    /// What is amiss in this arrangement.
    unmet_condition: Option<Unmet>,
}

impl Description {
    /// Checks the protocol's restrictions, and works out its parameters. `ids` are in node order.
    pub fn admit<'a, I: Id>(
        &'a self,
        network: &'a dyn Network,
        ids: Vec<I>,
        mut settings: Settings,
    ) -> Result<Admitted<'a, I>, Refusal> {
        check_wiring(network)?;
        if ids.len() != network.nodes() {
            return Err(Refusal::IdCount { ids: ids.len(), nodes: network.nodes() });
        }
        let known = self.parameters.iter().map(|parameter| parameter.name);
        if let Some(name) =
            settings.parameters.keys().find(|name| known.clone().all(|known| known != *name))
        {
            return Err(Refusal::UnknownParameter { name: name.clone(), known: known.collect() });
        }
        settings.candidates = self.form(settings.candidates)?;
        let unmet = self.restrictions.admit(network, settings.links).err().or_else(|| {
            let (a, b) = self.restrictions.distinct_ids.then(|| ids.repeated())??;
            Some(Unmet::RepeatedId(a, b))
        });
        let (about, links, parameters, unmet_condition) =
            (self, network.links(), Parameters::new(), None);
        let mut admitted =
            Admitted { about, network, links, ids, settings, parameters, unmet, unmet_condition };
        admitted.refuse_unless_forced()?;
        admitted.settle()?;
        Ok(admitted)
    }
}

impl<'a, I: Id> Admitted<'a, I> {
    /// Moves the same ids to other nodes, by swapping those of each pair of nodes in turn.
    /// That is cheaper than a new election. After an error, rearrange again before running.
    pub fn rearrange(
        &mut self,
        swaps: impl IntoIterator<Item = (usize, usize)>,
    ) -> Result<(), Refusal> {
        swaps.into_iter().for_each(|(a, b)| self.ids.swap(a, b));
        self.settle()
    }

    /// The protocol.
    pub fn description(&self) -> &'a Description {
        self.about
    }

    /// The network.
    pub fn network(&self) -> &'a dyn Network {
        self.network
    }

    /// The ids, in node order.
    pub fn ids(&self) -> &[I] {
        &self.ids
    }

    /// Whether links keep order.
    pub fn links(&self) -> Links {
        self.settings.links
    }

    /// Who stands for election.
    pub fn candidates(&self) -> Candidates {
        self.settings.candidates
    }

    /// The settings in effect, with a value for every parameter.
    pub fn settings(&self) -> Settings {
        Settings { parameters: self.parameters.clone(), ..self.settings }
    }

    /// The restriction that a forced election does not meet.
    pub fn unmet(&self) -> Option<&Unmet> {
        self.unmet.as_ref().or(self.unmet_condition.as_ref())
    }

    /// The most messages that a run with so many initiators may send. `None` if the protocol has no
    /// worst case, or a restriction is not met.
    pub fn bound(&self, initiators: usize) -> Option<u64> {
        let messages = self.about.bound.messages.filter(|_| self.unmet().is_none())?;
        Some(messages.of(&self.facts(initiators)))
    }

    /// How many messages can be under way at once, if the protocol says.
    pub fn most_in_flight(&self) -> Option<u64> {
        self.about.most_in_flight.map(|messages| messages(&self.facts(self.ids.len())))
    }

    #[inline]
    pub(crate) fn local(&self, node: usize) -> Local<'_, I> {
        let Self { network, ref parameters, .. } = *self;
        Local {
            id: self.ids[node].clone(),
            candidates: self.candidates(),
            parameters,
            network,
            node,
        }
    }

    /// Works out what depends on the arrangement of the ids.
    fn settle(&mut self) -> Result<(), Refusal> {
        for parameter in self.about.parameters {
            let (name, facts) = (parameter.name, self.facts(self.ids.len()));
            let given = self.settings.parameters.get(name).copied();
            let (value, allowed) =
                (given.unwrap_or_else(|| (parameter.default)(&facts)), (parameter.allowed)(&facts));
            if !allowed.contains(&value) {
                return Err(Refusal::ParameterRange { name, value, allowed });
            }
            self.parameters.insert(name.to_owned(), value);
        }
        if let (Some(condition), None) = (self.about.restrictions.condition, &self.unmet) {
            self.unmet_condition =
                (condition.check)(&self.facts(self.ids.len())).err().map(Unmet::Condition);
        }
        self.refuse_unless_forced()
    }

    fn facts(&self, initiators: usize) -> InstanceInfo<'_> {
        let Self { network, links, ref parameters, ref ids, .. } = *self;
        let (nodes, initiators, form) = (ids.len() as u64, initiators as u64, self.candidates());
        let candidates = if form == Candidates::All { nodes } else { initiators };
        InstanceInfo { network, nodes, links, initiators, candidates, form, parameters, ids }
    }

    fn refuse_unless_forced(&self) -> Result<(), Refusal> {
        match self.unmet().filter(|_| !self.settings.force) {
            Some(unmet) => {
                Err(Refusal::Restriction { protocol: self.about.name, unmet: unmet.clone() })
            }
            None => Ok(()),
        }
    }
}

/// An irregular network must be a simple graph whose ports pair up.
fn check_wiring(network: &dyn Network) -> Result<(), Refusal> {
    if network.nodes() == 0 {
        return Err(Refusal::Empty);
    }
    if network.shape() != Shape::Irregular || network.known_parts().is_some() {
        return Ok(());
    }
    miswired(network).map_or(Ok(()), |end| Err(Refusal::Miswired(end)))
}
