//! The only part of the checker that is compiled for each protocol. It runs the real handlers, and
//! shows the rest of the checker nothing but numbers.

use std::num::NonZeroU32;

use election_core::driver::{Census, Node, Offer, Starters};
use election_core::{Election, Limit, Outbox, Port, Protocol, Verdict, Wake, panics};
use election_simulator::Action;
use rustc_hash::FxBuildHasher;

pub(super) type Set<T> = indexmap::IndexSet<T, FxBuildHasher>;

/// A message, by its number, at a port.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Letter {
    pub port: Port,
    pub message: u32,
}

/// One way for a handler to run.
pub(super) struct Response {
    pub coins: Vec<u32>,
    /// `None` if it panicked.
    pub state: Option<u32>,
    /// Whether the message that was offered is gone.
    pub consumed: bool,
    pub sent: Vec<Letter>,
}

/// A protocol, with its nodes' states, its messages and its censuses numbered.
pub(super) trait Machine {
    fn first_state(&mut self, node: usize) -> u32;
    fn node(&self, state: u32) -> usize;
    fn is_awake(&self, state: u32) -> bool;
    /// The state's phase, unless it sleeps or has halted.
    fn phase(&self, state: u32) -> Option<u64>;
    fn wants(&self, state: u32, letter: Letter) -> bool;
    /// Offers `letter` or, with none, wakes the node. `coins` says how the flips fall.
    fn respond(
        &mut self,
        state: u32,
        letter: Option<Letter>,
        coins: &mut Odometer,
    ) -> Result<Response, Limit>;
    /// Census 0 is the empty one.
    fn note_end(&mut self, census: u32, state: u32) -> u32;
    fn note_starter(&self, starters: &mut Starters, node: usize);
    fn conclude(&self, census: u32, starters: Starters, sent: u64) -> Option<Verdict>;
}

pub(super) struct Numbered<'e, 'a, P: Protocol> {
    election: &'e Election<'a, P>,
    states: Set<(usize, Node<P>)>,
    messages: Set<P::Message>,
    censuses: Set<Census<P::Id>>,
}

impl<'e, 'a, P: Protocol> Numbered<'e, 'a, P> {
    pub fn new(election: &'e Election<'a, P>) -> Self {
        Self {
            election,
            states: Set::default(),
            messages: Set::default(),
            censuses: Set::from_iter([Census::default()]),
        }
    }

    pub fn action(&self, letter: Option<Letter>) -> Action<P::Message> {
        letter.map_or(Action::Wake, |Letter { port, message }| {
            Action::Offer(port, self.messages[message as usize].clone())
        })
    }

    fn state(&self, state: u32) -> &Node<P> {
        &self.states[state as usize].1
    }
}

impl<P: Protocol> Machine for Numbered<'_, '_, P> {
    fn first_state(&mut self, node: usize) -> u32 {
        self.states.insert_full((node, self.election.node(node))).0 as u32
    }

    fn node(&self, state: u32) -> usize {
        self.states[state as usize].0
    }

    fn is_awake(&self, state: u32) -> bool {
        self.state(state).is_awake()
    }

    fn phase(&self, state: u32) -> Option<u64> {
        self.state(state).phase()
    }

    fn wants(&self, state: u32, Letter { port, message }: Letter) -> bool {
        // If asking panics, so will the offer, and that is reported.
        panics::catch(|| self.state(state).wants(port, &self.messages[message as usize]))
            .unwrap_or(true)
    }

    fn respond(
        &mut self,
        state: u32,
        letter: Option<Letter>,
        coins: &mut Odometer,
    ) -> Result<Response, Limit> {
        let (node, mut next) = self.states[state as usize].clone();
        let mut outbox = Outbox::new(|bound| coins.flip(bound));
        let consumed = panics::catch(|| match self.action(letter).message() {
            None => !next.wake(Wake::Spontaneous, &mut outbox),
            Some((port, message)) => {
                !matches!(next.offer(port, message.clone(), &mut outbox), Offer::Refused(_))
            }
        });
        let number =
            |(port, message)| Letter { port, message: self.messages.insert_full(message).0 as u32 };
        let sent = outbox.drain().map(number).collect();
        let state = consumed.is_ok().then(|| self.states.insert_full((node, next)).0 as u32);
        Ok(Response { coins: coins.reading()?, state, consumed: consumed == Ok(true), sent })
    }

    fn note_end(&mut self, census: u32, state: u32) -> u32 {
        let mut census = self.censuses[census as usize].clone();
        self.election.note_end(&mut census, self.node(state), self.state(state));
        self.censuses.insert_full(census).0 as u32
    }

    fn note_starter(&self, starters: &mut Starters, node: usize) {
        self.election.note_starter(starters, node);
    }

    fn conclude(&self, census: u32, starters: Starters, sent: u64) -> Option<Verdict> {
        self.election.conclude(&self.censuses[census as usize], starters, sent)
    }
}

/// A handler that flips more coins than this is taken to have no end of outcomes.
const MOST_FLIPS: usize = 1000;

/// Counts through every way that a handler's coins can fall, one for each time it is run.
#[derive(Default)]
pub(super) struct Odometer {
    /// Each flip's outcome, and how many it has.
    digits: Vec<(u32, NonZeroU32)>,
    flipped: usize,
}

impl Odometer {
    fn flip(&mut self, bound: NonZeroU32) -> u32 {
        self.flipped += 1;
        if self.flipped > MOST_FLIPS {
            // The only way out of a handler that waits for heads.
            std::panic::resume_unwind(Box::new(()));
        }
        if self.flipped > self.digits.len() {
            self.digits.push((0, bound));
        }
        self.digits[self.flipped - 1].0
    }

    fn reading(&self) -> Result<Vec<u32>, Limit> {
        if self.flipped > MOST_FLIPS {
            return Err(Limit::Flips(MOST_FLIPS));
        }
        Ok(self.digits.iter().map(|digit| digit.0).collect())
    }

    /// Moves on to the next way, if there is one.
    pub fn advance(&mut self) -> bool {
        self.flipped = 0;
        while self.digits.pop_if(|(outcome, bound)| *outcome + 1 == bound.get()).is_some() {}
        self.digits.last_mut().map(|(outcome, _)| *outcome += 1).is_some()
    }
}
