//! From a request to a campaign.

use election_core::{Key, Links, Network, Parameters, Settings, Shape};
use election_simulator::Initiators;
use election_topologies::Ids;
use election_verify::{Campaign, Checker, Findings, IdOrders, Networks};

use crate::catalogue::Catalogue;
use crate::error::{Error, ensure};
use crate::network::Ports;
use crate::setup::{ElectionRequest, Setup};

/// What to check.
#[derive(Clone, Debug)]
pub struct CheckRequest {
    /// The election. Its network may be `graphs:N`, for every connected graph of N nodes.
    pub election: ElectionRequest,
    /// Whether to try every order of ids, as `graphs:N` does unless it is given some.
    pub every_order: bool,
    /// Whether links keep order, in place of what the election says. The default is the weakest that
    /// the protocol claims to survive.
    pub links: Option<Links>,
    /// Who wakes before any delivery, in place of what the checker says. The default is every set of
    /// nodes, at any time.
    pub initiators: Option<Initiators>,
    /// The engine and the limits.
    pub checker: Checker,
}

impl CheckRequest {
    /// Every schedule of that `election`, with every default.
    pub fn new(election: ElectionRequest) -> Self {
        Self {
            election,
            every_order: false,
            links: None,
            initiators: None,
            checker: Checker::default(),
        }
    }
}

/// A check that is ready to run.
pub struct CheckJob<'c> {
    /// One of its elections, to stand for them all.
    pub setup: Setup<'c>,
    /// All of them. Its threads, limits and part may still be changed.
    pub campaign: Campaign<Key>,
    /// How the ports are numbered, in words.
    pub(super) ports: String,
    /// The parameters that the check made smaller, and the values that a run would give them.
    pub(super) parameters_in_a_run: Parameters,
}

impl Catalogue {
    /// Gets a check ready.
    pub fn check(&self, request: &CheckRequest) -> Result<CheckJob<'_>, Error> {
        let (mut election, mut notes) = (request.election.clone(), Vec::new());
        let (entry, network) = (self.find(&election.protocol)?, &request.election.network);
        let (about, graph_nodes) = (entry.description(), graph_nodes(&network.source)?);
        network.ensure_reading_is_used()?;
        let topology = match graph_nodes {
            Some(nodes) => {
                ensure(
                    network.ports != Ports::Shuffled,
                    "graphs:N takes --ports oriented or --ports all",
                )?;
                format!("complete:{nodes}").parse()?
            }
            None => network.wire(network.unwired(&mut notes)?),
        };
        let every_order = request.every_order || (graph_nodes.is_some() && election.ids.is_none());
        election.ids = every_order.then_some(Ids::Ascending).or(election.ids);
        election.settings.links = request.links.unwrap_or(about.restrictions.weakest_links());
        let mut setup = Setup { notes, ..self.set_up_entry(entry, &election, topology)? };
        let parameters_in_a_run = reduce_parameters(&mut setup);

        let initiators = request.initiators.as_ref().map(|initiators| {
            let starts = initiators.starts(setup.topology.nodes(), network.seed)?;
            ensure(
                starts.iter().all(|start| start.time == 0),
                "a check has no clock, so initiators take no times; --initiators any covers every late wake-up",
            )?;
            Ok::<_, Error>(starts.into_iter().map(|start| start.node).collect())
        });
        let every = Campaign::new(setup.topology.clone(), setup.keys.clone());
        let campaign = Campaign {
            checker: Checker { initiators: initiators.transpose()?, ..request.checker.clone() },
            networks: graph_nodes.map_or(every.networks, Networks::Connected),
            every_port_numbering: network.ports == Ports::All,
            ids: if every_order { every.ids } else { IdOrders::These(setup.keys.clone()) },
            settings: setup.settings.clone(),
            ..every
        };
        let ports = match network.ports {
            _ if setup.topology.shape() == Shape::DirectedRing => "oriented",
            Ports::All => "every numbering",
            Ports::Shuffled => &format!("one numbering, shuffled by seed {}", network.seed),
            Ports::Oriented if graph_nodes.is_some() => {
                "oriented on rings and complete graphs; elsewhere in the order of the nodes' numbers"
            }
            Ports::Oriented if setup.topology.is_oriented() => "oriented",
            Ports::Oriented => "one numbering",
        };
        Ok(CheckJob { ports: ports.to_owned(), setup, campaign, parameters_in_a_run })
    }
}

impl CheckJob<'_> {
    /// Whether it has more than one election.
    pub fn is_campaign(&self) -> bool {
        let Campaign { networks, every_port_numbering, ids, .. } = &self.campaign;
        *every_port_numbering
            || matches!(networks, Networks::Connected(_))
            || matches!(ids, IdOrders::Every(_))
    }

    /// The bare findings of the campaign. `progress` hears roughly what fraction is done.
    pub fn search(&self, progress: &(dyn Fn(f64) + Sync)) -> Result<Findings<Key>, Error> {
        let findings = self.campaign.run_any(self.setup.entry.definition(), progress);
        findings.map_err(|error| self.setup.advise(error))
    }
}

/// Makes the parameters smaller whose defaults give too many draws to try, and gives those defaults.
fn reduce_parameters(setup: &mut Setup<'_>) -> Parameters {
    let (about, mut usual) = (setup.description(), Parameters::new());
    let forced = Settings {
        parameters: setup.settings.parameters.clone(),
        force: true,
        ..Settings::default()
    };
    for &(name, value) in
        about.checked_with.iter().filter(|it| !forced.parameters.contains_key(it.0))
    {
        setup.settings.parameters.insert(name.into(), value);
        let run = about.admit(&setup.topology, setup.keys.clone(), forced.clone());
        usual.extend(run.ok().and_then(|run| run.settings().parameters.remove_entry(name)));
    }
    usual
}

/// The N of `graphs:N`.
fn graph_nodes(source: &str) -> Result<Option<usize>, Error> {
    let size =
        source.split_once(':').filter(|(name, _)| name.trim().eq_ignore_ascii_case("graphs"));
    let Some((_, size)) = size else { return Ok(None) };
    let most = Networks::MOST_GRAPH_NODES;
    let nodes = size.trim().parse().ok().filter(|nodes| (1..=most).contains(nodes));
    ensure(nodes.is_some(), format_args!("in graphs:N, N must be from 1 to {most}")).map(|()| nodes)
}
