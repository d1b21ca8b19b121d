//! What the search needs to know of an election, none of which depends on the protocol's types.

use election_core::{Admitted, Id, Links};
use election_simulator::{Error, Initiators};

/// Whether a node wakes by itself.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Waking {
    /// At any time, or never.
    May,
    /// Before it takes any message.
    Must,
    Never,
}

pub(super) struct Rules {
    pub links: Links,
    /// Whether a message may be delivered before an older one on its link.
    pub may_overtake: bool,
    /// By node.
    pub waking: Vec<Waking>,
    /// Whether the verdict depends on who woke by itself.
    pub marks_initiators: bool,
    /// The most messages that the protocol allows itself, when everyone initiates.
    pub bound: Option<u64>,
}

impl Rules {
    pub fn new<I: Id>(election: &Admitted<'_, I>, listed: Option<&[usize]>) -> Result<Self, Error> {
        let (nodes, links) = (election.ids().len(), election.links());
        let mut waking = vec![if listed.is_some() { Waking::Never } else { Waking::May }; nodes];
        if let Some(listed) = listed {
            let starts = Initiators::nodes(listed.iter().copied()).starts(nodes, 0)?;
            starts.into_iter().for_each(|start| waking[start.node] = Waking::Must);
        }
        let may_overtake =
            links.deliverable(["older", "newer"].into_iter()).any(|it| it == "newer");
        let bound = election.bound(nodes);
        let marks_initiators = election.elects_smallest_initiator() || election.bound(1) != bound;
        Ok(Self { links, may_overtake, waking, marks_initiators, bound })
    }

    pub fn nodes(&self) -> usize {
        self.waking.len()
    }
}
