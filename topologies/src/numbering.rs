//! Port numbers other than a network's own.

use std::sync::Arc;

use election_core::{End, Port};

use crate::permutation::Permutation;

#[derive(Clone, Debug)]
pub(crate) enum Numbering {
    /// Computed from this key.
    Shuffled(u64),
    /// By node: each port's own number by its new one, and the reverse.
    Listed(Arc<[[Vec<Port>; 2]]>),
}

impl Numbering {
    /// `own[node][port]` is the network's own number for what is to be `port`.
    pub fn listed(own: Vec<Vec<Port>>) -> Self {
        let with_reverse = |own: Vec<Port>| {
            let mut new = Vec::from_iter(Port::all(own.len()));
            new.sort_unstable_by_key(|port| own[port.index()]);
            [own, new]
        };
        Self::Listed(own.into_iter().map(with_reverse).collect())
    }

    /// From the network's own number to the new one.
    pub fn apply(&self, End { node, port }: End, degree: usize) -> End {
        let port = match self {
            Self::Shuffled(key) => Permutation::new(*key, node, degree).apply(port),
            Self::Listed(tables) => tables[node][1][port.index()],
        };
        End { node, port }
    }

    /// From the new number to the network's own.
    pub fn undo(&self, End { node, port }: End, degree: usize) -> End {
        let port = match self {
            Self::Shuffled(key) => Permutation::new(*key, node, degree).undo(port),
            Self::Listed(tables) => tables[node][0][port.index()],
        };
        End { node, port }
    }
}
