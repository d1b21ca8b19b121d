//! The rings of `docs/errata/rings.md`, on which the printed rules fail, under every schedule.

use election_ring_protocols::election_core::{Erasable, Links, Network, Settings};
use election_ring_protocols::simulator::{Initiators, Schedule};
use election_ring_protocols::*;
use election_verify::Check;
use election_verify::harness::{check, network, unit_delays, unordered};

use crate::networks::{Reversed, run_plainly, run_ring};
use crate::reference;

/// Every id that can win, and the fewest and most election messages.
type Runs = (Vec<u64>, [u64; 2]);

/// All runs in which everyone starts. They must be proper elections, within the bound.
fn runs_on<P: Erasable + Protocol<Id = u64>>(
    ring: &dyn Network,
    ids: &[u64],
    links: Links,
) -> Runs {
    let (settings, everyone) = (Settings { links, ..Settings::default() }, 0..ids.len());
    let proof = check::<P>(ring, ids, settings, Some(everyone.collect())).expect_verified();
    let totals = [proof.fewest, proof.most.unwrap()];
    (proof.leaders.into_iter().collect(), totals.map(|total| total - ids.len() as u64))
}

/// The same on an oriented ring of unordered links.
fn runs<P: Erasable + Protocol<Id = u64>>(ids: &[u64]) -> Runs {
    runs_on::<P>(&network(format!("ring:{}", ids.len())), ids, Links::Unordered)
}

fn always((leader, messages): reference::Result) -> Runs {
    (vec![leader], [messages; 2])
}

/// A ring on which only the first node has right and left reversed.
fn first_reversed(nodes: usize) -> Reversed {
    Reversed((0..nodes).map(|node| node == 0).collect())
}

#[test]
fn all_the_way_ends_on_a_lone_node() {
    let report = run_plainly::<AllTheWay<_>>(&[1]);
    assert_eq!((report.leader, report.messages.total()), (Some(1), 1));
}

#[test]
fn as_fars_count_varies_on_an_unoriented_fifo_ring() {
    assert_eq!(runs_on::<AsFar<_>>(&first_reversed(3), &[1, 2, 3], Links::Fifo), (vec![1], [5, 6]));
}

#[test]
fn control_costs_at_most_its_ceiling() {
    for ids in [&[1, 2][..], &[1, 2, 3]] {
        assert_eq!(runs::<Control<_>>(ids).1[1], reference::control_ceiling(ids, 2));
    }
    let (ring, ids) = (network("ring:4"), [1, 3, 2, 4]);
    assert_eq!(runs_on::<Control<_>>(&ring, &ids, Links::Fifo), (vec![1], [28, 32]));
    // The announcement can overtake both probes of 2, which then get no reply.
    assert_eq!(runs::<Control<_>>(&ids), (vec![1], [26, 32]));
}

/// As printed, probes that pass defeated nodes for free make ascending ids cost 2,069 here.
#[test]
fn control_counts_hops_at_defeated_nodes() {
    let ids = Vec::from_iter(1..=44);
    assert_eq!((runs::<Control<_>>(&ids).1[1], reference::control_ceiling(&ids, 2)), (468, 468));
}

/// In Figure 11 the sleepers would send no probes, as they do not in the minimum-initiator form.
#[test]
fn control_probes_from_a_node_that_a_smaller_id_wakes() {
    let schedule = Schedule { initiators: Initiators::nodes([0]), ..unit_delays() };
    let [everyone, initiators] = [Candidates::All, Candidates::Initiators].map(|candidates| {
        let settings = Settings { candidates, ..Settings::default() };
        run_ring::<Control<_>>("ring", &[1, 2], settings, &schedule).messages.election()
    });
    assert_eq!((everyone, initiators), (10, 8));
}

#[test]
fn stages_costs_the_same_every_time() {
    assert_eq!(runs::<Stages<_>>(&[1, 2]), always((1, 8)));
    assert_eq!(runs::<Stages<_>>(&[1, 2, 3]), always((1, 12)));
}

#[test]
fn stages_star_forwards_what_it_has_credit_from() {
    assert_eq!(runs::<StagesStar<_>>(&[1, 2, 3]), (vec![1], [10, 12]));
    for ids in [&[1, 2, 5, 3, 4][..], &[1, 6, 2, 7, 4, 8, 3, 9, 5, 10]] {
        let (leaders, [_, most]) = runs::<StagesStar<_>>(ids);
        assert_eq!((leaders, most), (vec![1], reference::stages(ids).1));
    }
}

#[test]
fn stages_with_feedback_elects_the_minimum() {
    assert_eq!(runs::<StagesFeedback<_>>(&[1, 2]), always((1, 10)));
    for ids in
        [&[1, 3, 4, 2][..], &[1, 6, 5, 2, 4, 3], &[1, 6, 4, 2, 3, 5], &[1, 6, 4, 2, 8, 5, 3, 9, 7]]
    {
        assert_eq!(runs::<StagesFeedback<_>>(ids).0, [1]);
    }
}

#[test]
fn alternate_does_need_orientation() {
    let forced = Settings { force: true, ..unordered(Candidates::All) };
    let check = check::<Alternate<_>>(&first_reversed(3), &[1, 2, 3], forced, Some(vec![0, 1, 2]));
    assert!(matches!(check, Check::Violated(_)), "{check:?}");
}

#[test]
fn the_min_max_form_of_alternate_would_take_n_steps() {
    for n in 2..50 {
        let descending = Vec::from_iter((1..=n).rev());
        assert_eq!(reference::min_max_alternate(&descending).1, n * n);
        let report = run_plainly::<Alternate<_>>(&descending);
        assert_eq!(n * n + n > report.bound.unwrap(), n >= 4);
    }
}

#[test]
fn one_way_protocols_elect_one_leader_on_unordered_links() {
    for ids in [&[1, 2][..], &[1, 2, 3], &[1, 2, 5, 4, 3], &[1, 3, 4, 2, 5]] {
        assert_eq!(runs::<UniStages<_>>(ids), always(reference::uni_stages(ids)));
        assert_eq!(runs::<UniAlternate<_>>(ids), always(reference::uni_alternate(ids)));
        assert_eq!(runs::<MinMax<_>>(ids), always(reference::min_max(ids)));
    }
}

#[test]
fn uni_alternate_adopts_the_value_in_even_steps() {
    assert_eq!(runs::<UniAlternate<_>>(&[1, 5, 4, 2, 6, 3]).0, [4]);
    assert_eq!(runs::<UniAlternate<_>>(&[1, 3, 2, 7, 6, 4, 8, 5]).1, [32, 32]);
}

#[test]
fn the_largest_id_can_win_min_max() {
    assert_eq!(runs::<MinMax<_>>(&[1, 2]).0, [2]);
}

#[test]
fn min_max_plus_copes_with_envelopes_from_far_ahead() {
    let far_ahead = [10, 13, 9, 11, 12, 2, 14, 1, 3, 8, 5, 4, 15, 6, 7];
    for ids in [&[1, 2, 3][..], &[1, 2, 4, 3], &[4, 6, 2, 5, 1, 3, 9, 8, 7], &far_ahead] {
        let ring = network(format!("directed-ring:{}", ids.len()));
        let on_fifo = runs_on::<MinMaxPlus<_>>(&ring, ids, Links::Fifo);
        assert_eq!(on_fifo, always(reference::min_max_plus(ids)));
        let (leaders, _) = runs_on::<MinMaxPlus<_>>(&ring, ids, Links::Unordered);
        assert!(leaders.contains(&on_fifo.0[0]), "{leaders:?}");
    }
}

#[test]
fn min_max_plus_can_cost_more_than_min_max() {
    let ids = [1, 5, 4, 3, 2, 6];
    assert_eq!(run_plainly::<MinMax<_>>(&ids).messages.election(), 18);
    assert_eq!(run_plainly::<MinMaxPlus<_>>(&ids).messages.election(), 21);
}

#[test]
fn bi_min_maxs_winner_depends_on_the_schedule_without_orientation() {
    let runs = runs_on::<BiMinMax<_>>(&first_reversed(4), &[1, 2, 3, 4], Links::Fifo);
    assert_eq!(runs, (vec![3, 4], [8, 12]));
}
