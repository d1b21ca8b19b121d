//! Which node gets which id.

use std::{fmt, num::NonZeroUsize, str::FromStr};

use election_core::Keyword;

use crate::{Error, Homonyms, Stream, generate::node_count, memory, seed, spec::commas};

/// A way to give nodes their ids. It parses from, and prints as, its name, a form like
/// `unique:3`, or a list like `3,1,2`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Ids {
    /// A shuffle of 1 to n.
    #[default]
    Random,
    /// 1 to n.
    Ascending,
    /// n down to 1.
    Descending,
    /// The order that costs the protocol most.
    Worst,
    /// Labels of this kind for a ring, none more than so many times.
    Homonyms(Homonyms, NonZeroUsize),
    /// These, in node order.
    List(Vec<u64>),
    /// The same, but the first is how many follow. It is an id only if the network needs one more.
    Counted(Vec<u64>),
}

impl Ids {
    /// The numbers of a file of ids, of which the first may be a count.
    pub fn from_file(numbers: Vec<u64>) -> Self {
        match numbers[..] {
            [count, ref ids @ ..] if count == ids.len() as u64 => Self::Counted(numbers),
            _ => Self::List(numbers),
        }
    }

    /// The ids of so many nodes, in node order. `worst` is the protocol's worst order, if known.
    /// A list is returned as it is, whatever its length.
    pub fn assign(
        &self,
        nodes: usize,
        seed: u64,
        worst: Option<fn(usize) -> Vec<u64>>,
    ) -> Result<Vec<u64>, Error> {
        if !matches!(self, Self::List(_) | Self::Counted(_)) {
            memory::ensure_each(node_count(Some(nodes))? as u64, 8)?;
        }
        let ascending = (0..nodes).map(|node| node as u64 + 1);
        Ok(match self {
            Self::Random => {
                let mut ids: Vec<_> = ascending.collect();
                seed::shuffle(&mut ids, seed::rng(seed, Stream::Ids));
                ids
            }
            Self::Ascending => ascending.collect(),
            Self::Descending => ascending.rev().collect(),
            Self::Worst => worst.ok_or(Error::NoWorstIds)?(nodes),
            Self::Homonyms(kind, k) => kind.labels(nodes, k.get(), seed)?,
            Self::Counted(ids) if ids.len() == nodes + 1 => ids[1..].to_vec(),
            Self::List(ids) | Self::Counted(ids) => ids.clone(),
        })
    }
}

impl FromStr for Ids {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        if let Some(kind) = Homonyms::from_keyword(text.split(':').next().unwrap_or(text).trim()) {
            let k = text.split_once(':').and_then(|(_, k)| k.trim().parse().ok());
            return k.map(|k| Self::Homonyms(kind, k)).ok_or(Error::NoMultiplicity(kind.keyword()));
        }
        [Self::Random, Self::Ascending, Self::Descending, Self::Worst]
            .into_iter()
            .find(|ids| ids.to_string().eq_ignore_ascii_case(text.trim()))
            .map_or_else(
                || list(text).map(Self::List).map_err(|word| Error::NotAnId(word.into())),
                Ok,
            )
    }
}

/// Ids between commas, semicolons or spaces, perhaps in brackets. An error is the word at fault.
pub(crate) fn list(text: &str) -> Result<Vec<u64>, &str> {
    let text = text.trim();
    let unwrap = |(open, close)| text.strip_prefix(open)?.strip_suffix(close);
    let text = [('[', ']'), ('(', ')')].into_iter().find_map(unwrap).unwrap_or(text);
    let is_separator = |c: char| matches!(c, ',' | ';');
    let mut ids = Vec::new();
    for cell in text.trim_end_matches(|c: char| is_separator(c) || c == ' ').split(is_separator) {
        if cell.trim().is_empty() {
            return Err("");
        }
        for word in cell.split_whitespace() {
            ids.push(word.trim_matches('"').parse().map_err(|_| word)?);
        }
    }
    Ok(ids)
}

impl fmt::Display for Ids {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Random => f.write_str("random"),
            Self::Ascending => f.write_str("ascending"),
            Self::Descending => f.write_str("descending"),
            Self::Worst => f.write_str("worst"),
            Self::Homonyms(kind, k) => write!(f, "{}:{k}", kind.keyword()),
            Self::List(ids) | Self::Counted(ids) => f.write_str(&commas(ids)),
        }
    }
}
