//! **Afek-Matias**: anonymous nodes draw random ranks that suit any size, and flood the largest.
//!
//! A node's rank is the number of tails that it flips before the first head, and then some random
//! bits to break ties. However many nodes there are, only one or two are likely to flip the most
//! tails, so the same few bits serve any size. Each node sends its rank to its neighbours, passes
//! on any that is larger than all it has seen, and leads until that happens.
//!
//! - **Restrictions.** Any connected network of two-way links, which may reorder. Nodes know
//!   nothing, and ids are ignored.
//! - **Guarantee.** Traffic always stops, and then the nodes that drew the top rank lead. They are
//!   more than one with probability below 0.37 / 2^`bits` while n is far below 2^`flips`: by
//!   default, below 2^-41 at every size. This is *message-terminating*: no node halts, can tell
//!   that its role is final, or can notice a tie. Followers do not learn who leads.
//! - **Cost.** At most 2m + (n-1)(2m-n) messages: each node sends its own rank on every link, and
//!   at most n - 1 others on all links but one.
//! - **Origin.** After Afek and Matias (1994), whom the slides cite. The rules are reconstructed
//!   from the idea, not taken from a text.
//! - **Departures.** A node stops after `flips` tails, so that the checker can try every draw.
//!   Unless told otherwise, a check sets `flips` and `bits` to 1, which leaves four ranks.
//!
//! ```
//! use election_homonym::{AfekMatias, simulator::simulate, topologies::Topology};
//!
//! let torus: Topology = "torus:3x3".parse()?;
//! let report = simulate::<AfekMatias<_>>(&torus, [(); 9])?;
//! assert!(report.verdict.leader().is_some());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use core::{marker::PhantomData, num::NonZeroU32};

use election_core::{Promise, prelude::*};

use crate::knowledge::described;

const DEFAULT_FLIPS: u8 = 64;
const DEFAULT_BITS: u8 = 40;
/// With eight bits for the tails, a whole rank then fits in 64 bits.
const MOST_BITS: u8 = 56;

const FLIPS: Parameter = Parameter {
    name: "flips",
    about: "the most coins that a node flips for its rank; by default 64, and 1 in a check",
    default: |_| DEFAULT_FLIPS.into(),
    allowed: |_| 0..=u8::MAX.into(),
};

const BITS: Parameter = Parameter {
    name: "bits",
    about: "the random bits that break a tie, each halving its odds; by default 40, and 1 in a check",
    default: |_| DEFAULT_BITS.into(),
    allowed: |_| 0..=MOST_BITS.into(),
};

/// What a node draws, and the only message. Ranks are ordered field by field.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Message)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Rank {
    /// How many tails came before the first head.
    pub tails: u8,
    /// A uniformly random number.
    pub tiebreak: u64,
}

/// A node that runs Afek-Matias. It has no id, so `I` can be any type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AfekMatias<I = ()> {
    degree: usize,
    flips: u8,
    bits: u8,
    own: Rank,
    largest: Rank,
    id: PhantomData<I>,
}

impl<I> AfekMatias<I> {
    /// A sleeping node with `degree` ports. Each node needs an independent random source.
    pub fn new(degree: usize) -> Self {
        Self::with_ranks(degree, DEFAULT_FLIPS, DEFAULT_BITS)
    }

    /// The same, with ranks of at most `flips` tails and `bits` bits to break ties.
    ///
    /// # Panics
    /// If `bits` is above 56.
    pub fn with_ranks(degree: usize, flips: u8, bits: u8) -> Self {
        assert!(bits <= MOST_BITS, "a rank has at most {MOST_BITS} bits to break ties");
        Self {
            degree,
            flips,
            bits,
            own: Rank::default(),
            largest: Rank::default(),
            id: PhantomData,
        }
    }

    fn draw(&self, cx: &mut impl Context<Rank>) -> Rank {
        let tails = (0..self.flips).take_while(|_| random_bits(1, cx) == 0).count() as u8;
        Rank { tails, tiebreak: random_bits(self.bits, cx) }
    }
}

/// A uniformly random number of so many `bits`, in draws that [`Context::choose`] can make.
fn random_bits(bits: u8, cx: &mut impl Context<Rank>) -> u64 {
    const AT_ONCE: u8 = 28;
    (0..bits).step_by(AT_ONCE.into()).fold(0, |number, drawn| {
        let range = NonZeroU32::new(1 << AT_ONCE.min(bits - drawn)).expect("a power of two");
        number | u64::from(cx.choose(range)) << drawn
    })
}

impl<I: Id> Entity for AfekMatias<I> {
    type Id = I;
    type Message = Rank;

    /// Waking: the node draws its rank, and tells its neighbours.
    fn wake(&mut self, _: Wake, cx: &mut impl Context<Rank>) {
        self.own = self.draw(cx);
        self.largest = self.own;
        Port::all(self.degree).for_each(|port| cx.send(port, self.own));
    }

    /// Receiving: a rank above all that the node has seen is passed on, and any other is dropped.
    #[inline]
    fn receive(&mut self, from: Port, rank: Rank, cx: &mut impl Context<Rank>) {
        if rank > self.largest {
            self.largest = rank;
            Port::all(self.degree)
                .filter(|&port| port != from)
                .for_each(|port| cx.send(port, rank));
        }
    }

    #[inline]
    fn role(&self) -> Option<Role<&I>> {
        Some(if self.own == self.largest { Role::Leader } else { Role::BlindFollower })
    }

    fn is_halted(&self) -> bool {
        false
    }

    #[inline]
    fn memory(&self) -> Option<Size> {
        let rank = Size::number(self.flips) + Size::bits(self.bits.into());
        Some(rank + rank)
    }

    fn random_rank(&self) -> Option<u64> {
        Some(u64::from(self.own.tails) << MOST_BITS | self.own.tiebreak)
    }
}

impl<I: Id> Protocol for AfekMatias<I> {
    const DESCRIPTION: Description = Description {
        summary: "Anonymous nodes flood the largest random rank; traffic stops, but nobody halts",
        origin: "after Afek and Matias; rules reconstructed",
        restrictions: Restrictions::on(Class::Any).repeated_ids(),
        parameters: &[FLIPS, BITS],
        checked_with: &[(FLIPS.name, 1), (BITS.name, 1)],
        promise: Promise::EventualUnlessTied,
        winner: Winner::Other("the top rank, which by default ties with probability below 2^-41"),
        names_leader: false,
        uses_every_link: true,
        bound: Bound::at_most("2m + (n-1)(2m-n)", |facts| {
            let (n, ends) = (facts.nodes, facts.links.saturating_mul(2));
            (n - 1).saturating_mul(ends.saturating_sub(n)).saturating_add(ends)
        }),
        ..described("afek-matias")
    };

    fn create(local: Local<'_, I>) -> Self {
        let [flips, bits] = [FLIPS, BITS].map(|parameter| local.parameter(parameter.name) as u8);
        Self::with_ranks(local.degree(), flips, bits)
    }
}
