//! What counts as a proper election.

use alloc::{vec, vec::Vec};

use crate::driver::Node;
use crate::{Admitted, Candidates, End, Entity, Failure, Id, Port, Promise, Role, Verdict, Winner};

/// How a node ended: a [`Node`] itself, or its report from another machine.
pub trait FinalState<I> {
    /// What it decided.
    fn role(&self) -> Option<Role<&I>>;
    /// Whether it ever went back on a role that should have been final.
    fn has_changed_decision(&self) -> bool;
    /// Its entity's [`parent`](Entity::parent).
    fn parent(&self) -> Option<Port>;
    /// Its entity's [`random_rank`](Entity::random_rank).
    fn random_rank(&self) -> Option<u64>;
}

impl<E: Entity> FinalState<E::Id> for Node<E> {
    fn role(&self) -> Option<Role<&E::Id>> {
        self.role()
    }

    fn has_changed_decision(&self) -> bool {
        self.has_changed_decision()
    }

    fn parent(&self) -> Option<Port> {
        self.entity().parent()
    }

    fn random_rank(&self) -> Option<u64> {
        self.entity().random_rank()
    }
}

/// The nodes that woke by themselves, as far as bounds and winners depend on them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct InitiatorSummary {
    /// How many there are.
    pub count: usize,
    /// The one with the smallest id, if that decides the winner.
    pub smallest: Option<usize>,
}

/// A summary of how some nodes ended: just enough to tell whether the election was proper.
///
/// Nodes can be added in any order, so a checker can merge end states that sum up alike.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RoleSummary<I> {
    leader: Option<usize>,
    /// The id that the leader has and that its followers name.
    named: Option<I>,
    /// Whether some node took part in an election, and whether some found it impossible.
    took_part: bool,
    found_impossible: bool,
    /// Whether something is wrong whatever the other nodes did.
    is_wrong: bool,
    ranks: Ranks,
}

/// What the nodes drew, where the promise excuses a tie.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Ranks {
    highest: Option<u64>,
    /// The leader's rank, and whether another leader drew it too.
    leading: Option<u64>,
    tied: bool,
}

impl<I> Default for RoleSummary<I> {
    fn default() -> Self {
        let ranks = Ranks::default();
        Self {
            leader: None,
            named: None,
            took_part: false,
            found_impossible: false,
            is_wrong: false,
            ranks,
        }
    }
}

impl<I: Id> Admitted<'_, I> {
    /// Whether the smallest initiator must win, rather than the smallest node or just any.
    pub fn elects_smallest_initiator(&self) -> bool {
        self.description().winner == Winner::Smallest && self.candidates() == Candidates::Initiators
    }

    /// Adds `node` to the `initiators`.
    #[inline]
    pub fn note_initiator(&self, initiators: &mut InitiatorSummary, node: usize) {
        initiators.count += 1;
        if self.elects_smallest_initiator()
            && initiators.smallest.is_none_or(|best| self.ids()[node] < self.ids()[best])
        {
            initiators.smallest = Some(node);
        }
    }

    /// Adds `node`, which ended in `state`, to the summary of `roles`.
    #[inline]
    pub fn note_end(
        &self,
        roles: &mut RoleSummary<I>,
        node: usize,
        state: &(impl FinalState<I> + ?Sized),
    ) {
        let mut differs = |id: &I| roles.named.get_or_insert_with(|| id.clone()) != id;
        let role = state.role();
        let excuses_ties = self.description().promise == Promise::EventualUnlessTied;
        let rank = state.random_rank().filter(|_| excuses_ties);
        roles.ranks.highest = roles.ranks.highest.max(rank);
        let wrong = match role {
            None => true,
            Some(Role::Leader) if rank.is_some() && rank == roles.ranks.leading => {
                roles.ranks.tied = true;
                false
            }
            Some(Role::Leader) => {
                roles.ranks.leading = rank;
                differs(&self.ids()[node]) || roles.leader.replace(node).is_some()
            }
            Some(Role::Follower(leader)) => differs(leader),
            Some(Role::BlindFollower) => self.description().names_leader,
            Some(Role::Impossible) => self.description().promise != Promise::ElectionIfPossible,
        };
        roles.found_impossible |= role == Some(Role::Impossible);
        roles.took_part |= role != Some(Role::Impossible);
        if wrong || roles.is_wrong || state.has_changed_decision() {
            *roles = RoleSummary { is_wrong: true, ..RoleSummary::default() };
        }
    }

    /// The verdict on a summary of the `roles` of all the nodes. `None` if their roles make no election.
    pub fn conclude(
        &self,
        roles: &RoleSummary<I>,
        initiators: InitiatorSummary,
        sent: u64,
    ) -> Option<Verdict> {
        let Ranks { highest, leading, tied } = roles.ranks;
        if roles.is_wrong
            || (roles.took_part && roles.found_impossible)
            || (tied && leading != highest)
        {
            return None;
        }
        let leader = if roles.found_impossible { None } else { Some(roles.leader?) };
        if let Some(failure) = leader.and_then(|leader| self.wrong_winner(leader, initiators)) {
            return Some(Verdict::Failed(failure));
        }
        Some(match self.over_bound(initiators.count, sent) {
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
    pub fn judge<'n, S: FinalState<I> + 'n>(
        &self,
        state: impl Fn(usize) -> &'n S,
        initiators: InitiatorSummary,
        sent: u64,
    ) -> Verdict
    where
        I: 'n,
    {
        let any_state = &|node| state(node) as &dyn FinalState<I>;
        let mut roles = RoleSummary::default();
        (0..self.ids().len()).for_each(|node| self.note_end(&mut roles, node, state(node)));
        match self.conclude(&roles, initiators, sent) {
            Some(Verdict::Elected(leader)) if self.description().builds_tree => self
                .broken_tree(any_state, leader)
                .map_or(Verdict::Elected(leader), Verdict::Failed),
            Some(verdict) => verdict,
            None => Verdict::Failed(self.blame(any_state)),
        }
    }

    /// What is wrong already with a run that was cut short.
    pub fn judge_unfinished<'n>(
        &self,
        state: &dyn Fn(usize) -> &'n dyn FinalState<I>,
        sent: u64,
    ) -> Option<Failure>
    where
        I: 'n,
    {
        let roles_are_final = self.description().promise.roles_are_final();
        let unsafe_roles = roles_are_final.then(|| self.broken_safety(state)).flatten();
        unsafe_roles.or_else(|| self.over_bound(self.ids().len(), sent))
    }

    /// What is wrong with these roles, whatever the undecided nodes go on to do.
    fn broken_safety<'n>(&self, state: &dyn Fn(usize) -> &'n dyn FinalState<I>) -> Option<Failure>
    where
        I: 'n,
    {
        let leaders = self.nodes_where(|node| state(node).role() == Some(Role::Leader));
        let changed_decision = self.nodes_where(|node| state(node).has_changed_decision());
        if leaders.len() > 1 {
            Some(Failure::SeveralLeaders(leaders))
        } else {
            (!changed_decision.is_empty()).then_some(Failure::DecisionChanged(changed_decision))
        }
    }

    fn nodes_where(&self, test: impl Fn(usize) -> bool) -> Vec<usize> {
        passing(self.ids().len(), &test)
    }

    fn wrong_winner(&self, leader: usize, initiators: InitiatorSummary) -> Option<Failure> {
        let ids = self.ids();
        let expected = match (self.description().winner, self.candidates()) {
            (Winner::Other(_), _) => return None,
            (Winner::Smallest, Candidates::Initiators) => initiators.smallest?,
            (Winner::Smallest, Candidates::All | Candidates::Usual) => {
                let least = ids.iter().min().filter(|&least| *least != ids[leader])?;
                ids.iter().position(|id| id == least)?
            }
        };
        (ids[leader] != ids[expected]).then_some(Failure::WrongWinner { leader, expected })
    }

    /// Explains roles that make no election.
    #[cold]
    fn blame<'n>(&self, state: &dyn Fn(usize) -> &'n dyn FinalState<I>) -> Failure
    where
        I: 'n,
    {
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
        let disagrees = |node| {
            let mut pair = RoleSummary::default();
            self.note_end(&mut pair, leader, state(leader));
            self.note_end(&mut pair, node, state(node));
            node != leader && (pair.is_wrong || pair.found_impossible)
        };
        Failure::Disagreement { leader, nodes: self.nodes_where(disagrees) }
    }

    fn broken_tree<'n>(
        &self,
        state: &dyn Fn(usize) -> &'n dyn FinalState<I>,
        leader: usize,
    ) -> Option<Failure>
    where
        I: 'n,
    {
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
