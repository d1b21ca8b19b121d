//! The way round a territory.

use core::{fmt, num::NonZeroU32};

use election_core::prelude::*;

use super::territory;

/// A candidate's marking, on its way round the candidate's territory.
#[derive(Clone, PartialEq, Eq, Hash, Field)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Walk<I> {
    /// The candidate's stage, from 1.
    pub stage: u8,
    /// The candidate.
    pub id: I,
    /// Whether it has overwritten the mark of a larger id.
    pub saw_larger: bool,
    /// Which side of the territory it is on, from 1 to 4.
    #[size(Size::bits(2))]
    pub leg: u8,
    /// How many hops of this leg it has made, counting the one that it is making.
    pub hops: u32,
    /// The node where this leg began.
    pub leg_start: I,
    /// During the second leg, the length of the first if that went right round the torus.
    #[size(Size::number(wrapped.map_or(0, NonZeroU32::get)))]
    pub wrapped: Option<NonZeroU32>,
}

/// The lengths of the torus along the first two legs.
pub(super) type Lengths = [NonZeroU32; 2];

/// What a walk does at a node.
pub(super) enum Move {
    Ahead,
    Turn,
    /// It is home. If it went right round the torus both ways, the stage was the final one.
    End(Option<Lengths>),
}

impl<I: Id> Walk<I> {
    /// A walk on its first hop.
    pub(super) fn new(stage: u8, id: &I) -> Self {
        let (id, leg_start) = (id.clone(), id.clone());
        Self { stage, id, saw_larger: false, leg: 1, hops: 1, leg_start, wrapped: None }
    }

    /// Gets ready for the hop that follows its arrival at the node `here`.
    #[inline]
    pub(super) fn advance(&mut self, here: &I) -> Move {
        let wrapped = NonZeroU32::new(self.hops).filter(|_| *here == self.leg_start);
        if wrapped.is_none() && u64::from(self.hops) + 1 < territory::side(self.stage) {
            self.hops += 1;
            return Move::Ahead;
        }
        match (self.leg, self.wrapped.zip(wrapped)) {
            // Rule VI: the first two legs both went right round the torus.
            (_, Some(lengths)) => Move::End(Some(lengths.into())),
            (4, None) => Move::End(None),
            (leg, None) => {
                self.wrapped = wrapped.filter(|_| leg == 1);
                (self.leg, self.hops, self.leg_start) = (leg + 1, 1, here.clone());
                Move::Turn
            }
        }
    }
}

/// Short enough for a run's steps, which show two walks on most lines.
impl<I: fmt::Debug> fmt::Debug for Walk<I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.id.fmt(f)?;
        write!(f, ", stage {}, leg {}, hop {} from id ", self.stage, self.leg, self.hops)?;
        self.leg_start.fmt(f)?;
        self.wrapped.iter().try_for_each(|length| write!(f, ", wrapped after {length}"))?;
        f.write_str(if self.saw_larger { ", saw larger" } else { "" })
    }
}
