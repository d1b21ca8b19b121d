//! A protocol, a network and ids that have been found to fit together.

use alloc::{borrow::ToOwned, vec, vec::Vec};

use crate::driver::Node;
use crate::{
    Candidates, End, Facts, Links, Local, Network, Parameters, Port, Protocol, Refusal, Settings,
    Shape, Unmet,
};

/// The protocol `P` on one network with one assignment of ids, its restrictions checked.
///
/// Drivers of whole networks take nothing else, so none can skip the check.
#[derive(Clone)]
pub struct Election<'a, P: Protocol> {
    network: &'a dyn Network,
    link_count: u64,
    ids: Vec<P::Id>,
    settings: Settings,
    /// Those in `settings`, and the defaults of the rest.
    parameters: Parameters,
    /// What is amiss however the ids are arranged.
    unmet: Option<Unmet>,
    /// What is amiss in this arrangement.
    unmet_condition: Option<Unmet>,
}

impl<'a, P: Protocol> Election<'a, P> {
    /// An election with default [`Settings`]. `ids` are in node order.
    pub fn new(network: &'a dyn Network, ids: impl Into<Vec<P::Id>>) -> Result<Self, Refusal> {
        Self::with_settings(network, ids, Settings::default())
    }

    /// An election with the given settings. `ids` are in node order.
    pub fn with_settings(
        network: &'a dyn Network,
        ids: impl Into<Vec<P::Id>>,
        mut settings: Settings,
    ) -> Result<Self, Refusal> {
        let (about, ids) = (&P::DESCRIPTION, ids.into());
        check_wiring(network)?;
        if ids.len() != network.nodes() {
            return Err(Refusal::IdCount { ids: ids.len(), nodes: network.nodes() });
        }
        let known = about.parameters.iter().map(|parameter| parameter.name);
        if let Some(name) =
            settings.parameters.keys().find(|name| known.clone().all(|known| known != *name))
        {
            return Err(Refusal::UnknownParameter { name: name.clone(), known: known.collect() });
        }
        settings.candidates = about.form(settings.candidates);
        let unmet = about.restrictions.admit(network, settings.links).err();
        let unmet =
            unmet.or_else(|| about.restrictions.distinct_ids.then(|| repeated(&ids)).flatten());
        let (link_count, parameters) = (network.links(), Parameters::new());
        let mut election =
            Self { network, link_count, ids, settings, parameters, unmet, unmet_condition: None };
        election.refuse_unless_forced()?;
        election.settle()?;
        Ok(election)
    }

    /// Moves the same ids to other nodes, by swapping those of each pair of nodes in turn.
    /// That is cheaper than a new election. After an error, rearrange again before running.
    pub fn rearrange(
        &mut self,
        swaps: impl IntoIterator<Item = (usize, usize)>,
    ) -> Result<(), Refusal> {
        swaps.into_iter().for_each(|(a, b)| self.ids.swap(a, b));
        self.settle()
    }

    /// Works out what depends on the arrangement of the ids.
    fn settle(&mut self) -> Result<(), Refusal> {
        for parameter in P::DESCRIPTION.parameters {
            let (name, facts) = (parameter.name, self.facts(self.ids.len()));
            let given = self.settings.parameters.get(name).copied();
            let (value, allowed) =
                (given.unwrap_or_else(|| (parameter.default)(&facts)), (parameter.allowed)(&facts));
            if !allowed.contains(&value) {
                return Err(Refusal::ParameterRange { name, value, allowed });
            }
            self.parameters.insert(name.to_owned(), value);
        }
        if let (Some(condition), None) = (P::DESCRIPTION.restrictions.condition, &self.unmet) {
            self.unmet_condition =
                (condition.check)(&self.facts(self.ids.len())).err().map(Unmet::Condition);
        }
        self.refuse_unless_forced()
    }

    fn refuse_unless_forced(&self) -> Result<(), Refusal> {
        match self.unmet().filter(|_| !self.settings.force) {
            Some(unmet) => {
                Err(Refusal::Restriction { protocol: P::DESCRIPTION.name, unmet: unmet.clone() })
            }
            None => Ok(()),
        }
    }

    fn facts(&self, initiators: usize) -> Facts<'_> {
        let (nodes, initiators, form) =
            (self.ids.len() as u64, initiators as u64, self.settings.candidates);
        Facts {
            network: self.network,
            nodes,
            links: self.link_count,
            initiators,
            candidates: if form == Candidates::All { nodes } else { initiators },
            form,
            parameters: &self.parameters,
            ids: &self.ids,
        }
    }

    /// The network.
    pub fn network(&self) -> &'a dyn Network {
        self.network
    }

    /// The ids, in node order.
    pub fn ids(&self) -> &[P::Id] {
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
        let messages = P::DESCRIPTION.bound.messages.filter(|_| self.unmet().is_none())?;
        Some(messages(&self.facts(initiators)))
    }

    /// How many messages can be under way at once, if the protocol says.
    pub fn most_in_flight(&self) -> Option<u64> {
        P::DESCRIPTION.most_in_flight.map(|messages| messages(&self.facts(self.ids.len())))
    }

    /// The sleeping entity of `node`.
    #[inline]
    pub fn entity(&self, node: usize) -> P {
        P::create(self.local(node))
    }

    #[inline]
    pub(crate) fn local(&self, node: usize) -> Local<'_, P::Id> {
        Local {
            id: self.ids[node].clone(),
            candidates: self.settings.candidates,
            parameters: &self.parameters,
            network: self.network,
            node,
        }
    }

    /// That entity under the model's rules.
    #[inline]
    pub fn node(&self, node: usize) -> Node<P> {
        Node::new(self.entity(node), !P::DESCRIPTION.promise.roles_are_final())
    }
}

fn repeated<I: Ord + Clone>(ids: &[I]) -> Option<Unmet> {
    let mut sorted = ids.to_vec();
    sorted.sort_unstable();
    let twice = &sorted.windows(2).find(|pair| pair[0] == pair[1])?[0];
    let mut holders = (0..ids.len()).filter(|&node| ids[node] == *twice);
    Some(Unmet::RepeatedId(holders.next()?, holders.next()?))
}

/// An irregular network must be a simple graph whose ports pair up.
fn check_wiring(network: &dyn Network) -> Result<(), Refusal> {
    let nodes = network.nodes();
    if nodes == 0 {
        return Err(Refusal::Empty);
    }
    if network.shape() != Shape::Irregular || network.known_parts().is_some() {
        return Ok(());
    }
    let mut last_reached_from = vec![usize::MAX; nodes];
    for node in 0..nodes {
        last_reached_from[node] = node;
        for end in Port::all(network.degree(node)).map(|port| End { node, port }) {
            let far = network.peer(end);
            let sound = far.node < nodes
                && far.port.index() < network.degree(far.node)
                && network.peer(far) == end
                && core::mem::replace(&mut last_reached_from[far.node], node) != node;
            if !sound {
                return Err(Refusal::Miswired(end));
            }
        }
    }
    Ok(())
}
