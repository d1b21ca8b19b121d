//! Winners and counts on random rings, against the calculations in `reference`.

use election_ring_protocols::election_core::{Erasable, Keyword, Links, Settings};
use election_ring_protocols::simulator::{Delays, Initiators, Report, Schedule};
use election_ring_protocols::*;
use election_verify::harness::unordered;

use crate::networks::{random_rings, run_ring};
use crate::reference;

type Reference = fn(&[u64]) -> reference::Result;

/// Shows `test` each random ring and its run under each kind of delay, with late wake-ups.
fn for_each_run<P: Erasable + Protocol<Id = u64>>(
    settings: &Settings,
    mut test: impl FnMut(&[u64], Report<u64>),
) {
    for (seed, ids) in random_rings() {
        let starts = [Initiators::All, Initiators::Staggered].into_iter().cycle();
        for (&delays, initiators) in Delays::ALL.iter().zip(starts) {
            let schedule = Schedule { seed, delays, initiators, ..Schedule::default() };
            test(&ids, run_ring::<P>("ring", &ids, settings.clone(), &schedule));
        }
    }
}

fn assert_fixed<P: Erasable + Protocol<Id = u64>>(links: Links, reference: Reference) {
    for_each_run::<P>(&Settings { links, ..Settings::default() }, |ids, report| {
        let found = (report.leader.unwrap(), report.messages.election());
        assert_eq!(found, reference(ids), "{} on {ids:?}", P::DESCRIPTION.name);
    });
}

#[test]
fn the_ids_fix_winner_and_count_on_any_links() {
    assert_fixed::<AllTheWay<_>>(Links::Unordered, reference::all_the_way);
    assert_fixed::<Stages<_>>(Links::Unordered, reference::stages);
    assert_fixed::<Alternate<_>>(Links::Unordered, reference::alternate);
    assert_fixed::<UniStages<_>>(Links::Unordered, reference::uni_stages);
    assert_fixed::<UniAlternate<_>>(Links::Unordered, reference::uni_alternate);
    assert_fixed::<MinMax<_>>(Links::Unordered, reference::min_max);
}

#[test]
fn the_ids_fix_winner_and_count_on_oriented_fifo_rings() {
    assert_fixed::<MinMaxPlus<_>>(Links::Fifo, reference::min_max_plus);
    assert_fixed::<BiMinMax<_>>(Links::Fifo, reference::min_max);
}

/// No run costs more than the `ceiling`. Some cost just that, and some less.
fn assert_capped<P: Erasable + Protocol<Id = u64>>(
    settings: &Settings,
    ceiling: impl Fn(&[u64]) -> u64,
) {
    let (mut reached, mut undercut) = (false, false);
    for_each_run::<P>(settings, |ids, report| {
        let (sent, ceiling) = (report.messages.election(), ceiling(ids));
        assert!(sent <= ceiling, "{sent} is above {ceiling} on {ids:?}");
        reached |= sent == ceiling && ids.len() > 3;
        undercut |= sent < ceiling;
    });
    assert!(reached && undercut);
}

#[test]
fn control_keeps_below_its_ceiling_for_any_base() {
    for base in [2, 3, 7, u32::MAX.into()] {
        let settings =
            Settings { parameters: [("c".into(), base)].into(), ..unordered(Candidates::All) };
        let ceiling = |ids: &[u64]| reference::control_ceiling(ids, base);
        assert_capped::<Control<_>>(&settings, ceiling);
    }
}

#[test]
#[should_panic = "at least 2"]
fn control_refuses_distances_that_never_grow() {
    control::Prober::new(1, 1);
}

#[test]
fn stages_star_never_costs_more_than_stages() {
    assert_capped::<StagesStar<_>>(&unordered(Candidates::All), |ids| reference::stages(ids).1);
}

/// With every third node starting, each stage or lap costs n where a ring of just those costs k.
fn assert_only_initiators_stand<P: Erasable + Protocol<Id = u64>>(reference: Reference) {
    for (seed, ids) in random_rings() {
        let nodes = (0..ids.len()).step_by(3);
        let standing: Vec<_> = nodes.clone().map(|node| ids[node]).collect();
        let schedule =
            Schedule { seed, initiators: Initiators::nodes(nodes), ..Schedule::default() };
        let report = run_ring::<P>("ring", &ids, unordered(Candidates::Initiators), &schedule);
        let (n, (leader, among_themselves)) = (ids.len() as u64, reference(&standing));
        assert_eq!(
            (report.leader, report.messages.election(), report.messages.notification()),
            (Some(leader), among_themselves / standing.len() as u64 * n, n),
        );
    }
}

#[test]
fn other_nodes_only_relay_in_the_minimum_initiator_forms() {
    assert_only_initiators_stand::<AllTheWay<_>>(reference::all_the_way);
    assert_only_initiators_stand::<Stages<_>>(reference::stages);
    assert_only_initiators_stand::<Alternate<_>>(reference::alternate);
    assert_only_initiators_stand::<UniStages<_>>(reference::uni_stages);
    assert_only_initiators_stand::<UniAlternate<_>>(reference::uni_alternate);
    assert_only_initiators_stand::<MinMax<_>>(reference::min_max);
}

/// Its value makes one lap and the announcement another, which is all that the bound allows.
fn assert_a_lone_initiator_wins<P: Erasable + Protocol<Id = u64>>() {
    let schedule = Schedule { initiators: Initiators::nodes([5]), ..Schedule::default() };
    let ids = Vec::from_iter(1..=8);
    let report = run_ring::<P>("ring", &ids, unordered(Candidates::Initiators), &schedule);
    let found = (report.leader, report.messages.total(), report.bound);
    assert_eq!(found, (Some(ids[5]), 16, Some(16)), "{}", P::DESCRIPTION.name);
}

#[test]
fn a_lone_initiator_wins_as_in_figures_23_26_and_29() {
    assert_a_lone_initiator_wins::<UniStages<_>>();
    assert_a_lone_initiator_wins::<UniAlternate<_>>();
    assert_a_lone_initiator_wins::<MinMax<_>>();
}
