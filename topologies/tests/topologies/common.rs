//! What the tests of the readers share.

use election_core::Network;
use election_topologies::{Format, Loaded, ReadError, ReadOptions, Topology, read_bytes};

pub fn try_load(format: Format, text: &str) -> Result<Loaded, ReadError> {
    read_bytes(text.as_bytes(), &ReadOptions { format: Some(format), ..Default::default() })
}

pub fn load(format: Format, text: &str) -> Loaded {
    try_load(format, text).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

pub fn names(network: &Topology) -> Vec<String> {
    (0..network.nodes()).map(|node| network.name(node).into()).collect()
}

/// The links by key, as in `a-b:1.5 b-c:2`.
pub fn links(network: &Topology) -> String {
    let mut links: Vec<_> = network.each_link().collect();
    links.sort();
    let words = links.iter().map(|link| {
        let weight = link.weight.map_or(String::new(), |weight| format!(":{weight:?}"));
        format!("{}-{}{weight}", network.key(link.from), network.key(link.to))
    });
    words.collect::<Vec<_>>().join(" ")
}

/// Each text must be refused with a message that starts so.
pub fn assert_errors(format: Format, cases: &[(&str, &str)]) {
    for (text, start) in cases {
        let outcome = try_load(format, text).map(|loaded| links(&loaded.topology));
        let message = outcome.expect_err(text).to_string();
        assert!(message.starts_with(start), "{text}\n{message}");
    }
}
