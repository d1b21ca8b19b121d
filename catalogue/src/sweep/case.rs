//! One protocol on one network of a sweep.

use election_core::{Candidates, Network};
use election_experiments::expand_sizes;
use election_topologies::{Ids, LinkCount, Spec, Topology};

use crate::entry::Entry;
use crate::error::Error;
use crate::network::{NetworkRequest, is_file};
use crate::setup::ElectionRequest;

/// One protocol on one network of a sweep.
pub struct SweepCase<'c> {
    /// The protocol.
    pub entry: &'c Entry,
    /// Its election, but for the seed.
    pub request: ElectionRequest,
    /// Whether the summary added it, to run the worst ids.
    pub is_extra: bool,
    pub(super) network: SweepNetwork,
}

/// One network of a sweep.
#[derive(Clone)]
pub(super) struct SweepNetwork {
    pub name: String,
    pub source: Source,
    pub nodes: usize,
    pub links: u64,
}

#[derive(Clone)]
pub(super) enum Source {
    Shape(Spec),
    File(Topology),
}

impl SweepNetwork {
    /// The networks that a file or a range of shapes stands for.
    pub fn all(request: &NetworkRequest, notes: &mut Vec<String>) -> Result<Vec<Self>, Error> {
        request.ensure_reading_is_used()?;
        if request.topology.is_some() || is_file(&request.source) {
            let file = request.load(notes)?;
            let (name, nodes, links) = (request.source.clone(), file.nodes(), file.links());
            return Ok(vec![Self { name, source: Source::File(file), nodes, links }]);
        }
        let shape = |name: &String| {
            let spec: Spec = name.parse()?;
            let (nodes, links) = spec.size()?;
            Ok(Self { name: spec.to_string(), source: Source::Shape(spec), nodes, links })
        };
        expand_sizes(&request.source)?.iter().map(shape).collect()
    }

    /// Its name without its size.
    pub fn shape(&self) -> String {
        let mut fields = self.name.split(':');
        let (first, last) =
            (fields.next().unwrap_or_default(), fields.next_back().unwrap_or_default());
        match self.source {
            Source::File(_) => self.name.clone(),
            Source::Shape(Spec::Random { links: LinkCount::Exactly(_), .. }) => first.to_owned(),
            Source::Shape(Spec::Random { .. } | Spec::Chordal { .. }) => {
                format!("{first}:N:{last}")
            }
            Source::Shape(_) => first.to_owned(),
        }
    }

    pub fn is_ring(&self) -> bool {
        matches!(self.source, Source::Shape(Spec::Ring(_) | Spec::DirectedRing(_)))
    }
}

impl<'c> SweepCase<'c> {
    pub(super) fn new(
        entry: &'c Entry,
        mut request: ElectionRequest,
        candidates: Candidates,
        network: &SweepNetwork,
        is_extra: bool,
    ) -> Self {
        let usual = || match &network.source {
            Source::Shape(_) => Ids::default(),
            Source::File(file) => file.default_ids(),
        };
        request.ids = Some(if is_extra { Ids::Worst } else { request.ids.unwrap_or_else(usual) });
        (request.network.source, request.settings.candidates) = (network.name.clone(), candidates);
        Self { entry, request, is_extra, network: network.clone() }
    }

    /// Whether the seed decides its links or its set of ids.
    pub(super) fn is_drawn(&self) -> bool {
        matches!(self.network.source, Source::Shape(Spec::Tree(_) | Spec::Random { .. }))
            || matches!(self.request.ids, Some(Ids::Homonyms(..)))
    }

    pub(super) fn has_random_ids(&self) -> bool {
        self.request.ids == Some(Ids::Random)
    }
}
