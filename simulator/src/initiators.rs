//! Who wakes by itself, and when.

use std::{fmt, str::FromStr};

use election_topologies::seed::{self, Stream};

use crate::Error;

/// The nodes that wake by themselves, unless a message reaches them first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Initiators {
    /// Everyone, before any message is delivered.
    #[default]
    All,
    /// A random number of random nodes, at least one, at time 0.
    Random,
    /// Everyone, each at a random time. The first wakes at 0.
    Staggered,
    /// These nodes, at these times.
    List(Vec<Start>),
}

/// A node's impulse to wake, or to crash. It comes before any message that arrives at the same time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Start {
    /// When, in ticks.
    pub time: u32,
    /// Which node.
    pub node: usize,
}

/// Staggered nodes wake within this time: that of some twenty hops, at random delays.
const STAGGER: u64 = 1000;

impl Initiators {
    /// These nodes, at time 0.
    pub fn nodes(nodes: impl IntoIterator<Item = usize>) -> Self {
        Self::List(nodes.into_iter().map(|node| Start { time: 0, node }).collect())
    }

    /// The impulses that this stands for, in the order they come.
    pub fn starts(&self, nodes: usize, seed: u64) -> Result<Vec<Start>, Error> {
        let mut rng = seed::rng(seed, Stream::Initiators);
        let mut starts: Vec<_> = match self {
            Self::List(starts) => starts.clone(),
            Self::All | Self::Random | Self::Staggered => {
                (0..nodes).map(|node| Start { time: 0, node }).collect()
            }
        };
        if matches!(self, Self::Random | Self::Staggered) {
            seed::shuffle(&mut starts, &mut rng);
        }
        match self {
            Self::Random => {
                starts.truncate(1 + seed::below(nodes.max(1) as u64, &mut rng) as usize)
            }
            Self::Staggered => starts
                .iter_mut()
                .skip(1)
                .for_each(|start| start.time = seed::below(STAGGER, &mut rng) as u32),
            Self::All | Self::List(_) => {}
        }
        starts.sort_unstable();
        match starts.iter().find(|start| start.node >= nodes) {
            Some(&Start { node, .. }) => Err(Error::NoSuchInitiator { node, nodes }),
            None if starts.is_empty() => Err(Error::NoInitiator),
            None => Ok(starts),
        }
    }
}

impl FromStr for Start {
    type Err = Error;

    /// `3@50`, or `3` for time 0.
    fn from_str(text: &str) -> Result<Self, Error> {
        let (node, time) = text.split_once('@').unwrap_or((text, "0"));
        match (node.trim().parse(), time.trim().parse()) {
            (Ok(node), Ok(time)) => Ok(Self { time, node }),
            _ => Err(Error::BadStart(text.trim().to_owned())),
        }
    }
}

impl FromStr for Initiators {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let start =
            |item: &str| item.parse().map_err(|_| Error::BadInitiators(item.trim().to_owned()));
        match text.trim().to_lowercase().as_str() {
            "all" => Ok(Self::All),
            "random" => Ok(Self::Random),
            "staggered" => Ok(Self::Staggered),
            list => list
                .trim_end_matches(',')
                .split(',')
                .map(start)
                .collect::<Result<_, _>>()
                .map(Self::List),
        }
    }
}

impl fmt::Display for Initiators {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let item = |&Start { time, node }| {
            if time == 0 { format!("{node}") } else { format!("{node}@{time}") }
        };
        match self {
            Self::All => f.write_str("all"),
            Self::Random => f.write_str("random"),
            Self::Staggered => f.write_str("staggered"),
            Self::List(starts) => {
                f.write_str(&starts.iter().map(item).collect::<Vec<_>>().join(","))
            }
        }
    }
}
