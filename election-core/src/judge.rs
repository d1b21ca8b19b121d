//! What counts as a proper election.

use alloc::{vec, vec::Vec};

use crate::driver::Node;
use crate::{
    Candidates, Election, End, Entity, Failure, Port, Promise, Protocol, Role, Verdict, Winner,
};

/// How a node ended: a [`Node`] itself, or its report from another machine.
pub trait Ended<I> {
    /// What it decided.
    fn role(&self) -> Option<Role<&I>>;
    /// Whether it ever went back on a role that should have been final.
    fn has_recanted(&self) -> bool;
    /// Its entity's [`parent`](Entity::parent).
    fn parent(&self) -> Option<Port>;
    /// Its entity's [`lot`](Entity::lot).
    fn lot(&self) -> Option<u64>;
}

impl<E: Entity> Ended<E::Id> for Node<E> {
    fn role(&self) -> Option<Role<&E::Id>> {
        self.role()
    }

    fn has_recanted(&self) -> bool {
        self.has_recanted()
    }

    fn parent(&self) -> Option<Port> {
        self.entity().parent()
    }

    fn lot(&self) -> Option<u64> {
        self.entity().lot()
    }
}

/// The nodes that woke by themselves, as far as bounds and winners depend on them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Starters {
    /// How many there are.
    pub count: usize,
    /// The one with the smallest id, if that decides the winner.
    pub smallest: Option<usize>,
}

/// A summary of how some nodes ended: just enough to tell whether the election was proper.
///
/// Nodes can be added in any order, so a checker can merge end states that sum up alike.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Census<I> {
    leader: Option<usize>,
    /// The id that the leader has and that its followers name.
    named: Option<I>,
    /// Whether some node took part in an election, and whether some found it impossible.
    voted: bool,
    abstained: bool,
    /// Whether something is wrong whatever the other nodes did.
    spoiled: bool,
    lots: Lots,
}

/// What the nodes drew, where the promise excuses a tie.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Lots {
    highest: Option<u64>,
    /// The leader's lot, and whether another leader drew it too.
    leading: Option<u64>,
    tied: bool,
}

impl<I> Default for Census<I> {
    fn default() -> Self {
        let lots = Lots::default();
        Self { leader: None, named: None, voted: false, abstained: false, spoiled: false, lots }
    }
}

impl<P: Protocol> Election<'_, P> {
    /// Whether the smallest initiator must win, rather than the smallest node or just any.
    pub fn elects_smallest_initiator(&self) -> bool {
        P::DESCRIPTION.winner == Winner::Smallest && self.candidates() == Candidates::Initiators
    }

    /// Adds `node` to the `starters`.
    #[inline]
    pub fn note_starter(&self, starters: &mut Starters, node: usize) {
        starters.count += 1;
        if self.elects_smallest_initiator()
            && starters.smallest.is_none_or(|best| self.ids()[node] < self.ids()[best])
        {
            starters.smallest = Some(node);
        }
    }

    /// Adds `node`, which ended in `state`, to a `census`.
    #[inline]
    pub fn note_end(&self, census: &mut Census<P::Id>, node: usize, state: &impl Ended<P::Id>) {
        let mut differs = |id: &P::Id| census.named.get_or_insert_with(|| id.clone()) != id;
        let role = state.role();
        let excuses_ties = P::DESCRIPTION.promise == Promise::EventualUnlessTied;
        let lot = state.lot().filter(|_| excuses_ties);
        census.lots.highest = census.lots.highest.max(lot);
        let wrong = match role {
            None => true,
            Some(Role::Leader) if lot.is_some() && lot == census.lots.leading => {
                census.lots.tied = true;
                false
            }
            Some(Role::Leader) => {
                census.lots.leading = lot;
                differs(&self.ids()[node]) || census.leader.replace(node).is_some()
            }
            Some(Role::Follower(leader)) => differs(leader),
            Some(Role::BlindFollower) => P::DESCRIPTION.names_leader,
            Some(Role::Impossible) => P::DESCRIPTION.promise != Promise::ElectionIfPossible,
        };
        census.abstained |= role == Some(Role::Impossible);
        census.voted |= role != Some(Role::Impossible);
        if wrong || census.spoiled || state.has_recanted() {
            *census = Census { spoiled: true, ..Census::default() };
        }
    }

    /// The verdict on a `census` of all the nodes. `None` if their roles make no election.
    pub fn conclude(
        &self,
        census: &Census<P::Id>,
        starters: Starters,
        sent: u64,
    ) -> Option<Verdict> {
        let Lots { highest, leading, tied } = census.lots;
        if census.spoiled || (census.voted && census.abstained) || (tied && leading != highest) {
            return None;
        }
        let leader = if census.abstained { None } else { Some(census.leader?) };
        if let Some(failure) = leader.and_then(|leader| self.wrong_winner(leader, starters)) {
            return Some(Verdict::Failed(failure));
        }
        Some(match self.over_bound(starters.count, sent) {
            Some(failure) => Verdict::Failed(failure),
            None if tied => Verdict::Tied,
            None => leader.map_or(Verdict::Impossible, Verdict::Elected),
        })
    }

    /// The failure of having `sent` too many messages for so many initiators.
    fn over_bound(&self, initiators: usize, sent: u64) -> Option<Failure> {
        self.bound(initiators)
            .filter(|&bound| sent > bound)
            .map(|bound| Failure::OverBound { sent, bound })
    }

    /// The verdict on a run whose traffic has stopped, with each node in its `state`.
    pub fn judge<'n, S: Ended<P::Id> + 'n>(
        &self,
        state: impl Fn(usize) -> &'n S,
        starters: Starters,
        sent: u64,
    ) -> Verdict {
        let mut census = Census::default();
        (0..self.ids().len()).for_each(|node| self.note_end(&mut census, node, state(node)));
        match self.conclude(&census, starters, sent) {
            Some(Verdict::Elected(leader)) if P::DESCRIPTION.builds_tree => {
                self.broken_tree(&state, leader).map_or(Verdict::Elected(leader), Verdict::Failed)
            }
            Some(verdict) => verdict,
            None => Verdict::Failed(self.blame(&state)),
        }
    }

    /// What is wrong already with a run that was cut short.
    pub fn judge_unfinished<'n, S: Ended<P::Id> + 'n>(
        &self,
        state: &dyn Fn(usize) -> &'n S,
        sent: u64,
    ) -> Option<Failure> {
        let roles_are_final = P::DESCRIPTION.promise.roles_are_final();
        let unsafe_roles = roles_are_final.then(|| self.broken_safety(state)).flatten();
        unsafe_roles.or_else(|| self.over_bound(self.ids().len(), sent))
    }

    /// What is wrong with these roles, whatever the undecided nodes go on to do.
    fn broken_safety<'n, S: Ended<P::Id> + 'n>(
        &self,
        state: &dyn Fn(usize) -> &'n S,
    ) -> Option<Failure> {
        let leaders = self.nodes_where(|node| state(node).role() == Some(Role::Leader));
        let recanted = self.nodes_where(|node| state(node).has_recanted());
        if leaders.len() > 1 {
            Some(Failure::SeveralLeaders(leaders))
        } else {
            (!recanted.is_empty()).then_some(Failure::Recanted(recanted))
        }
    }

    fn nodes_where(&self, test: impl Fn(usize) -> bool) -> Vec<usize> {
        passing(self.ids().len(), &test)
    }

    fn wrong_winner(&self, leader: usize, starters: Starters) -> Option<Failure> {
        let ids = self.ids();
        let expected = match (P::DESCRIPTION.winner, self.candidates()) {
            (Winner::Other(_), _) => return None,
            (Winner::Smallest, Candidates::Initiators) => starters.smallest?,
            (Winner::Smallest, Candidates::All | Candidates::Usual) => {
                let least = ids.iter().min().filter(|&least| *least != ids[leader])?;
                ids.iter().position(|id| id == least)?
            }
        };
        (ids[leader] != ids[expected]).then_some(Failure::WrongWinner { leader, expected })
    }

    /// Explains roles that make no election.
    #[cold]
    fn blame<'n, S: Ended<P::Id> + 'n>(&self, state: &dyn Fn(usize) -> &'n S) -> Failure {
        if let Some(failure) = self.broken_safety(state) {
            return failure;
        }
        let undecided = self.nodes_where(|node| state(node).role().is_none());
        if !undecided.is_empty() {
            return Failure::Undecided(undecided);
        }
        let Some(leader) =
            (0..self.ids().len()).find(|&node| state(node).role() == Some(Role::Leader))
        else {
            return Failure::NoLeader;
        };
        let dissents = |node| {
            let mut pair = Census::default();
            self.note_end(&mut pair, leader, state(leader));
            self.note_end(&mut pair, node, state(node));
            node != leader && (pair.spoiled || pair.abstained)
        };
        Failure::Dissent { leader, nodes: self.nodes_where(dissents) }
    }

    fn broken_tree<'n, S: Ended<P::Id> + 'n>(
        &self,
        state: &dyn Fn(usize) -> &'n S,
        leader: usize,
    ) -> Option<Failure> {
        let (network, nodes) = (self.network(), self.ids().len());
        let parent = |node| {
            let port = state(node).parent().filter(|port| port.index() < network.degree(node))?;
            Some(network.peer(End { node, port }).node)
        };
        // Whether each node's parents end at the leader. Those on the path being walked count as
        // not rooted, which is right if the walk comes round to them.
        let mut rooted = vec![None; nodes];
        rooted[leader] = Some(state(leader).parent().is_none());
        let mut path = Vec::new();
        for start in 0..nodes {
            let mut at = Some(start);
            while let Some(node) = at.filter(|&node| rooted[node].is_none()) {
                rooted[node] = Some(false);
                path.push(node);
                at = parent(node);
            }
            let arrived = at.is_some_and(|node| rooted[node] == Some(true));
            path.drain(..).for_each(|node| rooted[node] = Some(arrived));
        }
        let lost = self.nodes_where(|node| rooted[node] == Some(false));
        (!lost.is_empty()).then_some(Failure::BrokenTree(lost))
    }
}

/// Those of so many `nodes` that pass a `test`.
fn passing(nodes: usize, test: &dyn Fn(usize) -> bool) -> Vec<usize> {
    (0..nodes).filter(|&node| test(node)).collect()
}
