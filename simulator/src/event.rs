//! One step of a replay, in the protocol's own words.

use std::fmt::{self, Display};
use std::ops::Deref;

use election_core::driver::{Delivery, Node};
use election_core::{Action, Arrival, End, MessageId, Role, State, System, Transition};

/// What one step did. It prints as one line, with its time first, and dereferences to its
/// [`Transition`].
pub struct Event<'a, E: State> {
    /// When, in ticks.
    pub time: u64,
    /// Whether the steps from this one on repeat for ever.
    pub opens_loop: bool,
    /// The step and its effects.
    pub transition: &'a Transition<E::Message>,
    /// The state that it led to.
    pub system: &'a System<'a, 'a, E>,
}

impl<E: State> Deref for Event<'_, E> {
    type Target = Transition<E::Message>;

    fn deref(&self) -> &Self::Target {
        self.transition
    }
}

impl<'a, E: State> Event<'a, E> {
    /// The state that the step left its node in.
    pub fn node(&self) -> &'a Node<E> {
        &self.system.nodes()[self.step.node]
    }

    /// The role that the node took in this step.
    pub fn decided(&self) -> Option<Role<&'a E::Id>> {
        self.node().role().filter(|_| self.changed_role)
    }

    /// The messages that are newly under way, with their destinations and numbers.
    pub fn messages(&self) -> impl Iterator<Item = (End, MessageId, &'a E::Message)> {
        self.sent.iter().filter_map(|&(to, id)| Some((to, id, self.system.message(to, id)?)))
    }

    /// The line, with each node written by `name`.
    pub fn display<N: Display>(&self, name: impl Fn(usize) -> N) -> impl Display {
        fmt::from_fn(move |f| {
            if self.opens_loop {
                writeln!(f, "        the steps from here on repeat for ever:")?;
            }
            write!(f, "{:>6}  {}", self.time, self.sentence(&name))
        })
    }

    /// The same without the time.
    pub fn sentence<N: Display>(&self, name: impl Fn(usize) -> N) -> impl Display {
        fmt::from_fn(move |f| {
            write!(f, "{}", name(self.step.node))?;
            if self.woke {
                f.write_str(if self.arrival.is_some() { " is woken and" } else { " wakes" })?;
            }
            if let Some(Arrival { message, from, delivery, .. }) = &self.arrival {
                let verb = match (self.step.action, delivery) {
                    (Action::Lose(..), _) => "NEVER GETS",
                    (Action::Duplicate(..), _) => "WILL GET A SECOND COPY of",
                    (_, Some(Delivery::Handled) | None) => "gets",
                    (_, Some(Delivery::Dropped)) => "has halted and drops",
                    (_, Some(Delivery::Deferred(()))) => "puts aside",
                };
                write!(f, " {verb} {message:?} from {}", name(*from))?;
            }
            match self.step.action {
                Action::Crash => f.write_str(" CRASHES"),
                Action::Lose(..) | Action::Duplicate(..) => Ok(()),
                Action::Wake | Action::Offer(..) => self.effects(&name, f),
            }
        })
    }

    fn effects<N: Display>(
        &self,
        name: impl Fn(usize) -> N,
        f: &mut fmt::Formatter<'_>,
    ) -> fmt::Result {
        self.coins.iter().try_for_each(|coin| write!(f, "; draws {coin}"))?;
        // "It" is the message that came, until anything else has been named.
        let mut it = self.arrival.as_ref().filter(|_| self.coins.is_empty());
        let mut last = None;
        for (to, _, message) in self.messages() {
            if last.replace(message) == Some(message) {
                f.write_str(",")?;
            } else if it.take().is_some_and(|it| it.message == *message) {
                f.write_str("; sends it to")?;
            } else {
                write!(f, "; sends {message:?} to")?;
            }
            write!(f, " {}", name(to.node))?;
        }
        match self.decided() {
            Some(Role::Leader) => f.write_str("; becomes LEADER"),
            Some(Role::Follower(leader)) => write!(f, "; follows id {leader:?}"),
            Some(Role::BlindFollower) => f.write_str("; becomes a follower"),
            Some(Role::Impossible) => f.write_str("; finds election impossible"),
            None => Ok(()),
        }
    }
}

impl<E: State> Display for Event<'_, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.display(|node| format!("node {node}")).fmt(f)
    }
}
