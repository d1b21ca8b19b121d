//! Generated shapes are what their names say.

use std::collections::{BTreeMap, BTreeSet};

use election_core::{End, Network, Port, PortLabel, Shape, component_sizes};
use election_topologies::seed::{self, Stream};
use election_topologies::{Error, Ids, Spec, Topology, memory};
use rand::Rng;

fn generate(spec: &str, seed: u64) -> Topology {
    Topology::generate(&spec.parse().unwrap(), seed).unwrap()
}

fn ends(network: &Topology) -> impl Iterator<Item = End> {
    (0..network.nodes())
        .flat_map(|node| Port::all(network.degree(node)).map(move |port| End { node, port }))
}

fn pairs(network: &Topology) -> Vec<(usize, usize)> {
    let mut pairs: Vec<_> = network.each_link().map(|link| (link.from, link.to)).collect();
    pairs.sort_unstable();
    pairs
}

fn neighbours(network: &Topology, node: usize) -> Vec<usize> {
    Port::all(network.degree(node)).map(|port| network.peer(End { node, port }).node).collect()
}

fn small_specs() -> Vec<String> {
    let mut specs = vec!["chordal:8:1,3".into(), "chordal:8:1,4".into(), "chordal:9:1,2,7".into()];
    for n in 1..=20 {
        let shapes = ["ring", "directed-ring", "path", "star", "tree", "complete", "double-cube"];
        specs.extend(shapes.map(|shape| format!("{shape}:{n}")));
        specs.extend(["1n", "3n", "nlogn", "nsqrtn", "max"].map(|m| format!("random:{n}:{m}")));
    }
    for a in 1..=4 {
        specs.push(format!("hypercube:{}", 2 * a - 2));
        specs.extend((1..=4).map(|b| format!("mesh:{a}x{b}")));
        specs.extend((3..=5).map(|b| format!("torus:{}x{b}", a + 2)));
    }
    specs
}

/// Fails if any of so many outcomes is missing, or five standard deviations from its share.
fn assert_uniform<T: Ord>(outcomes: usize, draw: impl Fn(u64) -> T) {
    let mut counts = BTreeMap::new();
    (0..400 * outcomes as u64).for_each(|seed| *counts.entry(draw(seed)).or_insert(0) += 1);
    assert_eq!(counts.len(), outcomes);
    assert!(counts.values().all(|count| (300..=500).contains(count)), "{:?}", counts.values());
}

#[test]
fn ports_pair_up_and_links_are_counted() {
    for spec in small_specs() {
        assert_eq!(spec.parse::<Spec>().unwrap().to_string(), spec);
        let plain = generate(&spec, 3);
        let shuffled = plain.shuffle_ports(5);
        for network in [&plain, &shuffled] {
            assert!(ends(network).all(|end| network.peer(network.peer(end)) == end), "{spec}");
            assert_eq!(ends(network).count() as u64, 2 * network.links(), "{spec}");
        }
        assert_eq!((pairs(&plain), plain.shape()), (pairs(&shuffled), shuffled.shape()), "{spec}");
        let directed = plain.shape() == Shape::DirectedRing;
        assert!(ends(&shuffled).all(|end| shuffled.label(end).is_some() == directed), "{spec}");
        if plain.nodes() > 2 {
            let simple = Topology::from_links(plain.nodes(), pairs(&plain)).unwrap();
            assert_eq!(component_sizes(&simple), [plain.nodes()], "{spec}");
        }
    }
}

#[test]
fn labels_ascend_and_say_where_ports_lead() {
    for spec in small_specs() {
        let network = generate(&spec, 0);
        let n = network.nodes();
        let columns = match network.shape() {
            Shape::Mesh { columns, .. } | Shape::Torus { columns, .. } => columns,
            Shape::Tree | Shape::Irregular => {
                assert!(ends(&network).all(|end| network.label(end).is_none()));
                continue;
            }
            _ => n,
        };
        for end @ End { node, port } in ends(&network) {
            let along_row = |step| node - node % columns + (node + step) % columns;
            let expected = match network.label(end).unwrap() {
                PortLabel::Right | PortLabel::East => along_row(1),
                PortLabel::Left | PortLabel::West => along_row(columns - 1),
                PortLabel::North => (node + columns) % n,
                PortLabel::South => (node + n - columns) % n,
                PortLabel::Dimension(i) => node ^ (1 << (i - 1)),
                PortLabel::Distance(d) => along_row(d as usize),
            };
            assert_eq!(network.peer(end).node, expected, "{spec} {end:?}");
            let before =
                port.0.checked_sub(1).and_then(|p| network.label(End { node, port: Port(p) }));
            assert!(before < network.label(end), "{spec} {end:?}");
        }
    }
}

#[test]
fn neighbours_are_as_documented() {
    for (spec, node, expected) in [
        ("ring:1", 0, &[0, 0][..]),
        ("ring:2", 0, &[1, 1]),
        ("path:4", 2, &[1, 3]),
        ("star:4", 0, &[1, 2, 3]),
        ("mesh:2x3", 5, &[2, 4]),
        ("chordal:8:1,4", 0, &[1, 4, 7]),
        ("double-cube:10", 0, &[1, 2, 4, 6, 8, 9]),
        ("hypercube:0", 0, &[]),
    ] {
        assert_eq!(neighbours(&generate(spec, 0), node), expected, "{spec}");
    }
    let links = |m| generate(&format!("random:100:{m}"), 0).links();
    assert_eq!(["99", "4n", "nlogn", "nsqrtn", "90n"].map(links), [99, 400, 700, 1000, 4950]);
}

#[test]
fn the_largest_complete_graph_takes_no_memory() {
    let network = generate("complete:4294967294", 0).shuffle_ports(1);
    let end = End { node: 4_294_967_293, port: Port(4_294_967_292) };
    assert_eq!(network.peer(network.peer(end)), end);
}

#[test]
fn random_choices_are_uniform() {
    assert_uniform(125, |seed| pairs(&generate("tree:5", seed)));
    assert_uniform(24, |seed| Ids::Random.assign(4, seed, None).unwrap());
    for (degree, orders) in [(2, 2), (3, 6), (4, 24), (5, 120)] {
        let star = generate(&format!("star:{}", degree + 1), 0);
        assert_uniform(orders, |seed| neighbours(&star.shuffle_ports(seed), 0));
    }
    let star = generate("star:19", 0);
    assert_uniform(18 * 17, |seed| {
        let shuffled = star.shuffle_ports(seed);
        [0, 1].map(|port| shuffled.peer(End { node: 0, port: Port(port) }).node)
    });
    let ring = generate("ring:5", 0);
    assert_uniform(32, |seed| {
        let shuffled = ring.shuffle_ports(seed);
        [0, 1, 2, 3, 4].map(|node| shuffled.peer(End { node, port: Port(0) }).node)
    });
}

#[test]
fn streams_and_seeds_differ() {
    let streams =
        [Stream::Network, Stream::Ports, Stream::Ids, Stream::Initiators, Stream::Schedule];
    let firsts = (0..100).flat_map(|s| streams.map(|stream| seed::rng(s, stream).next_u64()));
    assert_eq!(firsts.collect::<BTreeSet<_>>().len(), 500);
}

#[test]
fn seeds_are_pinned() {
    let drawn = format!(
        "{:?} {:?} {:?} {:?} {:?}",
        Ids::Random.assign(8, 1, None).unwrap(),
        pairs(&generate("random:5:6", 1)),
        neighbours(&generate("random:40:60", 1), 0),
        neighbours(&generate("star:6", 0).shuffle_ports(1), 0),
        &neighbours(&generate("star:99", 0).shuffle_ports(1), 0)[..4],
    );
    assert_eq!(
        drawn,
        "[7, 2, 4, 8, 3, 1, 6, 5] [(0, 2), (0, 4), (1, 2), (1, 3), (2, 3), (3, 4)] \
         [38, 17, 5, 20, 10] [4, 1, 2, 5, 3] [12, 66, 13, 95]"
    );
}

#[test]
fn bad_specs_name_the_cause_and_the_way_out() {
    for (spec, words) in [
        ("rnig:8", "did you mean ring?"),
        ("blob:8", "the shapes are ring:N, "),
        ("ring", "a number is missing; write ring:N, as in ring:8"),
        ("ring:-3", "\"-3\" is not a whole number"),
        ("ring:0", "at least one node"),
        ("mesh:16", "write mesh:AxB"),
        ("torus:2x5", "at least 3"),
        ("chordal:8:2,3", "must include 1"),
        ("chordal:8:1,8", "below 8"),
        ("random:10:8", "from 9 to 45"),
        ("random:10:46", "from 9 to 45"),
        ("random:10:lots", "nlogn"),
        ("hypercube:64", "at most 4294967294 nodes"),
        ("ring:99999999999999999999999", "at most 4294967294 nodes"),
        ("mesh:99999999999x99999999999", "at most 4294967294 nodes"),
        ("random:4000000000:max", "of memory"),
    ] {
        let message = spec.parse::<Topology>().unwrap_err().to_string();
        assert!(message.contains(words), "{spec}: {message}");
    }
    assert_eq!(" Mesh:2X3".parse(), Ok(Spec::Mesh { rows: 2, columns: 3 }));
    assert!(memory::ensure(1 << 60).is_err_and(|error| error.available < error.needed));
}

#[test]
fn specs_are_told_from_paths() {
    assert!(["ring:8", "rnig:8", "Ring", "ring:8..64"].into_iter().all(Spec::looks_generated));
    assert!(
        !["ring.txt", "-", "C:\\a.gml", "a/ring:8", "net"].into_iter().any(Spec::looks_generated)
    );
}

#[test]
fn ids_parse_and_are_assigned() {
    let assign = |text: &str| text.parse::<Ids>()?.assign(3, 0, None);
    assert_eq!(assign("Descending"), Ok(vec![3, 2, 1]));
    for list in ["3,1,2", "3, 1, 2", "3 1 2", "[3, 1, 2]", "3;1;2;"] {
        assert_eq!(assign(list), Ok(vec![3, 1, 2]));
    }
    assert_eq!(assign("3,-1"), Err(Error::NotAnId("-1".into())));
    assert_eq!(assign("3,,1"), Err(Error::NotAnId(String::new())));
    assert_eq!(assign("worst"), Err(Error::NoWorstIds));
    assert_eq!(Ids::Worst.assign(2, 0, Some(|n| vec![9; n])), Ok(vec![9, 9]));
}

#[test]
fn links_are_checked() {
    let error = |links: &[_]| Topology::from_links(3, links.iter().copied()).unwrap_err();
    assert_eq!(error(&[(0, 3)]), Error::NoSuchNode { node: 3, nodes: 3 });
    assert_eq!(error(&[(1, 1)]), Error::Loop(1));
    assert_eq!(error(&[(0, 1), (1, 0)]), Error::ParallelLinks(0, 1));
    assert_eq!(
        Topology::from_weighted_links(2, [(0, 1, f64::NAN)]).unwrap_err(),
        Error::Weight(0, 1)
    );
}

#[test]
fn petgraph_keeps_links_and_weights() {
    let links = [(0, 2, 1.5), (2, 1, 2.5), (1, 3, 0.5), (0, 3, 4.0)];
    let network = Topology::from_weighted_links(4, links).unwrap();
    let graph = network.shuffle_ports(2).to_petgraph().unwrap();
    assert_eq!(graph[graph.find_edge(1.into(), 2.into()).unwrap()], Some(2.5));
    let back = Topology::from_petgraph(&graph, |&weight| weight).unwrap();
    assert!(back.each_link().eq(network.each_link()));
    assert_eq!((back.shape(), neighbours(&back, 1)), (Shape::Ring, vec![3, 2]));
    assert!(Topology::from_petgraph(&graph, |weight| weight.filter(|&w| w > 1.0)).is_err());
}

#[test]
fn a_chordal_ring_keeps_its_chord_structure() {
    for (spec, chords) in [
        ("chordal:8:3,1,3", &[1, 3][..]),
        ("chordal:8:7", &[1, 7]),
        ("double-cube:11", &[1, 2, 4, 8]),
        ("complete:5", &[]),
    ] {
        assert_eq!(spec.parse::<Topology>().unwrap().chords(), chords, "{spec}");
    }
}
