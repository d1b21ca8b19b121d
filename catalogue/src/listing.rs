//! A protocol's description, as plain data.

use election_core::{Candidates, Description};
use serde::Serialize;

use crate::serialise::object;

/// A protocol's [`Description`], as plain data.
#[derive(Clone, Debug, Serialize)]
pub struct Listing {
    /// Its name.
    pub name: &'static str,
    /// The family that it is listed under.
    pub family: &'static str,
    /// Other names that it goes by.
    pub aliases: &'static [&'static str],
    /// Its idea, in one line.
    pub summary: &'static str,
    /// Who devised it.
    pub origin: &'static str,
    /// What it needs.
    pub restrictions: Needs,
    /// The forms that it comes in.
    pub candidates: &'static [Candidates],
    /// Each parameter's name and meaning.
    #[serde(serialize_with = "object")]
    pub parameters: Vec<(&'static str, &'static str)>,
    /// Who wins.
    pub winner: &'static str,
    /// The formula for its most messages.
    pub bound: &'static str,
}

/// A protocol's [`Restrictions`](election_core::Restrictions), as plain data.
#[derive(Clone, Debug, Serialize)]
pub struct Needs {
    /// The class of network.
    pub network: String,
    /// Whether ports must say which way they lead.
    pub oriented: bool,
    /// Whether links must keep order.
    pub fifo: bool,
    /// Whether ids must differ.
    pub distinct_ids: bool,
    /// Anything else.
    pub condition: Option<&'static str>,
}

impl From<&Description> for Listing {
    fn from(about: &Description) -> Self {
        let Description { name, family, aliases, summary, origin, restrictions: needs, .. } =
            *about;
        Self {
            name,
            family,
            aliases,
            summary,
            origin,
            restrictions: Needs {
                network: needs.class.to_string(),
                oriented: needs.oriented,
                fifo: needs.fifo,
                distinct_ids: needs.distinct_ids,
                condition: needs.condition.map(|condition| condition.summary),
            },
            candidates: about.forms,
            parameters: about.parameters.iter().map(|it| (it.name, it.about)).collect(),
            winner: about.winner.describe(),
            bound: about.bound.formula,
        }
    }
}
