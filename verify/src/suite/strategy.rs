//! Random cases for a protocol, drawn from its description.

use election_core::{Class, Description, Keyword, Links, Network, Parameters, Settings};
use election_simulator::{Delays, Initiators, Schedule, Start};
use election_topologies::{LinkCount, Spec, Topology};
use proptest::collection::{btree_set, vec};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::Union;

use super::TestCase;

/// Enough for any honest run on the suite's small networks.
const BUDGET_WITHOUT_BOUND: u64 = 200_000;

pub(super) fn cases(about: &Description, most: usize) -> impl Strategy<Value = TestCase> + use<> {
    let about = *about;
    let needs = about.restrictions;
    // Half of the networks are tiny: the special cases are there.
    let networks = prop_oneof![networks(needs.class, most.min(6)), networks(needs.class, most)];
    let sized = networks.prop_filter_map("no such network", |spec| {
        Some((Topology::generate(&spec, 0).ok()?.nodes(), spec))
    });
    let placed = sized.prop_flat_map(move |(nodes, spec)| {
        (Just(spec), ids(nodes, needs.distinct_ids), initiators(nodes), parameters(&about, nodes))
    });
    let links = select(vec![Links::Fifo, needs.weakest_links()]);
    let (delays, seeds) = (select(Delays::ALL), 0..1_000_000_u64);
    let budget = about.bound.messages.is_none().then_some(BUDGET_WITHOUT_BOUND);
    let drawn = (placed, any::<bool>(), links, select(about.forms), delays, seeds);
    drawn.prop_map(move |(placed, shuffled, links, candidates, delays, seed)| {
        let (network, ids, initiators, parameters) = placed;
        let shuffled = shuffled && !needs.oriented;
        let settings = Settings { links, candidates, parameters, force: false };
        let schedule = Schedule { seed, delays, initiators, budget, ..Schedule::default() };
        TestCase { protocol: about.name, network, shuffled, ids, settings, schedule }
    })
}

fn networks(class: Class, most: usize) -> BoxedStrategy<Spec> {
    let most = most.max(1);
    let sizes = 1..=most;
    let sides = |least: usize| (least..=least + most.isqrt(), least..=least + most.isqrt());
    let any_of = |classes: &[Class]| Union::new(classes.iter().map(|&class| networks(class, most)));
    match class {
        Class::TwoWayRing => sizes.prop_map(Spec::Ring).boxed(),
        Class::Ring => {
            prop_oneof![sizes.clone().prop_map(Spec::Ring), sizes.prop_map(Spec::DirectedRing)]
                .boxed()
        }
        Class::Tree => prop_oneof![
            1 => sizes.clone().prop_map(Spec::Path),
            1 => sizes.clone().prop_map(Spec::Star),
            3 => sizes.prop_map(Spec::Tree),
        ]
        .boxed(),
        Class::Mesh => sides(1).prop_map(|(rows, columns)| Spec::Mesh { rows, columns }).boxed(),
        Class::Torus => sides(3).prop_map(|(rows, columns)| Spec::Torus { rows, columns }).boxed(),
        Class::Hypercube => (0..=most.ilog2()).prop_map(Spec::Hypercube).boxed(),
        Class::Complete => sizes.prop_map(Spec::Complete).boxed(),
        Class::Chordal => {
            let longer = btree_set(2..most.max(3), 0..4);
            let chordal = (sizes.clone(), longer).prop_map(|(nodes, longer)| {
                let fitting = longer.into_iter().filter(|&chord| chord < nodes);
                Spec::Chordal { nodes, chords: [1].into_iter().chain(fitting).collect() }
            });
            prop_oneof![3 => chordal, 1 => sizes.clone().prop_map(Spec::DoubleCube), 1 => sizes.prop_map(Spec::Complete)].boxed()
        }
        Class::Any => {
            let random =
                (1..=most as u64, 0..=2 * most as u64).prop_map(|(n, extra)| Spec::Random {
                    nodes: n as usize,
                    links: LinkCount::Exactly((n - 1 + extra).min(n * (n - 1) / 2)),
                });
            let regular =
                [Class::Tree, Class::TwoWayRing, Class::Mesh, Class::Hypercube, Class::Chordal];
            prop_oneof![random, any_of(&regular)].boxed()
        }
    }
}

fn ids(nodes: usize, distinct: bool) -> BoxedStrategy<Vec<u32>> {
    let shuffled = Just((1..=nodes as u32).collect::<Vec<_>>()).prop_shuffle();
    if distinct {
        return shuffled.boxed();
    }
    prop_oneof![1 => shuffled, 3 => (1..=nodes as u32).prop_flat_map(move |labels| vec(1..=labels, nodes))].boxed()
}

fn initiators(nodes: usize) -> impl Strategy<Value = Initiators> {
    let start = (prop_oneof![Just(0), 0..10_u32, 0..1000_u32], 0..nodes)
        .prop_map(|(time, node)| Start { time, node });
    prop_oneof![
        select(vec![Initiators::All, Initiators::Random, Initiators::Staggered]),
        vec(start, 1..=nodes.min(4)).prop_map(Initiators::List),
    ]
}

/// Mostly the defaults. A value that the protocol refuses makes the suite draw another case.
fn parameters(about: &Description, nodes: usize) -> impl Strategy<Value = Parameters> + use<> {
    let declared = about.parameters;
    vec(proptest::option::of(0..=nodes as u64 + 2), declared.len()).prop_map(move |values| {
        let given = declared.iter().zip(values);
        given.filter_map(|(parameter, value)| Some((parameter.name.into(), value?))).collect()
    })
}
