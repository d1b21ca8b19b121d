//! Whether a protocol, a network and ids fit together. This is the same code for every protocol.

use alloc::borrow::ToOwned;

use crate::description::Ranked;
use crate::{
    Candidates, Description, Facts, Id, Network, Parameters, Refusal, Settings, Shape, Unmet,
    miswired,
};

/// All of an [`Election`](crate::Election) but its ids.
#[derive(Clone)]
pub(crate) struct Terms<'a> {
    about: &'a Description,
    pub(crate) network: &'a dyn Network,
    nodes: u64,
    links: u64,
    pub(crate) settings: Settings,
    /// Those in `settings`, and the defaults of the rest.
    pub(crate) parameters: Parameters,
    /// What is amiss however the ids are arranged.
    unmet: Option<Unmet>,
    /// What is amiss in this arrangement.
    unmet_condition: Option<Unmet>,
}

impl Description {
    /// Refuses what [`Election::with_settings`](crate::Election::with_settings) would refuse, or
    /// gives the settings in effect.
    pub fn admit<I: Id>(
        &self,
        network: &dyn Network,
        ids: &[I],
        settings: Settings,
    ) -> Result<Settings, Refusal> {
        Terms::new(self, network, &ids, settings).map(|terms| terms.settings())
    }
}

impl<'a> Terms<'a> {
    pub(crate) fn new(
        about: &'a Description,
        network: &'a dyn Network,
        ids: &dyn Ranked,
        mut settings: Settings,
    ) -> Result<Self, Refusal> {
        check_wiring(network)?;
        if ids.count() != network.nodes() {
            return Err(Refusal::IdCount { ids: ids.count(), nodes: network.nodes() });
        }
        let known = about.parameters.iter().map(|parameter| parameter.name);
        if let Some(name) =
            settings.parameters.keys().find(|name| known.clone().all(|known| known != *name))
        {
            return Err(Refusal::UnknownParameter { name: name.clone(), known: known.collect() });
        }
        settings.candidates = about.form(settings.candidates)?;
        let unmet = about.restrictions.admit(network, settings.links).err().or_else(|| {
            let (a, b) = about.restrictions.distinct_ids.then(|| ids.repeated())??;
            Some(Unmet::RepeatedId(a, b))
        });
        let (nodes, links, parameters) = (ids.count() as u64, network.links(), Parameters::new());
        let mut terms = Self {
            about,
            network,
            nodes,
            links,
            settings,
            parameters,
            unmet,
            unmet_condition: None,
        };
        terms.refuse_unless_forced()?;
        terms.settle(ids)?;
        Ok(terms)
    }

    /// Works out what depends on the arrangement of the `ids`.
    pub(crate) fn settle(&mut self, ids: &dyn Ranked) -> Result<(), Refusal> {
        for parameter in self.about.parameters {
            let (name, facts) = (parameter.name, self.facts(ids, self.nodes));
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
                (condition.check)(&self.facts(ids, self.nodes)).err().map(Unmet::Condition);
        }
        self.refuse_unless_forced()
    }

    pub(crate) fn settings(&self) -> Settings {
        Settings { parameters: self.parameters.clone(), ..self.settings }
    }

    #[inline]
    pub(crate) fn unmet(&self) -> Option<&Unmet> {
        self.unmet.as_ref().or(self.unmet_condition.as_ref())
    }

    #[inline]
    pub(crate) fn facts<'f>(&'f self, ids: &'f dyn Ranked, initiators: u64) -> Facts<'f> {
        let Self { network, nodes, links, ref parameters, .. } = *self;
        let form = self.settings.candidates;
        let candidates = if form == Candidates::All { nodes } else { initiators };
        Facts { network, nodes, links, initiators, candidates, form, parameters, ids }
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
