//! A protocol's description, bounds and costs, as text to be pinned.

use std::collections::BTreeMap;

use election_core::{
    AnyEntity, Description, Election, Entity, Keyword, Kind, Message, Network, Port, Settings, Size,
};
use election_simulator::Event;
use itertools::Itertools;

use super::samples::{Samples, for_each_run};
use super::{Tested, ascending, network, told};

pub(super) fn figures(protocol: &Tested) -> String {
    let (about, mut totals) = (*protocol.description(), Totals::default());
    let Samples { varied, large, .. } = Samples::of(&about);
    let mut lines = describe(&about);
    for parameter in about.parameters {
        lines.push(promises(protocol, large, told(&[(parameter.name, u64::MAX)])));
    }
    // The last form is the one whose bound depends most on the initiators.
    let candidates = about.forms[about.forms.len() - 1];
    for name in varied.iter().chain([&large]) {
        lines.push(promises(protocol, name, Settings { candidates, ..Settings::default() }));
    }
    lines.extend(varied.iter().map(|name| runs(protocol, name, &mut totals)));
    lines.extend(totals.lines());
    format!("{}\n  {}\n", about.name, lines.join("\n  "))
}

fn describe(about: &Description) -> Vec<String> {
    let Description { aliases, family, promise, checked_with, .. } = about;
    let traits = [
        about.names_leader.then_some("names the leader"),
        about.builds_tree.then_some("builds a tree"),
        about.uses_every_link.then_some("uses every link"),
    ];
    let facts = [
        ("summary", about.summary.to_owned()),
        ("family", (*family).to_owned()),
        ("aliases", aliases.join(", ")),
        ("origin", about.origin.to_owned()),
        ("needs", about.restrictions.to_string()),
        ("candidates", about.forms.iter().map(|form| form.keyword()).join(", ")),
        ("promise", [&*format!("{promise:?}")].iter().chain(traits.iter().flatten()).join(", ")),
        ("winner", about.winner.describe().to_owned()),
        ("bound", about.bound.formula.to_owned()),
        ("checked with", checked_with.iter().map(|(name, n)| format!("{name}={n}")).join(", ")),
        ("mean of 11", about.average.iter().map(|it| format!("{:.3}", (it.messages)(11))).join("")),
        ("worst of 11", about.worst_ids.iter().flat_map(|worst| worst(11)).join(",")),
    ];
    let stated = facts.into_iter().filter(|(_, value)| !value.is_empty());
    stated.map(|(name, value)| format!("{name}: {value}")).collect()
}

/// The parameters and bounds on the network `name`, or why it is refused.
fn promises(protocol: &Tested, name: &str, settings: Settings) -> String {
    let network = network(name);
    let election = match Election::of(protocol, &network, ascending(&network), settings) {
        Ok(election) => election,
        Err(refusal) => return format!("{name} is refused: {refusal}"),
    };
    let (nodes, parameters) = (network.nodes(), election.settings().parameters);
    let bounds = [1, nodes.div_ceil(3), nodes].into_iter().dedup().filter_map(|initiators| {
        Some(format!("{} if {initiators} start", election.bound(initiators)?))
    });
    let in_flight = election.most_in_flight().map(|most| format!("{most} in flight"));
    let parameters = parameters.iter().map(|(name, value)| format!("{name}={value}"));
    format!("{name} allows {}", bounds.chain(in_flight).chain(parameters).join(", "))
}

/// What the fixed runs on the network `name` come to.
fn runs(protocol: &Tested, name: &str, totals: &mut Totals) -> String {
    let (mut messages, mut leaders) = (0, Vec::new());
    for_each_run(protocol, name, &mut |run| {
        run.watch(&mut |step| totals.note(step));
        messages += run.report.messages.total();
        leaders.push(run.report.verdict.leader().map_or("none".into(), |node| node.to_string()));
    });
    format!("{name} takes {messages} messages to elect the nodes [{}]", leaders.join(", "))
}

/// Sums over every step of a protocol's fixed runs.
#[derive(Default)]
struct Totals {
    kinds: BTreeMap<&'static str, Sent>,
    /// How often the node that took the step was left with a link in this state, or halted.
    looks: BTreeMap<String, u64>,
    /// What that node held.
    memory: Size,
}

/// The messages of one kind.
#[derive(Default)]
struct Sent {
    count: u64,
    size: Size,
    /// The first of the largest, and its size.
    largest: Option<(u64, String)>,
}

impl Totals {
    fn note(&mut self, event: Event<'_, AnyEntity<u64>>) {
        let election = event.system.election();
        for (.., message) in event.messages() {
            let kind = match message.kind() {
                Kind::Election(kind) => election.kinds()[kind],
                Kind::Notification => "notify",
            };
            let (sent, size) = (self.kinds.entry(kind).or_default(), message.size());
            (sent.count, sent.size) = (sent.count + 1, sent.size + size);
            if sent.largest.as_ref().is_none_or(|&(bits, _)| bits < size.in_bits(8)) {
                sent.largest = Some((size.in_bits(8), format!("{message:?}")));
            }
        }
        let entity = event.node().entity();
        let links = Port::all(election.network().degree(event.step.node))
            .filter_map(|port| entity.link(port));
        let halted = entity.is_halted().then(|| "halted".to_owned());
        for look in links.map(|link| format!("{link:?}")).chain(halted) {
            *self.looks.entry(look).or_default() += 1;
        }
        self.memory = self.memory + entity.memory().unwrap_or_default();
    }

    fn lines(self) -> impl Iterator<Item = String> {
        let amount = |Size { ids, bits }| format!("{ids} ids and {bits} bits");
        let kinds = self.kinds.into_iter().map(move |(kind, Sent { count, size, largest })| {
            let (_, largest) = largest.unwrap_or_default();
            format!("{count} {kind} messages carry {}, up to {largest}", amount(size))
        });
        let looks = self.looks.into_iter().map(|(look, steps)| format!("{steps} {look}"));
        let memory = (self.memory != Size::NOTHING).then(|| amount(self.memory));
        let after = looks.chain(memory).join(", ");
        kinds.chain([format!("summed over the steps: {after}")])
    }
}
