//! A snapshot gives back the same network, port for port.

use election_core::{End, Network, Port};
use election_topologies::{Snapshot, Topology};

fn ports(network: &Topology) -> Vec<String> {
    let ends = (0..network.nodes())
        .flat_map(|node| Port::all(network.degree(node)).map(move |port| End { node, port }));
    ends.map(|end| format!("{:?}", (network.peer(end), network.label(end), network.weight(end))))
        .collect()
}

#[test]
fn every_shape_survives_json_with_any_port_numbering() {
    let specs = "ring:1 ring:2 ring:5 directed-ring:3 path:1 path:4 star:5 tree:9 mesh:1x1 mesh:2x3 torus:3x4 \
                 hypercube:0 hypercube:3 complete:1 complete:5 chordal:8:1,4 double-cube:1 double-cube:12 \
                 random:3:3 random:5:10 random:9:14";
    let weighted = Topology::from_weighted_links(
        4,
        [(2, 3, 0.1 + 0.2), (0, 2, -1e-300), (1, 2, 7.0), (0, 1, 7.0)],
    );
    for network in specs.split_whitespace().map(str::parse).chain([weighted]).map(Result::unwrap) {
        for network in (0..8).map(|seed| network.shuffle_ports(seed)).chain([network.clone()]) {
            let json = serde_json::to_string(&network.snapshot().unwrap()).unwrap();
            let restored = serde_json::from_str::<Snapshot>(&json).unwrap().restore().unwrap();
            assert_eq!(
                (ports(&restored), restored.chords()),
                (ports(&network), network.chords()),
                "{json}"
            );
        }
    }
}
