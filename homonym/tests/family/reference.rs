//! Winners and counts worked out naively, without passing a message, and `Labelling` against them.

use election_homonym::Labelling;

use crate::networks::{labellings, rings};

/// The labels that `node` reads, for ever: its own, and then upstream.
pub fn view(labels: &[u64], node: usize) -> impl Iterator<Item = u64> + Clone {
    labels.iter().copied().rev().cycle().skip(labels.len() - 1 - node)
}

fn copies(labels: &[u64], label: u64) -> usize {
    labels.iter().filter(|&&other| other == label).count()
}

pub fn multiplicity(labels: &[u64]) -> u64 {
    labels.iter().map(|&label| copies(labels, label)).max().unwrap() as u64
}

pub fn period(labels: &[u64]) -> usize {
    (1..=labels.len()).find(|&by| [&labels[by..], &labels[..by]].concat() == labels).unwrap()
}

pub fn smallest_unique(labels: &[u64]) -> Option<usize> {
    (0..labels.len()).filter(|&i| copies(labels, labels[i]) == 1).min_by_key(|&i| labels[i])
}

pub fn lyndon(labels: &[u64]) -> Option<usize> {
    let n = labels.len();
    (0..n).min_by_key(|&i| Vec::from_iter(view(labels, i).take(n))).filter(|_| period(labels) == n)
}

/// How many labels A_k's `winner` reads.
pub fn decision_length(labels: &[u64], winner: usize, k: u64) -> u64 {
    let mut read = Vec::new();
    for label in view(labels, winner) {
        read.push(label);
        if copies(&read, label) as u64 == 2 * k + 1 {
            break;
        }
    }
    read.len() as u64
}

/// How many phases B_k's `winner` goes through.
pub fn phases(labels: &[u64], winner: usize, k: u64) -> u64 {
    let mut own = (0..).zip(view(labels, winner)).filter(|&(_, label)| label == labels[winner]);
    own.nth(k as usize).unwrap().0
}

/// The winner of the known-size election on an asymmetric ring, and how many rounds thin the field.
pub fn last_candidate(labels: &[u64]) -> (usize, u64) {
    let (n, mut rounds) = (labels.len(), 0);
    let mut active = Vec::from_iter(0..n);
    while active.len() > 1 {
        let before =
            |place: usize, by: usize| active[(place + 2 * active.len() - by) % active.len()];
        let segment = |place, by| {
            let (from, to) = (before(place, by + 1), before(place, by));
            Vec::from_iter((0..(to + n - from) % n).map(|step| labels[(from + step) % n]))
        };
        let stays = |&i: &usize| segment(i, 1) < segment(i, 0) && segment(i, 1) <= segment(i, 2);
        active = (0..active.len()).filter(stays).map(|place| active[place]).collect();
        rounds += 1;
    }
    (active[0], rounds)
}

#[test]
fn a_labelling_agrees_with_the_definitions() {
    // Two labels give the longest partial matches, and so the longest skips.
    let binary = (0..1 << 11).map(|word: u64| Vec::from_iter((0..11).map(|at| word >> at & 1)));
    for labels in labellings(6).chain(rings()).chain(binary) {
        let ring = Labelling::of(&labels);
        assert_eq!(
            (ring.multiplicity as u64, ring.period, ring.smallest_unique, ring.lyndon),
            (multiplicity(&labels), period(&labels), smallest_unique(&labels), lyndon(&labels)),
            "{labels:?}"
        );
        assert_eq!(ring.distinct, std::collections::BTreeSet::from_iter(&labels).len());
    }
}

#[test]
fn a_labelling_takes_a_linear_number_of_comparisons() {
    use std::{cell::Cell, cmp::Ordering, hash::Hash, hash::Hasher};

    struct Counted<'a>(u64, &'a Cell<u64>);
    impl Ord for Counted<'_> {
        fn cmp(&self, other: &Self) -> Ordering {
            self.1.update(|comparisons| comparisons + 1);
            self.0.cmp(&other.0)
        }
    }
    impl PartialOrd for Counted<'_> {
        fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
            Some(self.cmp(other))
        }
    }
    impl PartialEq for Counted<'_> {
        fn eq(&self, other: &Self) -> bool {
            self.cmp(other).is_eq()
        }
    }
    impl Eq for Counted<'_> {}
    impl Hash for Counted<'_> {
        fn hash<H: Hasher>(&self, state: &mut H) {
            self.0.hash(state);
        }
    }

    let patterns: [fn(u64) -> u64; 6] = [
        |i| i,
        |i| !i,
        |i| i << 40,
        |i| u64::from(i == 7),
        |i| i % 300,
        |i| (i | 1 << 20).trailing_zeros().into(),
    ];
    for pattern in patterns {
        let (n, comparisons) = (60_000, Cell::new(0));
        Labelling::of(&Vec::from_iter((0..n).map(|i| Counted(pattern(i), &comparisons))));
        assert!(comparisons.get() <= 6 * n, "{} comparisons", comparisons.get());
    }
}

#[test]
fn the_slides_example_is_a_view_and_not_the_ring() {
    let labels = [1, 2, 1, 2, 2];
    let word = |node| view(&labels, node).take(5).fold(0, |digits, label| 10 * digits + label);
    assert_eq!([0, 1, 2, 3, 4].map(word), [12212, 21221, 12122, 21212, 22121]);
    assert_eq!(Labelling::of(&labels).lyndon, Some(2));
}
