//! **CompleteElect**: candidates capture one node after another, and a majority elects.
//!
//! An initiator starts in stage 1 and attacks a fresh port in each stage. The stronger side wins an
//! attack: the higher stage and, within a stage, the smaller id. A node that has been captured asks
//! its owner, who either beats the attacker or drops out. No node is taken twice in one stage, so at
//! most ⌊n/i⌋ candidates reach stage i. The one that reaches ⌊n/2⌋ + 1 is the leader.
//!
//! - **Restrictions.** A complete graph, its ports in any order. Distinct ids. Links may reorder.
//! - **Winner.** An initiator. Which one depends on the schedule, even if all start.
//! - **Cost.** At most 3n - 1 + 4(⌊n/2⌋ + ⌊n/3⌋ + ... + ⌊n/⌊n/2⌋⌋) messages: about 2.77 n log₂ n.
//! - **Origin.** Afek and Gafni; section 6.1 and Figures 43 to 45 of Santoro's chapter.
//! - **Departures.** A warning's fields are read in the order they were sent. A node that waits for
//!   its owner holds back only captures, and the announcement ends a node in any state. The goal is
//!   rounded down for odd n. Where prose and figures differ, a beaten node still compares, as in the
//!   figures. The printed bound, equation 37, is false at n = 2, 4 and 6.
//!
//! ```
//! use election_complete_chordal::{CompleteElect, simulator::simulate, topologies::Topology};
//!
//! let network = "complete:100".parse::<Topology>()?.shuffle_ports(1);
//! let report = simulate::<CompleteElect<_>>(&network, Vec::from_iter(0..100))?;
//! assert!(report.leader.is_some());
//! assert!(report.messages.total() < network.each_link().count() as u64); // most links stay idle
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod signal;

use core::iter;

use election_core::prelude::*;

use crate::family::described;
pub use signal::{Rank, Signal};

/// A node that runs CompleteElect.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CompleteElect<I> {
    pub(crate) id: I,
    pub(crate) degree: u32,
    /// The stage at which a candidate stops attacking.
    goal: u32,
    state: State<I>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, StateName)]
enum State<I> {
    /// Its attack of this stage is under way.
    Candidate {
        stage: u32,
    },
    /// It has reached the goal, and so is stronger than any attacker.
    Finalist,
    /// It attacks no more. A node that never stood is in stage 0, weaker than any attacker.
    Passive {
        stage: u32,
    },
    Captured {
        owner: Rival,
    },
    /// Captured, and waiting for the owner's answer about this attacker.
    Disputed {
        owner: Rival,
        attacker: Rival,
    },
    Leader,
    Follower(I),
}

/// A candidate, as a node that it attacks knows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Rival {
    port: Port,
    /// The stage that it is in once it owns this node.
    stage: u32,
}

impl<I: Id> CompleteElect<I> {
    /// A sleeping node with a port to each of `degree` others.
    pub fn new(id: I, degree: usize) -> Self {
        Self::with_goal(id, degree, degree.div_ceil(2) + 1)
    }

    pub(crate) fn with_goal(id: I, degree: usize, goal: usize) -> Self {
        Self { id, degree: degree as u32, goal: goal as u32, state: State::Passive { stage: 0 } }
    }

    /// Only a node that wakes by itself stands.
    pub(crate) fn stand(&mut self, cause: Wake, cx: &mut impl Context<Signal<I>>) {
        if cause == Wake::Spontaneous {
            self.enter(1, cx);
        }
    }

    fn enter(&mut self, stage: u32, cx: &mut impl Context<Signal<I>>) {
        self.state = if stage == self.goal {
            State::Finalist
        } else {
            cx.send(Port(stage - 1), Signal::Capture(Rank { stage, id: self.id.clone() }));
            State::Candidate { stage }
        };
    }

    /// The rules of Figures 43 to 45. The caller decides what a node does on reaching the goal.
    #[inline]
    pub(crate) fn handle(
        &mut self,
        port: Port,
        signal: Signal<I>,
        cx: &mut impl Context<Signal<I>>,
    ) {
        let rival = |rank: &Rank<I>| Rival { port, stage: rank.stage + 1 };
        match (&self.state, signal) {
            // CANDIDATE (Figures 43 and 44): its attack has succeeded, or failed.
            (&State::Candidate { stage }, Signal::Accept) => self.enter(stage + 1, cx),
            (State::Candidate { .. }, Signal::Reject) => self.withdraw(),
            // It was beaten while its own attack was under way.
            (_, Signal::Accept | Signal::Reject) => {}

            // Any state: it rejects an attacker that it knows to be weaker.
            (_, Signal::Capture(rank)) if self.resists(&rank) => cx.send(port, Signal::Reject),
            // CAPTURED (Figure 45): it asks its owner about any other attacker.
            (&State::Captured { owner }, Signal::Capture(rank)) => {
                self.state = State::Disputed { owner, attacker: rival(&rank) };
                cx.send(owner.port, Signal::Warning(rank));
            }
            // ASLEEP, CANDIDATE or PASSIVE (Figures 43 and 44): a stronger attacker captures it.
            (State::Candidate { .. } | State::Passive { .. }, Signal::Capture(rank)) => {
                self.submit(rival(&rank), cx)
            }

            // Any state: an owner keeps its node against a weaker attacker, and else gives way.
            (_, Signal::Warning(rank)) if self.resists(&rank) => cx.send(port, Signal::No),
            (_, Signal::Warning(_)) => {
                self.withdraw();
                cx.send(port, Signal::Yes);
            }

            // CAPTURED (Figure 45): its owner's answer decides the attack.
            (&State::Disputed { attacker, .. }, Signal::Yes) => self.submit(attacker, cx),
            (&State::Disputed { owner, attacker }, Signal::No) => {
                self.state = State::Captured { owner };
                cx.send(attacker.port, Signal::Reject);
            }

            // Any state: the announcement ends it.
            (_, Signal::Terminate(leader)) => self.state = State::Follower(leader),
            (state, signal) => unreachable!("no rule for {signal:?} in {state:?}"),
        }
    }

    /// Whether the node knows, without asking, that an attacker of this `rank` is too weak.
    fn resists(&self, rank: &Rank<I>) -> bool {
        match self.state {
            State::Candidate { stage } | State::Passive { stage } => {
                *rank < Rank { stage, id: self.id.clone() }
            }
            State::Captured { owner } | State::Disputed { owner, .. } => rank.stage < owner.stage,
            State::Finalist | State::Leader | State::Follower(_) => true,
        }
    }

    fn submit(&mut self, owner: Rival, cx: &mut impl Context<Signal<I>>) {
        self.state = State::Captured { owner };
        cx.send(owner.port, Signal::Accept);
    }

    /// Turns a candidate passive. Any other node stays as it is.
    pub(crate) fn withdraw(&mut self) {
        if let State::Candidate { stage } = self.state {
            self.state = State::Passive { stage };
        }
    }

    pub(crate) fn is_finalist(&self) -> bool {
        matches!(self.state, State::Finalist)
    }

    pub(crate) fn win_if_finalist(&mut self, cx: &mut impl Context<Signal<I>>) {
        if self.is_finalist() {
            self.state = State::Leader;
            (0..self.degree).for_each(|to| cx.send(Port(to), Signal::Terminate(self.id.clone())));
        }
    }

    fn is_disputed(&self) -> bool {
        matches!(self.state, State::Disputed { .. })
    }
}

impl<I: Id> Entity for CompleteElect<I> {
    type Id = I;
    type Message = Signal<I>;

    fn wake(&mut self, cause: Wake, cx: &mut impl Context<Signal<I>>) {
        self.stand(cause, cx);
        self.win_if_finalist(cx);
    }

    #[inline]
    fn receive(&mut self, port: Port, signal: Signal<I>, cx: &mut impl Context<Signal<I>>) {
        self.handle(port, signal, cx);
        self.win_if_finalist(cx);
    }

    fn role(&self) -> Option<Role<&I>> {
        match &self.state {
            State::Follower(leader) => Some(Role::Follower(leader)),
            state => matches!(state, State::Leader).then_some(Role::Leader),
        }
    }

    /// While a warning is unanswered, further captures queue.
    fn accepts(&self, _: Port, signal: &Signal<I>) -> bool {
        !(self.is_disputed() && matches!(signal, Signal::Capture(_)))
    }

    fn phase(&self) -> Option<u64> {
        Some(self.is_disputed().into())
    }

    fn state_name(&self) -> Option<&'static str> {
        Some(self.state.state_name())
    }
}

impl<I: Id> Protocol for CompleteElect<I> {
    const DESCRIPTION: Description = Description {
        aliases: &["afek-gafni"],
        summary: "Candidates capture one node after another, until one has a majority",
        origin: "Afek and Gafni",
        forms: &[Candidates::Initiators],
        winner: Winner::Other("an initiator, by the schedule"),
        bound: Bound::at_most("3n-1 + 4 sum(floor(n/i), i = 2..n/2)", |facts| {
            most_attack_messages(facts.nodes, facts.nodes / 2 + 1) + facts.nodes - 1
        }),
        ..described("complete-elect", Restrictions::on(Class::Complete))
    };

    fn create(local: Local<'_, I>) -> Self {
        let degree = local.degree();
        Self::new(local.id, degree)
    }
}

/// The most messages in all attacks of the stages below `goal`. Stage i sees at most ⌊n/i⌋ attacks.
/// One costs 4 messages, or 2 in stage 1, where no owner is ever asked.
pub(crate) fn most_attack_messages(nodes: u64, goal: u64) -> u64 {
    // Stages with the same quotient are summed together, so there are at most 2√n terms.
    let next = |&stage: &u64| (stage < goal).then(|| goal.min(nodes / (nodes / stage) + 1));
    let starts = iter::successors(Some(1), next);
    let runs = starts.clone().zip(starts.skip(1));
    let attacks: u64 = runs.map(|(first, end)| (end - first) * (nodes / first)).sum();
    (4 * attacks).saturating_sub(2 * nodes)
}
