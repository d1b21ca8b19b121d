//! Labels for rings, some of which repeat.

use election_core::Keyword;

use crate::{Error, Stream, seed};

/// A kind of labelling in which no label occurs more than k times. The labels start at 1, and suit
/// a ring whose nodes are numbered in order.
///
/// In the random kinds, one label occurs k times, or as often as the size and the class allow. Each
/// other one occurs from 1 to k times, and their places are shuffled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Homonyms {
    /// A random ring of the class K_k. It may be symmetric.
    Repeated,
    /// A random ring of A ∩ K_k: no rotation short of a full turn keeps its labels.
    Asymmetric,
    /// A random ring of U\* ∩ K_k: some label occurs once.
    Unique,
    /// The ring R(n,k) of kn + 1 nodes: k laps of 1 to n, and then n + 1. For a long time, most of
    /// its nodes cannot tell it from the ring 1 to n.
    LowerBound,
}

impl Keyword for Homonyms {
    const ALL: &'static [Self] =
        &[Self::Repeated, Self::Asymmetric, Self::Unique, Self::LowerBound];

    fn keyword(self) -> &'static str {
        match self {
            Self::Repeated => "repeated",
            Self::Asymmetric => "asymmetric",
            Self::Unique => "unique",
            Self::LowerBound => "lower-bound",
        }
    }
}

impl Homonyms {
    pub(crate) fn labels(self, nodes: usize, k: usize, seed: u64) -> Result<Vec<u64>, Error> {
        let mut rng = seed::rng(seed, Stream::Ids);
        let mut copies = match self {
            Self::LowerBound => return lower_bound(nodes, k),
            Self::Repeated => copies(nodes, k, k, &mut rng),
            Self::Asymmetric => copies(nodes, k.min(nodes - 1).max(1), k, &mut rng),
            Self::Unique => [copies(nodes - 1, k, k, &mut rng), vec![1]].concat(),
        };
        seed::shuffle(&mut copies, &mut rng);
        let mut labels = Vec::with_capacity(nodes);
        (1..)
            .zip(copies)
            .for_each(|(label, times)| labels.extend(std::iter::repeat_n(label, times)));
        // With two labels or more, at least two shuffles in three are asymmetric.
        loop {
            seed::shuffle(&mut labels, &mut rng);
            if self != Self::Asymmetric || !is_symmetric(&labels) {
                return Ok(labels);
            }
        }
    }
}

/// How often each label occurs among so many `nodes`: `first` times, and then from 1 to `k` times.
fn copies(mut nodes: usize, first: usize, k: usize, rng: &mut seed::Rng) -> Vec<usize> {
    let (mut copies, mut wanted) = (Vec::new(), first);
    while nodes > 0 {
        copies.push(wanted.min(nodes));
        nodes = nodes.saturating_sub(wanted);
        wanted = 1 + seed::below(k as u64, rng) as usize;
    }
    copies
}

fn is_symmetric(labels: &[u64]) -> bool {
    let n = labels.len();
    (1..=n / 2).any(|period| n.is_multiple_of(period) && labels[period..] == labels[..n - period])
}

fn lower_bound(nodes: usize, k: usize) -> Result<Vec<u64>, Error> {
    let n = (nodes - 1) / k;
    if n == 0 || n * k + 1 != nodes {
        let next = (n as u128 + 1) * k as u128 + 1;
        return Err(Error::Impossible {
            network: format!("lower-bound ring of {nodes} nodes for k={k}"),
            rule: format!("R(n,k) has kn + 1 nodes, such as {next}"),
        });
    }
    Ok((1..=n as u64).cycle().take(n * k).chain([n as u64 + 1]).collect())
}
