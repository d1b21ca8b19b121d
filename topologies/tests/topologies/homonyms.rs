//! Labels that repeat.

use election_topologies::{Error, Ids};

fn assign(text: &str, nodes: usize, seed: u64) -> Result<Vec<u64>, Error> {
    text.parse::<Ids>()?.assign(nodes, seed, None)
}

/// The fewest and the most copies of a label, and whether some rotation keeps them all.
fn survey(labels: &[u64]) -> (usize, usize, bool) {
    let copies = labels.iter().map(|x| labels.iter().filter(|&y| x == y).count());
    let symmetric = (1..labels.len()).any(|by| [&labels[by..], &labels[..by]].concat() == labels);
    (copies.clone().min().unwrap(), copies.max().unwrap(), symmetric)
}

#[test]
fn random_rings_are_in_their_class_and_reach_k() {
    let (mut symmetric, mut without_unique) = (0, 0);
    for (n, k) in (1..=12).flat_map(|n| (1..=5).map(move |k| (n, k))) {
        for seed in 0..30 {
            let [repeated, asymmetric, unique] = ["repeated", "asymmetric", "unique"].map(|kind| {
                let labels = assign(&format!("{kind}:{k}"), n, seed).unwrap();
                assert_eq!(labels.len(), n);
                survey(&labels)
            });
            let most = k.min(n - 1).max(1);
            assert_eq!(repeated.1, k.min(n));
            assert_eq!((asymmetric.1, asymmetric.2), (most, false));
            assert_eq!((unique.0, unique.1), (1, most));
            symmetric += u32::from(repeated.2 && n > k);
            without_unique += u32::from(asymmetric.0 > 1);
        }
    }
    assert!(symmetric > 0 && without_unique > 0, "a class is no wider than the next");
}

#[test]
fn seeds_are_pinned() {
    assert_eq!(assign("asymmetric:3", 8, 1), Ok(vec![1, 3, 1, 3, 2, 3, 2, 2]));
}

#[test]
fn the_lower_bound_ring_needs_kn_plus_one_nodes() {
    assert_eq!(assign("lower-bound:3", 10, 0), Ok(vec![1, 2, 3, 1, 2, 3, 1, 2, 3, 4]));
    for (nodes, next) in [(1, "such as 4"), (9, "such as 10"), (11, "such as 13")] {
        assert!(assign("lower-bound:3", nodes, 0).unwrap_err().to_string().ends_with(next));
    }
    assert!(assign(&format!("lower-bound:{}", usize::MAX), 5, 0).is_err());
}

#[test]
fn the_forms_parse_and_print() {
    assert_eq!(" Unique: 3".parse::<Ids>().unwrap().to_string(), "unique:3");
    for text in ["unique", "unique:", "unique:0", "unique:-1", "unique:2:3"] {
        assert_eq!(text.parse::<Ids>(), Err(Error::NoMultiplicity("unique")), "{text}");
    }
}
