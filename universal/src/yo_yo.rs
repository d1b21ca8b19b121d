//! **Yo-Yo**: ids flow down the links, votes flow back up, and links that vote no turn round.
//!
//! Neighbours swap ids and direct each link from the smaller to the larger. The local minima are
//! then the *sources*, and the candidates. In each iteration their ids flow down, each node passing
//! on the least, and votes come back. A link that carries a No is reversed, so a source that lost is
//! one no longer. Links that add nothing are pruned, until one source is left with none.
//!
//! - **Restrictions.** Any connected network of two-way links. Distinct ids. Links may reorder.
//! - **Winner.** The smallest id. The links by which nodes were pruned form a spanning tree rooted
//!   in it, and carry the announcement.
//! - **Cost.** At most 2m(K + 1) + n - 1 messages, where K is the largest k whose Fibonacci number
//!   F(k + 2) is at most n: about 1.44 log₂ n. Ids and graph fix the count and the tree.
//! - **Origin.** Santoro; section 8.2 of his chapter.
//! - **Departures.** A vote on a link that is being pruned counts as neither Yes nor No; as printed,
//!   it can make a source of a node that never stood. Of several links that bring the same value,
//!   the one from the smallest neighbour is kept. Property 8.16, which allows ⌈log₂ n⌉ iterations,
//!   is false: some trees need all K.
//!
//! ```
//! use election_universal::{YoYo, simulator::simulate, topologies::Topology};
//!
//! let path: Topology = "path:3".parse()?;
//! let report = simulate::<YoYo<_>>(&path, [1, 3, 2])?;
//! assert_eq!(report.leader, Some(1));
//! assert_eq!(report.messages.election(), 4 + 4 + 4); // the setup and two iterations
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use alloc::{boxed::Box, vec, vec::Vec};
use core::{cmp::Ordering, mem};

use election_core::{LinkState, prelude::*};

/// A node that runs Yo-Yo.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct YoYo<I> {
    id: I,
    state: State<I>,
    /// How many messages the current state still waits for.
    awaited: u32,
    /// By port.
    links: Box<[Link<I>]>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, StateName)]
enum State<I> {
    /// Waiting for each neighbour's id.
    Setup,
    /// Waiting for a value on each in-link.
    Down,
    /// Waiting for a vote on each out-link.
    Up {
        rejected: bool,
    },
    /// Waiting for the announcement.
    Pruned {
        parent: Port,
    },
    Follower {
        parent: Port,
        leader: I,
    },
    Leader,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Link<I> {
    /// The neighbour has not spoken yet, or the link is pruned.
    Unused,
    /// Its value has yet to come.
    In {
        neighbour: I,
    },
    /// Its value has come.
    Brought {
        neighbour: I,
        value: I,
    },
    /// It is owed this vote. A Yes still turns into a No if a No comes from below.
    Owed {
        neighbour: I,
        vote: Vote,
    },
    Out {
        neighbour: I,
    },
    /// The neighbour was pruned by this link.
    Child,
}

/// Yo-Yo's messages.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Message)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Signal<I> {
    /// The sender's id.
    Hello(I),
    /// The least id of a source above the sender.
    Value(I),
    /// The answer to a value.
    Vote(Vote),
    /// The leader's id.
    Notify(I),
}

/// The answer to a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Field)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Vote {
    /// Nobody below has seen a smaller one.
    Yes,
    /// Somebody has: reverse the link.
    No,
    /// Another link brought the same value: prune this one.
    Cut,
    /// This was the sender's last link: prune it, and adopt the sender.
    Leaf,
}

impl<I: Id> YoYo<I> {
    /// A sleeping node with `degree` ports.
    pub fn new(id: I, degree: usize) -> Self {
        Self {
            id,
            state: State::Setup,
            awaited: degree as u32,
            links: vec![Link::Unused; degree].into(),
        }
    }

    /// Goes through the states until one has something to wait for.
    fn advance(&mut self, cx: &mut impl Context<Signal<I>>) {
        while self.awaited == 0 {
            match self.state {
                State::Setup => self.await_values(cx),
                State::Down => self.pass_down(cx),
                State::Up { rejected } => self.vote(rejected, cx),
                State::Pruned { .. } | State::Follower { .. } | State::Leader => return,
            }
        }
    }

    /// Starts an iteration. A node that has no link left, and was not pruned, is the last source.
    fn await_values(&mut self, cx: &mut impl Context<Signal<I>>) {
        self.awaited = self.count(|link| matches!(link, Link::In { .. }));
        self.state = State::Down;
        if self.awaited == 0 && !self.has_out_link() {
            self.state = State::Leader;
            self.notify(&self.id, cx);
        }
    }

    /// Rules 1 to 3: sends the least value down, and settles which in-links may get a Yes.
    fn pass_down(&mut self, cx: &mut impl Context<Signal<I>>) {
        let mut brought = Vec::new();
        for (port, link) in self.links.iter_mut().enumerate() {
            match mem::replace(link, Link::Unused) {
                Link::Brought { neighbour, value } => brought.push((value, neighbour, port)),
                other => *link = other,
            }
        }
        brought.sort_unstable();
        let least = brought.first().map_or(&self.id, |(value, ..)| value);
        for (port, link) in Port::all(self.links.len()).zip(&self.links) {
            if let Link::Out { .. } = link {
                cx.send(port, Signal::Value(least.clone()));
                self.awaited += 1;
            }
        }
        let mut previous = None;
        for (value, neighbour, port) in brought {
            let vote = match &previous {
                None => Vote::Yes,
                Some(previous) if *previous == value => Vote::Cut,
                Some(_) => Vote::No,
            };
            self.links[port] = Link::Owed { neighbour, vote };
            previous = Some(value);
        }
        self.state = State::Up { rejected: false };
    }

    /// Rules 4, 5 and 7, with pruning: votes on every in-link, and reverses those that get a No.
    fn vote(&mut self, rejected: bool, cx: &mut impl Context<Signal<I>>) {
        let kept = self.count(|link| matches!(link, Link::Owed { vote: Vote::Yes | Vote::No, .. }));
        let is_leaf = kept == 1 && !rejected && !self.has_out_link();
        for (port, link) in Port::all(self.links.len()).zip(&mut self.links) {
            let Link::Owed { neighbour, vote } = link else { continue };
            let vote = match *vote {
                Vote::Yes if is_leaf => Vote::Leaf,
                Vote::Yes if rejected => Vote::No,
                vote => vote,
            };
            cx.send(port, Signal::Vote(vote));
            *link = match vote {
                Vote::Yes => Link::In { neighbour: neighbour.clone() },
                Vote::No => Link::Out { neighbour: neighbour.clone() },
                Vote::Cut | Vote::Leaf => Link::Unused,
            };
            if vote == Vote::Leaf {
                self.state = State::Pruned { parent: port };
            }
        }
        if !is_leaf {
            self.await_values(cx);
        }
    }

    fn notify(&self, leader: &I, cx: &mut impl Context<Signal<I>>) {
        for (port, link) in Port::all(self.links.len()).zip(&self.links) {
            if *link == Link::Child {
                cx.send(port, Signal::Notify(leader.clone()));
            }
        }
    }

    fn count(&self, test: impl Fn(&Link<I>) -> bool) -> u32 {
        self.links.iter().filter(|link| test(link)).count() as u32
    }

    fn has_out_link(&self) -> bool {
        self.links.iter().any(|link| matches!(link, Link::Out { .. }))
    }
}

impl<I: Id> Entity for YoYo<I> {
    type Id = I;
    type Message = Signal<I>;

    fn wake(&mut self, _: Wake, cx: &mut impl Context<Signal<I>>) {
        Port::all(self.links.len()).for_each(|port| cx.send(port, Signal::Hello(self.id.clone())));
        self.advance(cx);
    }

    #[inline]
    fn receive(&mut self, port: Port, signal: Signal<I>, cx: &mut impl Context<Signal<I>>) {
        let link = &mut self.links[port.index()];
        *link = match (&mut self.state, mem::replace(link, Link::Unused), signal) {
            // Setup: each link is directed from the smaller id to the larger.
            (State::Setup, Link::Unused, Signal::Hello(neighbour)) => match neighbour.cmp(&self.id)
            {
                Ordering::Less => Link::In { neighbour },
                Ordering::Greater => Link::Out { neighbour },
                Ordering::Equal => Link::Unused, // the loop of a ring of one
            },
            // Rules 2 and 3: the node collects a value from each in-link.
            (State::Down, Link::In { neighbour }, Signal::Value(value)) => {
                Link::Brought { neighbour, value }
            }
            // Rules 5, 6 and 8: it collects a vote from each out-link, and a No reverses the link.
            (State::Up { rejected }, Link::Out { neighbour }, Signal::Vote(vote)) => match vote {
                Vote::Yes => Link::Out { neighbour },
                Vote::No => {
                    *rejected = true;
                    Link::In { neighbour }
                }
                Vote::Cut => Link::Unused,
                Vote::Leaf => Link::Child,
            },
            // The announcement goes down the tree of pruned nodes.
            (&mut State::Pruned { parent }, Link::Unused, Signal::Notify(leader)) => {
                self.notify(&leader, cx);
                self.state = State::Follower { parent, leader };
                return;
            }
            (state, link, signal) => {
                unreachable!("no rule for {signal:?} on {link:?} in {state:?}")
            }
        };
        self.awaited -= 1;
        if self.awaited == 0 {
            self.advance(cx);
        }
    }

    fn role(&self) -> Option<Role<&I>> {
        match &self.state {
            State::Leader => Some(Role::Leader),
            State::Follower { leader, .. } => Some(Role::Follower(leader)),
            State::Setup | State::Down | State::Up { .. } | State::Pruned { .. } => None,
        }
    }

    /// Only a value can come early: from a neighbour that is an iteration ahead.
    fn accepts(&self, _: Port, signal: &Signal<I>) -> bool {
        !matches!(signal, Signal::Value(_)) || self.state == State::Down
    }

    fn phase(&self) -> Option<u64> {
        Some((self.state == State::Down).into())
    }

    fn parent(&self) -> Option<Port> {
        match self.state {
            State::Pruned { parent } | State::Follower { parent, .. } => Some(parent),
            State::Setup | State::Down | State::Up { .. } | State::Leader => None,
        }
    }

    fn link(&self, port: Port) -> Option<LinkState> {
        match self.links[port.index()] {
            Link::In { .. } | Link::Brought { .. } | Link::Owed { .. } => Some(LinkState::In),
            Link::Out { .. } => Some(LinkState::Out),
            Link::Child => Some(LinkState::Child),
            Link::Unused if self.parent() == Some(port) => Some(LinkState::Parent),
            Link::Unused => (self.state != State::Setup).then_some(LinkState::Discarded),
        }
    }

    fn state_name(&self) -> Option<&'static str> {
        Some(self.state.state_name())
    }
}

impl<I: Id> Protocol for YoYo<I> {
    const DESCRIPTION: Description = Description {
        family: "universal",
        summary: "Ids flow down from the local minima, and votes flow back and turn links round",
        origin: "Santoro",
        winner: Winner::Smallest,
        builds_tree: true,
        bound: Bound::at_most("2m(K+1) + n-1, K about 1.44 log2 n", |facts| {
            facts
                .links
                .saturating_mul(2 * (most_iterations(facts.nodes) + 1))
                .saturating_add(facts.nodes - 1)
        }),
        ..Description::named("yo-yo")
    };

    fn create(local: Local<'_, I>) -> Self {
        let degree = local.degree();
        Self::new(local.id, degree)
    }
}

/// How many of the Fibonacci numbers 2, 3, 5, ... are at most `nodes`.
fn most_iterations(nodes: u64) -> u64 {
    core::iter::successors(Some((2, 3)), |&(a, b)| Some((b, a + b)))
        .take_while(|&(a, _)| a <= nodes)
        .count() as u64
}
