//! The readings of a text, and the choice among them.

use election_core::{Keyword, Network, Weight};

use crate::read::{Cause, Fault, Format, Loaded};

/// How well a text bears a reading out, least first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Proof {
    /// It fits only with repairs, or as a disconnected network.
    Repaired,
    /// Every line and cell fits.
    Fits,
    /// Counts, labels or headings agree with the rest.
    Agreement,
    /// Every link is given from both ends.
    Symmetry,
}

pub(super) struct Reading {
    pub loaded: Loaded,
    pub format: Format,
    pub proof: Proof,
}

impl Reading {
    fn nodes(&self) -> usize {
        self.loaded.topology.nodes()
    }

    /// The links by their nodes' keys, in an order that is the same for every reading.
    fn links(&self) -> Vec<([String; 2], Option<Weight>)> {
        let network = &self.loaded.topology;
        let mut links = Vec::from_iter(network.each_link().map(|link| {
            let mut keys = [link.from, link.to].map(|node| network.key(node).into_owned());
            keys.sort_unstable();
            (keys, link.weight)
        }));
        links.sort_unstable();
        links
    }

    fn is_same_network(&self, other: &Self) -> bool {
        let size = |reading: &Self| (reading.nodes(), reading.loaded.topology.links());
        size(self) == size(other) && self.links() == other.links()
    }
}

/// The first of the readings with the best proof, unless they disagree. There must be one.
pub(super) fn choose(mut readings: Vec<Reading>, weight: Option<&str>) -> Result<Loaded, Fault> {
    let best = readings.iter().map(|reading| reading.proof).max();
    let winner = readings.iter().position(|reading| Some(reading.proof) == best).unwrap_or(0);
    let mut chosen = readings.remove(winner);
    let is_fit_table =
        |reading: &Reading| reading.format.is_table() && reading.proof >= Proof::Fits;
    let is_rival = |other: &&Reading| {
        // A ring listed as `5 4`, `4 3`, ... `1 5` has counts that agree by chance.
        let by_chance = chosen.proof == Proof::Agreement && other.nodes() == chosen.nodes();
        other.proof == chosen.proof || (by_chance && is_fit_table(other))
    };
    if let Some(rival) = readings.iter().filter(is_rival).find(|r| !r.is_same_network(&chosen)) {
        return Err(ambiguity([&chosen, rival]).into());
    }
    match readings.into_iter().find(|reading| reading.format.is_table()) {
        // The counts `3 3` are no loop.
        Some(table) if table.loaded.repairs.loops == 0 && table.is_same_network(&chosen) => {
            return Ok(table.loaded);
        }
        Some(table) if is_fit_table(&table) => chosen.loaded.repairs.assumptions.push(format!(
            "read as {:#} (if every line is a link, give --format {})",
            chosen.format,
            table.format.keyword()
        )),
        _ => {}
    }
    match weight {
        Some(key) if !chosen.loaded.topology.is_weighted() => {
            Err(Cause::NoSuchWeight { key: key.into(), found: Vec::new() }.into())
        }
        _ => Ok(chosen.loaded),
    }
}

fn ambiguity(readings: [&Reading; 2]) -> Cause {
    let [first, second] = readings.map(|reading| {
        let (format, links) = (reading.format, reading.loaded.topology.links());
        format!("{format:#} ({} nodes, {links} links)", reading.nodes())
    });
    let advice = match readings.map(|reading| reading.format) {
        [Format::Matrix, Format::Matrix] => "write 0 on the diagonal".into(),
        [Format::AdjList, Format::AdjList] => "start each line with its node and a colon".into(),
        [one, other] if one == other => "keep only the links, under a header".into(),
        [one, other] => format!("give --format {} or --format {}", one.keyword(), other.keyword()),
    };
    Cause::Ambiguous { first, second, advice }
}
