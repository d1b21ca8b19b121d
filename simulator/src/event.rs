//! One step of a replay, in the protocol's own words.

use std::fmt::{self, Debug, Display};

use election_core::driver::Offer;
use election_core::{End, Kind, LinkState, Port, Role};

use crate::cast::Cast;
use crate::{Action, Fault};

/// What one step did. It prints as one line, with its time first.
///
/// It names a message by its number: its index in [`Replay::messages`](crate::Replay::messages).
pub struct Event<'a> {
    /// When, in ticks.
    pub time: u64,
    /// The node that took the step.
    pub node: usize,
    /// Whether the node woke in this step.
    pub woke: bool,
    /// The message that it was offered, unless it woke by itself.
    pub delivery: Option<Delivery>,
    /// What went wrong, if this step is a fault. No handler runs then.
    pub fault: Option<Fault>,
    /// The outcomes of its coin flips.
    pub coins: &'a [u32],
    /// What it sent, and where each message will come in.
    pub sent: Vec<(End, usize)>,
    /// The role that it took in this step.
    pub decided: Option<Role<&'a dyn Debug>>,
    /// Whether the run can repeat for ever from this step on.
    pub opens_loop: bool,
    pub(crate) cast: &'a dyn Cast,
}

/// A message that was offered to a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Delivery {
    /// The node that sent it.
    pub from: usize,
    /// The port that it came in on.
    pub port: Port,
    /// How many older messages were waiting at that port.
    pub place: usize,
    /// The message's number.
    pub message: usize,
    /// What became of it. `None` if the node panicked, or the step is a fault.
    pub fate: Option<Offer<()>>,
}

impl<'a> Event<'a> {
    /// The node's state afterwards.
    pub fn entity(&self) -> &'a dyn Debug {
        self.cast.entity(self.node)
    }

    /// The node's role afterwards.
    pub fn role(&self) -> Option<Role<&'a dyn Debug>> {
        self.cast.role(self.node)
    }

    /// What the node now makes of the link at `port`.
    pub fn link(&self, port: Port) -> Option<LinkState> {
        self.cast.link(End { node: self.node, port })
    }

    /// The message with this `number`, and the heading that it is counted under.
    pub fn message(&self, number: usize) -> (&'a dyn Debug, Kind) {
        (self.cast.message(number), self.cast.kind(number))
    }

    /// The protocol's [kinds of message](election_core::Message::KINDS).
    pub fn kinds(&self) -> &'static [&'static str] {
        self.cast.kinds()
    }

    /// The step's action, its message named by place.
    pub fn action(&self) -> Action<usize> {
        Action::of(self.fault, self.delivery.map(|got| (got.port, got.place)))
    }

    /// The line, with each node written by `name`. Formatting flags reach messages and ids.
    pub fn display<N: Display>(&self, name: impl Fn(usize) -> N) -> impl Display {
        fmt::from_fn(move |f| {
            if self.opens_loop {
                writeln!(f, "        the steps from here on repeat for ever:")?;
            }
            write!(f, "{:>6}  ", self.time)?;
            self.sentence(&name).fmt(f)
        })
    }

    /// The same without the time.
    pub fn sentence<N: Display>(&self, name: impl Fn(usize) -> N) -> impl Display {
        fmt::from_fn(move |f| {
            write!(f, "{}", name(self.node))?;
            if self.fault == Some(Fault::Crashed) {
                f.write_str(" CRASHES")?;
            } else if self.woke {
                f.write_str(if self.delivery.is_some() { " is woken and" } else { " wakes" })?;
            }
            if let Some(delivery) = &self.delivery {
                f.write_str(match (self.fault, delivery.fate) {
                    (Some(Fault::Lost), _) => " NEVER GETS ",
                    (Some(_), _) => " WILL GET A SECOND COPY of ",
                    (None, Some(Offer::Handled) | None) => " gets ",
                    (None, Some(Offer::Dropped)) => " has halted and drops ",
                    (None, Some(Offer::Refused(()))) => " puts aside ",
                })?;
                self.cast.message(delivery.message).fmt(f)?;
                write!(f, " from {}", name(delivery.from))?;
            }
            self.coins.iter().try_for_each(|coin| write!(f, "; draws {coin}"))?;
            // "It" is the message that came, until anything else has been named.
            let mut it = self.delivery.filter(|_| self.coins.is_empty());
            for copies in self.sent.chunk_by(|a, b| self.cast.are_equal(a.1, b.1)) {
                if it.take().is_some_and(|got| self.cast.are_equal(got.message, copies[0].1)) {
                    f.write_str("; sends it")?;
                } else {
                    f.write_str("; sends ")?;
                    self.cast.message(copies[0].1).fmt(f)?;
                }
                for (place, (to, _)) in copies.iter().enumerate() {
                    write!(f, "{} {}", if place == 0 { " to" } else { "," }, name(to.node))?;
                }
            }
            match self.decided {
                Some(Role::Leader) => f.write_str("; becomes LEADER"),
                Some(Role::Follower(leader)) => {
                    f.write_str("; follows id ").and_then(|()| leader.fmt(f))
                }
                Some(Role::BlindFollower) => f.write_str("; becomes a follower"),
                Some(Role::Impossible) => f.write_str("; finds election impossible"),
                None => Ok(()),
            }
        })
    }
}

impl Display for Event<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.display(|node| format!("node {node}")).fmt(f)
    }
}
