//! Counting messages, their bits, and what nodes remember.

use crate::message::MOST_KINDS;
use crate::{Entity, Kind, Message, Size};

/// The messages that a run sent.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Costs {
    kinds: &'static [&'static str],
    counts: Counts,
    /// The most that any node has held.
    memory: Size,
}

/// The bare numbers of some [`Costs`], to be added up elsewhere.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Counts {
    /// By kind. The notifications are last.
    messages: [u64; MOST_KINDS + 1],
    fields: Size,
}

impl Costs {
    /// Nothing so far, for a protocol whose messages are `M`.
    pub fn of<M: Message>() -> Self {
        Self::new(M::KINDS)
    }

    /// Nothing so far, for a protocol with these `kinds` of message.
    ///
    /// # Panics
    /// If there are more than 23.
    #[inline]
    pub fn new(kinds: &'static [&'static str]) -> Self {
        assert!(kinds.len() <= MOST_KINDS, "a protocol may have at most 23 kinds of message");
        Self { kinds, counts: Counts::default(), memory: Size::NOTHING }
    }

    /// Adds one message.
    #[inline(always)]
    pub fn count<M: Message>(&mut self, message: &M) {
        let heading = match message.kind() {
            // The first test is made at compile time, unless the message's type is erased.
            Kind::Election(kind) if kind < M::KINDS.len() || kind < self.kinds.len() => kind,
            Kind::Election(kind) => panic!("kind {kind} is not an index into `Message::KINDS`"),
            Kind::Notification => MOST_KINDS,
        };
        self.counts.messages[heading] += 1;
        self.counts.fields = self.counts.fields + message.size();
    }

    /// Takes note of what `entity` holds after a step. That is free unless it counts its memory.
    #[inline(always)]
    pub fn weigh(&mut self, entity: &impl Entity) {
        if let Some(memory) = entity.memory() {
            self.memory = self.memory.max(memory);
        }
    }

    /// The bare numbers.
    pub fn counts(&self) -> &Counts {
        &self.counts
    }

    /// Adds the messages that another node of the same protocol counted.
    pub fn add(&mut self, other: &Counts) {
        let Counts { messages, fields } = &mut self.counts;
        messages.iter_mut().zip(other.messages).for_each(|(sum, count)| *sum += count);
        *fields = *fields + other.fields;
    }

    /// The most ids that any node held at once, and the most bits besides, if the protocol counts them.
    #[inline]
    pub fn memory(&self) -> Option<Size> {
        Some(self.memory).filter(|&memory| memory != Size::NOTHING)
    }

    /// All messages.
    #[inline]
    pub fn total(&self) -> u64 {
        self.election() + self.notification()
    }

    /// All but the final announcement.
    #[inline]
    pub fn election(&self) -> u64 {
        self.counts.messages[..self.kinds.len()].iter().sum()
    }

    /// The final announcement.
    #[inline]
    pub fn notification(&self) -> u64 {
        self.counts.messages[MOST_KINDS]
    }

    /// The count for each of the protocol's kinds of message, and then for `notify`.
    pub fn by_kind(&self) -> impl Iterator<Item = (&'static str, u64)> {
        self.kinds
            .iter()
            .copied()
            .zip(self.counts.messages)
            .chain([("notify", self.notification())])
    }

    /// The bits in all messages if an id takes `id_bits`: their fields, and a tag for the kind.
    pub fn bits(&self, id_bits: u64) -> u64 {
        let tag = (self.kinds.len() + 1).next_power_of_two().ilog2();
        self.counts.fields.in_bits(id_bits) + self.total() * u64::from(tag)
    }
}
