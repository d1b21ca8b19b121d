//! Counting messages, their bits, and what nodes remember.

use election_core::{Entity, Kind, Message, Size};

const MOST_KINDS: usize = 23;

/// The messages that a run sent.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Costs {
    kinds: &'static [&'static str],
    /// By kind, and then the notifications.
    counts: [u64; MOST_KINDS + 1],
    fields: Size,
    /// The most that any node has held.
    pub(crate) memory: Size,
}

impl Costs {
    pub(crate) fn of<M: Message>() -> Self {
        const {
            assert!(M::KINDS.len() <= MOST_KINDS, "a protocol may have at most 23 kinds of message")
        };
        Self { kinds: M::KINDS, counts: [0; _], fields: Size::NOTHING, memory: Size::NOTHING }
    }

    #[inline(always)]
    pub(crate) fn count<M: Message>(&mut self, message: &M) {
        let heading = match message.kind() {
            Kind::Election(kind) if kind < M::KINDS.len() => kind,
            Kind::Election(kind) => panic!("kind {kind} is not an index into `Message::KINDS`"),
            Kind::Notification => M::KINDS.len(),
        };
        self.counts[heading] += 1;
        self.fields = self.fields + message.size();
    }

    /// Takes note of what `entity` holds after a step. That is free unless it counts its memory.
    #[inline(always)]
    pub(crate) fn weigh(&mut self, entity: &impl Entity) {
        if let Some(memory) = entity.memory() {
            self.memory = self.memory.max(memory);
        }
    }

    /// All messages.
    #[inline]
    pub fn total(&self) -> u64 {
        self.election() + self.notification()
    }

    /// All but the final announcement.
    #[inline]
    pub fn election(&self) -> u64 {
        self.counts[..self.kinds.len()].iter().sum()
    }

    /// The final announcement.
    #[inline]
    pub fn notification(&self) -> u64 {
        self.counts[self.kinds.len()]
    }

    /// The count for each of the protocol's kinds of message, and then for `notify`.
    pub fn by_kind(&self) -> impl Iterator<Item = (&'static str, u64)> {
        self.kinds.iter().copied().chain(["notify"]).zip(self.counts)
    }

    /// The bits in all messages if an id takes `id_bits`: their fields, and a tag for the kind.
    pub fn bits(&self, id_bits: u64) -> u64 {
        let tag = (self.kinds.len() + 1).next_power_of_two().ilog2();
        self.fields.in_bits(id_bits) + self.total() * u64::from(tag)
    }
}
