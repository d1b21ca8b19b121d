//! Breaking the model's assumptions on purpose: lost and doubled messages, and crashes.

use std::str::FromStr;

use election_core::{End, Fault, FaultCounts};
use election_topologies::seed::{self, Rng, Stream};
use rand::Rng as _;
use rustc_hash::FxHashMap;

use crate::{Error, Start};

/// What may go wrong in a run. No protocol here claims to survive any of it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Faults {
    /// The chance that a message vanishes as it arrives.
    pub lose: Chance,
    /// The chance that a message which arrives is sent once more. The copy is not counted or copied.
    pub duplicate: Chance,
    /// Nodes that stop for good, each at its time. Messages to them are lost from then on.
    pub crashes: Vec<Start>,
}

/// A probability, to 32 binary places.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Chance(u64);

impl Chance {
    /// `None` unless `probability` is from 0 to 1.
    pub fn new(probability: f64) -> Option<Self> {
        (0.0..=1.0)
            .contains(&probability)
            .then_some(Self((probability * (1_u64 << 32) as f64) as u64))
    }

    fn happens(self, rng: &mut Rng) -> bool {
        u64::from(rng.next_u32()) < self.0
    }
}

impl FromStr for Chance {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        text.trim()
            .parse()
            .ok()
            .and_then(Self::new)
            .ok_or_else(|| Error::BadChance(text.to_owned()))
    }
}

/// Decides which messages of one run are struck.
pub(crate) struct FaultInjector {
    lose: Chance,
    duplicate: Chance,
    /// A separate generator, so that a run is the same as without faults until the first one.
    rng: Rng,
    /// How many copies are due at each time and port.
    copies: FxHashMap<(u64, End), u32>,
}

impl FaultInjector {
    /// `None` if there are no `faults` to cause.
    pub(crate) fn new(faults: &Faults, seed: u64) -> Option<Box<Self>> {
        let Faults { lose, duplicate, .. } = *faults;
        let rng = || seed::rng(seed, Stream::Faults);
        (*faults != Faults::default())
            .then(|| Box::new(Self { lose, duplicate, rng: rng(), copies: FxHashMap::default() }))
    }

    /// Draws and counts the fault, if any, for the message that arrives at `end` `now`.
    pub(crate) fn strike(&mut self, now: u64, end: End, faults: &mut FaultCounts) -> Option<Fault> {
        let copies = self.copies.remove(&(now, end));
        self.copies
            .extend(copies.filter(|&copies| copies > 1).map(|copies| ((now, end), copies - 1)));
        let fault = if faults.crashed.contains(&end.node) || self.lose.happens(&mut self.rng) {
            Fault::Lost
        } else if copies.is_none() && self.duplicate.happens(&mut self.rng) {
            Fault::Duplicated
        } else {
            return None;
        };
        faults.note(fault, end.node);
        Some(fault)
    }

    pub(crate) fn expect_copy(&mut self, time: u64, end: End) {
        *self.copies.entry((time, end)).or_default() += 1;
    }
}
