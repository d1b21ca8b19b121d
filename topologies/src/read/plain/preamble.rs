//! What may come before the links: counts, then perhaps a row of ids or a line for each node.

use std::borrow::Cow;

use election_core::Network;

use super::{Attempt, Proof, Reading, Request, SAMPLE};
use crate::read::lines::{Line, Lines, is_port, whole};
use crate::read::{Builder, Fault, Format};
use crate::read::{names::key, numbers::is_number};

/// Words that may stand beside a count, as in `nodes: 5`.
const COUNTED: [&str; 7] = ["n", "m", "nodes", "vertices", "processes", "edges", "links"];

/// The words that start a node's line: its id, host and port.
pub(super) const HOST_WORDS: usize = 3;

/// One way to take the first lines of a text.
#[derive(Clone)]
pub(super) struct Preamble<'a> {
    pub request: Request<'a>,
    /// Where it starts.
    pub at: usize,
    is_below_titles: bool,
    /// The first number.
    pub nodes: Option<usize>,
    /// Any further numbers: the count of links, or a program's settings such as a root.
    pub others: Vec<usize>,
    /// Whether all of it would pass for links.
    pub could_be_link: bool,
    pub listing: Listing,
    /// The listed nodes, each with where it stands.
    pub keys: Vec<(Cow<'a, str>, usize)>,
    /// The lines that hold the links.
    pub body: Lines<'a>,
}

/// How the nodes are listed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Listing {
    Absent,
    /// All on one line.
    Row,
    /// One to a line.
    Column,
    /// A line for each, with its host.
    Hosts,
    /// The same, and then its neighbours. These lines are the body too.
    HostsAndNeighbours,
}

/// What the links call the nodes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Naming {
    Keys,
    /// Their places in the list, counted from this number.
    Places(usize),
}

impl Naming {
    pub const ALL: [Self; 3] = [Self::Keys, Self::Places(0), Self::Places(1)];
}

impl<'a> Preamble<'a> {
    /// Every preamble that `lines` may start with. The last is empty.
    pub fn all(lines: &Lines<'a>, request: Request<'a>, is_below_titles: bool) -> Vec<Self> {
        let empty = Self {
            at: lines.peek().map_or(0, |line| line.at),
            request,
            is_below_titles,
            nodes: None,
            others: Vec::new(),
            could_be_link: false,
            listing: Listing::Absent,
            keys: Vec::new(),
            body: lines.clone(),
        };
        let Some(counts) = empty.with_counts() else {
            return [empty.with_uncounted_hosts(), Some(empty)].into_iter().flatten().collect();
        };
        let mut all = Vec::new();
        for counts in [counts.with_lone_number(), Some(counts)].into_iter().flatten() {
            for listed in [counts.with_lines(), counts.with_row()].into_iter().flatten() {
                let numbered = listed.with_lone_number();
                all.extend([Some(listed), numbered].into_iter().flatten());
            }
            all.push(counts);
        }
        all.extend(Vec::from_iter(all.iter().filter_map(Self::with_last_number)));
        // METIS has three numbers. Only a list of hosts shows that more are not a row of the body.
        all.retain(|preamble| preamble.others.len() <= 2 || preamble.has_hosts());
        all.push(empty);
        all
    }

    fn with_counts(&self) -> Option<Self> {
        let mut body = self.body.clone();
        let line = body.next()?;
        let numbers = numbers(line)?;
        let (&nodes, others) = numbers.split_first().filter(|(nodes, _)| **nodes > 0)?;
        let (others, could_be_link) = (others.to_vec(), line.start(2).len() > 1);
        Some(Self { nodes: Some(nodes), others, could_be_link, body, ..self.clone() })
    }

    fn with_uncounted_hosts(&self) -> Option<Self> {
        let has_host = |line: &Line| {
            matches!(line.start(HOST_WORDS)[..], [id, host, port]
                if whole(id).is_some() && !is_number(host) && is_port(port))
        };
        let nodes = self.body.clone().take_while(has_host).count();
        let hosts = Self { nodes: Some(nodes), ..self.clone() }.with_lines()?;
        (nodes > 1 && hosts.body.peek().is_some()).then_some(hosts)
    }

    fn with_lone_number(&self) -> Option<Self> {
        let mut body = self.body.clone();
        let [number] = numbers(body.next()?)?[..] else { return None };
        let is_followed = body.clone().take(SAMPLE).any(|line| line.start(2).len() > 1);
        (self.others.is_empty() && is_followed).then(|| Self {
            others: vec![number],
            body,
            ..self.clone()
        })
    }

    /// Below links that are counted, a number alone on the last line is a root or a source.
    fn with_last_number(&self) -> Option<Self> {
        let Lines { text, at } = self.body;
        let (above, last) = text.trim_end().rsplit_once(['\n', '\r'])?;
        let (&[links], &[root]) = (&self.others[..], &numbers(Line { at, text: last })?[..]) else {
            return None;
        };
        let body = Lines { text: above, at };
        body.number(links).then(|| Self { others: vec![links, root], body, ..self.clone() })
    }

    fn with_row(&self) -> Option<Self> {
        let (mut body, nodes) = (self.body.clone(), self.nodes?);
        let line = body.next()?;
        let is_repeated = body.peek().is_some_and(|next| next.text == line.text);
        // Below the ids 1 to n, the line of a first node that neighbours all others is the same.
        let counts_from = |first| line.words().zip(first..).all(|(word, n)| whole(word) == Some(n));
        (line.words().count() == nodes && (!is_repeated || counts_from(0) || counts_from(1)))
            .then_some(())?;
        let keys = line.words().map(|word| (key(word), line.at)).collect();
        Some(Self { listing: Listing::Row, keys, body, ..self.clone() })
    }

    fn with_lines(&self) -> Option<Self> {
        let (mut body, nodes) = (self.body.clone(), self.nodes?);
        let (mut keys, mut widest) = (Vec::new(), 0);
        let is_column = body.peek()?.start(2).len() == 1;
        for (place, line) in body.by_ref().take(nodes).enumerate() {
            let words = line.start(HOST_WORDS + 1);
            let id = match words[..] {
                [id] if is_column && !id.contains(',') => key(id),
                _ if is_column => return None,
                [host, port] if !is_number(host) && is_port(port) => place.to_string().into(),
                [id, host] if whole(id).is_some() && !is_number(host) => key(id),
                [id, host, port, ..] if is_host(id, host, port) => key(id),
                _ => return None,
            };
            keys.push((id, line.at));
            widest = widest.max(words.len());
        }
        let (listing, body) = match widest {
            1 => (Listing::Column, body),
            2..=HOST_WORDS => (Listing::Hosts, body),
            _ => (Listing::HostsAndNeighbours, self.body.clone()),
        };
        let could_be_link = self.could_be_link && is_column;
        (keys.len() == nodes).then(|| Self { listing, keys, body, could_be_link, ..self.clone() })
    }

    /// Whether the counts could be those of a text with so many `rows`, this preamble among them.
    pub fn may_count(&self, rows: usize) -> bool {
        let links = self.others.first().copied();
        let counts = [self.nodes, links, links.map(|links| links.saturating_mul(2))];
        let listed = if self.listing == Listing::Column { self.keys.len() } else { 0 };
        let is_near = |count: usize| count.saturating_add(listed).abs_diff(rows) <= 3;
        counts.into_iter().flatten().any(is_near)
    }

    /// Whether it is just a count of nodes and one more number, and counts more than a link or two.
    pub fn is_like_counts(&self) -> bool {
        self.listing == Listing::Absent && self.nodes >= Some(3) && self.others.len() <= 1
    }

    /// How many words the first line of the body has.
    pub fn width(&self) -> usize {
        self.body.peek().map_or(0, |line| line.words().count())
    }

    /// Whether the row of ids is as wide as the line below it.
    pub fn is_row_like_body(&self) -> bool {
        self.listing == Listing::Row && self.width() == self.keys.len()
    }

    pub fn has_hosts(&self) -> bool {
        matches!(self.listing, Listing::Hosts | Listing::HostsAndNeighbours)
    }

    /// A builder that knows the listed nodes by this `naming`, and takes no others.
    pub fn builder<'w>(
        &self,
        naming: Naming,
        weight: Option<&'w str>,
    ) -> Result<Builder<'w>, Fault> {
        let mut builder = Builder::new(weight);
        if !self.keys.is_empty() {
            self.keys.iter().try_for_each(|(key, at)| builder.declare(key, *at).map(drop))?;
            builder.close();
        }
        if let Naming::Places(first) = naming {
            builder = Builder::new(weight);
            builder.declare_numbered(first, self.keys.len(), self.at)?;
        }
        Ok(builder)
    }

    /// The reading of the whole text, once `builder` has read the body with this `proof`.
    pub fn finish(&self, mut builder: Builder, format: Format, mut proof: Proof) -> Attempt {
        builder.rename(self.keys.iter().map(|(key, _)| &**key));
        if self.is_below_titles {
            builder.assume(format!("text above {} skipped", self.body.place(self.at)));
        }
        let listed = builder.listed();
        let mut loaded = builder.finish(format)?;
        let links = loaded.topology.links() as usize;
        let counts_links =
            self.others.first().is_some_and(|m| [listed, links, 2 * links].contains(m));
        let counted = usize::from(counts_links);
        if let unused @ [_, ..] = &self.others[counted..] {
            let unused = Vec::from_iter(unused.iter().map(usize::to_string)).join(", ");
            let note = format!("{unused} after the count of nodes not used");
            loaded.repairs.assumptions.push(note);
        }
        // Numbers that could be a link prove little if they are tiny or some are left over.
        if self.could_be_link && (self.nodes < Some(3) || self.others.len() > counted) {
            proof = proof.min(Proof::Fits);
        }
        Ok(Reading { loaded, format, proof })
    }
}

/// The numbers on a short line that has nothing else, but for what they count.
fn numbers(line: Line) -> Option<Vec<usize>> {
    const MOST: usize = 8;
    let is_label = |word: &str| COUNTED.iter().any(|label| label.eq_ignore_ascii_case(word));
    let words = line.words().filter(|word| !is_label(word)).take(MOST + 1);
    let numbers: Vec<_> = words.map(|word| whole(&key(word))).collect::<Option<_>>()?;
    (numbers.len() <= MOST).then_some(numbers)
}

fn is_host(id: &str, host: &str, port: &str) -> bool {
    !is_number(host) && (is_port(port) || (whole(id).is_some() && whole(port).is_some()))
}
