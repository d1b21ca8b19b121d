//! No input makes a reader panic or hang, and whatever is read can be written and read back.
//! The environment variable `FORMAT` picks one reader; without it, the text does.

#![no_main]

use election_core::{Keyword, Network};
use election_topologies::write::{self, Marks};
use election_topologies::{Format, ReadOptions, Topology, read_bytes};

fn read(bytes: &[u8], format: Option<Format>) -> Option<Topology> {
    Some(read_bytes(bytes, &ReadOptions { format, ..Default::default() }).ok()?.topology)
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let format = std::env::var("FORMAT").ok().map(|name| Format::from_keyword(&name).unwrap());
    let Some(network) = read(bytes, format) else { return };
    assert!(network.largest_component().nodes() > 0);
    let (mut dot, mut json) = (Vec::new(), Vec::new());
    write::dot(&mut dot, &network, &Marks::default()).unwrap();
    write::json(&mut json, &network, &Marks::default()).unwrap();
    for (text, format) in [(dot, Format::Dot), (json, Format::Json)] {
        let back = read(&text, Some(format)).expect("what we write is readable");
        assert!(back.each_link().eq(network.each_link()));
        for node in 0..network.nodes() {
            assert_eq!(back.key(node), network.key(node));
            assert_eq!(back.name(node), network.name(node));
            assert_eq!(back.position(node), network.position(node));
        }
    }
});
